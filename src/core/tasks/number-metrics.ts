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

/** The rows with their own mean as every prediction: exactly their value where all are equal, however the mean rounds. */
export function atMean(tested: NumberTestPredictions): NumberTestPredictions {
  const { actual, weights } = tested
  const mean = actual.every((value) => value === actual[0]) ? actual[0] : meanOf(actual, weights)
  return { ...tested, values: new Float64Array(actual.length).fill(mean) }
}

/** For the ratio of two mean losses on the same rows. Null where the second is 0. */
export function lossRatioInterval(
  losses: Float64Array,
  others: Float64Array,
  weights: Float64Array | undefined,
  dependence: Dependence
): Interval | null {
  const below = meanOf(others, weights)
  const theirs = relativeInfluences(others, weights)
  const influences = relativeInfluences(losses, weights).map((own, at) => own - theirs[at])
  return below > 0 ? logInterval(meanOf(losses, weights) / below, influences, dependence) : null
}

const rmse: Estimator<NumberTestPredictions> = {
  of: (tested) => Math.sqrt(meanOf(squaredErrors(tested), tested.weights)),
  interval: (tested, value, dependence) =>
    logInterval(
      value,
      relativeInfluences(squaredErrors(tested), tested.weights).map((own) => own / 2),
      dependence
    )
}

const mae: Estimator<NumberTestPredictions> = {
  of: (tested) => meanOf(absoluteErrors(tested), tested.weights),
  interval: (tested, value, dependence) =>
    logInterval(value, relativeInfluences(absoluteErrors(tested), tested.weights), dependence)
}

const r2: Estimator<NumberTestPredictions> = {
  of(tested) {
    const variance = meanOf(squaredErrors(atMean(tested)), tested.weights)
    return variance > 0 ? 1 - meanOf(squaredErrors(tested), tested.weights) / variance : null
  },
  interval(tested, _value, dependence) {
    const unexplained = lossRatioInterval(
      squaredErrors(tested),
      squaredErrors(atMean(tested)),
      tested.weights,
      dependence
    )
    return unexplained && [1 - unexplained[1], 1 - unexplained[0]]
  }
}

export const numberEstimators = { rmse, mae, r2 }
