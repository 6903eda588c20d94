import { once } from 'node:events'
import { fstatSync, writeFileSync } from 'node:fs'
import { explainWriteError } from '#files/write-safely'

const STANDARD_OUTPUT = 1
const outputIsFile = fstatSync(STANDARD_OUTPUT).isFile()

export function explainOutputError(error: unknown): unknown {
  return explainWriteError(error, '', 'The output')
}

/** Returns false if the reader has yet to catch up. */
export function writeOutput(piece: string | Uint8Array): boolean {
  if (!outputIsFile) return process.stdout.write(piece)
  try {
    // A disk that is filling up may take only a part, and `process.stdout` would drop the rest unnoticed.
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
