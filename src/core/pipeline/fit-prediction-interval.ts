// Conformal ranges from out-of-fold errors, each divided by a fitted local size (Lei and others 2018).
import { valuesAt } from '../numeric/arrays'
import { effectiveRows, independent } from '../numeric/intervals'
import { sampleRows, seededRandom } from '../numeric/random'
import { sumOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import { allRows } from '../table/table'
import { isRegression } from '../tasks/by-task'
import {
  asSolved,
  type PredictionInterval,
  type FittedNumber,
  scoreOf,
  valueOf
} from '../tasks/fitted-target'
import { errorSize } from '../tasks/prediction-interval'
import type { NumberTarget } from '../tasks/target'
import type { Work } from '../work'
import { calibrationSplits } from './calibrate'
import { candidateRamps, type Errors, fitRamps } from './error-size'
import { fitFolds } from './folds'
import type { FitNote } from './notes'
import type { FitContext, Training } from './training'

/** More errors than this would hardly move a quantile. */
const MOST_ERRORS = 20_000
const SIZE_FOLDS = 5

/** With fewer errors than this, a new one is too likely to pass them all. */
const leastErrors = (share: number): number => Math.ceil(2 / (1 - share) - 1 - 1e-9)

/** The least value with this share of the weight at or below it. */
function weightedQuantile(values: Float64Array, weights: Float64Array, share: number): number {
  const order = allRows(values.length).sort((a, b) => values[a] - values[b])
  let left = (share - 1e-12) * sumOf(weights)
  return values[order.find((at) => (left -= weights[at]) <= 0) ?? order[order.length - 1]]
}

/** Each error over a size that was fitted without it. */
async function scaledErrors(
  errors: Errors,
  work: Work
): Promise<Pick<PredictionInterval, 'ramps'> & { scaled: Float64Array }> {
  const { matrix, rows, scores } = errors
  const candidates = await candidateRamps(errors, work)
  const all = allRows(rows.length)
  const ramps = fitRamps(candidates, all)
  const logSizes = (own: typeof ramps): Float64Array =>
    scores.map((score, at) => Math.log(errorSize(own, matrix, rows[at], score)))
  const total = sumOf(logSizes(ramps))
  const scaled = new Float64Array(rows.length)
  for (let fold = 0; fold < SIZE_FOLDS; fold++) {
    await work.checkpoint()
    const own = logSizes(
      fitRamps(
        candidates,
        all.filter((at) => at % SIZE_FOLDS !== fold)
      )
    )
    // Ramps give sizes only up to a factor, so these are brought to the same mean logarithm.
    const shift = (total - sumOf(own)) / rows.length
    for (let at = fold; at < rows.length; at += SIZE_FOLDS)
      scaled[at] = errors.errors[at] / Math.exp(own[at] + shift)
  }
  return { ramps, scaled }
}

/** `training` is that of `rows`. */
export async function fitPredictionInterval(
  context: FitContext & { target: NumberTarget },
  rows: Int32Array,
  { matrix, fittedTarget }: Pick<Training, 'matrix'> & { fittedTarget: FittedNumber },
  settings: FitSettings & { interval: number },
  work: Work
): Promise<{ range?: PredictionInterval; notes: FitNote[] }> {
  const { table, target } = context
  const share = settings.interval
  const splits = calibrationSplits(context, rows, settings)
  const folds = await fitFolds(context, splits, () => settings, work)
  if (work.stopping || folds.some((fold) => fold.scores && !fold.converged))
    return { notes: [{ code: 'no-range', least: null }] }

  // By table row, in the units of the final model's score.
  const predicted = new Float64Array(table.rowCount).fill(NaN)
  for (const { fold, scores, fittedTarget: own } of folds)
    if (isRegression(own))
      scores?.forEach(
        (score, at) =>
          (predicted[splits[fold].test[at]] = scoreOf(asSolved(fittedTarget), valueOf(asSolved(own), score)))
      )
  const usable = allRows(rows.length).filter(
    (at) => Number.isFinite(predicted[rows[at]]) && target.weights?.[rows[at]] !== 0
  )
  const places = sampleRows(usable, MOST_ERRORS, seededRandom(settings.seed, 'range'))
  const own = places.map((at) => rows[at])
  const scores = valuesAt(predicted, own)
  const errors = scores.map((score, at) => scoreOf(fittedTarget, target.values[own[at]]) - score)
  const weights = target.weights ? valuesAt(target.weights, own) : errors.map(() => 1)
  const count = effectiveRows(errors, independent, weights)
  if (count < leastErrors(share)) return { notes: [{ code: 'no-range', least: leastErrors(share) }] }

  const { ramps, scaled } = await scaledErrors({ matrix, rows: places, scores, errors }, work)
  // Each side may miss half of the share that is not promised. A range always holds its own prediction.
  const level = ((1 + share) / 2) * (1 + 1 / count)
  const [below, above] = [-1, 1].map((side) =>
    Math.max(
      0,
      weightedQuantile(
        scaled.map((error) => side * error),
        weights,
        level
      )
    )
  )
  return { range: { share, ramps, below, above }, notes: [] }
}
