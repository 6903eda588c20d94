// Reads a Parquet file's rows. Only one row group is in memory at a time, and it stays compressed there.
import {
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadata,
  parquetSchema,
  type RowGroup
} from 'hyparquet'
import { MarginError } from '#core/errors'
import { counted } from '#core/phrases'
import type { FileCell, RowBatch } from '#core/table/batch'
import type { Work } from '#core/work'
import { checkColumnCount, checkPacking, excessOf, limits, tooLarge } from '../bytes/limits'
import { RangeReader } from '../bytes/range-reader'
import type { Source } from '../bytes/source'
import { damagedError } from '../bytes/packed-source'
import { unsupported } from '../bytes/unsupported'
import { describeNested, nestedWarnings, rowsPerBatch, type DeclaredTable } from '../grid/declared-reader'
import { nameColumns } from '../grid/names'
import { listColumns, type ParquetColumn } from './columns'
import { ChunkReader, compressors, assertValid } from './pages'
import { readWriterNotes } from './writer-notes'

/** Runs a decoding step, and reports any error from hyparquet as a damaged file. */
function decodeOrReportDamage<Result>(name: string, decode: () => Result): Result {
  try {
    return decode()
  } catch (error) {
    throw error instanceof MarginError ? error : damagedError(name)
  }
}

const NESTED_CONTENTS = 'lists, maps, shapes or intervals'

export async function parquetTable(source: Source, work: Work): Promise<DeclaredTable> {
  const { name } = source
  const metadata = await readMetadata(source, work)
  const { meanings, rangeIndex } = readWriterNotes(metadata)
  const { columns, leftOut } = decodeOrReportDamage(name, () =>
    listColumns(parquetSchema(metadata), meanings)
  )
  if (columns.length === 0) {
    const kind = 'a Parquet file with no column of numbers, dates or text'
    const detail = leftOut.length > 0 ? `: ${describeNested(leftOut, NESTED_CONTENTS)}` : ''
    throw unsupported(name, kind + detail, 'Give each value a column of its own')
  }
  checkColumnCount(name, columns.length, 'Leave some out')
  const filledGroups = metadata.row_groups.filter((group) => group.num_rows !== 0n)
  const groups = decodeOrReportDamage(name, () =>
    filledGroups.map((group) => checkRowGroup(source, group, columns))
  )
  const totalRows = groups.reduce((sum, { rowCount }) => sum + rowCount, 0)
  // A tool that drops rows may still copy the note, which then no longer describes them.
  const index = rangeIndex?.length === totalRows ? rangeIndex : null
  const fieldNames = columns.map((column) => column.name)
  const { names, warnings } = nameColumns(index ? [...fieldNames, index.name] : fieldNames)

  async function* batches(work: Work): AsyncGenerator<RowBatch<FileCell>> {
    const file = new RangeReader(source, work)
    let rowsRead = 0
    try {
      for (const { rowCount, chunks } of groups) {
        const readers: ChunkReader[] = []
        for (const [columnIndex, chunk] of chunks.entries()) {
          const { start, end } = byteRangeOf(chunk)
          readers.push(new ChunkReader(await file.read(start, end), columns[columnIndex], chunk))
        }
        const groupEnd = rowsRead + rowCount
        while (rowsRead < groupEnd) {
          const count = Math.min(groupEnd - rowsRead, rowsPerBatch(columns.length))
          const rows = await decodeRows(name, readers, count, work)
          const lines = rows.map((_, index) => rowsRead + index + 1)
          checkCellLengths(name, rows, lines, columns)
          if (index) rows.forEach((row, at) => row.push(index.start + (rowsRead + at) * index.step))
          rowsRead += count
          yield { rows, lines, ragged: [], fraction: rowsRead / totalRows }
        }
      }
    } finally {
      await file.close()
    }
  }

  return {
    names,
    rowCount: totalRows,
    declarationOf: (column) => (columns[column]?.isText ? { declared: 'text' } : {}),
    warnings: [...nestedWarnings(leftOut, NESTED_CONTENTS), ...warnings],
    batches
  }
}

/** A file starts with `MAGIC`. It ends with the metadata, the length of the metadata (4 bytes), and `MAGIC` again. */
const MAGIC = 'PAR1'
const TRAILER_BYTES = 8
/** Enough for the metadata of most files, so that a source that cannot seek needs only one pass. */
const TAIL_BYTES = 1 << 21

async function readMetadata(source: Source, work: Work): Promise<FileMetaData> {
  const { name, size } = source
  const file = new RangeReader(source, work)
  try {
    let tail = await file.read(Math.max(0, size - TAIL_BYTES), size)
    if (size < MAGIC.length + TRAILER_BYTES) throw damagedError(name)
    if (tail.toString('latin1', tail.length - MAGIC.length) !== MAGIC) throw damagedError(name)
    const length = tail.readUInt32LE(tail.length - TRAILER_BYTES) + TRAILER_BYTES
    if (length > size) throw damagedError(name)
    if (length > limits.parquetFooter)
      throw tooLarge(
        name,
        `has over ${limits.parquetFooter / 1e6} MB of metadata`,
        'Save it with fewer row groups'
      )
    if (length > tail.length) tail = await file.read(size - length, size)
    return decodeOrReportDamage(name, () => parquetMetadata(tail))
  } finally {
    await file.close()
  }
}

function byteRangeOf(chunk: ColumnMetaData): { start: number; end: number } {
  const { dictionary_page_offset: dictionaryOffset, data_page_offset: dataOffset } = chunk
  // Some writers give an offset of 0 for a page that is not there.
  const startsWithDictionary = dictionaryOffset && (dictionaryOffset < dataOffset || !dataOffset)
  const start = Number(startsWithDictionary ? dictionaryOffset : dataOffset)
  return { start, end: start + Number(chunk.total_compressed_size) }
}

/** Validates a row group and checks the size limits. Returns its row count and the chunks for `columns`. */
function checkRowGroup(
  source: Source,
  group: RowGroup,
  columns: ParquetColumn[]
): { rowCount: number; chunks: ColumnMetaData[] } {
  const { name, size } = source
  const chunks = columns.map((column) => checkChunk(source, group, column))
  const totalBytes = (sizes: bigint[]): number =>
    sizes.reduce((sum, bytes) => sum + Math.abs(Number(bytes)), 0)
  const packedBytes = totalBytes(chunks.map((chunk) => chunk.total_compressed_size))
  assertValid(packedBytes <= size)
  const rowCount = Number(group.num_rows)
  const excess =
    packedBytes > limits.rowGroupBytes
      ? `over ${limits.rowGroupBytes / 1e9} GB`
      : excessOf(rowCount, columns.length)
  if (excess) throw tooLarge(name, `has a row group of ${excess}`, 'Save it with smaller row groups')
  const unpackedBytes = totalBytes(chunks.map((chunk) => chunk.total_uncompressed_size))
  checkPacking(name, packedBytes, unpackedBytes, 'If it really holds a table, save it with Snappy')
  return { rowCount, chunks }
}

const READABLE_CODECS = ['UNCOMPRESSED', 'SNAPPY', ...Object.keys(compressors)]

function checkChunk({ name, size }: Source, group: RowGroup, { leaf, path }: ParquetColumn): ColumnMetaData {
  const { meta_data: chunk, crypto_metadata: encryption, file_path: otherFile } = group.columns[leaf]
  if (encryption) throw unsupported(name, 'an encrypted Parquet file', 'Save it without encryption')
  if (otherFile) throw unsupported(name, 'only the index of other Parquet files', 'Choose one of those')
  const { element } = path[path.length - 1]
  assertValid(chunk?.codec && chunk.num_values === group.num_rows && chunk.type === element.type)
  if (!READABLE_CODECS.includes(chunk.codec))
    throw unsupported(name, `compressed with ${chunk.codec}`, 'Save it with Snappy, gzip or Zstandard')
  const { start, end } = byteRangeOf(chunk)
  assertValid(start >= MAGIC.length && end > start && end <= size && group.num_rows > 0n)
  return chunk
}

async function decodeRows(
  name: string,
  readers: ChunkReader[],
  count: number,
  work: Work
): Promise<FileCell[][]> {
  const rows = Array.from({ length: count }, () => Array<FileCell>(readers.length))
  for (const [columnIndex, reader] of readers.entries()) {
    let filled = 0
    while (filled < count) {
      if (reader.isAtPageEnd) await work.checkpoint()
      filled = decodeOrReportDamage(name, () => reader.fill(rows, columnIndex, filled))
    }
  }
  await work.checkpoint()
  return rows
}

function checkCellLengths(name: string, rows: FileCell[][], lines: number[], columns: ParquetColumn[]): void {
  columns.forEach(({ isText }, columnIndex) => {
    if (!isText) return
    const index = rows.findIndex((row) => String(row[columnIndex]).length > limits.cellLength)
    if (index >= 0)
      throw tooLarge(
        name,
        `has a cell of over ${counted(limits.cellLength, 'character')} in row ${lines[index]}`,
        'Shorten it, or leave out its column'
      )
  })
}
