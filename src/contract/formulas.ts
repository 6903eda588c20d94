import { z } from 'zod'
import type { Span } from '#core/formulas/formula-error'
import type { Cell, ColumnType } from '#core/table/table'
import { id, takes } from './endpoint'
import type { DatasetSummary } from './library'

const formula = z.object({ name: z.string().max(1000), text: z.string().max(100_000) })

/**
 * `formula` replaces the formula named `replaces`. To add one, `replaces` is null. To remove one, `formula` is null.
 */
const edit = z.object({ formula: formula.nullable(), replaces: z.string().nullable() })
export type FormulaEdit = z.infer<typeof edit>

export interface FormulaValues {
  type: ColumnType
  /** The number of rows that were computed. In a long table, only the first rows are. */
  rowCount: number
  missingCount: number
  undefinedRows: number
  /** The first few columns that the formula reads. */
  inputs: string[]
  /** The first few rows, then the first row where the formula is undefined. `cells` has the inputs, then the result. */
  rows: { row: number; cells: Cell[] }[]
}

/** The computed values or an error message. `span` locates the error in the formula's text, if it has a location. */
export type FormulaPreview = { values: FormulaValues } | { refusal: string; span: Span | null }

export const formulasContract = {
  'formula.preview': takes(edit.extend({ versionId: id, formula })).returns<FormulaPreview>(),
  /** Makes a new version of the dataset, which shares the stored table. */
  'formula.edit': takes(z.object({ datasetId: id, edits: z.array(edit) })).returns<DatasetSummary>()
}
