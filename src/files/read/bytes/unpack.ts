import { pipeline, Readable } from 'node:stream'
import { crc32, createGunzip, createInflateRaw } from 'node:zlib'
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { checkPacking, limits } from './limits'
import type { Source } from './source'

export interface Chunk {
  bytes: Uint8Array
  /** How much of the stored bytes has been read, from 0 to 1. */
  fraction: number
}

/** A source whose bytes may be compressed. */
export interface PackedSource extends Source {
  packing: 'none' | 'gzip' | 'deflate'
  /** The uncompressed size and CRC-32 from the zip archive's directory. */
  expected?: { size: number; checksum: number }
}

const CHUNK_BYTES = 1 << 16

/** Streams the decompressed bytes. The chunks are small, so that garbage collection of their rows is cheap. */
export async function* unpack(packed: PackedSource): AsyncGenerator<Chunk> {
  const { expected } = packed
  const chunks = packed.packing === 'none' ? sliceIntoChunks(packed) : inflate(packed)
  let size = 0
  let checksum = 0
  for await (const chunk of chunks) {
    if (expected) {
      size += chunk.bytes.length
      checksum = crc32(chunk.bytes, checksum)
      if (size > expected.size) break
    }
    yield chunk
  }
  if (expected && (size !== expected.size || checksum !== expected.checksum)) throw damagedError(packed.name)
}

async function* sliceIntoChunks(packed: PackedSource): AsyncGenerator<Chunk> {
  let bytesRead = 0
  for await (const chunk of packed.stream())
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) {
      const bytes = chunk.subarray(at, at + CHUNK_BYTES)
      bytesRead += bytes.length
      yield { bytes, fraction: bytesRead / packed.size }
    }
}

async function* inflate({ name, size, packing, stream }: PackedSource): AsyncGenerator<Chunk> {
  const createInflater = packing === 'gzip' ? createGunzip : createInflateRaw
  const inflater = createInflater({ chunkSize: CHUNK_BYTES })
  // An error at either end destroys the inflater, and so surfaces in the loop below.
  pipeline(Readable.from(stream(), { highWaterMark: 1 }), inflater, () => undefined)
  let unpacked = 0
  try {
    for await (const bytes of inflater as AsyncIterable<Buffer>) {
      unpacked += bytes.length
      checkPacking(name, inflater.bytesWritten, unpacked)
      yield { bytes, fraction: Math.min(1, inflater.bytesWritten / size) }
    }
  } catch (error) {
    const isFromZlib = (error as NodeJS.ErrnoException).code?.startsWith('Z_')
    throw isFromZlib ? damagedError(name) : error
  }
}

const MIN_BYTES_TO_JUDGE = 1 << 20

/**
 * Detects a decompression bomb early. Decompresses without parsing, which is much faster, until the compression ratio
 * looks normal or `unpack` throws.
 */
export async function refuseBomb(packed: PackedSource): Promise<void> {
  let unpacked = 0
  for await (const { bytes, fraction } of unpack(packed)) {
    unpacked += bytes.length
    const isLooselyPacked = unpacked < (limits.packingRatio / 2) * fraction * packed.size
    if (unpacked > MIN_BYTES_TO_JUDGE && isLooselyPacked) return
    if (unpacked > 2 * limits.smallArchive) return
  }
}

export function damagedError(name: string): MarginError {
  return new MarginError(
    'damaged-file',
    `${quoted(name)} is damaged or cut short. Download or save it again.`
  )
}

export async function* bytesOf(chunks: AsyncIterable<Chunk>): AsyncGenerator<Uint8Array> {
  for await (const { bytes } of chunks) yield bytes
}
