// The notation of a whole file, such as its decimal mark. It is used for columns whose own cells are ambiguous.
import type { DateOrder, DecimalMark } from './read-options'

/** What a file's format suggests, before any cell is looked at. */
export interface FormatHints {
  /** The format can store a cell as a number, and not only as text. */
  storesNumbers: boolean
  /** Semicolons separate the cells, as is usual where the comma is the decimal mark. */
  usesSemicolons: boolean
  /** A point in a number is the decimal mark, because commas separate the cells or the format stores numbers. */
  impliesDecimalPoint: boolean
}

/** The notation implied by a file's format and by its unambiguous columns. */
export interface FileConventions extends FormatHints {
  decimalMark?: DecimalMark
  dateOrder?: DateOrder
  /** Some column of numbers marks its missing values with NA. */
  usesNA: boolean
}

/** Returns the value that all defined items share, or undefined if they differ, or if there are none. */
export function unanimous<Value>(values: (Value | undefined)[]): Value | undefined {
  const distinct = new Set(values.filter((value) => value !== undefined))
  return distinct.size === 1 ? [...distinct][0] : undefined
}
