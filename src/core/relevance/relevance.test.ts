import { expect, test } from 'vitest'
import { seededRandom } from '../numeric/random'
import { tableOf } from '../pipeline/testing/tables'
import { readTarget } from '../tasks/tasks'
import { unattended } from '../work'
import { rankByRelevance } from './relevance'

const random = seededRandom(3)
const each = <Value>(rows: number, make: (row: number) => Value) =>
  Array.from({ length: rows }, (_, row) => make(row))

async function relevanceOf(cells: Parameters<typeof tableOf>[0]) {
  const table = tableOf(cells)
  const target = readTarget(table, { target: 'y', task: null, positive: null })
  const columns = table.columns.filter(({ name }) => name !== 'y')
  const ranking = await rankByRelevance(columns, { table, target, rows: target.rows }, unattended)
  return Object.fromEntries(ranking.columns.map(({ name, relevance }) => [name, relevance]))
}

test('matches the formula, worked by hand for two levels', async () => {
  // Each level holds 40 of one class and 10 of the other: within = 2 × 50 × 0.32, total = 100 × 0.5.
  const { level } = await relevanceOf({
    level: each(100, (row) => (row < 50 ? 'p' : 'q')),
    y: each(100, (row) => (row < 50 === row % 5 > 0 ? 'a' : 'b'))
  })
  expect(level).toBeCloseTo(1 - 32 / 98 / (50 / 99) / (1 - 3 * Math.sqrt(2 / (99 * 98))), 12)
})

test('a number and a category that say the same are equally relevant', async () => {
  const flags = each(400, () => (random() < 0.3 ? 1 : 0))
  const { number, category } = await relevanceOf({
    number: flags,
    category: flags.map((flag) => `level ${flag}`),
    y: flags.map((flag) => flag + random())
  })
  expect(number).toBeGreaterThan(0.5)
  expect(category).toBeCloseTo(number, 10)
})

test('sees relations that have no correlation, and one in the missing values', async () => {
  const x = each(1000, () => 2 * random() - 1)
  expect((await relevanceOf({ x, y: x.map((value) => value ** 2) })).x).toBeGreaterThan(0.95)
  expect(
    (await relevanceOf({ x, y: x.map((value) => (Math.abs(value) < 0.5 ? 'in' : 'out')) })).x
  ).toBeGreaterThan(0.9)
  const partlyMissing = x.map((value) => (value < 0 ? null : random()))
  expect(
    (await relevanceOf({ partlyMissing, y: x.map((value) => (value < 0 ? 'no' : 'yes')) })).partlyMissing
  ).toBeCloseTo(1, 10)
})

test('a rare class that one threshold sets apart counts nearly in full', async () => {
  const x = each(5000, random)
  expect(
    (await relevanceOf({ x, y: x.map((value) => (value > 0.98 ? 'fraud' : 'fine')) })).x
  ).toBeGreaterThan(0.85)
})

test.each([
  ['classes', () => (random() < 0.5 ? 'a' : 'b')],
  ['numbers with huge outliers', () => 1 / random() ** 2]
])('noise, identifiers, constants and many levels say nothing of %s', async (_, draw) => {
  const found = await relevanceOf({
    noise: each(600, random),
    id: each(600, (row) => `id${row}`),
    pairs: each(600, (row) => `pair${row >> 1}`),
    levels: each(600, () => `level${Math.floor(100 * random())}`),
    constant: each(600, () => 1),
    empty: each(600, () => null),
    y: each(600, () => draw())
  })
  expect(Object.keys(found)).toHaveLength(6)
  for (const relevance of Object.values(found)) expect(relevance).toBeLessThan(0.02)
})
