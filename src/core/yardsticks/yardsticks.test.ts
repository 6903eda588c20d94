import { expect, test } from 'vitest'
import { type Random, seededRandom } from '../numeric/random'
import { planFit } from '../pipeline/fit'
import { settingsFor, tableOf } from '../pipeline/testing/tables'
import type { FitSettings } from '../settings/settings'
import { localEngine } from '../svm/parallel/local-engine'
import { allRows, type Table } from '../table/table'
import { type MetricName, metrics } from '../tasks/metrics'
import { unattended } from '../work'
import { binBestTerms } from './term-columns'
import { testYardstick, type YardstickName } from './yardsticks'

const times = <Value>(length: number, make: (at: number) => Value): Value[] =>
  Array.from({ length }, (_, at) => make(at))

const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())

const asWords: Partial<FitSettings> = { transforms: [{ column: 'message', kind: 'words' }] }

async function measure(
  name: YardstickName,
  table: Table,
  metric: MetricName,
  choices: Partial<FitSettings> = {}
): Promise<number | null> {
  const plan = planFit(table, settingsFor(table, 'y', { holdout: 0.3, ...choices }), localEngine)
  const split = { train: plan.trainingRows, test: plan.holdoutRows }
  const [predictions] = await testYardstick(name, plan, [split], unattended)
  return metrics[metric].compute(predictions)
}

/** Long texts of rare words, of which one in each text tells its topic. */
function messages(rows: number, answerOf: (topic: number) => string | number): Table {
  const random = seededRandom(1)
  const below = (limit: number): number => Math.floor(limit * random())
  const topics = times(rows, () => below(3))
  return tableOf({
    message: topics.map((topic) =>
      [`topic${topic}x${below(8)}`, ...times(40, () => `w${below(5000)}`)].join(' ')
    ),
    amount: times(rows, random),
    y: topics.map(answerOf)
  })
}

// The baselines are an accuracy of 1/3 and an R² of 0. The linear model's optimum on these rows has 0.82 and 0.36.
test.each([
  ['linear', 0.8, 0.34],
  ['boostedTrees', 0.95, 0.9]
] as const)('%s learns classes and numbers from a text', async (name, leastAccuracy, leastR2) => {
  const classes = messages(900, (topic) => `team ${topic}`)
  expect(await measure(name, classes, 'accuracy', asWords)).toBeGreaterThan(leastAccuracy)
  const numbers = messages(900, (topic) => 100.5 * topic)
  expect(await measure(name, numbers, 'r2', { ...asWords, task: 'regress' })).toBeGreaterThan(leastR2)
})

test('the trees’ terms are chosen on the training rows alone', () => {
  const table = tableOf({ message: ['a c', 'a c', 'b c', 'b c', 'a d', 'd', 'd'] })
  const answers = { classCount: 2, values: Float64Array.of(0, 0, 1, 1), weights: Float64Array.of(1, 1, 1, 1) }
  const examples = {
    table,
    answers,
    features: ['message'],
    terms: asWords.transforms!,
    train: allRows(4),
    test: Int32Array.of(4, 5, 6)
  }
  const columns = binBestTerms('message', examples, 2).map(({ train, test }) => [...train, ...test].join(''))
  expect(columns).toEqual(['1100100', '0011000'])
})

test('ridge regression finds a small difference between columns of very different sizes', async () => {
  const random = seededRandom(2)
  const common = times(2000, () => normal(random))
  const differences = times(10, () => times(2000, () => normal(random)))
  const columns = differences.map((difference, column) => [
    `x${column}`,
    common.map((value, row) => 10 ** (column - 4) * (value + 0.01 * 1.5 ** column * difference[row]))
  ])
  const y = common.map((_, row) => differences[0][row] - 1.5 * differences[1][row] + 0.1 * normal(random))
  expect(await measure('linear', tableOf({ ...Object.fromEntries(columns), y }), 'r2')).toBeGreaterThan(0.98)
})

test('logistic regression learns from more columns than rows', async () => {
  const random = seededRandom(3)
  const y = times(300, (row) => (row % 2 ? 'yes' : 'no'))
  const columns = times(1000, (column) => [
    `x${column}`,
    y.map((label) => 10 ** (column % 7) * (normal(random) + (column < 100 && label === 'yes' ? 0.5 : 0)))
  ])
  expect(await measure('linear', tableOf({ ...Object.fromEntries(columns), y }), 'accuracy')).toBeGreaterThan(
    0.9
  )
})
