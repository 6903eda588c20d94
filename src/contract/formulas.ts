import { z } from 'zod'
import type { Span } from '#core/formulas/formula-error'
import type { Cell, ColumnType } from '#core/table/table'
import { id, takes } from './endpoint'
import type { DatasetSummary } from './library'

const formula = z.object({ name: z.string().max(1000), text: z.string().max(100_000) })

/** `formula` takes the place of the one that is named `replaces`. Either may be null: to add one, or to remove one. */
const edit = z.object({ formula: formula.nullable(), replaces: z.string().nullable() })
export type FormulaEdit = z.infer<typeof edit>

export interface FormulaValues {
  type: ColumnType
  /** Of a long table, only the first rows are computed and counted. */
  rowCount: number
  missingCount: number
  undefinedRows: number
  /** These are the first few columns that the formula reads. */
  inputs: string[]
  /** These are the first rows, and then the first in which it is undefined. Each has the inputs' cells, and then the result. */
  rows: { row: number; cells: Cell[] }[]
}

/** A refusal has a span where it is about a part of this formula's text. */
export type FormulaPreview = { values: FormulaValues } | { refusal: string; span: Span | null }

export const formulasContract = {
  'formula.preview': takes(edit.extend({ versionId: id, formula })).returns<FormulaPreview>(),
  /** Makes a new version of the dataset, which shares the stored table. */
  'formula.edit': takes(z.object({ datasetId: id, edits: z.array(edit) })).returns<DatasetSummary>()
}
