import { pipeline, Readable, type Transform } from 'node:stream'
import { constants, createBrotliCompress, createBrotliDecompress } from 'node:zlib'
import type { Reading } from '#contract/library'
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { activeSteps } from '#core/steps/step'
import type { ReadOptions } from '#core/table/read-options'
import type { ModelDocument } from '#files/model-file/document'
import type { Source } from '#files/read/bytes/source'
import { type Definition, type SourceRecord, sourcesOf } from '#library/definitions'
import type { LibraryReader } from '#library/library'
import { storeBlob } from './store-blob'

/** The library's copy of the file that a source was read from. */
export interface StoredFile {
  source: Source
  options: ReadOptions
  /** For a subset from an earlier release, the indexes of its rows in the file's table. Otherwise null. */
  rows: Int32Array | null
}

const CHUNK_BYTES = 1 << 20

/** Changing any of these options can change where the table is found in the file. */
const LAYOUT_OPTIONS = [
  'sheet',
  'encoding',
  'separator',
  'quote',
  'multiline',
  'skipLines',
  'header'
] as const

/** `newOptions` replace the choices that the source was read with. */
export function storedFile(
  library: LibraryReader,
  record: SourceRecord,
  newOptions?: ReadOptions
): StoredFile {
  const { fileBlob, fileBytes, subsetBlob, reading } = record
  if (fileBlob === null)
    throw new MarginError(
      'no-file',
      `${quoted(reading.fileName)} is a copy of another dataset. Make the change there, and join it again.`
    )
  const options = newOptions ?? reading.options
  const stream = (): AsyncIterable<Uint8Array> => storedBytes(library, fileBlob)
  return {
    source: { name: reading.fileName, size: fileBytes, stream, ...keptDetections(reading, options) },
    options,
    rows: subsetBlob === null ? null : readRowNumbers(library, subsetBlob)
  }
}

/** Streams a file that `storeFile` stored. */
export function storedBytes(library: LibraryReader, fileBlob: number): AsyncIterable<Uint8Array> {
  return pipeThrough(library.blobs.chunks(fileBlob), createBrotliDecompress({ chunkSize: CHUNK_BYTES }))
}

function readRowNumbers(library: LibraryReader, blob: number): Int32Array {
  // Copy the bytes into a new buffer, which has the alignment that an Int32Array needs.
  const bytes = new Uint8Array(library.blobs.read(blob))
  return new Int32Array(bytes.buffer)
}

/** Returns the encoding and the layout from the first reading, if they are still valid under `options`. */
function keptDetections(
  reading: Reading,
  options: ReadOptions
): Pick<Source, 'recordedEncoding' | 'recordedLayout'> {
  const { detected } = reading
  // The recorded encoding is reused only if it was detected and not chosen, and for the same file in an archive.
  const keepsEncoding = reading.options.encoding === undefined && options.sheet === reading.options.sheet
  // For a file that an earlier release joined, `detected` describes the user's last file, and not the stored file.
  const keepsLayout = !reading.joined && LAYOUT_OPTIONS.every((key) => options[key] === reading.options[key])
  return {
    recordedEncoding: keepsEncoding ? (detected.encoding ?? undefined) : undefined,
    recordedLayout: keepsLayout ? detected : undefined
  }
}

/** What a model file records of the files that its dataset was read from. */
export function describeSource({ tables, steps }: Definition): ModelDocument['source'] {
  const sources = sourcesOf(tables[0])
  const { reading, subsetBlob } = sources[sources.length - 1]
  const { fileName, options, joined } = reading
  if (joined || sources.length > 1)
    return { fileName, options: joined?.options ?? options, subset: true, joined: true }
  const hasSteps = tables[0].fileColumn !== null || activeSteps(steps).some(({ kind }) => kind !== 'formula')
  return { fileName, options, subset: subsetBlob !== null || hasSteps }
}

/**
 * Compresses and stores a file, and returns the blob ID. Brotli's fastest level is faster than the parser, and runs on
 * another thread.
 */
export function storeFile(source: Source, signal?: AbortSignal): Promise<number> {
  const compress = createBrotliCompress({
    chunkSize: CHUNK_BYTES,
    params: { [constants.BROTLI_PARAM_QUALITY]: 0 }
  })
  return storeBlob(pipeThrough(source.stream(), compress, signal))
}

function pipeThrough(
  bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  transform: Transform,
  signal?: AbortSignal
): AsyncIterable<Uint8Array> {
  // A failure at either end destroys the transform, and so reaches whoever iterates over it.
  return pipeline(Readable.from(bytes, { objectMode: false, signal }), transform, () => undefined)
}
