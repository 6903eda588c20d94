import { limits } from './limits'
import { type Chunk, damagedError, type PackedSource } from './packed-source'

const CHUNK_BYTES = 1 << 16

/** Streams the decompressed bytes. The chunks are small, so that garbage collection of their rows is cheap. */
export async function* unpack(packed: PackedSource): AsyncGenerator<Chunk> {
  if (packed.packing === 'none' && !packed.expected) return yield* sliceIntoChunks(packed)
  // The page that scores rows has no zlib, and never gets here.
  const { crc32, inflate } = await import('./inflate')
  const { expected } = packed
  const chunks = packed.packing === 'none' ? sliceIntoChunks(packed) : inflate(packed, CHUNK_BYTES)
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

export async function* bytesOf(chunks: AsyncIterable<Chunk>): AsyncGenerator<Uint8Array> {
  for await (const { bytes } of chunks) yield bytes
}
