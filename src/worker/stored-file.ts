import { pipeline, Readable, type Transform } from 'node:stream'
import { constants, createBrotliCompress, createBrotliDecompress } from 'node:zlib'
import type { Reading } from '#contract/library'
import { LATEST_EDITION, type ReadOptions } from '#core/table/read-options'
import type { ModelDocument } from '#files/model-file/model-file'
import type { Source } from '#files/read/bytes/source'
import type { LibraryReader } from '#library/library'
import { storeBlob } from './store-blob'

/** The file that a version was read from, as the library keeps it. */
export interface StoredFile {
  source: Source
  options: ReadOptions
  /** For a subset, the row of the file's table that each of its rows is. Else null. */
  rows: Int32Array | null
}

const chunkSize = 1 << 20

/** `options` replaces the choices that it was read with. */
export function storedFile(library: LibraryReader, versionId: number, options?: ReadOptions): StoredFile {
  const { fileBlob, fileBytes, subsetBlob, reading } = library.datasets.version(versionId)
  const stream = (): AsyncIterable<Uint8Array> =>
    through(library.blobs.chunks(fileBlob), createBrotliDecompress({ chunkSize }))
  const { sheet, encoding: chosen } = reading.options
  // A choice that is taken back was never detected, and an archive's other files have their own encodings.
  const stillHolds = chosen === undefined && (!options || options.sheet === sheet)
  const recordedEncoding = (stillHolds && reading.detected.encoding) || undefined
  return {
    source: { name: reading.fileName, size: fileBytes, stream, recordedEncoding },
    options: withEdition(options ?? reading.options, reading),
    rows: subsetBlob === null ? null : new Int32Array(new Uint8Array(library.blobs.read(subsetBlob)).buffer)
  }
}

/** The options that read a stored file by the same rules as before. */
export function withEdition(options: ReadOptions, { detected: { edition = 1 } }: Reading): ReadOptions {
  return edition === LATEST_EDITION ? options : { ...options, edition }
}

/** What a model file records of the file that its dataset was read from. */
export function describeSource(reading: Reading, isSubset: boolean): ModelDocument['source'] {
  return {
    fileName: reading.fileName,
    options: withEdition(reading.joined?.options ?? reading.options, reading),
    subset: isSubset || !!reading.joined,
    ...(reading.joined && { joined: true })
  }
}

/** Brotli's fastest level keeps ahead of the parser, and runs on a thread beside it. */
export function storeFile(source: Source, signal?: AbortSignal): Promise<number> {
  const compress = createBrotliCompress({ chunkSize, params: { [constants.BROTLI_PARAM_QUALITY]: 0 } })
  return storeBlob(through(source.stream(), compress, signal))
}

function through(
  bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  transform: Transform,
  signal?: AbortSignal
): AsyncIterable<Uint8Array> {
  // A failure at either end destroys the transform, and so reaches whoever iterates over it.
  return pipeline(Readable.from(bytes, { objectMode: false, signal }), transform, () => undefined)
}
