import { MODEL_FILE_VERSION, readers } from '#files/model-file/versions'
import type { Connection } from './connection'

const FIT_PREFIX = 'fit-'

/** The window remembers a dataset's fit settings and its current model under this key. */
export function fitStateKey(datasetId: number | null): string {
  return `${FIT_PREFIX}${datasetId}`
}

/** Stores what the window remembers between runs, as small JSON values under keys. */
export class State {
  constructor(private readonly connection: Connection) {}

  /** Returns null if nothing was written under this key. */
  read(key: string): unknown {
    const sql = 'SELECT value, version FROM state WHERE key = ?'
    const row = this.connection.get<{ value: string; version: number }>(sql, key)
    if (!row) return null
    const value = JSON.parse(row.value)
    if (!key.startsWith(FIT_PREFIX)) return value
    // Upgrade the fit settings with the model file's readers. Invalid settings become null, so the defaults
    // apply.
    const settings = readers[row.version]?.settings.safeParse(value.settings).data ?? null
    return { ...value, settings }
  }

  /** Writing null deletes the key. */
  write(key: string, value: unknown): void {
    const replace = 'INSERT OR REPLACE INTO state VALUES (?, ?, ?)'
    if (value === null) this.connection.run('DELETE FROM state WHERE key = ?', key)
    else this.connection.run(replace, key, JSON.stringify(value), MODEL_FILE_VERSION)
  }
}
