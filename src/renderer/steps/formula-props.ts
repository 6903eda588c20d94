import type { ColumnDescription } from '#contract/library'
import type { Span } from '#core/formulas/formula-error'

/** What the box for a formula needs, and so also the field around it. */
export interface FormulaProps {
  label: string
  placeholder: string
  columns: ColumnDescription[]
  errorSpan: Span | null
  describedBy: string
}
