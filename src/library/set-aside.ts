// Moves a closed library away, and another into its place. Any move may fail or be cut short, and is then taken up again.
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { renameFile } from '#files/rename-file'

/** Marks a folder until the library and its log are both in it. */
const UNFINISHED = '.unfinished'

const logsOf = (library: string): string[] => [`${library}-wal`, `${library}-shm`]

/** Moves a library and its log into a new folder of their own, and gives that folder. After a failure, call it again. */
export async function setAside(
  library: string,
  backups: string,
  reason: 'damaged' | 'replaced'
): Promise<string> {
  const resumed = await finishSettingAside(library, backups)
  if (resumed !== null) return resumed
  const folder = join(backups, `${reason}-${new Date().toISOString().replaceAll(':', '-')}`)
  mkdirSync(folder + UNFINISHED, { recursive: true })
  if (existsSync(library)) await renameFile(library, join(folder + UNFINISHED, basename(library)))
  await finishSettingAside(library, backups)
  return folder
}

/**
 * The library moves first, and once it has, its log must follow: that holds its latest changes, and would
 * damage the next library. Gives the folder of a library that was thus half moved, or null.
 */
export async function finishSettingAside(library: string, backups: string): Promise<string | null> {
  const name = existsSync(backups) && readdirSync(backups).find((name) => name.endsWith(UNFINISHED))
  if (!name) return null
  const unfinished = join(backups, name)
  if (readdirSync(unfinished).length === 0) {
    rmdirSync(unfinished)
    return null
  }
  // A library that was put there by hand meanwhile keeps its own log.
  const logs = existsSync(library) ? [] : logsOf(library).filter(existsSync)
  for (const log of logs) await renameFile(log, join(unfinished, basename(log)))
  const folder = unfinished.slice(0, -UNFINISHED.length)
  await renameFile(unfinished, folder)
  return folder
}

/** Makes `incoming` the library if there is none, and otherwise drops it. True if it took the place. */
export async function putInPlace(incoming: string, library: string): Promise<boolean> {
  if (existsSync(library) || !existsSync(incoming)) {
    rmSync(incoming, { force: true })
    return false
  }
  for (const log of logsOf(library)) rmSync(log, { force: true })
  await renameFile(incoming, library)
  return true
}
