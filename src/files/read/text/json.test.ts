import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { read, repeat } from '../testing/read'

const RECORDS = [
  { id: '007', price: 1.234, home: null, note: 'a "}" and a \\', sold: '2024-03-28', tags: ['a'] },
  { price: 2, id: '010', home: { town: 'Ely' }, note: 'two\r\nlines', isNew: true }
]
const lines = RECORDS.map((record) => JSON.stringify(record)).join('\r\n')

test.each([
  ['lines', lines],
  ['lines with blank ones, after a byte-order mark', `\ufeff\n${lines.replace('\r\n', '\n\n')}\n`],
  ['an array', JSON.stringify(RECORDS)],
  ['an indented array', JSON.stringify(RECORDS, null, 2)],
  ['indented records', RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n')],
  ['gzip', gzipSync(lines)],
  ['UTF-16', Buffer.from(`\ufeff${lines}`, 'utf16le')]
])('each key is a column, in %s', async (_, file) => {
  for (const chunkBytes of [7, undefined])
    expect(await read(file, {}, chunkBytes)).toMatchObject({
      detected: { format: 'json' },
      names: ['id', 'price', 'note', 'sold', 'home.town', 'isNew'],
      rows: [
        ['007', 1.234, 'a "}" and a \\', '2024-03-28', null, null],
        ['010', 2, 'two\nlines', null, 'Ely', 'true']
      ],
      codes: ['nested-columns']
    })
})

test('a key that first occurs late in the file is a column too', async () => {
  const file = [...repeat(20_000, (row) => `{"x":${row}}`), '{"late":1}'].join('\n')
  const { names, rows } = await read(file)
  expect(names).toEqual(['x', 'late'])
  expect(rows.at(-1)).toEqual([null, 1])
})

test('long identifiers keep their digits, and Python’s NaN is missing', async () => {
  const file =
    '{"id":9007199254740993,"x":NaN,"t":"NaN or 1234567890123456789"}\n{"id":2,"x":0.12345678901234567}'
  expect((await read(file)).rows).toEqual([
    ['9007199254740993', null, 'NaN or 1234567890123456789'],
    ['2', 0.12345678901234566, null]
  ])
})

test('keys that an object inherits are ordinary names', async () => {
  const { names, rows } = await read('{"__proto__":1}\n{"constructor":2}')
  expect(names).toEqual(['__proto__', 'constructor'])
  expect(rows).toEqual([
    [1, null],
    [null, 2]
  ])
})

test.each([
  ['{"a":1}\n{"a":2,}', 'line 2 starts a record that is not valid JSON'],
  ['[{"a":1},\n{"a":2}', 'line 2 is cut short'],
  ['{"a":1}\n{"a":"x', 'line 2 is cut short'],
  ['[{"a":1},\n\n7]', 'line 3 holds something other than a record'],
  ['{"a":{"0":1,"1":2},"b":{"0":3,"1":4}}', 'not a list of records'],
  ['{"count":2,"data":[{"a":1},{"a":2}]}', 'not a list of records'],
  ['[[1,2],[3,4]]', 'not a list of records'],
  [`{"data":[${'"abcdefgh",'.repeat(1_600_000)}1]}`, 'not a list of records']
])('a fault is named (%#)', async (file, message) => {
  await expect(read(file)).rejects.toThrow(message)
})
