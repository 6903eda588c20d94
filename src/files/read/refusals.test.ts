import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { cancelled } from '#core/errors'
import { unattended } from '#core/work'
import { limits } from './bytes/limits'
import { fileSource } from './bytes/file-source'
import { previewTable, readTable } from './read-table'
import { zipOf } from './testing/archives'
import { read, repeat, sourceOf } from './testing/read'

const bytes = (text: string) => Buffer.from(text, 'latin1')
const long = `a,b\n${repeat(200_000, (k) => `${k},level ${k % 7}\n`).join('')}`

test.each([
  ['', /is empty/],
  ['\ufeff \n,,\n', /is empty/],
  ['a,b,c\n', /header but no rows/],
  ['Title\n\na,b,c\n,,\n', /header but no rows/],
  [bytes('\xd0\xcf\x11\xe0\xa1\xb1'), /\.xls.*save it as \.xlsx/],
  [bytes('PAR1\x15\x04'), /damaged or cut short/],
  [gzipSync(bytes('PAR1\x15\x04')), /Parquet.*Unpack/],
  [bytes('$FL2@(#) SPSS'), /SPSS/],
  [bytes('\xff\xd8\xff\xe0'), /image/],
  [Buffer.from(repeat(4000, (k) => (k * k) % 251)), /binary/],
  [Buffer.alloc(5000), /binary/],
  ['[\n  ["a", 1],\n  ["b", 2]\n]', /JSON/],
  ['{"a": [1, 3], "b": [2, 4]}', /JSON/],
  ['<html><table><tr><td>1', /web page/],
  [gzipSync(long).subarray(0, 5000), /damaged or cut short/]
])('refusal %#', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message)
})

test('other zipped documents are named', async () => {
  await expect(read(await zipOf({ 'content.xml': '<a/>' }))).rejects.toThrow(/\.ods.*save it as \.xlsx/)
  await expect(read(await zipOf({ 'a.png': 'x' }))).rejects.toThrow(/no sheet or text table/)
})

test('past a limit, the refusal names it', async () => {
  const line = (columns: number) =>
    `${repeat(columns, (k) => `c${k}`).join()}\n${repeat(columns, () => 1).join()}`
  expect((await read(line(limits.columns))).names).toHaveLength(limits.columns)
  await expect(read(line(limits.columns + 1))).rejects.toThrow(/over 20,000 columns/)
  expect((await read(`a,b\n1,"${'x\n'.repeat(limits.cellLength / 2 - 1)}"`)).rows).toHaveLength(1)
  await expect(read(`a,b\n1,x\n2,${'x'.repeat(limits.cellLength + 1)}`)).rejects.toThrow(
    /1,000,000 characters on line 3/
  )
  await expect(readTable({ ...sourceOf('a'), size: limits.bytes + 1 }, {}, unattended)).rejects.toThrow(
    /over 8 GB/
  )
})

test('a small archive that unpacks to something huge is refused before it is read', async () => {
  const member = gzipSync('1,2\n'.repeat(1 << 20))
  const bomb = Buffer.concat([gzipSync('a,b\n'), ...repeat(2000, () => member)])
  await expect(read(bomb)).rejects.toThrow(/unpacks to over/)

  const zip = await zipOf({ 'a.csv': 'a,b\n1,2\n' })
  zip.writeUInt32LE(4e9, zip.indexOf('PK\x01\x02') + 24)
  await expect(read(zip)).rejects.toThrow(/unpacks to over/)
  zip.writeUInt32LE(5, zip.indexOf('PK\x01\x02') + 24)
  await expect(read(zip)).rejects.toThrow(/damaged/)
})

function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), 'margin-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const path = join(folder, 'a.csv')
  const readWhile = (meddle: () => void) => {
    writeFileSync(path, long)
    return readTable(fileSource(path), {}, { ...unattended, report: meddle })
  }
  return { folder, path, readWhile }
}

test('a file that is missing, a folder or changed', async () => {
  const { folder, path, readWhile } = scratchFile()
  expect(() => fileSource(path)).toThrow(/“a.csv” was not found/)
  expect(() => fileSource(folder)).toThrow(/is a folder/)
  await expect(readWhile(() => appendFileSync(path, '1,x\n'))).rejects.toThrow(/changed while/)
})

test('a file that is deleted while it is read', async ({ skip }) => {
  skip(process.platform === 'win32', 'Windows may keep an open file until it is closed.')
  const { path, readWhile } = scratchFile()
  await expect(readWhile(() => rmSync(path, { force: true }))).rejects.toThrow(/was not found/)
})

test('progress only rises, and a cancel ends the reading and closes the source', async () => {
  const source = sourceOf(gzipSync(long), 4096)
  const fractions: number[] = []
  await readTable(source, {}, { ...unattended, report: ({ fraction }) => fractions.push(fraction!) })
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b))
  expect([fractions.length > 20, fractions.at(-1)]).toEqual([true, 1])

  let open = 0
  async function* stream() {
    open++
    try {
      yield* source.stream()
    } finally {
      open--
    }
  }
  const checkpoint = () => Promise.reject(cancelled())
  await expect(readTable({ ...source, stream }, {}, { ...unattended, checkpoint })).rejects.toThrow(
    'Cancelled.'
  )
  await expect.poll(() => open).toBe(0)
})

test('a preview reads a small file whole, and only the head of a large one', async () => {
  expect(await previewTable(sourceOf('a,b\n1,2\n'), {}, unattended)).toMatchObject({ estimatedRows: null })
  const large = `a,b\n${'123456,level\n'.repeat(1e6)}`
  const { table, estimatedRows } = await previewTable(sourceOf(large), {}, unattended)
  expect([table.rowCount < 200_000, estimatedRows]).toEqual([true, 1e6])
})
