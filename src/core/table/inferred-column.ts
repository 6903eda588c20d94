import type { MarkerFinding } from './marker-warnings'
import type { ReadWarning } from './read-options'
import type { Column } from './table'

/** A column whose type has been decided, with what the user should know about how it was read. */
export interface InferredColumn<Kind extends Column = Column> {
  column: Kind
  warnings: ReadWarning[]
  /** Converted to warnings later, so that one warning can cover several columns. */
  markers?: MarkerFinding[]
}
