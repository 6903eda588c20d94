import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import type { OutputRows } from '#core/table/output-formats'
import type { Cell } from '#core/table/table'
import { read } from '../read/testing/read'
import { writeRows } from './write-rows'
import { checkXlsxRows, xlsxBytes } from './xlsx'

const untyped = (names: Cell[], ...batches: Cell[][][]): OutputRows => ({
  names: names.map(String),
  types: names.map(() => 'text'),
  batches
})

test('a workbook reads back with its text as text and its numbers as numbers', async () => {
  const texts = ['=1+1', '007', '<b>&amp;', 'a\nb', '_x0041_', 'bell\u0007!', '😀']
  const rows: Cell[][] = [['=name', 'x'], ...texts.map((text, row) => [text, row === 2 ? null : row - 1.5])]
  const table = await read(await buffer(xlsxBytes(untyped(rows[0], rows.slice(1, 3), rows.slice(3)))))
  expect([table.names, ...table.rows]).toEqual(rows)
})

test('columns past Z keep their places', async () => {
  const header = Array.from({ length: 710 }, (_, column) => `c${column}`)
  const table = await read(
    await buffer(xlsxBytes(untyped(header, [[...header.keys()].map((column) => (column * 7) % 11)])))
  )
  expect(table.names).toEqual(header)
})

test('the last row of a sheet is allowed, and one more is refused with CSV as the way out', () => {
  checkXlsxRows(1_048_575)
  expect(() => checkXlsxRows(1_048_576)).toThrow(/1,048,575 rows.*CSV/)
})

test.each([
  ['too many rows', untyped(['x'], Array(1_048_576).fill([1])), /1,048,575 rows/],
  ['too long a cell', untyped(['x'], [['a'.repeat(32_768)]]), /A2 has more/]
])('%s leaves the earlier file as it was', async (_, batches, cause) => {
  const folder = mkdtempSync(join(tmpdir(), 'margin-xlsx-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const path = join(folder, 'out.xlsx')
  writeFileSync(path, 'before')
  await expect(writeRows(path, 'xlsx', batches)).rejects.toThrow(cause)
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['out.xlsx'], 'before'])
})
