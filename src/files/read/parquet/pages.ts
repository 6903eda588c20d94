// Decodes one column of one row group, a page at a time. The readers in hyparquet decode a whole group at once, which
// takes seconds and cannot be cancelled. They also trust the counts in a damaged file.
import zlib from 'node:zlib'
import type {
  ColumnMetaData,
  Compressors,
  DataReader,
  DecodedArray,
  PageHeader,
  SchemaElement
} from 'hyparquet'
import { decompressLz4, decompressLz4Raw } from 'hyparquet-compressors'
import { parquetHeader } from 'hyparquet/src/column.js'
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js'
import { decompressPage, readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js'
import { readPlain } from 'hyparquet/src/plain.js'
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js'
import { readVarInt } from 'hyparquet/src/thrift.js'
import type { FileCell } from '#core/table/batch'
import { limits } from '../bytes/limits'
import type { ParquetColumn } from './columns'
import type { PhysicalValue } from './field'

type Decompress = (bytes: Uint8Array, options: { maxOutputLength: number }) => Uint8Array

/** Node's decompressors are faster than the JavaScript versions, and can stop at the length that the page declares. */
function withLengthLimit(decompress: Decompress): (bytes: Uint8Array, length: number) => Uint8Array {
  return (bytes, length) => decompress(bytes, { maxOutputLength: Math.max(1, length) })
}

/** hyparquet has Snappy built in. */
export const compressors: Compressors = {
  GZIP: withLengthLimit(zlib.gunzipSync),
  BROTLI: withLengthLimit(zlib.brotliDecompressSync),
  ZSTD: withLengthLimit(zlib.zstdDecompressSync),
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw
}

/** Throws if a condition that holds in every valid file is false. The caller reports the file as damaged. */
export function assertValid(condition: unknown): asserts condition {
  if (!condition) throw new RangeError('The Parquet file contradicts itself.')
}

function dataReader(bytes: Uint8Array, offset = 0): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset }
}

/** The maximum number of padding values. Some writers pad the last run to a whole block. */
const MAX_PADDING = 4096
/** The size of the length prefix of run-length encoded data. */
const LENGTH_BYTES = 4

/**
 * Validates the run lengths in Parquet's RLE/bit-packing hybrid, so that a damaged run cannot claim billions of values.
 */
function checkRuns(bytes: Uint8Array, start: number, bitWidth: number, valueCount: number): void {
  assertValid(bitWidth <= 32)
  const reader = dataReader(bytes, start)
  let seen = 0
  while (seen < valueCount && reader.offset < bytes.length) {
    // The lowest bit is 1 for bit-packed groups of eight values, and 0 for one repeated value.
    const header = readVarInt(reader)
    const isBitPacked = (header & 1) === 1
    const length = isBitPacked ? 8 * (header >>> 1) : header >>> 1
    assertValid(length <= valueCount - seen + MAX_PADDING)
    reader.offset += isBitPacked ? (length * bitWidth) / 8 : Math.ceil(bitWidth / 8)
    seen += length
  }
}

/** A page of up to this size may be compressed by any ratio. */
const SMALL_PAGE_BYTES = 1 << 24

interface DataPage {
  rowCount: number
  /** A row is null where its definition level is below the column's highest. */
  definitionLevels: ArrayLike<number>
  /** The values of the rows that are not null, or their indexes in the dictionary. */
  values: DecodedArray
  usesDictionary: boolean
}

/** Reads one column chunk, whose pages are an optional dictionary and then the data. */
export class ChunkReader {
  private readonly reader: DataReader
  private readonly maxLevel: number
  private dictionary: DecodedArray = []
  /** The dictionary's entries as cells, each made when it is first needed. */
  private dictionaryCells: (FileCell | undefined)[] = []
  private page: DataPage = { rowCount: 0, definitionLevels: [], values: [], usesDictionary: false }
  /** The read position in the current page. */
  private nextRow = 0
  private nextValue = 0

  constructor(
    private readonly bytes: Uint8Array,
    private readonly column: ParquetColumn,
    private readonly chunk: ColumnMetaData
  ) {
    this.reader = dataReader(bytes)
    this.maxLevel = getMaxDefinitionLevel(column.path)
  }

  get isAtPageEnd(): boolean {
    return this.nextRow === this.page.rowCount
  }

  /**
   * Fills column `columnIndex` of `rows` from row `start`, up to the end of the page at most. Returns the first
   * unfilled row.
   */
  fill(rows: FileCell[][], columnIndex: number, start: number): number {
    if (this.isAtPageEnd) this.readPage()
    const { rowCount, definitionLevels, values, usesDictionary } = this.page
    const end = Math.min(rows.length, start + rowCount - this.nextRow)
    for (let index = start; index < end; index++, this.nextRow++) {
      const isNull = this.maxLevel > 0 && definitionLevels[this.nextRow] < this.maxLevel
      if (isNull) {
        rows[index][columnIndex] = ''
        continue
      }
      const value = values[this.nextValue]
      this.nextValue++
      rows[index][columnIndex] = usesDictionary ? this.dictionaryCell(value) : this.toCell(value)
    }
    return end
  }

  private dictionaryCell(index: number): FileCell {
    this.dictionaryCells[index] ??= this.toCell(this.dictionary[index])
    return this.dictionaryCells[index]
  }

  private toCell(value: PhysicalValue | undefined): FileCell {
    assertValid(value !== undefined)
    return this.column.toCell(value)
  }

  private get element(): SchemaElement {
    const { path } = this.column
    return path[path.length - 1].element
  }

  private readPage(): void {
    const { reader } = this
    const header = parquetHeader(reader)
    const { compressed_page_size: packedSize, uncompressed_page_size: fullSize, crc } = header
    const pageEnd = reader.offset + packedSize
    assertValid(packedSize >= 0 && pageEnd <= this.bytes.length)
    // Some writers understate a chunk's size, so a page may be larger than its chunk, within reason.
    const isPlausible = fullSize <= Math.max(SMALL_PAGE_BYTES, limits.packingRatio * packedSize)
    assertValid(isPlausible || fullSize <= this.chunk.total_uncompressed_size)
    const packed = this.bytes.subarray(reader.offset, pageEnd)
    reader.offset = pageEnd
    assertValid(crc === undefined || crc >>> 0 === zlib.crc32(packed))
    const bytes = this.decompress(packed, header)
    if (header.dictionary_page_header) this.loadDictionary(bytes, header.dictionary_page_header.num_values)
    else this.loadDataPage(bytes, header)
  }

  private loadDictionary(bytes: Uint8Array, count: number): void {
    // Every value takes at least one bit.
    assertValid(count <= 8 * bytes.length + 1)
    this.dictionary = readPlain(dataReader(bytes), this.chunk.type, count, this.element.type_length)
    this.dictionaryCells = Array(count)
  }

  private loadDataPage(bytes: Uint8Array, header: PageHeader): void {
    const { chunk } = this
    const { data_page_header: version1, data_page_header_v2: version2 } = header
    const dataHeader = version1 ?? version2
    assertValid(dataHeader && dataHeader.num_values >= 0 && dataHeader.num_values <= chunk.num_values)
    const { num_values: rowCount, encoding } = dataHeader
    assertValid(!version2 || (version2.num_nulls >= 0 && version2.num_nulls <= rowCount))
    const usesDictionary = encoding.endsWith('_DICTIONARY')

    const levels = this.levelBytesOf(bytes, header)
    const levelBitWidth = 32 - Math.clz32(this.maxLevel)
    if (this.maxLevel > 0) checkRuns(bytes, levels.start, levelBitWidth, rowCount)
    // Dictionary indexes are preceded by their bit width. Booleans take one bit each, and are preceded by their length.
    if (usesDictionary && levels.end < bytes.length)
      checkRuns(bytes, levels.end + 1, bytes[levels.end], rowCount)
    if (encoding === 'RLE') checkRuns(bytes, levels.end + LENGTH_BYTES, 1, rowCount)

    const decoder = {
      ...chunk,
      element: this.element,
      pathInSchema: chunk.path_in_schema,
      schemaPath: this.column.path,
      parsers: DEFAULT_PARSERS,
      codec: 'UNCOMPRESSED' as const
    }
    const page = version1 ? readDataPage(bytes, version1, decoder) : readDataPageV2(bytes, header, decoder)
    this.page = {
      rowCount,
      definitionLevels: page.definitionLevels ?? [],
      values: page.dataPage,
      usesDictionary
    }
    this.nextRow = 0
    this.nextValue = 0
  }

  /** Where a data page's definition levels lie. Its values follow them. */
  private levelBytesOf(bytes: Uint8Array, header: PageHeader): { start: number; end: number } {
    const { data_page_header_v2: version2 } = header
    if (version2) {
      const start = version2.repetition_levels_byte_length ?? 0
      return { start, end: start + (version2.definition_levels_byte_length ?? 0) }
    }
    if (this.maxLevel === 0) return { start: 0, end: 0 }
    const length = dataReader(bytes).view.getUint32(0, true)
    return { start: LENGTH_BYTES, end: LENGTH_BYTES + length }
  }

  /** In a version 2 page, the levels are never compressed, and compression of the values is optional. */
  private decompress(packed: Uint8Array, header: PageHeader): Uint8Array {
    const { data_page_header_v2: version2, uncompressed_page_size: size } = header
    const { codec } = this.chunk
    if (!version2) return decompressPage(packed, size, codec, compressors)
    const levelBytes = version2.repetition_levels_byte_length + version2.definition_levels_byte_length
    if (!version2.is_compressed || size === levelBytes) return packed
    const values = decompressPage(packed.subarray(levelBytes), size - levelBytes, codec, compressors)
    return Buffer.concat([packed.subarray(0, levelBytes), values])
  }
}
