import { expect, test } from 'vitest'
import type { OutOfFold } from './cross-validation'
import { tQuantile95 } from '../numeric/distributions'
import { independent } from '../numeric/intervals'
import { disputesOf, testOnFolds, testOnHoldout } from './paired-tests'
import type { TestPredictions } from '../tasks/test-predictions'
import type { MetricName } from '../tasks/metrics'
import { unattended } from '../work'
import { binomialTests, numbers, two } from './testing/reference'
import { closeToDeep, numberTestPredictions, twoClasses } from './testing/test-predictions'
import { describeVerdict } from '#presentation/verdict'

const [first, second] = [numbers.first, numbers.second].map((values) =>
  numberTestPredictions(numbers.actual, values)
)
const inFolds = (tested: TestPredictions, indexes = [0, 1, 2, 3]): OutOfFold => ({
  tested,
  folds: indexes.map((index) => ({ index, testedRows: 6, trainingRows: 18, converged: true, lacks: [] })),
  failures: []
})

const test95 = (
  own: TestPredictions,
  other: TestPredictions,
  metric: MetricName = 'accuracy',
  dependence = independent
) => testOnHoldout([own, other], metric, dependence, unattended)

/** Two models of 100 positive rows, which are wrong on these stretches of them. */
function wrongOn(...stretches: [number, number][]) {
  const actual = Array.from({ length: 100 }, () => 1)
  const [first, second] = stretches.map(([from, to]) =>
    twoClasses(
      actual,
      actual.map((_, row) => (row >= from && row < to ? -1 : 1))
    )
  )
  return [first, second] as const
}

test('McNemar’s exact test counts only the rows in dispute', async () => {
  const models = wrongOn([0, 16], [11, 18])
  const p = binomialTests.find(([heads, tails]) => heads === 2 && tails === 11)![2]
  // Bonett and Price: (3 − 12)/102 ± 1.96 √((15/102 − (9/102)²)/102).
  const interval = [expect.closeTo(-0.16066, 4), expect.closeTo(-0.01581, 4)]
  const result = (await test95(...models))!
  expect(result).toMatchObject({ method: 'mcnemar', ...closeToDeep({ p, difference: -0.09 }), interval })
  expect(describeVerdict(result, ['old', 'new'])).toEqual({
    winner: 1,
    headline: '“new” is better in accuracy, by more than chance explains.',
    evidence:
      'B is ahead by 9 points: accuracy 93.0% against 84.0%. On new rows it could be anything from 1.6 points to 16 points better (95% interval).',
    method: 'Exact McNemar test on 100 held-out rows: p = 0.022.'
  })
  const disputes = disputesOf(...models)
  expect([...disputes.rows]).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 16, 17])
  expect(disputes.wins).toEqual([2, 11])
})

test('a small lead is too close to call, and equal models tie', async () => {
  const verdict = async (models: ReturnType<typeof wrongOn>) =>
    describeVerdict((await test95(...models))!, ['A', 'B'])
  expect(await verdict(wrongOn([0, 3], [0, 6]))).toMatchObject({
    winner: null,
    headline: expect.stringMatching(/^Too close/),
    evidence: expect.stringMatching(/^A is ahead.* worse to /)
  })
  expect(await verdict(wrongOn([0, 3], [0, 3]))).toMatchObject({
    winner: null,
    headline: 'Neither model is better on these rows.'
  })
})

test('disputes that all lie in one group prove nothing', async () => {
  const models = wrongOn([0, 0], [0, 10])
  const groups = Int32Array.from({ length: 100 }, (_, row) => Math.floor(row / 10))
  expect((await test95(...models))!.p).toBeLessThan(0.01)
  expect(await test95(...models, 'accuracy', { groups, inflation: 1 })).toMatchObject({
    method: 'bootstrap',
    p: expect.closeTo(1, 1)
  })
})

test('the bootstrap is seeded, agrees with SciPy’s paired t-test on ordinary errors, and the lower error leads', async () => {
  const result = (await test95(first, second, 'rmse'))!
  expect(result).toEqual(await test95(first, second, 'rmse'))
  expect(result).toMatchObject({ method: 'bootstrap', p: expect.closeTo(numbers.paired.p, 1) })
  expect(result.interval).toEqual(numbers.paired.interval.map((end) => expect.closeTo(end, 0)))
  const groups = Int32Array.from({ length: 24 }, (_, row) => Math.floor(row / 3))
  expect((await test95(first, second, 'rmse', { groups, inflation: 1 }))!.p).toBeCloseTo(numbers.grouped.p, 1)
  expect(describeVerdict(result, ['A', 'B']).evidence).toMatch(/^A is ahead by [\d.]+: RMSE/)
})

test('DeLong’s test equals its definition over all pairs of rows', async () => {
  const scores = [two.scores, two.scores.map((score, row) => score + Math.sin(row))]
  const [positives, negatives] = [1, 0].map((label) =>
    [...two.actual.keys()].filter((row) => two.actual[row] === label)
  )
  const lead = (own: number, other: number) =>
    (Math.sign(scores[0][own] - scores[0][other]) - Math.sign(scores[1][own] - scores[1][other])) / 2
  const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length
  const parts = [
    positives.map((own) => mean(negatives.map((other) => lead(own, other)))),
    negatives.map((other) => mean(positives.map((own) => lead(own, other))))
  ]
  const difference = mean(parts[0])
  const variance = parts.reduce(
    (sum, part) => sum + mean(part.map((value) => (value - difference) ** 2)) / part.length,
    0
  )
  const reach = tQuantile95(39) * Math.sqrt((variance * 40) / 39)
  const result = await test95(twoClasses(two.actual, scores[0]), twoClasses(two.actual, scores[1]), 'rocAuc')
  expect(result).toMatchObject({
    method: 'delong',
    ...closeToDeep({ difference, interval: [difference - reach, difference + reach] })
  })
})

test('a model that finds no rare row wins by accuracy, and loses by the goal', async () => {
  const actual = Array.from({ length: 2000 }, (_, row) => (row < 100 ? 1 : 0))
  const none = twoClasses(
    actual,
    actual.map(() => -1)
  )
  const half = twoClasses(
    actual,
    actual.map((_, row) => (row >= 50 && row < 300 ? 1 : -1))
  )
  const winner = async (metric: MetricName) =>
    describeVerdict((await test95(none, half, metric))!, ['A', 'B']).winner
  expect([await winner('accuracy'), await winner('balancedAccuracy'), await winner('f1')]).toEqual([0, 1, 1])
})

test('agreeing on every rare row does not make a few false alarms decisive', async () => {
  const actual = Array.from({ length: 2000 }, (_, row) => (row < 60 ? 1 : 0))
  const flagging = (end: number) =>
    twoClasses(
      actual,
      actual.map((_, row) => (row >= 6 && row < end ? 1 : -1))
    )
  // One more rare row found would outweigh 20 false alarms, but not 300.
  expect((await test95(flagging(300), flagging(320), 'balancedAccuracy'))!.p).toBeGreaterThan(0.2)
  expect((await test95(flagging(300), flagging(600), 'balancedAccuracy'))!.p).toBeLessThan(0.01)
})

test('three rare rows prove nothing, even if one model finds them all', async () => {
  const actual = Array.from({ length: 200 }, (_, row) => (row < 3 ? 1 : 0))
  const [all, none] = [1, -1].map((side) =>
    twoClasses(
      actual,
      actual.map((label) => (label ? 2 * side : -1))
    )
  )
  for (const metric of ['balancedAccuracy', 'f1', 'mcc', 'rocAuc', 'averagePrecision'] as const)
    expect((await test95(all, none, metric))!.p).toBeGreaterThan(0.1)
})

test('the corrected t-test on folds agrees with SciPy', () => {
  expect(testOnFolds(inFolds(first), inFolds(second), 'rmse')).toMatchObject(closeToDeep(numbers.folds))
})

test('the test on folds takes any metric that every fold has, and only common folds', () => {
  expect(testOnFolds(inFolds(first), inFolds(second), 'mae')!.metric).toBe('mae')
  expect(testOnFolds(inFolds(first), inFolds(second), 'logLoss')!.metric).toBe('rmse')
  expect(testOnFolds(inFolds(first), inFolds(first), 'rmse')!.p).toBe(1)
  expect(testOnFolds(inFolds(first), inFolds(second, [0, 1, 2, 4]), 'rmse')).toBeNull()
})

test('the same small lead in every fold is not taken for certainty', () => {
  const off = (by: number) => inFolds(numberTestPredictions(Array(24).fill(0), Array(24).fill(by)))
  expect(testOnFolds(off(1), off(1.1), 'rmse')!.p).toBeCloseTo(2 / 2 ** 4)
})
