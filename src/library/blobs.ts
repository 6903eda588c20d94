import { MarginError } from '#core/errors'
import { diskFull } from '#contract/failure'
import type { Connection } from './connection'
import { isNearlyFull } from './spare-room'

/**
 * The chunk size: small enough that a write never stalls the main process, and large enough that the overhead
 * of each database row is negligible.
 */
export const CHUNK_BYTES = 1 << 20

const CHUNKS_DELETED_AT_ONCE = 8

const SELECT_UNUSED = `
  SELECT id FROM blobs
  EXCEPT SELECT table_blob FROM versions
  EXCEPT SELECT table_blob FROM sources
  EXCEPT SELECT file_blob FROM sources
  EXCEPT SELECT subset_blob FROM sources
  EXCEPT SELECT file_blob FROM models
  EXCEPT SELECT file_blob FROM runs
  EXCEPT SELECT value_blob FROM results`

/**
 * Stores byte strings of any length, in chunks. A blob is written completely before any row refers to it, so a
 * blob that nothing refers to is either still being written or is garbage.
 */
export class Blobs {
  private readonly beingWritten = new Set<number>()

  constructor(private readonly connection: Connection) {}

  /** Creates an empty blob, which is safe from garbage collection until `release` is called. */
  create(): number {
    const id = this.connection.insert('INSERT INTO blobs DEFAULT VALUES')
    this.beingWritten.add(id)
    return id
  }

  append(id: number, position: number, bytes: Uint8Array): void {
    // The first chunk is always attempted, so that small writes work on a nearly full disk. Later chunks need
    // free space.
    if (position > 0 && isNearlyFull(this.connection.database.name)) throw diskFull()
    this.connection.run('INSERT INTO chunks (blob_id, position, bytes) VALUES (?, ?, ?)', id, position, bytes)
  }

  release(id: number): void {
    this.beingWritten.delete(id)
  }

  /**
   * Yields a blob's chunks. No transaction stays open between them, so a slow reader never blocks a
   * checkpoint of the write-ahead log.
   */
  *chunks(id: number): Generator<Buffer> {
    const lastPosition = this.connection.get<{ position: number | null }>(
      'SELECT max(position) AS position FROM chunks WHERE blob_id = ?',
      id
    )?.position
    for (let position = 0; position <= (lastPosition ?? 0); position++) {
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
    const ids = this.connection.all<{ id: number }>(SELECT_UNUSED).map((row) => row.id)
    return ids.filter((id) => !this.beingWritten.has(id))
  }

  /**
   * Deletes a few chunks, and returns true once the whole blob is gone. It deletes from the front, so that a
   * reader that starts meanwhile fails instead of seeing a truncated blob.
   */
  deleteSome(id: number): boolean {
    const firstChunks = `SELECT rowid FROM chunks WHERE blob_id = ? ORDER BY position LIMIT ${CHUNKS_DELETED_AT_ONCE}`
    const deletedCount = this.connection.run(`DELETE FROM chunks WHERE rowid IN (${firstChunks})`, id)
    if (deletedCount > 0) return false
    this.connection.run('DELETE FROM blobs WHERE id = ?', id)
    return true
  }
}
