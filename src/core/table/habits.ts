import type { FoundMarkers } from './marker-warnings'
import type { DateOrder, DecimalMark, ReadWarning } from './read-options'
import type { Column } from './table'

/** What a file's form suggests about its cells. */
export interface FileForm {
  /** Its cells may be numbers, and not only text. */
  storesNumbers: boolean
  /** Separated by semicolons, as where the comma is the decimal mark. */
  continental: boolean
  /** Separated by commas, or a workbook: a point in a number is then the decimal mark. */
  writesPoints: boolean
}

/** What the rest of the file shows, to settle a column that is ambiguous on its own. */
export interface FileHabits extends FileForm {
  decimalMark?: DecimalMark
  dateOrder?: DateOrder
  /** A column of numbers marks its gaps with NA. */
  usesNA: boolean
}

export interface Built<Kind extends Column = Column> {
  column: Kind
  warnings: ReadWarning[]
  /** These are worded together with the other columns'. */
  markers?: FoundMarkers[]
}

/** The one value that is given, if no other is. */
export function unanimous<Value>(values: (Value | undefined)[]): Value | undefined {
  const seen = new Set(values.filter((value) => value !== undefined))
  return seen.size === 1 ? [...seen][0] : undefined
}
