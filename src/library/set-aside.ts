import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { basename, join } from 'node:path'

/** Moves a closed library and its log into a new folder of their own, and gives that folder. */
export function setAside(library: string, backups: string, reason: 'damaged' | 'replaced'): string {
  const folder = join(backups, `${reason}-${new Date().toISOString().replaceAll(':', '-')}`)
  mkdirSync(folder, { recursive: true })
  for (const file of [library, `${library}-wal`, `${library}-shm`]) {
    if (existsSync(file)) renameSync(file, join(folder, basename(file)))
  }
  return folder
}
