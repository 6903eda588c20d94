import { z } from 'zod'
import { type Evaluation, testSets } from '#core/evaluate/evaluation'
import type { FeatureValue } from '#core/features/preparation'
import { exportedColumnsSchema } from '#core/predict/exported-columns'
import { type ListedColumn, MAX_REASONS, predictionViewSchema } from '#core/predict/listing'
import { columnMappingSchema, type Pairing } from '#core/predict/match-columns'
import type { ScoringSummary } from '#core/predict/summary'
import type { StepNote } from '#core/steps/context'
import { readOptionsSchema, renamesSchema } from '#core/table/read-options'
import type { Cell } from '#core/table/table'
import { outputFormats } from '#core/table/output-formats'
import type { FormField } from '#presentation/form-fields'
import { fileHandle } from './app'
import { id, takes } from './endpoint'

const count = z.number().int().nonnegative()

const rowsToScore = z.discriminatedUnion('from', [
  /** With the `stamp` of an earlier result, a file that has changed since is refused. */
  z.object({
    from: z.literal('file'),
    file: fileHandle,
    options: readOptionsSchema,
    stamp: z.string().optional(),
    /** If true, the rows that the model's steps leave out are scored too. */
    allRows: z.boolean().optional()
  }),
  /** With `unlabelled`, only the rows that have no target are scored. */
  z.object({ from: z.literal('dataset'), versionId: id, unlabelled: z.boolean().optional() }),
  /** `revision` changes when outcomes are added to the run, so that a cached result is not reused. */
  z.object({ from: z.literal('run'), runId: id, revision: id }),
  /** The rows of the model's own dataset, predicted by fits that were not trained on them. */
  z.object({ from: z.enum(testSets) })
])

/** A worker process caches the result under `resultKey`. A process without that entry scores the rows again. */
const scoringRequest = z.object({
  resultKey: z.string().max(100),
  scoring: z.object({
    modelId: id,
    rows: rowsToScore,
    mapping: columnMappingSchema,
    remembered: renamesSchema.optional(),
    reasons: count.max(MAX_REASONS).optional()
  })
})
/** Null stands for every column. */
const columns = exportedColumnsSchema.nullable().default(null)
const listingRequest = scoringRequest.extend({ view: predictionViewSchema })

export type RowsToScore = z.infer<typeof rowsToScore>
export type ScoringRequest = z.infer<typeof scoringRequest>
export type ListingRequest = z.infer<typeof listingRequest>

/** What the dataset's steps did to the rows before they were scored. */
export interface StepsRun {
  stepCount: number
  notes: StepNote[]
  leftOutRows: number
}

export interface PredictionResult extends ScoringSummary {
  steps?: StepsRun
  stamp?: string
  columns: ListedColumn[]
  /** The number of rows that are cached, and that the window's table can therefore list. */
  cachedRows: number
  /** The number of listed rows for each predicted class. Empty for a regression. */
  predicted: { name: string; rows: number }[]
}

export interface PredictionPreview {
  inputColumns: string[]
  pairings: Pairing[]
  /** Null while the input lacks one of the model's columns. */
  result: PredictionResult | null
}

export interface PredictedRow {
  /** The model's outputs: the prediction, and any score, probabilities or prediction interval. */
  answers: (ListedColumn & { cell: Cell })[]
  /** False if the row has too many cells to be matched to the columns. Its answers are then empty. */
  isScored: boolean
  note: string
  record: FeatureValue[]
}

export const predictContract = {
  'predict.score': takes(scoringRequest).returns<PredictionPreview>(),
  /** Counts the rows that the view lists. If they are a subset of all rows, also evaluates them. */
  'predict.count': takes(listingRequest).returns<{ rows: number; scores: Evaluation | null }>(),
  'predict.page': takes(
    listingRequest.extend({ offset: count, count, firstColumn: count, columnCount: count })
  ).returns<{ row: number; cells: Cell[] }[]>(),
  'predict.row': takes(scoringRequest.extend({ row: count })).returns<PredictedRow>(),
  /** Returns the listed rows, as text for a spreadsheet. */
  'predict.copy': takes(listingRequest.extend({ columns })).returns<string>(),
  /** Names the columns of a full export. */
  'predict.columns': takes(listingRequest).returns<string[]>(),
  /**
   * Asks where to save, and returns the file's name, or null. Without a filter or a sort, it writes all rows, including
   * any that did not fit in the cache.
   */
  'predict.export': takes(
    scoringRequest.extend({
      view: predictionViewSchema.nullable(),
      format: z.enum(outputFormats),
      columns,
      name: z.string(),
      rowCount: count
    })
  ).returns<string | null>(),
  'predict.form': takes(z.object({ modelId: id })).returns<FormField[]>(),
  /** Predicts one row, which has a cell for each of the form's fields. */
  'predict.typed': takes(
    z.object({ modelId: id, cells: z.array(z.string().max(10_000)) })
  ).returns<PredictedRow>()
}
