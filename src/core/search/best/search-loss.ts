// What the search makes least. It follows the goal, with less noise where that can be had.
import { bestThreshold } from '../../evaluate/threshold'
import { errorOfMean, independent } from '../../numeric/intervals'
import { meanOf } from '../../numeric/statistics'
import { hasClasses, isRegression } from '../../tasks/by-task'
import { classEstimators } from '../../tasks/class-metrics'
import { relativeInfluences } from '../../tasks/estimator'
import { errorOf, type Goal, metrics } from '../../tasks/metrics'
import { absoluteErrors } from '../../tasks/number-metrics'
import { joinPredictions } from '../../tasks/predictions'
import { lossesOf } from '../../tasks/tasks'
import { atThreshold, type TestPredictions, type ClassTestPredictions } from '../../tasks/test-predictions'

const isRanking = (goal: Goal): boolean => goal === 'rocAuc' || goal === 'averagePrecision'
const hasTwoClasses = (tested: TestPredictions): tested is ClassTestPredictions =>
  hasClasses(tested) && tested.classes.length === 2

/** The goal's metric on some folds, with two classes at their best threshold unless one is given. NaN where it is not defined. */
export function scoreOf(parts: TestPredictions[], goal: Goal, threshold: number | null): number {
  // Each fold has its own scale of scores.
  if (isRanking(goal)) return meanOf(parts.flatMap((part) => metrics[goal].of(part) ?? []))
  const tested = joinPredictions(parts)
  const decided = hasTwoClasses(tested)
    ? atThreshold(tested, threshold ?? bestThreshold(tested, goal) ?? 0)
    : tested
  return metrics[goal].of(decided) ?? NaN
}

/**
 * The logarithm of the error, which half a row keeps finite. A count of mistakes moves by whole rows, so with two classes
 * the ROC area, which hears every row, has an equal say.
 */
export function searchLoss(parts: TestPredictions[], goal: Goal, threshold: number | null): number {
  const rows = parts.reduce((sum, part) => sum + part.rows.length, 0)
  const logError = (own: Goal): number =>
    Math.log(errorOf(own, scoreOf(parts, own, threshold)) + (hasClasses(parts[0]) ? 0.5 / rows : 1e-300))
  const loss = logError(goal)
  const ranking = hasTwoClasses(parts[0]) && !isRanking(goal) ? logError('rocAuc') : NaN
  return Number.isNaN(ranking) ? loss : (loss + ranking) / 2
}

function influencesOn(parts: TestPredictions[], goal: Goal): Float64Array {
  const tested = joinPredictions(parts)
  if (hasTwoClasses(tested)) {
    const missed = 1 - (classEstimators.rocAuc.of(tested) ?? 0)
    return classEstimators.rocAuc.influences(tested).map((influence) => -influence / missed)
  }
  if (isRegression(tested) && goal === 'mae')
    return relativeInfluences(absoluteErrors(tested), tested.weights)
  return relativeInfluences(lossesOf(tested), tested.weights).map((influence) =>
    isRegression(tested) ? influence / 2 : influence
  )
}

/** Roughly the standard error of the difference between two search losses on the same folds. */
export function noiseBetween(first: TestPredictions[], second: TestPredictions[], goal: Goal): number {
  const others = influencesOn(second, goal)
  return (
    errorOfMean(
      influencesOn(first, goal).map((own, at) => own - others[at]),
      independent
    )?.error || 0
  )
}
