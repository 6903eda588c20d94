// The small pieces of English that messages are made of.
import { shortenedApart } from './short-names'

const wholeNumber = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 })

export function formatCount(count: number): string {
  return wholeNumber.format(count)
}

/** Writes a count with its noun, as in "1 row" and "4,601 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`
}

const LONGEST_QUOTE = 60

const inQuotes = (text: string): string => `“${text.replace(/\p{Cc}/gu, ' ')}”`

/** Puts a user's text in quotes for a message. It goes on one line, and is cut short if it is long. */
export function quoted(text: string): string {
  return inQuotes(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text)
}

/** Quotes names that one message mentions together. Long ones are shortened, but never so that they read the same. */
export function quotedApart(names: string[]): string[] {
  return shortenedApart(names, LONGEST_QUOTE).map(inQuotes)
}

/** Writes "a, b and c", or "a, b and 7 more" if the items are only the first of `total`. */
export function listed(items: string[], total = items.length): string {
  const all = total > items.length ? [...items, `${formatCount(total - items.length)} more`] : items
  return all.length > 1 ? `${all.slice(0, -1).join(', ')} and ${all.at(-1)}` : all.join('')
}

/** Quotes at most `maxCount` names and counts the rest, as in “a”, “b” and 3 more. */
export function quotedList(names: string[], maxCount = 5): string {
  return listed(quotedApart(names.slice(0, maxCount)), names.length)
}

/** Returns the name if it is not taken, and otherwise adds a number, as in "churn (2)". */
export function unusedName(name: string, taken: string[]): string {
  let unused = name
  for (let copy = 2; taken.includes(unused); copy++) unused = `${name} (${copy})`
  return unused
}
