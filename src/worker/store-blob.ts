import { CHUNK_BYTES } from '#library/blobs'
import { askMain } from './main-link'

const MAX_IN_FLIGHT = 4

/**
 * Sends bytes to main in chunks, and returns the blob's id. New chunks are prepared while main writes earlier ones. At
 * most MAX_IN_FLIGHT are pending, so that main's queue stays short.
 */
export async function storeBlob(pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<number> {
  const blob = await askMain('createBlob')
  const chunk = new Uint8Array(CHUNK_BYTES)
  let filledBytes = 0
  let chunkCount = 0
  const inFlight: Promise<void>[] = []

  const flush = async (): Promise<void> => {
    if (inFlight.length >= MAX_IN_FLIGHT) await inFlight.shift()
    // Posting a typed array copies its whole buffer, so a partial chunk is first copied into a smaller buffer.
    const bytes = filledBytes < CHUNK_BYTES ? chunk.slice(0, filledBytes) : chunk
    const writing = askMain('appendChunk', blob, chunkCount, bytes)
    chunkCount++
    // Prevents an unhandled rejection. The error is thrown later, when the promise is awaited.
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
