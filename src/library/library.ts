import { setImmediate } from 'node:timers/promises'
import { Blobs } from './blobs'
import { Connection } from './connection'
import { Datasets } from './datasets'
import { Models } from './models'
import { State } from './state'

/** What a utility process may do with the library. Its connection is read-only too. */
export interface LibraryReader {
  blobs: Pick<Blobs, 'chunks' | 'read'>
  datasets: Pick<Datasets, 'list' | 'get' | 'version' | 'describe'>
  models: Pick<Models, 'get' | 'saved' | 'sharingData' | 'file' | 'result'>
}

const PAGES_FREED_AT_ONCE = 256

/** The user's datasets and models. Only main writes to it. */
export class Library {
  readonly blobs: Blobs
  readonly datasets: Datasets
  readonly models: Models
  readonly state: State

  constructor(readonly connection: Connection) {
    this.blobs = new Blobs(connection)
    this.state = new State(connection)
    this.datasets = new Datasets(connection, this.state)
    this.models = new Models(connection, this.blobs)
  }

  static read(path: string): LibraryReader {
    return new Library(new Connection(path, 'read'))
  }

  /**
   * Drops what was deleted before a time and what failed work left, and gives the space back to the
   * disk. It goes in small steps, between which main serves the window.
   */
  async tidy(deletedBefore: number, replacedBefore = deletedBefore): Promise<void> {
    const { connection } = this
    const stillOpen = (): Promise<boolean> => setImmediate().then(() => connection.database.open)
    connection.transaction(() => {
      this.models.purge(deletedBefore)
      this.datasets.purge(deletedBefore, replacedBefore)
    })
    for (const id of this.blobs.unused()) {
      do if (!(await stillOpen())) return
      while (!this.blobs.deleteSome(id))
    }
    if (connection.setting('freelist_count') === 0) return
    while (connection.setting('freelist_count') !== 0) {
      connection.database.exec(`PRAGMA incremental_vacuum(${PAGES_FREED_AT_ONCE})`)
      // The file only shrinks when the log is moved into it. Doing that at each step keeps the log short too.
      connection.setting('wal_checkpoint(PASSIVE)')
      if (!(await stillOpen())) return
    }
    connection.setting('wal_checkpoint(TRUNCATE)')
  }
}
