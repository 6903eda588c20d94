import { describe, expect, test } from 'vitest'
import { mcNemar } from '../evaluate/paired-tests'
import * as reference from '../evaluate/testing/reference'
import {
  closeToDeep,
  evaluationOf,
  numberTestPredictions,
  twoClasses
} from '../evaluate/testing/test-predictions'
import { binomialTest, tQuantile95, tTestPValue } from './distributions'
import { type Dependence, independent, type Interval, wilsonInterval } from './intervals'
import { seededRandom } from './random'

test('distributions and Wilson’s interval agree with SciPy', () => {
  for (const [freedom, point] of reference.student95) expect(tQuantile95(freedom)).toBeCloseTo(point, 7)
  for (const [t, freedom, p] of reference.studentTails) expect(tTestPValue(t, freedom) / p).toBeCloseTo(1, 8)
  for (const [heads, tails, p] of reference.binomialTests)
    expect(binomialTest(heads, tails) / p).toBeCloseTo(1, 8)
  for (const [hits, rows, ...interval] of reference.wilson)
    expect(wilsonInterval(hits / rows, rows)).toEqual(closeToDeep(interval))
})

describe('in repeated samples, a 95% interval holds the truth about 95% of the time', () => {
  const random = seededRandom(1)
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
  const many = <Value>(count: number, make: (index: number) => Value) =>
    Array.from({ length: count }, (_, index) => make(index))
  const coverage = (truth: number, sample: () => Interval | undefined) =>
    many(400, sample).filter((interval) => interval![0] <= truth && truth <= interval![1]).length / 400
  const expectNominal = (share: number) => {
    expect(share).toBeGreaterThan(0.91)
    expect(share).toBeLessThan(0.99)
  }
  /** Rows of the given classes, each predicted rightly with its own chance. */
  const guessed = (actual: number[], chance: (row: number) => number) =>
    twoClasses(
      actual,
      actual.map((label, row) => (random() < chance(row) === (label === 1) ? 1 : -1))
    )

  test('balanced accuracy, with a rare class', () => {
    const actual = many(150, (row) => (row < 15 ? 1 : 0))
    expectNominal(
      coverage(
        0.775,
        () => evaluationOf(guessed(actual, (row) => (row < 15 ? 0.6 : 0.95))).intervals.balancedAccuracy
      )
    )
  })

  test('accuracy on rows in groups, where treating them as independent falls far short', () => {
    const groups = Int32Array.from(many(240, (row) => Math.floor(row / 12)))
    const sample = (dependence: Dependence) => () => {
      const chances = many(20, () => (random() < 0.5 ? 0.4 : 1))
      return evaluationOf(
        guessed(
          many(240, (row) => row % 2),
          (row) => chances[groups[row]]
        ),
        dependence
      ).intervals.accuracy
    }
    expectNominal(coverage(0.7, sample({ groups, inflation: 1 })))
    expect(coverage(0.7, sample(independent))).toBeLessThan(0.75)
  })

  test.each([
    ['rmse', 1],
    ['mae', Math.sqrt(2 / Math.PI)],
    ['r2', 0.75]
  ] as const)('%s', (name, truth) => {
    const sample = () => {
      const actual = many(80, () => 2 * normal())
      return evaluationOf(
        numberTestPredictions(
          actual,
          actual.map((value) => value + normal())
        )
      ).intervals[name]
    }
    expectNominal(coverage(truth, sample))
  })

  test('the difference between two accuracies', () => {
    const sample = () => {
      const draws = many(100, random)
      return mcNemar(
        draws.filter((draw) => draw < 0.08).length,
        draws.filter((draw) => draw > 0.97).length,
        100
      ).interval
    }
    expectNominal(coverage(0.05, sample))
  })
})

test('perfect groups count once each, and a single group says nothing', () => {
  const perfect = twoClasses([0, 1, 0, 1, 0, 1], [-1, 1, -1, 1, -1, 1])
  const lowest = (groups: number[]) =>
    evaluationOf(perfect, { groups: Int32Array.from(groups), inflation: 1 }).intervals.accuracy![0]
  expect(lowest([0, 0, 1, 1, 2, 2])).toBeLessThan(wilsonInterval(1, 3)[0])
  expect(lowest([0, 0, 0, 0, 0, 0])).toBe(0)
})
