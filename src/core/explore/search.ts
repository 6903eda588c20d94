// Implements the search box of the Data tab.
import { MILLISECONDS_PER_DAY } from '../numeric/calendar'
import { type Column, MISSING, hasLevels } from '../table/table'
import { levelsContaining } from './filter'

/** A half-open interval: it includes `from` and excludes `before`. */
type Interval = [from: number, before: number]

/**
 * Splits a search into terms at whitespace. A quoted phrase is one term, and so is a date followed by a time.
 */
export function searchTerms(search: string): string[] {
  return Array.from(
    search.matchAll(/["“]([^"“”]+)["”]|\d{4}-\d\d-\d\d \d\d(?::\d\d){1,2}|\S+/g),
    ([whole, phrase]) => phrase ?? whole
  )
}

/**
 * Sets `found[row]` to 1 for each cell that matches a term. Text matches if it contains the term. A number or
 * date matches if it starts with the term: "39" finds 39.1, and "2007-11" finds any date in that month.
 */
export function markMatches(column: Column, term: string, found: Uint8Array): void {
  if (hasLevels(column)) {
    const { codes } = column
    const flags = levelsContaining(column, term)
    if (!flags.includes(1)) return
    for (let row = 0; row < codes.length; row++)
      if (codes[row] !== MISSING && flags[codes[row]]) found[row] = 1
    return
  }
  const isNegative = /^[-−]/.test(term)
  const interval =
    column.type === 'date' ? dateInterval(term) : numberInterval(isNegative ? term.slice(1) : term)
  if (!interval) return
  const { values } = column
  const [from, before] = interval
  const sign = isNegative ? -1 : 1
  for (let row = 0; row < values.length; row++) {
    const value = sign * values[row]
    if (value >= from && value < before) found[row] = 1
  }
}

/** Returns the numbers that start with these digits: "39.1" spans from 39.1 up to 39.2. */
function numberInterval(term: string): Interval | null {
  const withoutThousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(term) ? term.replaceAll(',', '') : term
  const parts = /^(\d*)(?:[.,](\d*))?$/.exec(withoutThousands)
  if (!parts || !/\d/.test(withoutThousands)) return null
  const [, whole, decimals = ''] = parts
  // Parsing both ends as decimals rounds them exactly as the cells were rounded.
  const digits = BigInt(whole + decimals)
  const [from, before] = [digits, digits + 1n].map((end) => Number(`${end}e-${decimals.length}`))
  // With more digits than a double holds, both ends are equal, so the interval ends at the next double instead.
  // Dividing by 1.9 gives just over half of EPSILON, so the factor rounds up to 1 + EPSILON.
  return [from, Math.max(before, from * (1 + Number.EPSILON / 1.9))]
}

/** Returns the year, month, day, minute or second that the term names, in days since 1970. */
function dateInterval(term: string): Interval | null {
  const parts = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?)?)?-?$/.exec(term)
  if (!parts) return null
  const startFields = parts.slice(1).filter(Boolean).map(Number)
  const endFields = startFields.with(-1, startFields[startFields.length - 1] + 1)
  return [toDays(startFields), toDays(endFields)]
}

/** The result is half a millisecond early, since a time of day is not exact as a fraction of a day. */
function toDays([year, month = 1, day = 1, ...time]: number[]): number {
  return (Date.UTC(year, month - 1, day, ...time) - 0.5) / MILLISECONDS_PER_DAY
}
