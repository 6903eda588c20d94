import { describe, expect, test } from 'vitest'
import { describeScatter } from '#presentation/explore'
import { seededRandom } from '../numeric/random'
import { sampleTable, tableOf } from '../pipeline/testing/tables'
import { allRows, type Column, hasLevels, type NumberColumn, type Table } from '../table/table'
import { unattended } from '../work'
import { type CorrelationMethod, correlationsOf } from './correlations'
import { distributionOf } from './distribution'
import { wholeTable } from './explored-rows'
import { targetFindings } from './findings'
import { halvesOf, findBestPairs } from './pairs'
import { rowsInLasso, scatterOf } from './scatter'
import { each, trainingFor } from './testing/rows'

const numbers = ({ columns }: Table) =>
  columns.filter((column): column is NumberColumn => column.type === 'number')
const correlate = async (table: Table, method: CorrelationMethod) =>
  (await correlationsOf(numbers(table), allRows(table.rowCount), method, unattended)).values
const scatter = (...asked: Parameters<typeof scatterOf>) => describeScatter(scatterOf(...asked))
const plane = ({ columns }: Table): [Column, Column] => [columns[0], columns[1]]

describe('correlations', () => {
  test('of iris are the published ones', async () => {
    const near = (values: number[]) => values.map((value) => expect.closeTo(value, 3))
    expect((await correlate(sampleTable('iris'), 'pearson'))[0]).toEqual(near([1, -0.1176, 0.8718, 0.8179]))
    expect((await correlate(sampleTable('iris'), 'spearman'))[0]).toEqual(near([1, -0.1668, 0.8819, 0.8343]))
  })

  test('use the rows that have both values, and keep their digits far from 0', async () => {
    const table = tableOf({
      a: [1, 2, 3, 4, 5].map((value) => 1e12 + value),
      b: [1, 2, null, 4, 5],
      c: [1, null, 10, 100, 1000],
      same: each(5, () => 0.1)
    })
    const [pearson] = await correlate(table, 'pearson')
    expect([pearson[1], pearson[3]]).toEqual([expect.closeTo(1, 12), NaN])
    expect((await correlate(table, 'spearman'))[1][2]).toBeCloseTo(1, 12)
  })
})

describe('the best pair', () => {
  const random = seededRandom(3)
  const [a, b, c, d] = each(4, () => each(400, () => random() - 0.5))
  const best = async (y: (string | number)[]) => {
    const table = tableOf({ a, c, b, d, y })
    return findBestPairs(table.columns.slice(0, -1), halvesOf(trainingFor(table, 'y')), 5, unattended)
  }

  test('is found even if neither column says anything alone', async () => {
    for (const y of [
      each(400, (row) => (a[row] * b[row] > 0 ? 'same' : 'opposite')),
      each(400, (row) => a[row] * b[row])
    ]) {
      const { pairs } = await best(y)
      expect(pairs[0].columns).toEqual(['a', 'b'])
      expect(pairs[0].performance).toBeGreaterThan(0.9)
      expect(pairs[1].performance).toBeLessThan(0.62)
    }
  })

  test('scores no better than guessing on noise with a rare class', async () => {
    const { pairs, baseline } = await best(each(400, (row) => (row % 10 ? 'usual' : 'rare')))
    expect(baseline).toBe(0.5)
    expect(pairs[0].performance).toBeLessThan(0.62)
  })

  test('owes nothing to being the best of many', async () => {
    const scores = []
    for (let run = 0; run < 6; run++) {
      const noise = Object.fromEntries(each(14, (at) => [`x${at}`, each(250, random)]))
      const table = tableOf({ ...noise, y: each(250, (row) => 'pqrst'[row % 5]) })
      const { pairs } = await findBestPairs(
        table.columns.slice(0, -1),
        halvesOf(trainingFor(table, 'y')),
        5,
        unattended
      )
      scores.push(...pairs.map(({ performance }) => performance))
    }
    expect(scores.reduce((sum, score) => sum + score) / scores.length).toBeCloseTo(0.2, 1.3)
  })

  test('of categories does not depend on the order of the rows', async () => {
    const table = tableOf({
      p: each(200, (row) => 'ab'[row % 2]),
      q: each(200, (row) => 'ab'[(row >> 1) % 2]),
      y: each(200, (row) => (row < 100 ? 'early' : 'late'))
    })
    expect(
      (await findBestPairs(plane(table), halvesOf(trainingFor(table, 'y')), 5, unattended)).pairs[0]
        .performance
    ).toBeLessThanOrEqual(0.5)
  })
})

describe('a scatter plot', () => {
  const long = tableOf({
    x: each(20_000, (row) => (row < 10 ? null : row)),
    y: each(20_000, Math.sin),
    kind: each(20_000, (row) => 'ab'[row % 2])
  })

  test('samples a long table, and shows every row once zoomed in', () => {
    const whole = scatter(plane(long), wholeTable(long), null)
    expect([whole.points.rows.length, whole.inView, whole.rowsWithMissing]).toEqual([5000, 19_990, 10])
    const close = scatter(plane(long), wholeTable(long), { x: [100, 199], y: [-1, 1] })
    expect([...close.points.rows]).toEqual(each(100, (row) => 100 + row))
    expect(close.x).toEqual(whole.x)
  })

  test('gives every row in a loop, drawn or not, but for hidden classes', () => {
    const rows = rowsInLasso(
      plane(long),
      trainingFor(long, 'kind'),
      [
        [99.5, -2],
        [199.5, -2],
        [199.5, 2],
        [99.5, 2]
      ],
      [1]
    )
    expect([...rows]).toEqual(each(50, (row) => 100 + 2 * row))
  })

  test('keeps levels and small whole numbers at their places', () => {
    const table = tableOf({ size: each(60, (row) => 3 + (row % 3)), kind: each(60, (row) => 'ba'[row % 2]) })
    const { x, y, points } = scatter(plane(table), wholeTable(table), null)
    expect([x.levels, y.levels]).toEqual([
      ['3', '4', '5'],
      ['a', 'b']
    ])
    expect(Array.from(points.x, (place) => x.levels![Math.round(place)])).toEqual(
      each(60, (row) => String(3 + (row % 3)))
    )
    expect(new Set(points.y).size).toBe(60)
  })
})

test.each(['species', 'body_mass_g'])(
  'the held-out rows sway nothing that is shown beside %s',
  async (target) => {
    const penguins = sampleTable('penguins')
    const training = new Set(trainingFor(penguins, target, 0.3).rows)
    const spoil = (column: Column): Column => {
      if (hasLevels(column))
        return column.name === target
          ? column
          : { ...column, codes: column.codes.map((code, row) => (training.has(row) ? code : 0)) }
      return {
        ...column,
        values: column.values.map((value, row) => (training.has(row) ? value : -1000 * value))
      }
    }
    const shown = async (table: Table) => {
      const explored = trainingFor(table, target, 0.3)
      return [
        table.columns.map((column) => [
          distributionOf(column, explored),
          scatter([column, table.columns[2]], explored, null)
        ]),
        await correlationsOf(numbers(table), explored.rows, 'spearman', unattended),
        await findBestPairs(table.columns.slice(1, 5), halvesOf(explored), 5, unattended),
        await targetFindings(explored, unattended)
      ]
    }
    expect(await shown({ ...penguins, columns: penguins.columns.map(spoil) })).toEqual(await shown(penguins))
  }
)
