import { MODEL_FILE_VERSION, readers } from '#files/model-file/versions'
import type { Connection } from './connection'

/** The window's own choices: small JSON values under a key. */
export class State {
  constructor(private readonly connection: Connection) {}

  /** Null when nothing was written. */
  read(key: string): unknown {
    const sql = 'SELECT value, version FROM state WHERE key = ?'
    const row = this.connection.get<{ value: string; version: number }>(sql, key)
    if (!row) return null
    const value = JSON.parse(row.value)
    if (!key.startsWith('fit-')) return value
    // A dataset's settings are upgraded as a model's are. Any that fail their check give way to the defaults.
    return { ...value, settings: readers[row.version]?.settings.safeParse(value.settings).data ?? null }
  }

  /** Null forgets the key. */
  write(key: string, value: unknown): void {
    const replace = 'INSERT OR REPLACE INTO state VALUES (?, ?, ?)'
    if (value === null) this.connection.run('DELETE FROM state WHERE key = ?', key)
    else this.connection.run(replace, key, JSON.stringify(value), MODEL_FILE_VERSION)
  }
}
