import { setImmediate } from 'node:timers/promises'
import { Blobs } from './blobs'
import { Connection } from './connection'
import { Datasets } from './datasets'
import { Models } from './models'
import { Runs } from './runs'
import { State } from './state'

/** The read-only part of the library, which is all that a utility process may use. */
export interface LibraryReader {
  blobs: Pick<Blobs, 'chunks' | 'read'>
  datasets: Pick<Datasets, 'list' | 'get' | 'version' | 'definition' | 'definitionOf' | 'versionWith'>
  models: Pick<Models, 'get' | 'saved' | 'sharingData' | 'file' | 'result'>
  runs: Pick<Runs, 'get' | 'find'>
}

const PAGES_FREED_AT_ONCE = 256

/** The library holds the user's datasets and models. Only the main process writes to it. */
export class Library {
  readonly blobs: Blobs
  readonly datasets: Datasets
  readonly models: Models
  readonly runs: Runs
  readonly state: State

  constructor(readonly connection: Connection) {
    this.blobs = new Blobs(connection)
    this.state = new State(connection)
    this.datasets = new Datasets(connection, this.state)
    this.models = new Models(connection, this.blobs)
    this.runs = new Runs(connection)
  }

  /** Long operations check this between steps, since the library may be closed at any time. */
  get isOpen(): boolean {
    return this.connection.database.open
  }

  static read(path: string): LibraryReader {
    return new Library(new Connection(path, 'read'))
  }

  /**
   * Permanently removes items deleted before `deletedBefore`, old versions and unused blobs, and then shrinks
   * the file. It works in small steps, so that the main process stays responsive.
   */
  async tidy(deletedBefore: number, replacedBefore = deletedBefore): Promise<void> {
    const { connection } = this
    connection.transaction(() => {
      this.models.purge(deletedBefore)
      this.datasets.purge(deletedBefore, replacedBefore)
    })
    await this.deleteUnusedBlobs()
    await this.shrinkFile()
  }

  private async deleteUnusedBlobs(): Promise<void> {
    for (const id of this.blobs.unused()) {
      let isGone = false
      while (!isGone) {
        await setImmediate()
        if (!this.isOpen) return
        isGone = this.blobs.deleteSome(id)
      }
    }
  }

  private async shrinkFile(): Promise<void> {
    const { connection } = this
    const hasFreePages = (): boolean => connection.pragma('freelist_count') !== 0
    if (!this.isOpen || !hasFreePages()) return
    while (hasFreePages()) {
      connection.database.exec(`PRAGMA incremental_vacuum(${PAGES_FREED_AT_ONCE})`)
      // The file only shrinks at a checkpoint. One checkpoint per step also keeps the write-ahead log short.
      connection.pragma('wal_checkpoint(PASSIVE)')
      await setImmediate()
      if (!this.isOpen) return
    }
    connection.pragma('wal_checkpoint(TRUNCATE)')
  }
}
