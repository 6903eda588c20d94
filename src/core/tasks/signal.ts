import { independent } from '../numeric/intervals'
import { meanOf, quantilesOf } from '../numeric/statistics'
import { hasClasses } from './by-task'
import { metrics } from './metrics'
import type { TestPredictions } from './test-predictions'

/** True if the mean ROC area of these folds lies above ½ by more than its 95% interval. Each fold has its own scale of scores. */
export function ranksBetterThanChance(folds: TestPredictions[]): boolean {
  const measured = folds.flatMap((tested) => {
    const area = metrics.rocAuc.of(tested)
    const interval = area === null ? null : metrics.rocAuc.interval(tested, area, independent)
    return area !== null && interval ? [{ area, reach: area - interval[0] }] : []
  })
  const reach = meanOf(measured.map((fold) => fold.reach)) / Math.sqrt(measured.length / timesTested(folds))
  return meanOf(measured.map(({ area }) => area)) - reach > 0.5
}

/** How often each row is tested, on average. It is above 1 where the folds were repeated on other splits. */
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
  return high - low < 0.1 && Math.abs(low + high) / 2 > 0.9
}
