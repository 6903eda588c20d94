// The loss that the search for the best model minimises. It follows the goal, with less noise where that is possible.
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
 * The goal's metric over some folds, or NaN where it is not defined. Two classes are decided at `threshold` or, if that is
 * null, at the threshold that serves the goal best.
 */
export function measureFolds(folds: TestPredictions[], goal: Goal, threshold: number | null): number {
  // Each fold has its own scale of scores, so their rankings cannot be pooled.
  if (judgesRanking(goal)) return meanOf(folds.flatMap((fold) => metrics[goal].compute(fold) ?? []))
  const pooled = joinPredictions(folds)
  const decided = hasTwoClasses(pooled)
    ? relabelAtThreshold(pooled, threshold ?? bestThreshold(pooled, goal) ?? 0)
    : pooled
  return metrics[goal].compute(decided) ?? NaN
}

/** The logarithm of the goal's error. For two classes it averages in log(1 − AUC), which is smoother than a count of errors. */
export function searchLoss(folds: TestPredictions[], goal: Goal, threshold: number | null): number {
  const rowCount = folds.reduce((sum, fold) => sum + fold.rows.length, 0)
  // This keeps the logarithm of a perfect result finite. For classes it is half a row.
  const offset = byTask(folds[0], { classify: () => 0.5 / rowCount, regress: () => 1e-300 })
  const logError = (metric: Goal): number =>
    Math.log(errorOf(metric, measureFolds(folds, metric, threshold)) + offset)

  const goalLoss = logError(goal)
  if (!hasTwoClasses(folds[0]) || judgesRanking(goal)) return goalLoss
  const rankingLoss = logError('rocAuc')
  return Number.isNaN(rankingLoss) ? goalLoss : (goalLoss + rankingLoss) / 2
}

/** Roughly how much each test row moves the search loss. The loss is a logarithm, so these are relative to the error. */
function rowInfluences(folds: TestPredictions[], goal: Goal): Float64Array {
  return byTask(joinPredictions(folds), {
    classify(pooled): Float64Array {
      if (pooled.classes.length !== 2) return relativeInfluences(lossesOf(pooled), pooled.weights)
      const rankingError = 1 - (classEstimators.rocAuc.compute(pooled) ?? 0)
      return classEstimators.rocAuc.influences(pooled).map((influence) => -influence / rankingError)
    },
    regress(pooled): Float64Array {
      if (goal === 'mae') return relativeInfluences(absoluteErrors(pooled), pooled.weights)
      // The error is the root of the mean squared error, and a root halves a relative change.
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
