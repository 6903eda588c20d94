// One column of one row group, decoded a page at a time. hyparquet's own readers decode a whole group at once,
// which takes seconds with no way to cancel, and they trust the counts in a damaged file.
import zlib from 'node:zlib'
import type { ColumnMetaData, Compressors, DataReader, DecodedArray, PageHeader } from 'hyparquet'
import { decompressLz4, decompressLz4Raw } from 'hyparquet-compressors'
import { parquetHeader } from 'hyparquet/src/column.js'
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js'
import { decompressPage, readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js'
import { readPlain } from 'hyparquet/src/plain.js'
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js'
import { readVarInt } from 'hyparquet/src/thrift.js'
import type { FileCell } from '#core/table/batch'
import type { ParquetColumn, Stored } from './columns'

/** Node's own are faster than those in JavaScript, and stop at the length that the page declares. */
const withinLength =
  (decompress: (bytes: Uint8Array, options: { maxOutputLength: number }) => Uint8Array) =>
  (bytes: Uint8Array, length: number): Uint8Array =>
    decompress(bytes, { maxOutputLength: Math.max(1, length) })

/** hyparquet has Snappy built in. */
export const compressors: Compressors = {
  GZIP: withinLength(zlib.gunzipSync),
  BROTLI: withinLength(zlib.brotliDecompressSync),
  ZSTD: withinLength(zlib.zstdDecompressSync),
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw
}

export function ensure(sound: unknown): asserts sound {
  if (!sound) throw new RangeError('The Parquet file contradicts itself.')
}

const readerOf = (bytes: Uint8Array, offset = 0): DataReader => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  offset
})

/** Walks the runs of a run-length encoding, so that none can claim billions of values. */
function checkRuns(bytes: Uint8Array, start: number, bitWidth: number, count: number): void {
  ensure(bitWidth <= 32)
  const reader = readerOf(bytes, start)
  for (let seen = 0; seen < count && reader.offset < bytes.length;) {
    const header = readVarInt(reader)
    const length = header & 1 ? 8 * (header >>> 1) : header >>> 1
    // Some writers pad their last run to a whole block.
    ensure(length <= count - seen + 4096)
    reader.offset += header & 1 ? (length * bitWidth) / 8 : Math.ceil(bitWidth / 8)
    seen += length
  }
}

export class ChunkReader {
  private readonly reader: DataReader
  private readonly maxLevel: number
  private dictionary: DecodedArray = []
  /** The dictionary's entries as cells, each made when it is first needed. */
  private cells: (FileCell | undefined)[] = []
  private page = { rows: 0, levels: [] as ArrayLike<number>, values: [] as DecodedArray, indexed: false }
  private row = 0
  private value = 0

  constructor(
    private readonly bytes: Uint8Array,
    private readonly column: ParquetColumn,
    private readonly chunk: ColumnMetaData
  ) {
    this.reader = readerOf(bytes)
    this.maxLevel = getMaxDefinitionLevel(column.path)
  }

  get atPageEnd(): boolean {
    return this.row === this.page.rows
  }

  /** Fills one place in `rows`, from `start` on and to the end of a page at most. Returns where it got to. */
  fill(rows: FileCell[][], place: number, start: number): number {
    if (this.atPageEnd) this.turnPage()
    const { levels, values, indexed } = this.page
    const end = Math.min(rows.length, start + this.page.rows - this.row)
    for (let index = start; index < end; index++, this.row++) {
      if (this.maxLevel > 0 && levels[this.row] < this.maxLevel) rows[index][place] = ''
      else {
        const value = values[this.value++]
        rows[index][place] = indexed
          ? (this.cells[value] ??= this.cellOf(this.dictionary[value]))
          : this.cellOf(value)
      }
    }
    return end
  }

  private cellOf(value: Stored | undefined): FileCell {
    ensure(value !== undefined)
    return this.column.cellOf(value)
  }

  private turnPage(): void {
    const { reader, chunk, column } = this
    const header = parquetHeader(reader)
    const { compressed_page_size: size, uncompressed_page_size: fullSize, crc } = header
    ensure(
      size >= 0 && reader.offset + size <= this.bytes.length && fullSize <= chunk.total_uncompressed_size
    )
    const packed = this.bytes.subarray(reader.offset, (reader.offset += size))
    ensure(crc === undefined || crc >>> 0 === zlib.crc32(packed))
    const bytes = this.unpacked(packed, header)
    const { element } = column.path[column.path.length - 1]
    if (header.dictionary_page_header) {
      const count = header.dictionary_page_header.num_values
      ensure(count <= 8 * bytes.length + 1)
      this.dictionary = readPlain(readerOf(bytes), chunk.type, count, element.type_length)
      this.cells = Array(count)
      return
    }
    const { data_page_header: first, data_page_header_v2: second } = header
    const data = first ?? second
    ensure(data && data.num_values >= 0 && data.num_values <= chunk.num_values)
    const indexed = data.encoding.endsWith('_DICTIONARY')
    this.checkRunsIn(bytes, header, data.num_values, indexed, data.encoding === 'RLE')
    const decoder = {
      ...chunk,
      element,
      pathInSchema: chunk.path_in_schema,
      schemaPath: column.path,
      parsers: DEFAULT_PARSERS,
      codec: 'UNCOMPRESSED' as const
    }
    const page = first ? readDataPage(bytes, first, decoder) : readDataPageV2(bytes, header, decoder)
    this.page = { rows: data.num_values, levels: page.definitionLevels ?? [], values: page.dataPage, indexed }
    this.row = this.value = 0
  }

  /** A page of the second version leaves its levels uncompressed, and may leave all. */
  private unpacked(packed: Uint8Array, header: PageHeader): Uint8Array {
    const { data_page_header_v2: second, uncompressed_page_size: size } = header
    if (!second) return decompressPage(packed, size, this.chunk.codec, compressors)
    const levels = second.repetition_levels_byte_length + second.definition_levels_byte_length
    if (!second.is_compressed || size === levels) return packed
    const values = decompressPage(packed.subarray(levels), size - levels, this.chunk.codec, compressors)
    return Buffer.concat([packed.subarray(0, levels), values])
  }

  private checkRunsIn(
    bytes: Uint8Array,
    { data_page_header_v2: second }: PageHeader,
    count: number,
    indexed: boolean,
    ofTruths: boolean
  ): void {
    const hasLength = !second && this.maxLevel > 0
    const start = second?.repetition_levels_byte_length ?? (hasLength ? 4 : 0)
    const length =
      second?.definition_levels_byte_length ?? (hasLength ? readerOf(bytes).view.getUint32(0, true) : 0)
    const end = start + length
    ensure(!second || (second.num_nulls >= 0 && second.num_nulls <= count))
    if (this.maxLevel > 0) checkRuns(bytes, start, 32 - Math.clz32(this.maxLevel), count)
    if (indexed && end < bytes.length) checkRuns(bytes, end + 1, bytes[end], count)
    if (ofTruths) checkRuns(bytes, end + 4, 1, count)
  }
}
