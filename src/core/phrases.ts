const wholeNumber = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 })

export function formatCount(count: number): string {
  return wholeNumber.format(count)
}

/** "1 row", "4,601 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`
}

/** A user's text within a message: on one line, and cut short if long. */
export function quoted(text: string): string {
  const shown = text.slice(0, 60).replace(/\p{Cc}/gu, ' ')
  return `“${shown}${text.length > 60 ? '…' : ''}”`
}

/** "a, b and c", or "a, b and 7 more" when the items are the first of `total`. */
export function listed(items: string[], total = items.length): string {
  const all = total > items.length ? [...items, `${formatCount(total - items.length)} more`] : items
  return all.length > 1 ? `${all.slice(0, -1).join(', ')} and ${all.at(-1)}` : all.join('')
}

/** “a”, “b” and 3 more. */
export function quotedList(names: string[], most = 5): string {
  return listed(names.slice(0, most).map(quoted), names.length)
}

/** "churn", then "churn (2)". */
export function unusedName(name: string, taken: string[]): string {
  let unused = name
  for (let copy = 2; taken.includes(unused); copy++) unused = `${name} (${copy})`
  return unused
}

/** At most `most` characters. The middle goes, since long names often differ only at their ends. */
export function shortened(text: string, most: number): string {
  const characters = [...text]
  if (characters.length <= most) return text
  const tail = Math.floor(0.4 * most)
  return `${characters.slice(0, most - 1 - tail).join('')}…${characters.slice(characters.length - tail).join('')}`
}
