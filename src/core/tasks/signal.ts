// Tests of whether a classifier has learnt anything at all.
import { independent } from '../numeric/intervals'
import { meanOf, quantilesOf } from '../numeric/statistics'
import { hasClasses } from './by-task'
import { metrics } from './metrics'
import type { TestPredictions } from './test-predictions'

/**
 * True if the mean ROC area of these folds is above ½ by more than its 95% margin of error. Each fold is measured
 * separately, since each has its own scale of scores.
 */
export function ranksBetterThanChance(folds: TestPredictions[]): boolean {
  const areas: number[] = []
  const margins: number[] = []
  for (const tested of folds) {
    const area = metrics.rocAuc.compute(tested)
    if (area === null) continue
    const interval = metrics.rocAuc.interval(tested, area, independent)
    if (!interval) continue
    areas.push(area)
    margins.push(area - interval[0])
  }
  const independentFolds = areas.length / timesTested(folds)
  const marginOfMean = meanOf(margins) / Math.sqrt(independentFolds)
  return meanOf(areas) - marginOfMean > 0.5
}

/** Says how often each row is tested, on average. It is above 1 where the folds were repeated on other splits. */
export function timesTested(folds: TestPredictions[]): number {
  const rows = folds.flatMap((tested) => [...tested.rows])
  return rows.length / new Set(rows).size
}

/**
 * True if a machine with the hinge loss scores nearly every row at the margin of one class. Its optimum is then θ = 0, or
 * close to it. The scores may still seem to rank the rows, but only by what the solver's tolerance has left over.
 */
export function isNearlyConstant(tested: TestPredictions): boolean {
  if (!hasClasses(tested) || !tested.scores) return false
  const [low, high] = quantilesOf(tested.scores.slice(), [0.02, 0.98])
  const hardlyVaries = high - low < 0.1
  const isAtMargin = Math.abs(low + high) / 2 > 0.9
  return hardlyVaries && isAtMargin
}
