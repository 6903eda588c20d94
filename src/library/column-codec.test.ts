import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Column, Table } from '#core/table/table'
import { unattended } from '#core/work'
import { decodeCells, encodeColumn, headerOf, tableFrom } from './column-codec'

async function roundTrip(table: Table, chunkBytes: number, lost = 0) {
  const whole = Buffer.concat(table.columns.flatMap((column) => [...encodeColumn(column)]))
  const bytes = whole.subarray(0, whole.length - lost)
  const chunks = []
  for (let at = 0; at < bytes.length; at += chunkBytes) chunks.push(bytes.subarray(at, at + chunkBytes))
  const headers = JSON.parse(JSON.stringify(table.columns.map(headerOf)))
  const stored = { columns: headers, rowCount: table.rowCount }
  return tableFrom(stored, await decodeCells(chunks.values(), stored, unattended))
}

function columns(length: number): fc.Arbitrary<Column> {
  const size = { minLength: length, maxLength: length }
  const name = fc.string()
  const edges = fc.constantFrom(127, 128, -128, 32_767, -32_768, 2 ** 31 - 1, -(2 ** 31), NaN)
  const decimal = fc.tuple(
    fc.oneof(edges, fc.integer({ min: -999, max: 999 })),
    fc.constantFrom(1, 1, 10, 1000)
  )
  const decimals = fc
    .array(decimal, size)
    .map((parts) => Float64Array.from(parts, ([whole, scale]) => whole / scale))
  const values = fc.oneof(fc.float64Array(size), decimals)
  const levels = fc.array(
    fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\ud800', '\0', '__proto__'))
  )
  return fc.oneof(
    fc.record({ name, type: fc.constant('number' as const), values, identifier: fc.boolean() }),
    fc.record({ name, type: fc.constant('date' as const), values, hasTime: fc.boolean() }),
    fc.record({
      name,
      type: fc.constant('text' as const),
      codes: fc.int32Array({ ...size, min: -1, max: 5 }),
      levels
    })
  )
}

test('any table comes back equal, wherever the chunks end', async () => {
  const tables = fc
    .nat(20)
    .chain((rowCount) => fc.record({ rowCount: fc.constant(rowCount), columns: fc.array(columns(rowCount)) }))
  await fc.assert(
    fc.asyncProperty(tables, fc.integer({ min: 1, max: 64 }), async (table, chunkBytes) => {
      expect(await roundTrip(table, chunkBytes)).toEqual(table)
    }),
    { seed: 1, numRuns: 300 }
  )
})

test('levels that fill several batches come back, and a short blob is refused', async () => {
  const levels = Array.from({ length: 30 }, (_, k) => String(k).repeat(100_000))
  const table: Table = {
    rowCount: 1,
    columns: [{ name: 'memo', type: 'text', codes: Int32Array.of(7), levels }]
  }
  expect(await roundTrip(table, 1 << 20)).toEqual(table)
  await expect(roundTrip(table, 1 << 20, 1)).rejects.toThrow(/missing/)
})
