import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { unattended } from '#core/work'
import { previewTable } from '../read-table'
import { openRecords } from '../records'
import { zipOf } from '../testing/archives'
import { read, repeat, sourceOf } from '../testing/read'

const SPARSE = '# by hand\r\n+1 1:0.5 3:-1 \r\n-1\t2:1.234 # odd\r\n\r\n-1\r\n1 3:4 1:1e-2 2:nan'

test.each([Buffer.from(SPARSE), gzipSync(SPARSE), Buffer.from(`\ufeff${SPARSE}`, 'utf16le')])(
  'an absent index is zero (%#)',
  async (file) => {
    expect(await read(file)).toMatchObject({
      names: ['label', '1', '2', '3'],
      rows: [
        [1, 0.5, 0, -1],
        [-1, 0, 1.234, 0],
        [-1, 0, 0, 0],
        [1, 0.01, null, 4]
      ],
      codes: [],
      detected: { format: 'libsvm' }
    })
  }
)

test('indices may start at zero, lines may have a query, and rows to score need no label', async () => {
  expect(await read('3 qid:7 0:1.5 2:2\n1 qid:8 1:5')).toMatchObject({
    names: ['label', 'qid', '0', '1', '2'],
    rows: [
      [3, 7, 1.5, 0, 2],
      [1, 8, 0, 5, 0]
    ]
  })
  expect((await read('1:0.5 2:1.5\n2:7')).rows[1]).toEqual([null, 0, 7])
})

test('the last line may hold the highest index, and a preview does not wait for it', async () => {
  const text = `${repeat(9000, () => '1 1:0.5 99:1.5\n').join('')}0 120:7`
  expect((await read(text)).rows.at(-1)?.slice(-2)).toEqual([0, 7])
  const { table, estimatedRows } = await previewTable(sourceOf(text), {}, unattended)
  expect([table.columns.length, estimatedRows]).toEqual([100, 9000])
})

test('a file to score has every index that the model needs', async () => {
  const records = await openRecords(sourceOf('1 1:0.5'), {}, unattended, ['label', '0', '3'])
  expect((await Array.fromAsync(records.batches()))[0].rows).toEqual([['1', '0', '0.5', '0', '0']])
})

test.each([
  ['1 1:0.5\n1 1:2\n1 2=3', /line 3 has “2=3”/],
  ['1 1:0.5\n1 2:1 2:3', /line 2 gives an index twice/],
  ['1 1:0.5 900000:1', /over 20,000 columns/]
])('%j is refused', (text, cause) => expect(read(text)).rejects.toThrow(cause))

test('within a zip archive it is not taken for plain text', async () => {
  await expect(read(await zipOf({ 'a.txt': SPARSE }))).rejects.toThrow(/LIBSVM.*Unpack/)
})

test('times of day and a chosen separator give plain text', async () => {
  expect((await read('1 9:30 10:45\n2 9:35 11:00')).detected.format).toBe('text')
  expect((await read('1 1:0.5\n2 1:0.7', { separator: ' ' })).detected.format).toBe('text')
})

test('lists of labels stay as they are written, and so do the single labels among them', async () => {
  expect(await read('2 1:1\n10,250 2:1\n 1:3\n2,5 1:2')).toMatchObject({
    first: ['2', '10,250', null, '2,5'],
    codes: []
  })
})

test.each(['-1:0.5 2:7\n+1:2 1:3', '-1:0.5 qid:4 2:7\n1:2 qid:4 1:3'])(
  'a weight is no feature (%#)',
  async (file) => {
    const { rows, codes } = await read(file)
    expect(rows.map((row) => [row[0], ...row.slice(-2)])).toEqual([
      [-1, 0, 7],
      [1, 3, 0]
    ])
    expect(codes).toEqual(['row-weights'])
  }
)

test('an absent index is not taken for a missing value', async () => {
  const lines = repeat(60, (row) => `${row % 2} 1:${row}${row % 3 ? ` 2:${5000 + row}` : ''}`)
  expect((await read(lines.join('\n'))).codes).toEqual([])
})
