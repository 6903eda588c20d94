// Moves a closed library to a backup folder, and moves a replacement into its place. A move that fails or is
// interrupted can be resumed. "Log" means SQLite's write-ahead log and its index.
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { renameFile } from '#files/rename-file'

/** A folder's name has this suffix until the library and its log are both in it. */
const UNFINISHED = '.unfinished'

const logsOf = (libraryPath: string): string[] => [`${libraryPath}-wal`, `${libraryPath}-shm`]

/** Moves a library and its log into a new folder, and returns that folder's path. After a failure, call it again. */
export async function setAside(
  libraryPath: string,
  backupFolder: string,
  reason: 'damaged' | 'replaced'
): Promise<string> {
  const resumed = await finishSettingAside(libraryPath, backupFolder)
  if (resumed !== null) return resumed
  const folder = join(backupFolder, `${reason}-${new Date().toISOString().replaceAll(':', '-')}`)
  mkdirSync(folder + UNFINISHED, { recursive: true })
  if (existsSync(libraryPath)) await renameFile(libraryPath, join(folder + UNFINISHED, basename(libraryPath)))
  await finishSettingAside(libraryPath, backupFolder)
  return folder
}

/**
 * Completes an interrupted `setAside`, and returns its folder, or null if there was none. The library moves
 * first. Its log must then follow, since the log holds the latest changes and would damage the next library.
 */
export async function finishSettingAside(libraryPath: string, backupFolder: string): Promise<string | null> {
  if (!existsSync(backupFolder)) return null
  const name = readdirSync(backupFolder).find((entry) => entry.endsWith(UNFINISHED))
  if (!name) return null
  const unfinished = join(backupFolder, name)
  if (readdirSync(unfinished).length === 0) {
    rmdirSync(unfinished)
    return null
  }
  // If the user has meanwhile put another library at this path, the log belongs to that library, and stays.
  const logs = existsSync(libraryPath) ? [] : logsOf(libraryPath).filter(existsSync)
  for (const log of logs) await renameFile(log, join(unfinished, basename(log)))
  const folder = unfinished.slice(0, -UNFINISHED.length)
  await renameFile(unfinished, folder)
  return folder
}

/**
 * Makes `incoming` the library if there is none, and otherwise deletes it. Returns true if it became the
 * library.
 */
export async function putInPlace(incoming: string, libraryPath: string): Promise<boolean> {
  if (existsSync(libraryPath) || !existsSync(incoming)) {
    rmSync(incoming, { force: true })
    return false
  }
  for (const log of logsOf(libraryPath)) rmSync(log, { force: true })
  await renameFile(incoming, libraryPath)
  return true
}
