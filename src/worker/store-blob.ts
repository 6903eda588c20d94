import { CHUNK_BYTES } from '#library/blobs'
import { askMain } from './main-link'

const MOST_IN_FLIGHT = 4

/**
 * Sends bytes to main, chunk by chunk, and gives the blob's id. The next chunks are made while main
 * writes the last, but only a few are in flight, so that main's queue stays short.
 */
export async function storeBlob(pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<number> {
  const blob = await askMain('createBlob')
  const chunk = new Uint8Array(CHUNK_BYTES)
  let filled = 0
  let position = 0
  const inFlight: Promise<void>[] = []

  const flush = async (): Promise<void> => {
    if (inFlight.length >= MOST_IN_FLIGHT) await inFlight.shift()
    // A message carries all of a view's buffer, so a short chunk is cut to size.
    const bytes = filled < CHUNK_BYTES ? chunk.slice(0, filled) : chunk
    const writing = askMain('appendChunk', blob, position++, bytes)
    // Its failure is thrown where it is next awaited.
    writing.catch(() => undefined)
    inFlight.push(writing)
    filled = 0
  }

  for await (const piece of pieces) {
    for (let taken = 0; taken < piece.length;) {
      const part = piece.subarray(taken, taken + CHUNK_BYTES - filled)
      chunk.set(part, filled)
      filled += part.length
      taken += part.length
      if (filled === CHUNK_BYTES) await flush()
    }
  }
  if (filled > 0 || position === 0) await flush()
  await Promise.all(inFlight)
  return blob
}
