// The loss that the search for the best model minimises. It is based on the goal's metric, smoothed where possible.
import { bestThreshold } from '../../evaluate/threshold'
import { standardErrorOfMean, independent } from '../../numeric/intervals'
import { meanOf } from '../../numeric/statistics'
import { judgesRanking } from '../../settings/goal'
import { byTask, hasClasses } from '../../tasks/by-task'
import { classEstimators } from '../../tasks/class-metrics'
import { relativeInfluences } from '../../tasks/estimator'
import { errorOf, type Goal, metrics } from '../../tasks/metrics'
import { absoluteErrors } from '../../tasks/number-metrics'
import { joinPredictions } from '../../tasks/predictions'
import { lossesOf } from '../../tasks/tasks'
import {
  relabelAtThreshold,
  type ClassTestPredictions,
  type TestPredictions
} from '../../tasks/test-predictions'

export function hasTwoClasses(predictions: TestPredictions): predictions is ClassTestPredictions {
  return hasClasses(predictions) && predictions.classes.length === 2
}

/**
 * Returns the goal's metric over the folds, or NaN if it is undefined. Two classes are labelled at `threshold` or, if
 * that is null, at the threshold that is best for the goal.
 */
export function measureFolds(folds: TestPredictions[], goal: Goal, threshold: number | null): number {
  // Each fold scales its scores differently, so ranking metrics are averaged over the folds instead of pooled.
  if (judgesRanking(goal)) return meanOf(folds.flatMap((fold) => metrics[goal].compute(fold) ?? []))
  const pooled = joinPredictions(folds)
  const decided = hasTwoClasses(pooled)
    ? relabelAtThreshold(pooled, threshold ?? bestThreshold(pooled, goal) ?? 0)
    : pooled
  return metrics[goal].compute(decided) ?? NaN
}

/**
 * Returns the logarithm of the goal's error. For two classes, averages it with log(1 − AUC), which is less noisy than
 * an error count.
 */
export function searchLoss(folds: TestPredictions[], goal: Goal, threshold: number | null): number {
  const rowCount = folds.reduce((sum, fold) => sum + fold.rows.length, 0)
  // The offset keeps the logarithm finite when the error is 0. For classes, it equals half a misclassified row.
  const offset = byTask(folds[0], { classify: () => 0.5 / rowCount, regress: () => 1e-300 })
  const logError = (metric: Goal): number =>
    Math.log(errorOf(metric, measureFolds(folds, metric, threshold)) + offset)

  const goalLoss = logError(goal)
  if (!hasTwoClasses(folds[0]) || judgesRanking(goal)) return goalLoss
  const rankingLoss = logError('rocAuc')
  return Number.isNaN(rankingLoss) ? goalLoss : (goalLoss + rankingLoss) / 2
}

/**
 * Estimates each test row's influence on the search loss. The loss is a logarithm, so the influences are relative to
 * the error.
 */
function rowInfluences(folds: TestPredictions[], goal: Goal): Float64Array {
  return byTask(joinPredictions(folds), {
    classify(pooled): Float64Array {
      if (pooled.classes.length !== 2) return relativeInfluences(lossesOf(pooled), pooled.weights)
      const rankingError = 1 - (classEstimators.rocAuc.compute(pooled) ?? 0)
      return classEstimators.rocAuc.influences(pooled).map((influence) => -influence / rankingError)
    },
    regress(pooled): Float64Array {
      if (goal === 'mae') return relativeInfluences(absoluteErrors(pooled), pooled.weights)
      // The error is the square root of the mean squared error, and a square root halves a relative change.
      return relativeInfluences(lossesOf(pooled), pooled.weights).map((influence) => influence / 2)
    }
  })
}

/** Roughly the standard error of the difference between two search losses on the same folds. */
export function errorOfDifference(first: TestPredictions[], second: TestPredictions[], goal: Goal): number {
  const secondInfluences = rowInfluences(second, goal)
  const differences = rowInfluences(first, goal).map((influence, row) => influence - secondInfluences[row])
  return standardErrorOfMean(differences, independent)?.error || 0
}
