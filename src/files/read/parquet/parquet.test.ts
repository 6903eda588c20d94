import { expect, test, vi } from 'vitest'
import { unattended } from '#core/work'
import { limits } from '../bytes/limits'
import { readTable } from '../read-table'
import { openRecords } from '../records'
import { parquetFixture, read, repeat, sourceOf } from '../testing/read'

test('each type keeps its meaning, and a null is missing', async () => {
  const { names, types, rows, table, warning } = await read(parquetFixture('types'))
  expect(names.map((name, column) => [name, types[column], rows[0][column], rows[2][column]])).toEqual([
    ['truth', 'category', 'True', 'False'],
    ['unsigned', 'number', 4e9, 1],
    ['long', 'category', '9007199254740993', '-1'],
    ['single', 'number', 0.1, 1.234],
    ['double', 'number', null, 1e300],
    ['decimal', 'number', 123.45, -0.07],
    ['day', 'date', '1969-12-31', '2024-03-28'],
    ['moment', 'date', '2024-03-28 14:05:00.250', '1960-01-01 00:00:00'],
    ['time', 'number', '14:05:00', '00:00:01'],
    ['zip', 'category', '10115', '80331'],
    ['bytes', 'category', '0xff00', 'é'],
    ['uuid', 'category', '00000000-0000-0000-0000-000000000001', '00000000-0000-0000-0000-000000000002'],
    ['home.town', 'category', 'Ely', null],
    ['__index_level_0__', 'number', 4, 9]
  ])
  expect(rows[1].filter((cell) => cell !== null)).toEqual([7])
  expect(table.columns.at(-1)?.identifier).toBe(true)
  expect(warning('nested-columns').message).toContain('“tags”')
  expect((await read(parquetFixture('spark-times'))).first).toEqual([
    '2024-03-28 14:05:00.250',
    null,
    '1960-01-01 00:00:00'
  ])
})

test('text that looks like numbers is offered as numbers', async () => {
  const file = parquetFixture('types')
  expect((await read(file, (await read(file)).remedy('declared-text'))).rows[0][9]).toBe(10115)
})

test.each(['pages-1', 'pages-2'])('%s reads through every compression, page and row group', async (name) => {
  const expected = repeat(150, (row) => [
    ...repeat(6, () => (row % 7 ? row % 5 : null)),
    `w${row % 3}`,
    row % 4 ? 'False' : 'True',
    row
  ])
  expect(await read(parquetFixture(name), {}, 97)).toMatchObject({ rows: expected, codes: [] })
  const records = await openRecords(sourceOf(parquetFixture(name)), {}, unattended)
  const rows = (await Array.fromAsync(records.batches())).flatMap((batch) => batch.rows)
  expect(rows).toEqual(expected.map((row) => row.map((cell) => String(cell ?? ''))))
})

test('a file that is cut short, changed, empty or past a limit is refused', async () => {
  await expect(read(parquetFixture('types').subarray(0, 900))).rejects.toThrow('damaged or cut short')
  await expect(read(parquetFixture('empty'))).rejects.toThrow('has no rows')
  await expect(read(parquetFixture('long-cell'))).rejects.toThrow(
    'a cell of over 1,000,000 characters in row 1'
  )
  const file = parquetFixture('checksums')
  expect((await read(file)).first).toEqual([1.5, 2.5])
  file[file.indexOf(new Uint8Array(Float64Array.of(2.5).buffer))] ^= 1
  await expect(read(file)).rejects.toThrow('damaged')
})

test('a text file may start with the same letters', async () => {
  expect((await read('PAR1,PAR2\n1,2')).names).toEqual(['PAR1', 'PAR2'])
})

test('a period is the date on which it starts, and a named range index is a column', async () => {
  const { names, rows } = await read(parquetFixture('pandas-periods'))
  expect(names.map((name, column) => [name, ...rows.map((row) => row[column])])).toEqual([
    ['Y', '1969-01-01', null, '2024-01-01'],
    ['Y-JUN', '1968-07-01', null, '2024-07-01'],
    ['Q', '1969-01-01', null, '2024-10-01'],
    ['Q-MAR', '1969-01-01', null, '2024-10-01'],
    ['M', '1969-02-01', null, '2024-11-01'],
    ['W', '1969-02-10', null, '2024-11-04'],
    ['W-TUE', '1969-02-12', null, '2024-11-06'],
    ['B', '1969-02-12', null, '2024-11-06'],
    ['D', '1969-02-12', null, '2024-11-06'],
    ['h', '1969-02-12 07:00:00', null, '2024-11-06 14:00:00'],
    ['min', '1969-02-12 07:30:00', null, '2024-11-06 14:05:00'],
    ['census', 1990, 1995, 2000]
  ])
})

test('a duration is the same in every unit, and a timestamp shows the clock of its zone', async () => {
  const file = parquetFixture('arrow-times')
  const { rows, table } = await read(file)
  expect(rows[0]).toEqual([...repeat(4, () => '26:00:00'), '2024-11-03 01:30:00', '2024-11-03 11:00:00'])
  expect(rows[2]).toEqual([...repeat(4, () => '-00:01:30'), '2024-11-03 01:30:00', '2024-11-03 12:00:00'])
  expect(table.columns[3]).toMatchObject({ type: 'number', values: Float64Array.of(26, NaN, -0.025) })
  const inUtc = await read(file, { timeZones: 'utc' })
  expect(inUtc.rows[2].slice(4)).toEqual(['2024-11-03 06:30:00', '2024-11-03 06:30:00'])
})

test('a file with too many rows is refused before they are read', async () => {
  vi.spyOn(limits, 'rows', 'get').mockReturnValue(120)
  const work = { ...unattended, report: vi.fn() }
  await expect(readTable(sourceOf(parquetFixture('pages-1')), {}, work)).rejects.toThrow('has over 120 rows')
  expect(work.report).not.toHaveBeenCalled()
  vi.restoreAllMocks()
})
