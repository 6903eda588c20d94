// Opens and scores the rows for the Predict tab, and caches the result for its table.
import type { ListingRequest, RowsToScore, ScoringRequest } from '#contract/predict'
import { MarginError } from '#core/errors'
import { type Evaluation, computeTestMetrics, type TestSet } from '#core/evaluate/evaluation'
import { takeTestedRows } from '#core/evaluate/segments'
import { quoted } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { allRows } from '#core/table/table'
import { hasWeight } from '#core/tasks/test-predictions'
import { fileSource } from '#files/read/bytes/source'
import { CachedRows, type Listing } from '#operations/predict/cached-rows'
import { heldOutRows, type HeldOutRows } from '#operations/predict/held-out-rows'
import { type Input, type InputRequest, openInput } from '#operations/predict/input'
import { type CellColumn, withRankColumn, listedColumns } from '#operations/predict/listed-columns'
import { listPositions } from '#operations/predict/listing'
import { Scoring } from '#operations/predict/scoring'
import { flattersScore } from '#presentation/evaluation'
import type { JobContext } from './context'
import { cacheKey } from './protocol'
import { evaluationOnTestSet } from './stored-evaluations'
import { storedEvaluator } from './stored-evaluator'
import { fileOfVersion } from './rule-changes'

/** Added to each listing's estimated size, to limit the number of listings in the cache. */
const LISTING_OVERHEAD_BYTES = 2 ** 20
const LISTING_BYTES_PER_ROW = 8

export interface OpenedRows {
  model: Model
  input: Input
  heldOut: HeldOutRows | null
}

export interface ScoredTable {
  cached: CachedRows
  columns: CellColumn[]
}

type RowSource = Omit<InputRequest, 'mapping'> & { heldOut?: HeldOutRows }

/**
 * Reads the dataset's stored file instead of its table, so that cells keep their original text and are parsed with the
 * model's column types.
 */
async function datasetRows(context: JobContext, versionId: number): Promise<RowSource> {
  const { source, options, rows } = await fileOfVersion(context, versionId)
  // Drops over-long rows as the import did, so that the row numbers match.
  return { source, rows, options: { keepLongRows: false, ...options } }
}

/** Returns the rows of one of the model's test sets, with their holdout or out-of-fold predictions. */
async function testedRows(context: JobContext, modelId: number, testSet: TestSet): Promise<RowSource> {
  const { versionId } = context.library.models.get(modelId)
  const evaluator = await storedEvaluator(context, modelId, { foldsAsked: true })
  const outOfFold = testSet === 'crossValidation' ? await evaluator.outOfFold() : null
  const tested = await evaluator.testPredictions(testSet)
  if (!tested || versionId === null) {
    const whyNoFolds = outOfFold?.failures[0] ?? 'This model was not cross-validated.'
    const cause = testSet === 'holdout' ? 'This model held out no rows.' : whyNoFolds
    throw new MarginError('no-unseen-rows', `${cause} Change Validation in the Fit tab, and fit again.`)
  }
  const heldOut = heldOutRows(tested, outOfFold?.folds ?? null)
  const dataset = await datasetRows(context, versionId)
  // Maps a subset's row numbers to row numbers in its file.
  const fileRows = heldOut.rows.map((row) => dataset.rows?.[row] ?? row)
  return { ...dataset, heldOut, rows: fileRows }
}

async function rowSource(context: JobContext, modelId: number, rows: RowsToScore): Promise<RowSource> {
  if (rows.from === 'dataset') return datasetRows(context, rows.versionId)
  if (rows.from !== 'file') return testedRows(context, modelId, rows.from)
  const { path, name } = await context.file(rows.file)
  const source = fileSource(path, name)
  if (rows.stamp !== undefined && rows.stamp !== source.stamp)
    throw new MarginError('file-changed', `${quoted(name)} has changed since it was scored. Choose it again.`)
  return { source, options: rows.options }
}

export async function openRows(
  context: JobContext,
  { modelId, rows, mapping, remembered }: ScoringRequest['scoring']
): Promise<OpenedRows> {
  const model = await context.model(modelId)
  const { heldOut = null, ...request } = await rowSource(context, modelId, rows)
  return { model, heldOut, input: await openInput(model, { ...request, mapping, remembered }, context.work) }
}

/** Scores the rows, unless this process has the result already. Passing `opened` avoids opening them again. */
export function cachedRows(
  context: JobContext,
  { resultKey, scoring }: ScoringRequest,
  opened?: OpenedRows
): Promise<ScoredTable> {
  const load = async (): Promise<ScoredTable> => {
    const { model, input, heldOut } = opened ?? (await openRows(context, scoring))
    const cached = await CachedRows.of(new Scoring(model, input, heldOut, scoring.reasons), context.work)
    return { cached, columns: listedColumns(cached) }
  }
  return context.cache.get(cacheKey.result(resultKey), load, ({ cached }) => cached.bytes)
}

export async function listedRows(
  context: JobContext,
  request: ListingRequest
): Promise<ScoredTable & Listing> {
  const { cached, columns } = await cachedRows(context, request)
  const list = (): Promise<Listing> => listPositions(cached, columns, request.view, context.work)
  const key = `listing ${request.resultKey} ${JSON.stringify(request.view)}`
  const bytes = LISTING_BYTES_PER_ROW * cached.rowCount + LISTING_OVERHEAD_BYTES
  const listing = await context.cache.get(key, list, () => bytes)
  return { ...listing, cached, columns: withRankColumn(listing, columns) }
}

/**
 * Evaluates only the listed rows. Holdout or out-of-fold rows use the goal, groups and caveats of the full evaluation.
 */
export async function evaluateListedRows(
  context: JobContext,
  request: ScoringRequest['scoring'],
  listing: ScoredTable & Listing
): Promise<Evaluation | null> {
  const { modelId } = request
  const { from } = request.rows
  const { scoring } = listing.cached
  const listed = new Set(listing.positions.map((position) => scoring.heldOut?.rows[position] ?? position))
  if (from === 'file' || from === 'dataset')
    return scoring.evaluationAmong((position) => listed.has(position))

  const evaluator = await storedEvaluator(context, modelId)
  const whole = await evaluationOnTestSet(context, modelId, from)
  const tested = await evaluator.testPredictions(from)
  if (!whole || !tested) return null
  const positions = allRows(tested.rows.length).filter((at) => listed.has(tested.rows[at]))
  const part = takeTestedRows(tested, await evaluator.dependence(from, tested), positions)
  if (!hasWeight(part.tested)) return null
  const { goal, estimate, beforeRefit, notes } = whole
  return {
    ...computeTestMetrics(part.tested, goal, part.dependence),
    estimate,
    beforeRefit,
    notes: notes.filter(flattersScore)
  }
}
