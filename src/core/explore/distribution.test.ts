import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { describeDistribution, describeProfile } from '#presentation/explore'
import { columnOf, sampleTable, tableOf } from '../pipeline/testing/tables'
import { type Column, columnNamed } from '../table/table'
import { distributionOf, rowsInBar } from './distribution'
import { type ExploredRows, wholeTable } from './explored-rows'
import { profileOf } from './profile'
import { each, trainingFor } from './testing/rows'

const profile = (column: Column) => describeProfile(column, profileOf(column))
const distribution = (column: Column, explored: ExploredRows) =>
  describeDistribution(column, distributionOf(column, explored))
const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0)

describe('a profile', () => {
  test('counts every value once, in a bounded number of bars', () => {
    const cell = fc.oneof(
      fc.double({ noDefaultInfinity: true }),
      fc.integer({ min: -5, max: 5 }),
      fc.constantFrom(NaN, -0)
    )
    const property = fc.property(fc.array(cell, { minLength: 1, maxLength: 50 }), (cells) => {
      const present = cells.filter((value) => !Number.isNaN(value))
      const { distinct, bars } = profile(columnOf('x', cells))
      expect(distinct).toBe(new Set(present).size)
      expect(sum(bars.map(({ rows }) => rows))).toBe(present.length)
      expect(bars.length).toBeLessThanOrEqual(48)
    })
    fc.assert(property, { seed: 2, numRuns: 300 })
  })

  test('puts a value on an edge in the bin that it starts', () => {
    const { bars, range } = profile(
      columnOf(
        'x',
        each(21, (row) => row / 10)
      )
    )
    expect(range).toEqual(['0', '2'])
    expect(bars.map(({ rows }) => rows)).toEqual(each(21, () => 1))
    expect(bars[3].name).toBe('0.3 to 0.4')
  })

  test('lists levels by their count', () => {
    expect(profile(columnOf('x', ['a', 'b', null, 'b']))).toEqual({
      distinct: 2,
      range: null,
      bars: [
        { name: 'b', rows: 2 },
        { name: 'a', rows: 1 }
      ]
    })
  })
})

describe('a distribution', () => {
  test('has the published figures of the iris petals', () => {
    const iris = sampleTable('iris')
    const { groups, summaries } = distribution(iris.columns[2], trainingFor(iris, 'species'))
    expect(groups.names).toEqual(['setosa', 'versicolor', 'virginica'])
    const near = (value: number) => expect.closeTo(value, 4)
    expect(summaries[0]).toEqual({
      rows: 50,
      missing: 0,
      statistics: {
        min: 1,
        lowerQuartile: 1.4,
        median: 1.5,
        upperQuartile: near(1.575),
        max: 1.9,
        mean: near(1.462),
        deviation: near(0.17366)
      }
    })
  })

  test.each(['body_mass_g', 'sex', 'species'])('of %s leads from each bar to its rows', (name) => {
    const penguins = sampleTable('penguins')
    const column = columnNamed(penguins, name)
    const explored = trainingFor(penguins, 'species', 0.2)
    const { bars, counts } = distribution(column, explored)
    const rows = bars.map((_, bar) => [...rowsInBar(column, explored, bar)])
    expect(rows.map(({ length }) => length)).toEqual(
      bars.map((_, bar) => sum(counts.map((group) => group[bar])))
    )
    expect(rows.flat().sort((a, b) => a - b)).toEqual([...explored.rows])
  })

  test('gathers a long tail in its last bar', () => {
    const table = tableOf({ x: [...each(999, (row) => row % 50), 1e6] })
    const { bars, counts } = distribution(table.columns[0], wholeTable(table))
    expect([bars.length, bars.at(-1), counts[0].at(-1)]).toEqual([50, '49 and up', 20])
  })

  test('pools the rarest of many levels, and shows missing values last', () => {
    const table = tableOf({ x: [...each(40, (row) => `level ${row}`), 'level 39', null] })
    expect(distribution(table.columns[0], wholeTable(table)).bars.slice(-3)).toEqual([
      'level 39',
      '(11 others)',
      '(missing)'
    ])
  })

  test('splits by the quarters of a numeric target', () => {
    const table = tableOf({ x: each(101, () => null), y: each(101, (row) => row) })
    const { groups, bars, counts } = distribution(table.columns[0], trainingFor(table, 'y'))
    expect(groups.names).toEqual(['up to 25', '25 to 50', '50 to 75', 'over 75'])
    expect([bars, counts]).toEqual([['(missing)'], [[26], [25], [25], [25]]])
  })
})
