// A Parquet file's rows, one row group in memory at a time, and that as it is stored.
import {
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadata,
  parquetSchema,
  type RowGroup
} from 'hyparquet'
import { MarginError } from '#core/errors'
import { counted, quotedList } from '#core/phrases'
import type { FileCell, RowBatch } from '#core/table/batch'
import type { ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'
import { checkColumnCount, checkPacking, excessOf, limits, tooLarge } from '../bytes/limits'
import { RangeReader } from '../bytes/range-reader'
import type { Source } from '../bytes/source'
import { damaged } from '../bytes/unpack'
import { unsupported } from '../bytes/unsupported'
import { batchRows, type DeclaredTable } from '../grid/declared-reader'
import { nameColumns } from '../grid/names'
import { columnsOf, type ParquetColumn } from './columns'
import { ChunkReader, compressors, ensure } from './pages'

/** Whatever hyparquet throws, the cause is in the file. */
function decoding<Result>(name: string, decode: () => Result): Result {
  try {
    return decode()
  } catch (error) {
    throw error instanceof MarginError ? error : damaged(name)
  }
}

export async function parquetTable(source: Source, work: Work): Promise<DeclaredTable> {
  const { name } = source
  const metadata = await readMetadata(source, work)
  const { columns, leftOut } = decoding(name, () => columnsOf(parquetSchema(metadata)))
  const nested = `${quotedList(leftOut, 8)} ${leftOut.length === 1 ? 'holds' : 'hold'} lists, maps, shapes or intervals`
  if (columns.length === 0)
    throw unsupported(
      name,
      `a Parquet file with no column of numbers, dates or text${leftOut.length > 0 ? `: ${nested}` : ''}`,
      'Give each value a column of its own'
    )
  checkColumnCount(name, columns.length, 'Leave some out')
  const groups = metadata.row_groups.filter((group) => group.num_rows !== 0n)
  const plans = decoding(name, () => groups.map((group) => planOf(source, group, columns)))
  const total = plans.reduce((sum, { rowCount }) => sum + rowCount, 0)
  const { names, warnings } = nameColumns(columns.map((column) => column.name))
  const leftOutWarning: ReadWarning = {
    code: 'nested-columns',
    message: `${nested}, and so ${leftOut.length === 1 ? 'was' : 'were'} left out. To use such values, give each a column of its own.`
  }

  async function* batches(work: Work): AsyncGenerator<RowBatch<FileCell>> {
    const file = new RangeReader(source, work)
    let done = 0
    try {
      for (const { rowCount, chunks } of plans) {
        const readers: ChunkReader[] = []
        for (const [place, chunk] of chunks.entries())
          readers.push(new ChunkReader(await file.read(...rangeOf(chunk)), columns[place], chunk))
        for (const end = done + rowCount; done < end;) {
          const rows = await takeRows(name, readers, Math.min(end - done, batchRows(columns.length)), work)
          const lines = rows.map((_, row) => done + row + 1)
          checkCells(name, rows, lines, columns)
          done += rows.length
          yield { rows, lines, ragged: [], fraction: done / total }
        }
      }
    } finally {
      await file.close()
    }
  }
  return {
    names,
    declaredText: new Set(columns.flatMap(({ isText }, place) => (isText ? [place] : []))),
    warnings: leftOut.length > 0 ? [leftOutWarning, ...warnings] : warnings,
    batches
  }
}

/** Enough for the footer of most files, which a source that cannot seek then gives in one pass. */
const TAIL_BYTES = 1 << 21

async function readMetadata(source: Source, work: Work): Promise<FileMetaData> {
  const { name, size } = source
  const file = new RangeReader(source, work)
  try {
    let tail = await file.read(Math.max(0, size - TAIL_BYTES), size)
    if (size < 12 || tail.toString('latin1', tail.length - 4) !== 'PAR1') throw damaged(name)
    const length = tail.readUInt32LE(tail.length - 8) + 8
    if (length > size) throw damaged(name)
    if (length > limits.parquetFooter)
      throw tooLarge(
        name,
        `has over ${limits.parquetFooter / 1e6} MB of metadata`,
        'Save it with fewer row groups'
      )
    if (length > tail.length) tail = await file.read(size - length, size)
    return decoding(name, () => parquetMetadata(tail))
  } finally {
    await file.close()
  }
}

/** Some writers give a dictionary's offset as 0 where there is none. */
function rangeOf(chunk: ColumnMetaData): [start: number, end: number] {
  const { dictionary_page_offset: dictionary, data_page_offset: data } = chunk
  const start = Number(dictionary && (dictionary < data || !data) ? dictionary : data)
  return [start, start + Number(chunk.total_compressed_size)]
}

/** A row group's chunks, once they are known to be sound and within the limits. */
function planOf(
  { name, size }: Source,
  group: RowGroup,
  columns: ParquetColumn[]
): { rowCount: number; chunks: ColumnMetaData[] } {
  const chunks = columns.map(({ leaf, path }) => {
    const { meta_data: chunk, crypto_metadata: encrypted, file_path: elsewhere } = group.columns[leaf]
    if (encrypted) throw unsupported(name, 'an encrypted Parquet file', 'Save it without encryption')
    if (elsewhere) throw unsupported(name, 'only the index of other Parquet files', 'Choose one of those')
    ensure(
      chunk?.codec && chunk.num_values === group.num_rows && chunk.type === path[path.length - 1].element.type
    )
    if (!['UNCOMPRESSED', 'SNAPPY', ...Object.keys(compressors)].includes(chunk.codec))
      throw unsupported(name, `compressed with ${chunk.codec}`, 'Save it with Snappy, gzip or Zstandard')
    const [start, end] = rangeOf(chunk)
    ensure(start >= 4 && end > start && end <= size && group.num_rows > 0n)
    return chunk
  })
  const sum = (part: (chunk: ColumnMetaData) => bigint): number =>
    chunks.reduce((bytes, chunk) => bytes + Math.abs(Number(part(chunk))), 0)
  const packed = sum((chunk) => chunk.total_compressed_size)
  ensure(packed <= size)
  const rowCount = Number(group.num_rows)
  const excess =
    packed > limits.rowGroupBytes
      ? `over ${limits.rowGroupBytes / 1e9} GB`
      : excessOf(rowCount, columns.length)
  if (excess) throw tooLarge(name, `has a row group of ${excess}`, 'Save it with smaller row groups')
  checkPacking(
    name,
    packed,
    sum((chunk) => chunk.total_uncompressed_size),
    'If it really holds a table, save it with Snappy'
  )
  return { rowCount, chunks }
}

async function takeRows(
  name: string,
  readers: ChunkReader[],
  count: number,
  work: Work
): Promise<FileCell[][]> {
  const rows = Array.from({ length: count }, () => Array<FileCell>(readers.length))
  for (const [place, reader] of readers.entries())
    for (let done = 0; done < count;) {
      if (reader.atPageEnd) await work.checkpoint()
      done = decoding(name, () => reader.fill(rows, place, done))
    }
  await work.checkpoint()
  return rows
}

function checkCells(name: string, rows: FileCell[][], lines: number[], columns: ParquetColumn[]): void {
  columns.forEach(({ isText }, place) => {
    const index = isText ? rows.findIndex((row) => String(row[place]).length > limits.cellLength) : -1
    if (index >= 0)
      throw tooLarge(
        name,
        `has a cell of over ${counted(limits.cellLength, 'character')} in row ${lines[index]}`,
        'Shorten it, or leave out its column'
      )
  })
}
