import { describe, expect, test } from 'vitest'
import type { ReadOptions } from '#core/table/read-options'
import { firstRows } from '#core/table/table'
import { appendRows } from '#core/update/append'
import { changesBetween } from '#core/update/changes'
import { newRows } from '#core/update/row-changes'
import { unattended } from '#core/work'
import { bytesSource } from '#files/read/bytes/source'
import { readTable } from '#files/read/read-table'
import { readAsBefore } from './read-as-before'

async function months(
  first: string[],
  second: string[],
  options: ReadOptions = {},
  chosen: ReadOptions = {}
) {
  const [may, june] = [first, second].map((lines) => bytesSource('rows.csv', Buffer.from(lines.join('\n'))))
  const { table: before } = await readTable(may, options, unattended)
  const { table: after } = await readAsBefore(june, { options, columns: before.columns }, chosen, unattended)
  return { before, after, rows: firstRows(after, 9) }
}

test('a new file keeps the earlier types, markers of missing values and order of dates', async () => {
  const { rows } = await months(
    ['code,day,size', 'A1,25/03/2024,-999', '17,26/03/2024,4'],
    ['Code ,day,size', '17,04/05/2024,-999', '18,05/05/2024,2'],
    { columns: [{ name: 'size', gaps: ['-999'] }] }
  )
  expect(rows).toEqual([
    ['17', '2024-05-04', null],
    ['18', '2024-05-05', 2]
  ])
  const american = await months(
    ['day,x', '03/25/2024,1', '03/26/2024,2'],
    ['day,x', '04/05/2024,1', '06/05/2024,2']
  )
  expect(american.rows[0][0]).toBe('2024-04-05')
})

test('a choice that no longer suits the file gives way', async () => {
  const options: ReadOptions = { skipLines: 1, separator: ';', columns: [{ name: 'gone', type: 'category' }] }
  const { rows } = await months(['Report', 'a;b;gone', '1;2;3', '4;5;6'], ['a,b', '7,8', '9,10'], options)
  expect(rows).toEqual([
    [7, 8],
    [9, 10]
  ])
})

const lines = (header: string, from: number, to: number, row: (at: number) => unknown[]) => [
  header,
  ...Array.from({ length: to - from }, (_, at) => row(from + at).join())
]

describe('a typed number of lines to skip', () => {
  const table = lines('id,size,kind', 0, 30, (at) => [at, at * 1.5, at % 2 ? 'a' : 'b'])
  const data = table.slice(1)
  /** These pass for a table, so detection does not skip them. */
  const settings = (count: number) => lines('gain,offset,mode', 1, count, (at) => [at, 2, 'fast'])

  test.each([
    ['no lines above it', table],
    ['no lines above it, and its names in capitals', ['ID,SIZE,KIND', ...data]],
    ['fewer lines above it', [...settings(4), ...table]],
    ['as many lines above it', [...settings(5), ...table]],
    ['more lines above it', [...settings(8), ...table]]
  ])('finds the next table with %s', async (_, next) => {
    const { before, after } = await months([...settings(5), ...table], next, { skipLines: 5 })
    expect(after.columns.map(({ name }) => name)).toEqual(['id', 'size', 'kind'])
    expect(firstRows(after, 99)).toEqual(firstRows(before, 99))
  })

  test('leaves a file its header where every column has a new name', async () => {
    const { after } = await months([...settings(5), ...table], ['a,b,c', ...data], { skipLines: 5 })
    expect([after.columns.map(({ name }) => name), after.rowCount]).toEqual([['a', 'b', 'c'], 30])
  })

  test.each([0, 2, 3])('loses no row of a table with no header, below %i titles', async (count) => {
    const titled = (titles: number) => [...Array<string>(titles).fill('Report'), ...data]
    const { before, after } = await months(titled(2), titled(count), { skipLines: 2 })
    expect(firstRows(after, 99)).toEqual(firstRows(before, 99))
  })
})

test.each<[ReadOptions, string[], string[], unknown[]]>([
  [{ dateOrder: 'dmy' }, ['01/02/2024'], ['03/25/2024', '03/04/2024'], ['2024-03-25', '2024-03-04']],
  [{ dateOrder: 'dmy' }, ['01/02/2024'], ['03/04/2024', '05/04/2024'], ['2024-04-03', '2024-04-05']],
  [{ decimalMark: ',' }, ['1,234', '2,5'], ['1.234', '2.5'], [1.234, 2.5]],
  [{ decimalMark: ',' }, ['1,234', '2,5'], ['1.234', '2,5'], [1234, 2.5]],
  [{ encoding: 'windows-1252' }, ['Bonn', 'Ulm'], ['Köln', 'Ulm'], ['Köln', 'Ulm']],
  [{ quote: 'none' }, ['5" nail', 'pin'], ['"nut; large"', '"pin"'], ['nut; large', 'pin']],
  [{ quote: 'none' }, ['5" nail', 'pin'], ['"big nail', 'pin 5"'], ['"big nail', 'pin 5"']]
])('the choice %j for %j holds for %j only if it suits', async (options, first, second, cells) => {
  const fileOf = (column: string[]) => ['cell;x', ...column.map((cell, at) => `${cell};${at + 5}`)]
  const { rows } = await months(fileOf(first), fileOf(second), options)
  expect(rows.map(([cell]) => cell)).toEqual(cells)
})

test('a chosen encoding holds for a file that is not Unicode', async () => {
  const options: ReadOptions = { encoding: 'iso-8859-2' }
  const source = bytesSource('rows.csv', Buffer.from('town,x\nP\xb3ock,1\nUlm,2', 'latin1'))
  const { table } = await readAsBefore(source, { options, columns: [{ name: 'town' }] }, {}, unattended)
  expect(firstRows(table, 1)).toEqual([['Płock', 1]])
})

test('rows are known again by their cells or their identifier, and a fresh index is neither', async () => {
  const { before, after } = await months(
    lines(',customer id,spend', 0, 40, (at) => [at, `C${at}`, at * 1.5]),
    lines(',customer id,spend', 30, 60, (at) => [at - 30, `C${at}`, at < 33 ? -1 : at * 1.5])
  )
  expect(changesBetween(before, after).rows).toMatchObject({
    before: 40,
    after: 30,
    alreadyPresent: 7,
    altered: { column: 'customer id', count: 3 }
  })
})

test('rows that are equal by chance are all added', async () => {
  const rows = lines('size,answer', 0, 40, (at) => [at % 3, at % 2 ? 'yes' : 'no'])
  const { before, after } = await months(rows, rows)
  expect(newRows(before, after)).toHaveLength(40)
})

test('a column is suggested as renamed by its values and place, and an unrelated one is not', async () => {
  const before = lines('a,weight,height', 0, 200, (at) => [at % 7, 50 + (at % 40), 150 + (at % 45)])
  const found = await months(
    before,
    lines('a,kg,visits', 0, 200, (at) => [at % 7, 50 + (at % 41), at % 5])
  )
  expect(changesBetween(found.before, found.after).missingColumns).toEqual([
    { name: 'weight', likely: 'kg' },
    { name: 'height', likely: null }
  ])
})

test('added rows share the earlier spelling of levels, and what either file lacks is missing', async () => {
  const { before, after } = await months(
    ['plan,a,x', 'Monthly,1,1', 'Yearly,2,2'],
    ['plan,b,x', 'monthly,3,3', 'weekly,4,4']
  )
  expect(firstRows(appendRows([before, after]), 9)).toEqual([
    ['Monthly', 1, 1, null],
    ['Yearly', 2, 2, null],
    ['Monthly', null, 3, 3],
    ['weekly', null, 4, 4]
  ])
})
