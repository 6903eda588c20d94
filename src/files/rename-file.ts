import { rename } from 'node:fs/promises'
import { setTimeout } from 'node:timers/promises'

/** About two seconds in all: long enough for a virus scanner or an indexer to let go of a file. */
const PAUSES_MS = [10, 30, 100, 300, 600, 1000]

/** Windows will not rename, or rename over, a file that is open, and mostly calls that a lack of permission. */
function isLocked(error: unknown, platform: NodeJS.Platform): boolean {
  return platform === 'win32' && /^(EPERM|EACCES|EBUSY)$/.test((error as NodeJS.ErrnoException).code ?? '')
}

/** Renames within folders that are known to be writable. It outwaits a brief lock, and a lasting one is EBUSY. */
export async function renameFile(from: string, to: string, platform = process.platform): Promise<void> {
  for (let tries = 0; ; tries++) {
    try {
      return await rename(from, to)
    } catch (error) {
      if (!isLocked(error, platform)) throw error
      if (tries === PAUSES_MS.length) throw Object.assign(error as Error, { code: 'EBUSY' })
      await setTimeout(PAUSES_MS[tries])
    }
  }
}
