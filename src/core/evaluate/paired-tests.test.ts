import { expect, test } from 'vitest'
import type { OutOfFold } from './cross-validation'
import { independent } from '../numeric/intervals'
import { disputesOf, testOnFolds, testOnHoldout } from './paired-tests'
import type { Tested } from '../tasks/tested'
import { coinTails, numbers } from './testing/reference'
import { about, numbersTested, twoClasses } from './testing/tested'
import { verdictOf } from '#presentation/verdict'

const [first, second] = [numbers.first, numbers.second].map((values) => numbersTested(numbers.actual, values))
const inFolds = (tested: Tested, indexes = [0, 1, 2, 3]): OutOfFold => ({
  tested,
  folds: indexes.map((index) => ({ index, testedRows: 6, trainingRows: 18, converged: true, lacks: [] })),
  failures: []
})

/** Two models of 100 positive rows, which are wrong on these stretches of them. */
function wrongOn(...stretches: [number, number][]) {
  const actual = Array.from({ length: 100 }, () => 1)
  const [own, other] = stretches.map(([from, to]) =>
    twoClasses(
      actual,
      actual.map((_, row) => (row >= from && row < to ? -1 : 1))
    )
  )
  return [own, other] as const
}

test('McNemar’s exact test counts only the rows in dispute', () => {
  const models = wrongOn([0, 16], [11, 18])
  const p = coinTails.find(([heads, tails]) => heads === 2 && tails === 11)![2]
  // Bonett and Price: (3 − 12)/102 ± 1.96 √((15/102 − (9/102)²)/102).
  const interval = [expect.closeTo(-0.16066, 4), expect.closeTo(-0.01581, 4)]
  const result = testOnHoldout(...models, independent)!
  expect(result).toMatchObject({ method: 'mcnemar', ...about({ p, difference: -0.09 }), interval })
  expect(verdictOf(result, ['old', 'new'])).toEqual({
    winner: 1,
    headline: '“new” is better, by more than chance explains.',
    evidence:
      'B is ahead by 9 points: accuracy 93.0% against 84.0%. On new rows it could be anything from 1.6 points to 16 points better (95% interval).',
    method: 'Exact McNemar test on 100 held-out rows: p = 0.022.'
  })
  const disputes = disputesOf(...models)
  expect([...disputes.rows]).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 16, 17])
  expect(disputes.wins).toEqual([2, 11])
})

test('a small lead is too close to call, and equal models tie', () => {
  const verdict = (models: ReturnType<typeof wrongOn>) =>
    verdictOf(testOnHoldout(...models, independent)!, ['A', 'B'])
  expect(verdict(wrongOn([0, 3], [0, 6]))).toMatchObject({
    winner: null,
    headline: expect.stringMatching(/^Too close/),
    evidence: expect.stringMatching(/^A is ahead.* worse to /)
  })
  expect(verdict(wrongOn([0, 3], [0, 3]))).toMatchObject({
    winner: null,
    headline: 'Neither model is better on these rows.'
  })
})

test('disputes that all lie in one group prove nothing', () => {
  const models = wrongOn([0, 0], [0, 10])
  const groups = Int32Array.from({ length: 100 }, (_, row) => Math.floor(row / 10))
  expect(testOnHoldout(...models, independent)!.p).toBeLessThan(0.01)
  expect(testOnHoldout(...models, { groups, inflation: 1 })).toMatchObject({
    method: 'grouped-t',
    p: expect.closeTo(0.343, 3)
  })
})

test('regression’s paired t-tests agree with SciPy, and the lower error leads', () => {
  const groups = Int32Array.from({ length: 24 }, (_, row) => Math.floor(row / 3))
  const result = testOnHoldout(first, second, independent)!
  expect(result).toMatchObject(about(numbers.paired))
  expect(verdictOf(result, ['A', 'B']).evidence).toMatch(/^A is ahead by [\d.]+: RMSE/)
  expect(testOnHoldout(first, second, { groups, inflation: 1 })).toMatchObject(about(numbers.grouped))
})

test('the corrected t-test on folds agrees with SciPy', () => {
  expect(testOnFolds(inFolds(first), inFolds(second), 'rmse')).toMatchObject(about(numbers.folds))
})

test('the test on folds takes any metric that every fold has, and only common folds', () => {
  expect(testOnFolds(inFolds(first), inFolds(second), 'mae')!.metric).toBe('mae')
  expect(testOnFolds(inFolds(first), inFolds(second), 'logLoss')!.metric).toBe('rmse')
  expect(testOnFolds(inFolds(first), inFolds(first), 'rmse')!.p).toBe(1)
  expect(testOnFolds(inFolds(first), inFolds(second, [0, 1, 2, 4]), 'rmse')).toBeNull()
})

test('the same small lead in every fold is not taken for certainty', () => {
  const off = (by: number) => inFolds(numbersTested(Array(24).fill(0), Array(24).fill(by)))
  expect(testOnFolds(off(1), off(1.1), 'rmse')!.p).toBeCloseTo(2 / 2 ** 4)
})
