import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { MarginError } from '#core/errors'
import { removeLeftovers, replaceSafely } from '#files/write-safely'
import { Connection } from './connection'
import { Library } from './library'
import { migrations } from './migrations'

/** These four bytes spell "Mrgn", and mark a SQLite file as a Margin library. */
const APPLICATION_ID = 0x4d72676e
/**
 * A larger library would take too long to check at each start. Damage is then detected only when the damaged
 * part is read.
 */
const MAX_FULLY_CHECKED_BYTES = 64 << 20

/** Opens a library for writing, and creates it if there is none. An older library is backed up and then migrated. */
export async function openLibrary(path: string, backupFolder: string, steps = migrations): Promise<Library> {
  if (!existsSync(path)) await create(path)
  const checkEveryPage = statSync(path).size <= MAX_FULLY_CHECKED_BYTES
  const version = inspectLibrary(path, { checkEveryPage, newestVersion: steps.length })
  const connection = new Connection(path, 'write')
  try {
    configure(connection)
    if (version > 0 && version < steps.length) {
      mkdirSync(backupFolder, { recursive: true })
      await removeLeftovers(backupFolder)
      await backUp(connection, join(backupFolder, `before-version-${version + 1}.sqlite`))
    }
    migrate(connection, steps, version)
    return new Library(connection)
  } catch (error) {
    connection.close()
    throw error
  }
}

/** Copies the open library in small steps, so that the main process stays responsive. */
export function backUp(connection: Connection, destination: string): Promise<void> {
  const copy = (temporary: string): Promise<unknown> =>
    connection.database.backup(temporary).catch((error) => {
      // Report this as a file error, since the full disk is the destination and not the library's disk.
      throw error.code === 'SQLITE_FULL' ? Object.assign(error, { code: 'ENOSPC' }) : error
    })
  return replaceSafely(destination, copy, { inputs: [connection.database.name] })
}

interface InspectOptions {
  /** If false, only the schema is checked. */
  checkEveryPage: boolean
  newestVersion?: number
}

/** Returns a library's version without writing to it. Throws if it is newer, damaged, or not a library. */
export function inspectLibrary(
  path: string,
  { checkEveryPage, newestVersion = migrations.length }: InspectOptions
): number {
  const connection = new Connection(path, 'read')
  try {
    const version = connection.pragma('user_version') as number
    if (connection.pragma('application_id') !== APPLICATION_ID) {
      throw new MarginError('library-damaged', 'This file is not a Margin library.')
    }
    if (version > newestVersion) {
      throw new MarginError(
        'library-newer',
        'This library was written by a newer version of Margin, and has been left untouched. Update Margin to open it.'
      )
    }
    const verdict = connection.pragma(checkEveryPage ? 'quick_check' : 'quick_check(sqlite_schema)')
    if (verdict === 'ok') return version
    throw new MarginError('library-damaged', 'The library is damaged.')
  } finally {
    connection.close()
  }
}

/** Creates an empty library atomically, so that a zero-length file can only mean damage. */
function create(path: string): Promise<void> {
  rmSync(`${path}-wal`, { force: true })
  return replaceSafely(path, async (temporary) => {
    const connection = new Connection(temporary, 'write')
    try {
      connection.pragma('journal_mode = MEMORY')
      connection.pragma('page_size = 16384')
      connection.pragma('auto_vacuum = INCREMENTAL')
      connection.pragma(`application_id = ${APPLICATION_ID}`)
      connection.pragma('journal_mode = WAL')
    } finally {
      connection.close()
    }
  })
}

function configure(connection: Connection): void {
  connection.pragma('journal_mode = WAL')
  connection.pragma('synchronous = NORMAL')
  // On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
  connection.pragma('fullfsync = ON')
  connection.pragma('foreign_keys = ON')
  // Checkpoint the write-ahead log every 4 MiB (256 pages), so that no checkpoint stalls the main process for
  // long.
  connection.pragma('wal_autocheckpoint = 256')
  connection.pragma(`journal_size_limit = ${8 << 20}`)
}

/** Each migration commits together with its version number, so a crash never leaves one half applied. */
function migrate(connection: Connection, steps: readonly string[], from: number): void {
  for (let version = from; version < steps.length; version++) {
    connection.durably(() => {
      connection.database.exec(steps[version])
      connection.pragma(`user_version = ${version + 1}`)
    })
  }
}
