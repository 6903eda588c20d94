import { expect, test } from 'vitest'
import * as reference from '../evaluate/testing/reference'
import {
  closeToDeep,
  numberTestPredictions,
  twoClasses,
  withOdds
} from '../evaluate/testing/test-predictions'
import { classEstimators, f1Influences, mccInfluences } from './class-metrics'
import { metricValuesOf } from './metrics'
import { takePredictions } from './predictions'

const two = twoClasses(reference.two.actual, reference.two.scores)
const three = withOdds(['a', 'b', 'c'], reference.three.actual, reference.three.odds)
const numbers = numberTestPredictions(reference.numbers.actual, reference.numbers.first)

test.each([two, three, numbers])('a row of weight k counts as k rows in every metric', (tested) => {
  const weights = Float64Array.from(tested.rows, (row) => row % 4)
  const repeated = Int32Array.from([...tested.rows].flatMap((row) => Array(weights[row]).fill(row)))
  expect(metricValuesOf({ ...tested, weights })).toEqual(
    closeToDeep(metricValuesOf(takePredictions(tested, repeated)))
  )
})

test.each([
  ['f1', f1Influences],
  ['mcc', mccInfluences],
  ['rocAuc', classEstimators.rocAuc.influences],
  ['averagePrecision', classEstimators.averagePrecision.influences]
] as const)('a row’s influence on %s is the derivative by its weight', (name, influencesOf) => {
  for (const plain of [two, three]) {
    const weights = Float64Array.from(plain.rows, (row) => 1 + (row % 3))
    const at = (row: number, factor: number) =>
      classEstimators[name].compute({ ...plain, weights: weights.with(row, weights[row] * factor) })!
    const slopes = [...plain.rows].map(
      (row) => (weights.length * (at(row, 1 + 1e-6) - at(row, 1 - 1e-6))) / 2e-6
    )
    expect([...influencesOf({ ...plain, weights })]).toEqual(slopes.map((slope) => expect.closeTo(slope, 5)))
  }
})
