// The small pieces of English that messages are made of.

const wholeNumber = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 })

export function formatCount(count: number): string {
  return wholeNumber.format(count)
}

/** Writes a count with its noun, as in "1 row" and "4,601 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`
}

const LONGEST_QUOTE = 60

/** Puts a user's text in quotes for a message. It goes on one line, and is cut short if it is long. */
export function quoted(text: string): string {
  const start = text.slice(0, LONGEST_QUOTE).replace(/\p{Cc}/gu, ' ')
  return `“${start}${text.length > LONGEST_QUOTE ? '…' : ''}”`
}

/** Writes "a, b and c", or "a, b and 7 more" if the items are only the first of `total`. */
export function listed(items: string[], total = items.length): string {
  const all = total > items.length ? [...items, `${formatCount(total - items.length)} more`] : items
  return all.length > 1 ? `${all.slice(0, -1).join(', ')} and ${all.at(-1)}` : all.join('')
}

/** Quotes at most `maxCount` names and counts the rest, as in “a”, “b” and 3 more. */
export function quotedList(names: string[], maxCount = 5): string {
  return listed(names.slice(0, maxCount).map(quoted), names.length)
}

/** Returns the name if it is not taken, and otherwise adds a number, as in "churn (2)". */
export function unusedName(name: string, taken: string[]): string {
  let unused = name
  for (let copy = 2; taken.includes(unused); copy++) unused = `${name} (${copy})`
  return unused
}

/** The share of a shortened text that is taken from the end of the original. */
const TAIL_SHARE = 0.4

/** Shortens a text to `maxLength` characters. Removes the middle, because long names often differ only at the ends. */
export function shortened(text: string, maxLength: number): string {
  const characters = [...text]
  if (characters.length <= maxLength) return text
  const tailLength = Math.floor(TAIL_SHARE * maxLength)
  const head = characters.slice(0, maxLength - 1 - tailLength).join('')
  const tail = characters.slice(characters.length - tailLength).join('')
  return `${head}…${tail}`
}
