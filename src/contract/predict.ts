import { z } from 'zod'
import { type Evaluation, testSets } from '#core/evaluate/evaluation'
import type { FeatureValue } from '#core/features/preparation'
import { type ListedColumn, MOST_REASONS, predictionViewSchema } from '#core/predict/listing'
import { columnMappingSchema, type Pairing } from '#core/predict/match-columns'
import type { ScoringSummary } from '#core/predict/summary'
import { readOptionsSchema, renamesSchema } from '#core/table/read-options'
import type { Cell } from '#core/table/table'
import { outputFormats } from '#core/table/output-formats'
import { fileHandle } from './app'
import { id, takes } from './endpoint'

const count = z.number().int().nonnegative()

const rowsToScore = z.discriminatedUnion('from', [
  /** With the `stamp` of an earlier result, a file that has changed since is refused. */
  z.object({
    from: z.literal('file'),
    file: fileHandle,
    options: readOptionsSchema,
    stamp: z.string().optional()
  }),
  z.object({ from: z.literal('dataset'), versionId: id }),
  /** The model's own rows, as predicted by fits that had not seen them. */
  z.object({ from: z.enum(testSets) })
])

/** A process keeps the result under `resultKey`. One that lacks it scores the rows again. */
const scored = z.object({
  resultKey: z.string().max(100),
  scoring: z.object({
    modelId: id,
    rows: rowsToScore,
    mapping: columnMappingSchema,
    remembered: renamesSchema.optional(),
    reasons: count.max(MOST_REASONS).optional()
  })
})
const listed = scored.extend({ view: predictionViewSchema })

export type RowsToScore = z.infer<typeof rowsToScore>
export type Scored = z.infer<typeof scored>
export type Listed = z.infer<typeof listed>

export interface PredictionResult extends ScoringSummary {
  stamp?: string
  columns: ListedColumn[]
  /** How many of the rows the table can list. */
  cachedRows: number
  /** The listed rows by their predicted class. Empty without classes. */
  predicted: { name: string; rows: number }[]
}

export interface PredictionPreview {
  inputColumns: string[]
  pairings: Pairing[]
  /** Null while a column is missing. */
  result: PredictionResult | null
}

export interface PredictedRow {
  /** The prediction, and any score and probabilities. */
  answers: (ListedColumn & { cell: Cell })[]
  /** False for a row with shifted cells, whose answers are empty. */
  isScored: boolean
  note: string
  record: FeatureValue[]
}

export interface FormField {
  name: string
  /** The median, or the commonest level. */
  typical: string
  /** Null for a number or a date. */
  levels: string[] | null
  /** What training saw: a range, or some levels. */
  hint: string
  isText?: boolean
}

export const predictContract = {
  'predict.score': takes(scored).returns<PredictionPreview>(),
  /** How many rows the view lists and, if that is not all, their scores. */
  'predict.count': takes(listed).returns<{ rows: number; scores: Evaluation | null }>(),
  'predict.page': takes(
    listed.extend({ offset: count, count, firstColumn: count, columnCount: count })
  ).returns<{ row: number; cells: Cell[] }[]>(),
  'predict.row': takes(scored.extend({ row: count })).returns<PredictedRow>(),
  /** The listed rows, as text for a spreadsheet. */
  'predict.copy': takes(listed).returns<string>(),
  /** Asks where to save, and gives the file's name, or null. Without a filter or a sort it covers even the rows that the table cannot hold. */
  'predict.export': takes(
    scored.extend({
      view: predictionViewSchema.nullable(),
      format: z.enum(outputFormats),
      name: z.string(),
      rowCount: count
    })
  ).returns<string | null>(),
  'predict.form': takes(z.object({ modelId: id })).returns<FormField[]>(),
  /** One cell for each of the form's fields. */
  'predict.typed': takes(
    z.object({ modelId: id, cells: z.array(z.string().max(10_000)) })
  ).returns<PredictedRow>()
}
