import { expect, test } from 'vitest'
import { unattended } from '#core/work'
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
    ['time', 'category', '14:05:00', '00:00:01'],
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
