import { CHUNK_BYTES } from '#library/blobs'
import { askMain } from './main-link'

const MAX_IN_FLIGHT = 4

/**
 * Sends bytes to main, chunk by chunk, and gives the blob's id. The next chunks are made while main
 * writes the last, but only a few are in flight, so that main's queue stays short.
 */
export async function storeBlob(pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<number> {
  const blob = await askMain('createBlob')
  const chunk = new Uint8Array(CHUNK_BYTES)
  let filledBytes = 0
  let chunkCount = 0
  const inFlight: Promise<void>[] = []

  const flush = async (): Promise<void> => {
    if (inFlight.length >= MAX_IN_FLIGHT) await inFlight.shift()
    // A message carries all of a view's buffer, so a short chunk is cut to size.
    const bytes = filledBytes < CHUNK_BYTES ? chunk.slice(0, filledBytes) : chunk
    const writing = askMain('appendChunk', blob, chunkCount, bytes)
    chunkCount++
    // Its failure is thrown where it is next awaited.
    writing.catch(() => undefined)
    inFlight.push(writing)
    filledBytes = 0
  }

  for await (const piece of pieces) {
    for (let offset = 0; offset < piece.length;) {
      const part = piece.subarray(offset, offset + CHUNK_BYTES - filledBytes)
      chunk.set(part, filledBytes)
      filledBytes += part.length
      offset += part.length
      if (filledBytes === CHUNK_BYTES) await flush()
    }
  }
  // Even an empty blob has one chunk.
  if (filledBytes > 0 || chunkCount === 0) await flush()
  await Promise.all(inFlight)
  return blob
}
