import type { MarkerFinding } from './marker-warnings'
import type { ReadWarning } from './read-options'
import type { Column } from './table'

/** A column whose type has been decided, with what the user should know about how it was read. */
export interface InferredColumn<Kind extends Column = Column> {
  column: Kind
  warnings: ReadWarning[]
  /** These become warnings later, when the findings of all the columns are worded together. */
  markers?: MarkerFinding[]
}
