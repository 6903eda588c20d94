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

/** Bytes as they are stored, and how they are packed. */
export interface Packed extends Source {
  packing: 'none' | 'gzip' | 'deflate'
  /** What a zip archive's directory says of the unpacked bytes. */
  expected?: { size: number; checksum: number }
}

const CHUNK_BYTES = 1 << 16

/** Streams the unpacked bytes, in chunks so small that their rows are cheap to collect as garbage. */
export async function* unpack(packed: Packed): AsyncGenerator<Chunk> {
  const { expected } = packed
  let size = 0
  let checksum = 0
  for await (const chunk of packed.packing === 'none' ? slice(packed) : inflate(packed)) {
    if (expected) [size, checksum] = [size + chunk.bytes.length, crc32(chunk.bytes, checksum)]
    if (expected && size > expected.size) break
    yield chunk
  }
  if (expected && (size !== expected.size || checksum !== expected.checksum)) throw damaged(packed.name)
}

async function* slice(packed: Packed): AsyncGenerator<Chunk> {
  let read = 0
  for await (const chunk of packed.stream())
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) {
      const bytes = chunk.subarray(at, at + CHUNK_BYTES)
      read += bytes.length
      yield { bytes, fraction: read / packed.size }
    }
}

async function* inflate({ name, size, packing, stream }: Packed): AsyncGenerator<Chunk> {
  const inflater = (packing === 'gzip' ? createGunzip : createInflateRaw)({ chunkSize: CHUNK_BYTES })
  // An error at either end destroys the inflater, and so surfaces in the loop below.
  pipeline(Readable.from(stream(), { highWaterMark: 1 }), inflater, () => undefined)
  let unpacked = 0
  try {
    for await (const bytes of inflater as AsyncIterable<Buffer>) {
      checkPacking(name, inflater.bytesWritten, (unpacked += bytes.length))
      yield { bytes, fraction: Math.min(1, inflater.bytesWritten / size) }
    }
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith('Z_') ? damaged(name) : error
  }
}

/** Unpacking alone is far quicker than reading, so a stream that starts too tightly packed is tried first. */
export async function refuseBomb(packed: Packed): Promise<void> {
  let unpacked = 0
  for await (const { bytes, fraction } of unpack(packed)) {
    unpacked += bytes.length
    if (unpacked > 1 << 20 && unpacked < (limits.packingRatio / 2) * fraction * packed.size) return
    if (unpacked > 2 * limits.smallArchive) return
  }
}

export function damaged(name: string): MarginError {
  return new MarginError(
    'damaged-file',
    `${quoted(name)} is damaged or cut short. Download or save it again.`
  )
}

export async function* bytesOf(chunks: AsyncIterable<Chunk>): AsyncGenerator<Uint8Array> {
  for await (const { bytes } of chunks) yield bytes
}
