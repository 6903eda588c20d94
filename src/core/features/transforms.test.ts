import { describe, expect, test } from 'vitest'
import { matrixRow } from '../numeric/matrix'
import { seededRandom } from '../numeric/random'
import { predictRows } from '../pipeline/predict'
import { columnOf, evaluateModel, fit, tableOf } from '../pipeline/testing/tables'
import { allRows, type Column } from '../table/table'
import { unattended } from '../work'
import { encodeRows } from './encode'
import type { Scaling } from './feature-kind'
import { decodeCell, fitPreparation, preparedColumnNames } from './preparation'
import type { Transform } from './transform'

/** Learns from the first `training` rows, and prepares them all. */
function prepared(column: Column, kinds: (string | object)[], scale: Scaling = 'none', training = Infinity) {
  const rowCount = 'codes' in column ? column.codes.length : column.values.length
  const table = { rowCount, columns: [column] }
  const transforms = kinds.map(
    (kind) => ({ column: 'x', ...(typeof kind === 'string' ? { kind } : kind) }) as Transform
  )
  const preparation = fitPreparation(table, allRows(Math.min(training, rowCount)), {
    features: ['x'],
    scale,
    transforms
  })
  const matrix = encodeRows(preparation, table, allRows(rowCount))
  const rows = Array.from(allRows(rowCount), (row) => matrixRow(matrix, row))
  return {
    names: preparedColumnNames(preparation),
    rows: rows.map((row) => [...row]),
    values: [...matrix.values],
    decoded: rows.map((row) => decodeCell(preparation.features[0], row))
  }
}
const x = (cells: (number | string | null)[]) => columnOf('x', cells)
const close = (values: number[]) => values.map((value) => expect.closeTo(value, 9))
const upTo = (count: number) => Array.from({ length: count }, (_, at) => at + 1)

describe('a number', () => {
  test('has a logarithm, also where a new value is 0', () => {
    expect(prepared(x([1, 10, 100, 0]), ['log'], 'none', 3).values).toEqual(
      close([1, 10, 100, 0.1].map(Math.log))
    )
    expect(prepared(x([0, 1, 1, -9]), ['log']).values).toEqual(close([0, Math.LN2, Math.LN2, -Math.LN10]))
  })

  test('has the mid-rank of its ties, and stays level beyond the training range', () => {
    expect(prepared(x([0, 0, 0, 5, 7, 6, 99, -1]), ['rank'], 'none', 5).values).toEqual(
      close([0.3, 0.3, 0.3, 0.7, 0.9, 0.8, 0.9, 0.3])
    )
  })

  test('is ranked to within 2% among many values', () => {
    const values = [...Array(3000).fill(0), ...upTo(2000).map((at) => Math.exp(at / 100))]
    const ranks = prepared(x(values), ['rank']).values
    ranks.forEach((rank, at) => expect(Math.abs(rank - (at < 3000 ? 0.3 : at / 5000))).toBeLessThan(0.02))
  })

  test('keeps its spread when one wild value is clipped', () => {
    const { values } = prepared(x([...upTo(99), 1e9]), ['clip'], 'standard')
    expect(values[98] - values[0]).toBeGreaterThan(3)
    expect(values[99]).toBeCloseTo(4, 6)
  })

  test('has ramps between quantiles, of which a common value takes only one', () => {
    const { names, rows } = prepared(x(upTo(100)), [{ kind: 'ramps', knots: 3 }])
    expect(names).toEqual(['x from 1 to 50', 'x from 50 to 100'])
    expect(rows[74]).toEqual([1, 0.5])
    expect(
      prepared(x([...Array(900).fill(0), ...upTo(100)]), [{ kind: 'ramps', knots: 9 }]).names
    ).toHaveLength(8)
  })

  test('has a mark for missing values beside its value, if training has any', () => {
    expect(prepared(x([1, null, 3]), ['gaps']).values).toEqual([1, 0, 2, 1, 3, 0])
    expect(prepared(x([1, 3, null]), ['gaps'], 'none', 2).names).toEqual(['x'])
  })

  test.each(['value', 'log', 'clip', 'rank', { kind: 'ramps', knots: 4 }])(
    'is constant if only rounding varies, under %o',
    (kind) => {
      const { values } = prepared(x([0.3, 0.1 + 0.2, 0.3, 0.3000001]), [kind], 'standard', 3)
      expect(Math.max(...values.map(Math.abs))).toBeLessThan(1e-6)
    }
  )

  test('is decoded from any of its transforms', () => {
    const cells = [0.5, 2, null, 30, 7]
    for (const kind of ['log', 'clip', 'rank', { kind: 'ramps', knots: 3 }])
      expect(prepared(x(cells), [kind, 'gaps'], 'standard').decoded).toEqual(cells)
  })
})

test('a date has its weekday, month and hour, also before 1970', () => {
  const times = ['2024-02-29T10:00Z', '1969-12-31T23:59Z'].map((iso) => Date.parse(iso) / 86_400_000)
  const column: Column = { name: 'x', type: 'date', hasTime: true, values: Float64Array.from(times) }
  const { names, rows } = prepared(column, ['hour', 'month', 'weekday'])
  expect(rows.map((row) => names.filter((_, at) => row[at] === 1))).toEqual([
    ['x = Thursday', 'x = February', 'x = 10:00'],
    ['x = Wednesday', 'x = December', 'x = 23:00']
  ])
})

describe('a category', () => {
  test('has its levels merged, even one that training lacks', () => {
    const { names, rows } = prepared(
      x(['a', 'b', 'c', 'd']),
      [{ kind: 'merge', groups: [['a', 'c', 'd']] }],
      'none',
      3
    )
    expect(names).toEqual(['x = a or c or d', 'x = b'])
    expect(rows.map((row) => row.indexOf(1))).toEqual([0, 1, 0, 0])
  })

  test('is put in order, where a missing level takes the median', () => {
    const { values } = prepared(x(['L', 'S', 'M', 'M', null]), [{ kind: 'order', levels: ['S', 'M', 'L'] }])
    expect(values).toEqual([3, 1, 2, 2, 2])
  })

  test('has a mistyped level in its order named', async () => {
    const sizes = tableOf({ size: ['S', 'M', 'L', 'S'], y: [1.5, 2, 3, 1] })
    const { warnings } = await fit(sizes, 'y', {
      transforms: [{ column: 'size', kind: 'order', levels: ['S', 'm', 'L'] }]
    })
    expect(warnings.find(({ code }) => code === 'unplaced-levels')?.message).toMatch(
      /leaves out “M”.* has “m”/
    )
  })

  test('refuses a number’s transform by name', () => {
    expect(() => prepared(x(['a', 'b']), ['log'])).toThrow(/“log” is for a number column, and “x”/)
  })

  const random = seededRandom(3)
  const effects = upTo(400).map(() => random())
  const codes = upTo(2000).map(() => Math.floor(random() * 400))
  const table = tableOf({
    postcode: codes.map((code) => `p${code}`),
    noise: codes.map(() => `n${Math.floor(random() * 1500)}`),
    y: codes.map((code) => effects[code] + 0.2 * random())
  })
  const means = ['postcode', 'noise'].map((column): Transform => ({ column, kind: 'means' }))

  test('of many levels is learnt by its target means, and one of noise earns no trust', async () => {
    const model = await fit(table, 'y', { transforms: means, kernel: 'linear', holdout: 0.3, folds: 0 })
    expect((await evaluateModel(table, model)).scores.holdout?.r2).toBeGreaterThan(0.8)
    const alone = await fit(table, 'y', { features: ['noise'], transforms: means, kernel: 'linear' })
    expect(Math.abs(alone.svm.machines[0].weights![0])).toBeLessThan(0.25)
  })
})

describe('a logged target', () => {
  const log: Transform[] = [{ column: 'y', kind: 'log' }]
  const values = upTo(40).map((at) => at / 10)

  test('is predicted in its own units, and never below 0', async () => {
    const table = tableOf({ x: values, y: values.map((value) => Math.exp(2 * value)) })
    const model = await fit(table, 'y', { transforms: log, kernel: 'linear', epsilon: 0.001, cost: 100 })
    const predicted = await predictRows(model, tableOf({ x: [3, -5] }), allRows(2), unattended)
    expect(predicted.task === 'regress' && [...predicted.values.map(Math.log)]).toEqual(
      [6, -10].map((value) => expect.closeTo(value, 1))
    )
  })

  test('may hold zeros, but no negative value', async () => {
    const table = (first: number) => tableOf({ x: values, y: [first, ...values.slice(1)] })
    expect((await fit(table(0), 'y', { transforms: log })).fittedTarget).toMatchObject({
      log: { offset: expect.closeTo(0.58) }
    })
    await expect(fit(table(-1), 'y', { transforms: log })).rejects.toThrow(
      /1 negative value, the first in row 1/
    )
  })
})
