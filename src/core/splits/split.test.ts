import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tableOf } from '../pipeline/testing/tables'
import { type ClassTarget, countByClass } from '../tasks/target'
import { readTarget } from '../tasks/tasks'
import { foldSplits, groupNumbers, holdoutSplit, stratifiedSample } from './split'

const many = <Value>(count: number, make: (row: number) => Value) =>
  Array.from({ length: count }, (_, row) => make(row))
const table = tableOf({
  y: many(203, (row) => (row >= 200 ? null : row % 10 === 0 ? 'rare' : 'usual')),
  customer: many(203, (row) => (row % 50 === 7 ? null : `c${(row * row) % 37}`)),
  day: many(203, (row) => (row === 3 ? null : (row * 7) % 40)),
  same: many(203, () => 1)
})
const targetOf = (positive: string | null = null) =>
  readTarget(table, { target: 'y', task: null, positive }) as ClassTarget
const target = targetOf()
const random = { by: 'random' } as const
const byCustomer = { by: 'group', column: 'customer' } as const
const byDay = { by: 'time', column: 'day' } as const
const seeds = (check: (seed: number) => void) =>
  fc.assert(fc.property(fc.nat(), check), { seed: 1, numRuns: 20 })
const sorted = (...parts: Int32Array[]) => Int32Array.from(parts.flatMap((part) => [...part])).sort()

test.each([random, byCustomer, byDay])(
  'a holdout by $by parts the rows that have a target, near the share',
  (split) => {
    seeds((seed) => {
      const { train, test } = holdoutSplit(table, target, { holdout: 0.2, seed, split })
      expect(sorted(train, test)).toEqual(target.rows)
      expect(Math.abs(test.length - 40)).toBeLessThanOrEqual(split.by === 'random' ? 0 : 14)
    })
  }
)

test('a random holdout and its folds keep each class’s share', () => {
  seeds((seed) => {
    const { train, test } = holdoutSplit(table, target, { holdout: 0.2, seed, split: random })
    expect(countByClass(target, test)).toEqual([36, 4])
    const folds = foldSplits(table, target, train, { seed, split: random, folds: 4 })
    expect(folds.map((fold) => countByClass(target, fold.test))).toEqual(many(4, () => [36, 4]))
    expect(sorted(...folds.map((fold) => fold.test))).toEqual(train)
    for (const fold of folds) expect(sorted(fold.train, fold.test)).toEqual(train)
  })
})

test.each([random, byCustomer])(
  'the seed decides a split by $by, and the positive class does not',
  (split) => {
    const held = (seed: number, positive: string) =>
      holdoutSplit(table, targetOf(positive), { holdout: 0.2, seed, split }).test
    expect(held(1, 'rare')).toEqual(held(1, 'usual'))
    expect(held(1, 'rare')).not.toEqual(held(2, 'rare'))
  }
)

test('no group lies on both sides of any split, and a row with a missing value is a group of its own', () => {
  const groups = groupNumbers(table, 'customer', target.rows)
  expect(new Set([7, 57, 107, 157].map((row) => groups[row])).size).toBe(4)
  seeds((seed) => {
    const holdout = holdoutSplit(table, target, { holdout: 0.2, seed, split: byCustomer })
    const folds = foldSplits(table, target, holdout.train, { seed, split: byCustomer, folds: 5 })
    expect(folds).toHaveLength(5)
    for (const { train, test } of [holdout, ...folds]) {
      const trained = new Set(Array.from(train, (row) => groups[row]))
      expect(test.filter((row) => trained.has(groups[row]))).toHaveLength(0)
    }
  })
})

test('by time, every tested row is later than every dated training row', () => {
  const days = (rows: Int32Array) => [...rows].filter((row) => row !== 3).map((row) => (row * 7) % 40)
  const holdout = holdoutSplit(table, target, { holdout: 0.2, seed: 1, split: byDay })
  const folds = foldSplits(table, target, holdout.train, { seed: 1, split: byDay, folds: 3 })
  expect(folds).toHaveLength(3)
  for (const { train, test } of [holdout, ...folds]) {
    expect(Math.min(...days(test))).toBeGreaterThan(Math.max(...days(train)))
    expect(train).toContain(3)
  }
})

test('a class of one row stays in training, and few rows make few folds', () => {
  const small = tableOf({ y: ['a', 'a', 'b'] })
  const smallTarget = readTarget(small, { target: 'y', task: null, positive: null })
  expect(holdoutSplit(small, smallTarget, { holdout: 0.9, seed: 1, split: random }).train).toContain(2)
  expect(foldSplits(small, smallTarget, smallTarget.rows, { seed: 1, split: random, folds: 5 })).toHaveLength(
    3
  )
})

test('a column that cannot split the rows is refused by name', () => {
  const by = (by: 'group' | 'time', column: string) => () =>
    holdoutSplit(table, target, { holdout: 0.2, seed: 1, split: { by, column } })
  expect(by('group', 'same')).toThrow(/same “same”/)
  expect(by('time', 'same')).toThrow(/“same” has none/)
  expect(by('time', 'customer')).toThrow(/“customer” has none/)
})

test('samples keep the classes’ shares, and a smaller one lies inside a larger', () => {
  const [small, large] = [30, 100].map((size) => stratifiedSample(target, target.rows, size, 1))
  expect(countByClass(target, small)).toEqual([27, 3])
  expect([...large]).toEqual(expect.arrayContaining([...small]))
})
