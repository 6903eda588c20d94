import { Readable } from 'node:stream'
import yauzl from 'yauzl'
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { checkPacking, limits, tooLarge } from './limits'
import { byteRange, firstBytes, type Source } from './source'
import { damagedError, type PackedSource } from './packed-source'
import { refuseOtherDocuments, UNPACK, unsupported } from './unsupported'

export interface ZipEntry {
  path: string
  unpackedSize: number
  open(): Promise<PackedSource>
}

/** The number of bytes cached from the end of an archive. The directory is there, and is read in many small pieces. */
const TAIL_BYTES = 1 << 21

/** The zip format's IDs for the two usual compression methods. */
const STORED = 0
const DEFLATED = 8

class SourceReader extends yauzl.RandomAccessReader {
  constructor(
    private readonly source: Source,
    private readonly tail: Buffer
  ) {
    super()
  }

  override _readStreamForRange(start: number, end: number): Readable {
    const tailStart = this.source.size - this.tail.length
    if (start >= tailStart) return Readable.from([this.tail.subarray(start - tailStart, end - tailStart)])
    return Readable.from(byteRange(this.source, start, end), { objectMode: false })
  }
}

/** Lists the files in a zip archive. Throws for unsupported zip-based documents, such as .docx. */
export async function listZip(source: Source): Promise<ZipEntry[]> {
  const { name, size } = source
  const fail = (error: unknown): never => {
    throw error instanceof MarginError ? error : damagedError(name)
  }
  const tail = await firstBytes(byteRange(source, Math.max(0, size - TAIL_BYTES), size), TAIL_BYTES)
  const zip = await yauzl
    .fromRandomAccessReaderPromise(new SourceReader(source, tail), size, {
      lazyEntries: true,
      autoClose: false
    })
    .catch(fail)
  if (zip.entryCount > limits.archiveFiles)
    throw tooLarge(
      name,
      `holds over ${limits.archiveFiles} files`,
      'Unpack it, and import the one that you need'
    )

  async function open(entry: yauzl.Entry): Promise<PackedSource> {
    if (entry.isEncrypted()) throw unsupported(name, 'protected by a password', UNPACK)
    if (entry.compressionMethod !== STORED && entry.compressionMethod !== DEFLATED)
      throw unsupported(
        name,
        'packed by an unusual method',
        `Unpack it, and import ${quoted(entry.fileName)}`
      )
    checkPacking(name, entry.compressedSize, entry.uncompressedSize)
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true }).catch(fail)
    return {
      name,
      size: entry.compressedSize,
      packing: entry.compressionMethod === STORED ? 'none' : 'deflate',
      recordedEncoding: source.recordedEncoding,
      recordedLayout: source.recordedLayout,
      stream: () => byteRange(source, fileDataStart, fileDataStart + entry.compressedSize),
      expected: { size: entry.uncompressedSize, checksum: entry.crc32 }
    }
  }
  const entries: ZipEntry[] = []
  try {
    for await (const entry of zip.eachEntry())
      entries.push({ path: entry.fileName, unpackedSize: entry.uncompressedSize, open: () => open(entry) })
  } catch (error) {
    fail(error)
  }
  refuseOtherDocuments(
    name,
    entries.map(({ path }) => path)
  )
  return entries
}
