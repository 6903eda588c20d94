import { rename } from 'node:fs/promises'
import { setTimeout } from 'node:timers/promises'

/**
 * The pauses between attempts. They total about two seconds, enough for a virus scanner or indexer to close a
 * file.
 */
const PAUSES_MS = [10, 30, 100, 300, 600, 1000]

/** Windows will not rename an open file, or rename over one, and usually reports that as a lack of permission. */
function isLocked(error: unknown, platform: NodeJS.Platform): boolean {
  return platform === 'win32' && /^(EPERM|EACCES|EBUSY)$/.test((error as NodeJS.ErrnoException).code ?? '')
}

/**
 * Renames a file between folders that are known to be writable. It retries while the file is locked, and throws
 * EBUSY if the lock lasts.
 */
export async function renameFile(from: string, to: string, platform = process.platform): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await rename(from, to)
    } catch (error) {
      if (!isLocked(error, platform)) throw error
      if (attempt === PAUSES_MS.length) throw Object.assign(error as Error, { code: 'EBUSY' })
      await setTimeout(PAUSES_MS[attempt])
    }
  }
}
