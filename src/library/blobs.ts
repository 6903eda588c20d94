import { MarginError } from '#core/errors'
import { diskFull } from '#contract/failure'
import type { Connection } from './connection'
import { isNearlyFull } from './spare-room'

/** Small enough that writing one never stalls main, and large enough that rows cost nothing. */
export const CHUNK_BYTES = 1 << 20

const UNUSED = `
  SELECT id FROM blobs
  EXCEPT SELECT table_blob FROM versions
  EXCEPT SELECT file_blob FROM versions
  EXCEPT SELECT subset_blob FROM versions
  EXCEPT SELECT file_blob FROM models
  EXCEPT SELECT value_blob FROM results`

/**
 * Byte strings of any length, held in chunks. A blob is written first and referred to last, so
 * one that nothing refers to is either being written or is rubbish.
 */
export class Blobs {
  private readonly beingWritten = new Set<number>()

  constructor(private readonly connection: Connection) {}

  /** The blob is safe from collection until `release`. */
  create(): number {
    const id = this.connection.insert('INSERT INTO blobs DEFAULT VALUES')
    this.beingWritten.add(id)
    return id
  }

  append(id: number, position: number, bytes: Uint8Array): void {
    if (position > 0 && isNearlyFull(this.connection.database.name)) throw diskFull()
    this.connection.run('INSERT INTO chunks (blob_id, position, bytes) VALUES (?, ?, ?)', id, position, bytes)
  }

  release(id: number): void {
    this.beingWritten.delete(id)
  }

  /** No transaction stays open between chunks, so a slow reader never holds the writer's log back. */
  *chunks(id: number): Generator<Buffer> {
    const last = this.connection.get<{ position: number | null }>(
      'SELECT max(position) AS position FROM chunks WHERE blob_id = ?',
      id
    )?.position
    for (let position = 0; position <= (last ?? 0); position++) {
      const sql = 'SELECT bytes FROM chunks WHERE blob_id = ? AND position = ?'
      const chunk = this.connection.get<{ bytes: Buffer }>(sql, id, position)
      if (!chunk) throw new MarginError('not-found', 'This was deleted while it was being read.')
      yield chunk.bytes
    }
  }

  read(id: number): Buffer {
    return Buffer.concat([...this.chunks(id)])
  }

  unused(): number[] {
    const ids = this.connection.all<{ id: number }>(UNUSED).map((row) => row.id)
    return ids.filter((id) => !this.beingWritten.has(id))
  }

  /** Deletes a few chunks from the front, so that a late reader fails and never sees a short blob. True once all is gone. */
  deleteSome(id: number): boolean {
    const some = 'SELECT rowid FROM chunks WHERE blob_id = ? ORDER BY position LIMIT 8'
    if (this.connection.run(`DELETE FROM chunks WHERE rowid IN (${some})`, id) > 0) return false
    this.connection.run('DELETE FROM blobs WHERE id = ?', id)
    return true
  }
}
