// Scores the rows for the Predict tab, and caches the result for its table.
import type { ListingRequest, ScoringRequest } from '#contract/predict'
import { type Evaluation, computeTestMetrics } from '#core/evaluate/evaluation'
import { takeTestedRows } from '#core/evaluate/segments'
import { allRows } from '#core/table/table'
import { hasWeight } from '#core/tasks/test-predictions'
import { CachedRows, type Listing } from '#operations/predict/cached-rows'
import { type CellColumn, withRankColumn, listedColumns } from '#operations/predict/listed-columns'
import { listPositions } from '#operations/predict/listing'
import { Scoring } from '#operations/predict/scoring'
import { flattersScore } from '#presentation/evaluation'
import type { JobContext } from './context'
import { cacheKey } from './protocol'
import { type OpenedRows, openRows } from './rows-to-score'
import { evaluationOnTestSet } from './stored-evaluations'
import { storedEvaluator } from './stored-evaluator'

/** Added to each listing's estimated size, to limit the number of listings in the cache. */
const LISTING_OVERHEAD_BYTES = 2 ** 20
const LISTING_BYTES_PER_ROW = 8

export interface ScoredTable {
  cached: CachedRows
  columns: CellColumn[]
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
  if (from !== 'holdout' && from !== 'crossValidation')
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
