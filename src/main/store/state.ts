import type { Connection } from './connection'

/** The window's own choices: small JSON values under a key. */
export class State {
  constructor(private readonly connection: Connection) {}

  /** Null when nothing was written. */
  read(key: string): unknown {
    const row = this.connection.get<{ value: string }>('SELECT value FROM state WHERE key = ?', key)
    return row ? JSON.parse(row.value) : null
  }

  /** Null forgets the key. */
  write(key: string, value: unknown): void {
    if (value === null) this.connection.run('DELETE FROM state WHERE key = ?', key)
    else this.connection.run('INSERT OR REPLACE INTO state VALUES (?, ?)', key, JSON.stringify(value))
  }
}
