// Writes to standard output, with backpressure, and detects a full disk if the output is redirected to a file.
import { once } from 'node:events'
import { fstatSync, writeFileSync } from 'node:fs'
import { explainWriteError } from '#files/write-safely'

const STANDARD_OUTPUT = 1
const outputIsFile = fstatSync(STANDARD_OUTPUT).isFile()

export function explainOutputError(error: unknown): unknown {
  return explainWriteError(error, '', 'The output')
}

/** Returns false if the stream's buffer is full, as `stream.write` does. */
export function writeOutput(piece: string | Uint8Array): boolean {
  if (!outputIsFile) return process.stdout.write(piece)
  try {
    // A nearly full disk may accept only part of a write, and `process.stdout` would silently drop the rest.
    writeFileSync(STANDARD_OUTPUT, piece)
    return true
  } catch (error) {
    throw explainOutputError(error)
  }
}

export async function streamOutput(pieces: AsyncIterable<string | Uint8Array>): Promise<void> {
  for await (const piece of pieces) {
    const hasRoom = writeOutput(piece)
    if (!hasRoom) await once(process.stdout, 'drain')
  }
}
