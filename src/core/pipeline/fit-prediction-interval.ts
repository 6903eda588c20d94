// Conformal prediction intervals (Lei and others 2018). Each out-of-fold error is divided by a fitted error size. The
// quantiles of these ratios give the interval's extent on each side, in multiples of the error size.
import { encodeRows } from '../features/encode'
import { valuesAt } from '../numeric/arrays'
import { effectiveSampleSize, independent } from '../numeric/intervals'
import { sampleRows, seededRandom } from '../numeric/random'
import { sumOf } from '../numeric/statistics'
import type { Split } from '../splits/split'
import { allRows } from '../table/table'
import { isRegression } from '../tasks/by-task'
import {
  withoutFactorAndFloor,
  type PredictionInterval,
  scoreFromValue,
  valuesFromScores
} from '../tasks/fitted-target'
import { type Ramp, sumOfRamps } from '../tasks/rule-expression'
import type { Work } from '../work'
import { findRampCandidates, fitRamps, type OutOfFoldErrors } from './error-size'
import { type FoldFit, hasUnfinishedFold } from './folds'
import type { FitNote } from './notes'
import type { RuleFoldsSource } from './rule-folds'
import type { SolvedFit } from './training'

/** The sample size. More errors would barely change the quantiles. */
const MAX_ERRORS = 20_000
const ERROR_SIZE_FOLDS = 5

/** Fits intervals that should contain `share` of the true values. If that cannot be done, a note says why. */
export async function fitPredictionInterval(
  solved: SolvedFit<'regress'>,
  share: number,
  getFolds: RuleFoldsSource,
  work: Work
): Promise<{ range?: PredictionInterval; notes: FitNote[] }> {
  const { table, target, fittedTarget, rows, preparation, settings } = solved
  const { splits, fits: folds } = await getFolds(work)
  if (work.stopping || hasUnfinishedFold(folds)) return { notes: [{ code: 'no-range', least: null }] }

  const scoresByRow = outOfFoldScores(solved, splits, folds)
  const usableRows = rows.filter((row) => Number.isFinite(scoresByRow[row]) && target.weights?.[row] !== 0)
  const tableRows = sampleRows(usableRows, MAX_ERRORS, seededRandom(settings.seed, 'range'))
  const scores = valuesAt(scoresByRow, tableRows)
  const errors = scores.map((score, at) => scoreFromValue(fittedTarget, target.values[tableRows[at]]) - score)
  const weights = target.weights ? valuesAt(target.weights, tableRows) : errors.map(() => 1)
  const errorCount = effectiveSampleSize(errors, independent, weights)
  const minErrors = minErrorsFor(share)
  if (errorCount < minErrors) return { notes: [{ code: 'no-range', least: minErrors }] }

  const matrix = encodeRows(preparation, table, tableRows)
  const { ramps, scaledErrors } = await fitErrorSizes({ matrix, scores, errors }, work)
  // Each side may miss (1 − share) / 2 of the values. The second factor is the finite-sample correction.
  const level = ((1 + share) / 2) * (1 + 1 / errorCount)
  // Neither side may be negative, so that an interval always holds its own prediction.
  const negatedErrors = scaledErrors.map((error) => -error)
  const below = Math.max(0, weightedQuantile(negatedErrors, weights, level))
  const above = Math.max(0, weightedQuantile(scaledErrors, weights, level))
  return { range: { share, ramps, below, above }, notes: [] }
}

/** Returns the fewest errors that an interval needs. With fewer, a new error is too likely to exceed all of them. */
function minErrorsFor(share: number): number {
  const roundingSlack = 1e-9
  return Math.ceil(2 / (1 - share) - 1 - roundingSlack)
}

/**
 * Returns each table row's out-of-fold score, or NaN. Each fold scales its target differently, so the scores are
 * converted to the final model's scale.
 */
function outOfFoldScores(solved: SolvedFit<'regress'>, splits: Split[], folds: FoldFit[]): Float64Array {
  const finalUnits = withoutFactorAndFloor(solved.fittedTarget)
  const scoresByRow = new Float64Array(solved.table.rowCount).fill(NaN)
  for (const { fold, scores, fittedTarget } of folds) {
    if (!scores || !isRegression(fittedTarget)) continue
    const values = valuesFromScores(withoutFactorAndFloor(fittedTarget), scores)
    splits[fold].test.forEach((row, at) => {
      scoresByRow[row] = scoreFromValue(finalUnits, values[at])
    })
  }
  return scoresByRow
}

/** Fits the ramps on all the errors. Each scaled error is divided by a size that was fitted without that error. */
async function fitErrorSizes(
  sample: OutOfFoldErrors,
  work: Work
): Promise<{ ramps: Ramp[]; scaledErrors: Float64Array }> {
  const { matrix, scores, errors } = sample
  const logSizesUnder = (ramps: Ramp[]): Float64Array =>
    scores.map((score, at) => sumOfRamps(ramps, matrix, at, score))
  const search = await findRampCandidates(sample, work)
  const ramps = fitRamps(search, () => true)
  const totalLogSize = sumOf(logSizesUnder(ramps))

  const scaledErrors = new Float64Array(errors.length)
  for (let fold = 0; fold < ERROR_SIZE_FOLDS; fold++) {
    await work.checkpoint()
    const logSizes = logSizesUnder(fitRamps(search, (at) => at % ERROR_SIZE_FOLDS !== fold))
    // Ramps determine sizes only up to a factor, so the fold's log sizes are shifted to the mean of the final ones.
    const shift = (totalLogSize - sumOf(logSizes)) / errors.length
    for (let at = fold; at < errors.length; at += ERROR_SIZE_FOLDS)
      scaledErrors[at] = errors[at] / Math.exp(logSizes[at] + shift)
  }
  return { ramps, scaledErrors }
}

/** Finds the smallest value that has at least `share` of the total weight at or below it. */
function weightedQuantile(values: Float64Array, weights: Float64Array, share: number): number {
  const roundingSlack = 1e-12
  const ascending = allRows(values.length).sort((a, b) => values[a] - values[b])
  let remainingWeight = (share - roundingSlack) * sumOf(weights)
  for (const at of ascending) {
    remainingWeight -= weights[at]
    if (remainingWeight <= 0) return values[at]
  }
  return values[ascending[ascending.length - 1]]
}
