import type { ColumnDescription } from '#contract/library'
import { MarginError } from '#core/errors'
import { withFormulas } from '#core/formulas/compute'
import { noMemo } from '#core/memo'
import {
  MISSING,
  hasLevels,
  type Column,
  columnsNamed,
  type LevelColumn,
  type Table,
  tableFormulas,
  type ValueColumn
} from '#core/table/table'
import type { Work } from '#core/work'
import { narrow, createIntegerArray, widen } from './narrow'

/*
 * Serialises a table into a blob. The columns are stored one after another, each as:
 * 1. Two bytes: the bytes per cell (0 if not narrowed, see narrow.ts) and the number of decimals.
 * 2. The values or level codes, little-endian.
 * 3. Any levels, as batches of JSON. Each batch is preceded by its length, in four bytes.
 * All other information is in the column headers, which are stored separately. A computed column has only a
 * header, and is recomputed on loading. So versions that differ only in formulas can share a blob.
 */

/** A header is everything about a column except its arrays. */
export type ColumnHeader = Omit<ColumnDescription, 'origin'>

/** A table as the library holds it. */
export interface StoredTable {
  rowCount: number
  tableBlob: number
  columns: ColumnHeader[]
}

/** The arrays of one column, which are all that a blob holds. */
export type ColumnCells = Pick<ValueColumn, 'values'> | Pick<LevelColumn, 'codes' | 'levels'>

const BATCH_CHARACTERS = 1 << 20
/** In JSON, each level also takes two quotes and a comma. */
const CHARACTERS_AROUND_LEVEL = 3

export function headerOf(column: Column): ColumnHeader {
  let missing = 0
  if (hasLevels(column)) {
    const { codes, levels, ...rest } = column
    for (let row = 0; row < codes.length; row++) if (codes[row] === MISSING) missing++
    return { ...rest, missing, levelCount: levels.length }
  }
  const { values, ...rest } = column
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) missing++
  return { ...rest, missing }
}

function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength)
}

export function* encodeColumn(column: Column): Generator<Uint8Array> {
  if (column.computed) return
  const cells = hasLevels(column) ? column.codes : column.values
  const narrowed = narrow(cells)
  yield Uint8Array.of(narrowed?.integers.BYTES_PER_ELEMENT ?? 0, narrowed?.decimals ?? 0)
  yield bytesOf(narrowed?.integers ?? cells)
  if (!hasLevels(column)) return
  const { levels } = column
  let end = 0
  while (end < levels.length) {
    const start = end
    for (let characters = 0; end < levels.length && characters < BATCH_CHARACTERS; end++)
      characters += levels[end].length + CHARACTERS_AROUND_LEVEL
    const batch = Buffer.from(JSON.stringify(levels.slice(start, end)))
    yield bytesOf(Uint32Array.of(batch.length))
    yield batch
  }
}

/** Reads the cells of each column that is not computed. */
export async function decodeCells(
  chunks: Iterator<Uint8Array>,
  { columns, rowCount }: Omit<StoredTable, 'tableBlob'>,
  work: Work
): Promise<ColumnCells[]> {
  const reader = new ChunkReader(chunks, work)
  const cells: ColumnCells[] = []
  for (const { computed, levelCount } of columns) {
    if (computed) continue
    if (levelCount === undefined) {
      cells.push({ values: await readCells(reader, new Float64Array(rowCount)) })
    } else {
      const codes = await readCells(reader, new Int32Array(rowCount))
      cells.push({ codes, levels: await readLevels(reader, levelCount) })
    }
  }
  return cells
}

export function cellsOf({ columns }: Table): ColumnCells[] {
  return columns
    .filter(({ computed }) => !computed)
    .map((column) =>
      hasLevels(column) ? { codes: column.codes, levels: column.levels } : { values: column.values }
    )
}

/** Puts a table together from its headers and its cells, and computes its formulas. */
export function tableFrom(
  { columns: headers, rowCount }: Omit<StoredTable, 'tableBlob'>,
  cells: ColumnCells[],
  memo = noMemo
): Table {
  const columns = headers
    .filter(({ computed }) => !computed)
    .map(({ missing, levelCount, ...header }, at) => ({ ...header, ...cells[at] }) as Column)
  const formulas = tableFormulas(headers)
  if (formulas.length === 0) return { rowCount, columns }
  const names = headers.map(({ name }) => name)
  return { rowCount, columns: columnsNamed(withFormulas({ rowCount, columns }, formulas, memo), names) }
}

async function readCells<Cells extends Float64Array | Int32Array>(
  reader: ChunkReader,
  cells: Cells
): Promise<Cells> {
  const [bytesPerCell, decimals] = await reader.fill(new Uint8Array(2))
  if (bytesPerCell === 0) return reader.fill(cells)
  widen(await reader.fill(createIntegerArray(bytesPerCell, cells.length)), decimals, cells)
  return cells
}

async function readLevels(reader: ChunkReader, count: number): Promise<string[]> {
  const levels: string[] = []
  while (levels.length < count) {
    const [length] = await reader.fill(new Uint32Array(1))
    const batch = await reader.fill(Buffer.allocUnsafe(length))
    for (const level of JSON.parse(batch.toString()) as string[]) levels.push(level)
  }
  return levels
}

/** Fills arrays from a sequence of chunks, reading across chunk boundaries. */
class ChunkReader {
  private unread: Uint8Array = new Uint8Array(0)

  constructor(
    private readonly chunks: Iterator<Uint8Array>,
    private readonly work: Work
  ) {}

  async fill<Target extends ArrayBufferView>(target: Target): Promise<Target> {
    const bytes = bytesOf(target)
    for (let filled = 0; filled < bytes.length;) {
      if (this.unread.length === 0) this.unread = await this.nextChunk()
      const piece = this.unread.subarray(0, bytes.length - filled)
      bytes.set(piece, filled)
      filled += piece.length
      this.unread = this.unread.subarray(piece.length)
    }
    return target
  }

  private async nextChunk(): Promise<Uint8Array> {
    await this.work.checkpoint()
    const next = this.chunks.next()
    if (!next.done) return next.value
    throw new MarginError('dataset-damaged', 'Part of this dataset is missing. Import its file again.')
  }
}
