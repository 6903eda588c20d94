// The metrics of regression, each with its 95% confidence interval.
import { tabulate } from '../numeric/arrays'
import { type Dependence, type Interval, logInterval } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import { type Estimator, relativeInfluences } from './estimator'
import type { NumberTestPredictions } from './test-predictions'

export function squaredErrors({ values, actual }: NumberTestPredictions): Float64Array {
  return tabulate(values.length, (at) => (values[at] - actual[at]) ** 2)
}

export function absoluteErrors({ values, actual }: NumberTestPredictions): Float64Array {
  return tabulate(values.length, (at) => Math.abs(values[at] - actual[at]))
}

/** Replaces every prediction by the mean of the true values. */
export function predictingTheMean(tested: NumberTestPredictions): NumberTestPredictions {
  const { actual, weights } = tested
  // If all the values are equal, the errors must be exactly 0. A computed mean could have a rounding error.
  const mean = actual.every((value) => value === actual[0]) ? actual[0] : meanOf(actual, weights)
  return { ...tested, values: new Float64Array(actual.length).fill(mean) }
}

/** Returns the confidence interval of the ratio of two mean losses on the same rows, or null if the second is 0. */
export function lossRatioInterval(
  losses: Float64Array,
  referenceLosses: Float64Array,
  weights: Float64Array | undefined,
  dependence: Dependence
): Interval | null {
  const referenceMean = meanOf(referenceLosses, weights)
  if (!(referenceMean > 0)) return null
  const referenceInfluences = relativeInfluences(referenceLosses, weights)
  const influences = relativeInfluences(losses, weights).map(
    (influence, at) => influence - referenceInfluences[at]
  )
  return logInterval(meanOf(losses, weights) / referenceMean, influences, dependence)
}

const rmse: Estimator<NumberTestPredictions> = {
  compute: (tested) => Math.sqrt(meanOf(squaredErrors(tested), tested.weights)),
  interval(tested, value, dependence) {
    // ln(RMSE) is half of ln(MSE), so the influences are halved too.
    const influences = relativeInfluences(squaredErrors(tested), tested.weights).map(
      (influence) => influence / 2
    )
    return logInterval(value, influences, dependence)
  }
}

const mae: Estimator<NumberTestPredictions> = {
  compute: (tested) => meanOf(absoluteErrors(tested), tested.weights),
  interval: (tested, value, dependence) =>
    logInterval(value, relativeInfluences(absoluteErrors(tested), tested.weights), dependence)
}

const r2: Estimator<NumberTestPredictions> = {
  compute(tested) {
    const variance = meanOf(squaredErrors(predictingTheMean(tested)), tested.weights)
    return variance > 0 ? 1 - meanOf(squaredErrors(tested), tested.weights) / variance : null
  },
  interval(tested, _value, dependence) {
    const unexplained = lossRatioInterval(
      squaredErrors(tested),
      squaredErrors(predictingTheMean(tested)),
      tested.weights,
      dependence
    )
    return unexplained && [1 - unexplained[1], 1 - unexplained[0]]
  }
}

export const numberEstimators = { rmse, mae, r2 }
