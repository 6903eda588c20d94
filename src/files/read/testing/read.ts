import { readFileSync } from 'node:fs'
import { changeReadOptions, type ReadOptions } from '#core/table/read-options'
import { firstRows } from '#core/table/table'
import { unattended } from '#core/work'
import { readTable } from '../read-table'
import type { Source } from '../bytes/source'

export type Content = string | Uint8Array

/** A source that can only be streamed from its start, in chunks of any size. */
export function sourceOf(content: Content, chunkBytes = 1 << 16): Source {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content
  return {
    name: 'test.csv',
    size: bytes.length,
    async *stream() {
      for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes)
    }
  }
}

/** Reads a file into plain values. `remedy` reads it again as a warning's button would. */
export async function read(content: Content, options: ReadOptions = {}, chunkBytes?: number) {
  const { table, detected, warnings } = await readTable(sourceOf(content, chunkBytes), options, unattended)
  const warning = (code: string) => warnings.find((candidate) => candidate.code === code)!
  const rows = firstRows(table, Infinity)
  return {
    table,
    detected,
    rows,
    warning,
    first: rows.map(([cell]) => cell),
    names: table.columns.map(({ name }) => name),
    types: table.columns.map(({ type }) => type),
    codes: warnings.map(({ code }) => code),
    remedy: (code: string, index = 0) => changeReadOptions(options, warning(code).remedies![index].change)
  }
}

/** One of the files that parquet/fixtures/write.py wrote. */
export function parquetFixture(name: string): Buffer {
  return readFileSync(new URL(`../parquet/fixtures/${name}.parquet`, import.meta.url))
}

/** A file with these cells in its first column, which is named x. */
export function columnOf(cells: string[], separator = '\t'): string {
  const written = cells.map((cell) => (cell.includes(separator) ? `"${cell}"` : cell))
  return [`x${separator}id`, ...written.map((cell, row) => `${cell}${separator}${row}`)].join('\n')
}

export const repeat = <Item>(count: number, item: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => item(index))
