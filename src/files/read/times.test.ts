import { expect, test } from 'vitest'
import type { ExpectedType } from '#core/table/value-parser'
import { unattended } from '#core/work'
import { openRecords } from './records'
import { columnOf, read, repeat, sourceOf } from './testing/read'

async function parsed(cells: string[], expected: ExpectedType) {
  const records = await openRecords(sourceOf(columnOf(cells)), {}, unattended)
  const values = []
  for await (const batch of records.batches())
    values.push(...(await records.parser(0, expected).parse(batch)).values)
  return values
}

const ZONED = ['1970-01-02T06:00:00-06:00', '1970-01-03 00:00+12:00']

test('a time with a zone keeps its local clock, and can be converted', async () => {
  const result = await read(columnOf(ZONED))
  expect(result.first).toEqual(['1970-01-02 06:00:00', '1970-01-03 00:00:00'])
  const inUtc = await read(columnOf(ZONED), result.remedy('time-zones'))
  expect(inUtc.first).toEqual(['1970-01-02 12:00:00', '1970-01-02 12:00:00'])
})

test('new rows are read by the clock that the training rows had', async () => {
  const [local, utc] = await Promise.all(
    [ZONED, ['1970-01-02T06:00:00Z']].map((cells) => read(columnOf(cells)))
  )
  expect(await parsed(ZONED, local.table.columns[0] as ExpectedType)).toEqual([1.25, 2])
  expect(await parsed(ZONED, utc.table.columns[0] as ExpectedType)).toEqual([1.5, 1.5])
  // A model from an earlier release learnt in UTC, and says nothing of zones.
  expect(await parsed(ZONED, { type: 'date' })).toEqual([1.5, 1.5])
})

test.each([
  [
    ['7:30', '23:45', 'n/a'],
    [7.5, 23.75, NaN],
    ['07:30', '23:45', null]
  ],
  [
    ['12:15 AM', '12:15 p.m.', '2:30PM'],
    [0.25, 12.25, 14.5],
    ['00:15', '12:15', '14:30']
  ],
  [
    ['192:00:00', '-0:00:36', '0:00:04.5'],
    [192, -0.01, 0.00125],
    ['192:00:00', '-00:00:36', '00:00:04.5']
  ],
  [
    ['1 days 02:00:00', '-1 days +23:00:00', '2 days, 0:30:00'],
    [26, -1, 48.5],
    ['26:00:00', '-01:00:00', '48:30:00']
  ]
])('%j are hours', async (cells, hours, shown) => {
  const { table, first, codes } = await read(columnOf(cells))
  expect(table.columns[0]).toMatchObject({ type: 'number', values: Float64Array.from(hours) })
  expect(first).toEqual(shown)
  expect(codes).toEqual(['clock-times'])
  expect(await parsed(cells, table.columns[0] as ExpectedType)).toEqual(hours)
})

test('times are hours when the user asks for numbers, even below many blanks', async () => {
  const cells = [...repeat(300, () => ''), '1:30', 'late', '2:00']
  const { first } = await read(columnOf(cells), { columns: [{ name: 'x', type: 'number' }] })
  expect(first.slice(-3)).toEqual(['01:30', null, '02:00'])
})

test.each([
  [['3:1', '0:0', '2:10']],
  [['John 3:16', 'Mark 1:01']],
  [['09:00', 'closed', 'all day', '17:00']]
])('%j are not times', async (cells) => expect((await read(columnOf(cells))).first).toEqual(cells))

test.each([
  ['measured', ['03/14/47', '11/20/49', '06/30/51'], [1947, 1949, 1951]],
  ['sampled', ['14-Mar-36', '20-Nov-38'], [1936, 1938]],
  ['maturity', ['03/14/37', '11/20/41'], [2037, 2041]],
  ['joined', ['03/14/98', '11/20/24'], [1998, 2024]]
])('two-digit years of “%s”', async (name, cells, years) => {
  const { first } = await read([name, ...cells].join('\n'))
  expect(first.map((date) => Number(String(date).slice(0, 4)))).toEqual(years)
})
