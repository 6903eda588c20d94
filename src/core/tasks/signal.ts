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

/** Returns how many times a row is tested, on average. The result is above 1 for repeated cross-validation. */
export function timesTested(folds: TestPredictions[]): number {
  const rows = folds.flatMap((tested) => [...tested.rows])
  return rows.length / new Set(rows).size
}

/**
 * True if a machine with the hinge loss gives nearly every row a score of about +1, or nearly every row about −1. Its
 * optimum is then at or near θ = 0. The scores may still seem to rank the rows, but their differences are only solver
 * error.
 */
export function isNearlyConstant(tested: TestPredictions): boolean {
  if (!hasClasses(tested) || !tested.scores) return false
  const [low, high] = quantilesOf(tested.scores.slice(), [0.02, 0.98])
  const hardlyVaries = high - low < 0.1
  const isAtMargin = Math.abs(low + high) / 2 > 0.9
  return hardlyVaries && isAtMargin
}
