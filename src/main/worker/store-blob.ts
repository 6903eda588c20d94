import { CHUNK_BYTES } from '../store/blobs'
import { askMain } from './main-link'

/**
 * Sends bytes to main, chunk by chunk, and gives the blob's id. The next chunk is filled while main
 * writes the last, and no more are in flight, so that main's queue stays short.
 */
export async function storeBlob(pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<number> {
  const blob = await askMain('createBlob')
  const chunk = new Uint8Array(CHUNK_BYTES)
  let filled = 0
  let position = 0
  let writing: Promise<void> = Promise.resolve()

  const flush = async (): Promise<void> => {
    await writing
    // A message carries all of a view's buffer, so a short chunk is cut to size.
    writing = askMain('appendChunk', blob, position++, filled < CHUNK_BYTES ? chunk.slice(0, filled) : chunk)
    // Its failure is thrown where it is next awaited.
    writing.catch(() => undefined)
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
  await writing
  return blob
}
