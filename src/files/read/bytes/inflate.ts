import { pipeline, Readable } from 'node:stream'
import { createGunzip, createInflateRaw } from 'node:zlib'
import { checkPacking } from './limits'
import { type Chunk, damagedError, type PackedSource } from './packed-source'

export { crc32 } from 'node:zlib'

export async function* inflate(
  { name, size, packing, stream }: PackedSource,
  chunkSize: number
): AsyncGenerator<Chunk> {
  const createInflater = packing === 'gzip' ? createGunzip : createInflateRaw
  const inflater = createInflater({ chunkSize })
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
