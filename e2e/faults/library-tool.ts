// Runs on Electron's Node, where SQLite loads: `audit LIBRARY` or `migrate LIBRARY BACKUPS real|trial`.
import { createHash } from 'node:crypto'
import { brotliDecompressSync } from 'node:zlib'
import { unattended } from '#core/work'
import { decodeModelFile } from '#files/model-file/model-file'
import { decodeCells, encodeColumn, tableFrom } from '#library/column-codec'
import { Connection } from '#library/connection'
import { Library } from '#library/library'
import { migrations } from '#library/migrations'
import { openLibrary } from '#library/open'

export interface Audit {
  integrity: unknown
  brokenReferences: number
  version: number
  /** Whether the trial migration's table is there. */
  migrated: boolean
  /** A digest of each listed dataset's decoded columns and stored file. */
  datasets: { name: string; digest: string }[]
  /** The models and drafts whose files decode. One that does not fails the audit. */
  models: number
}

/** Stands for a future migration that rewrites every chunk. */
const TRIAL_MIGRATION = `
  CREATE TABLE moved AS SELECT * FROM chunks;
  DELETE FROM chunks;
  INSERT INTO chunks SELECT * FROM moved;
  DELETE FROM moved;`

/** The audit also reads libraries from before their migration, in which a version had one file. */
const selectFileBlobs = (libraryVersion: number) =>
  libraryVersion < 3
    ? 'SELECT file_blob AS blob FROM versions WHERE id = ?'
    : `SELECT file_blob AS blob FROM versions JOIN definition_sources USING (definition_id)
        JOIN sources ON sources.id = source_id WHERE versions.id = ? AND file_blob NOT NULL ORDER BY source_id`

async function audit(path: string): Promise<Audit> {
  const connection = new Connection(path, 'read')
  const { datasets, models, blobs } = new Library(connection)
  // One snapshot, since the app may be tidying meanwhile.
  connection.run('BEGIN')
  const version = connection.pragma('user_version') as number
  const digests = []
  for (const { name, versionId } of datasets.list()) {
    const row = connection.get<{ tableBlob: number; rowCount: number; columns: string }>(
      'SELECT table_blob AS tableBlob, row_count AS rowCount, columns FROM versions WHERE id = ?',
      versionId
    )!
    const stored = { ...row, columns: JSON.parse(row.columns) }
    const table = tableFrom(stored, await decodeCells(blobs.chunks(row.tableBlob), stored, unattended))
    const hash = createHash('sha256')
    for (const { blob } of connection.all<{ blob: number }>(selectFileBlobs(version), versionId))
      hash.update(brotliDecompressSync(blobs.read(blob)))
    for (const column of table.columns) for (const bytes of encodeColumn(column)) hash.update(bytes)
    digests.push({ name, digest: hash.digest('hex') })
  }
  const ids = connection.all<{ id: number }>('SELECT id FROM models')
  return {
    integrity: connection.pragma('integrity_check'),
    brokenReferences: connection.all('PRAGMA foreign_key_check').length,
    version,
    migrated: Boolean(connection.get("SELECT 1 FROM sqlite_schema WHERE name = 'moved'")),
    datasets: digests,
    models: ids.map(({ id }) => decodeModelFile(models.file(id), String(id))).length
  }
}

const [command, path, backups, kind] = process.argv.slice(2)
if (command === 'audit') console.log(JSON.stringify(await audit(path)))
else {
  console.log('opening')
  const library = await openLibrary(
    path,
    backups,
    kind === 'trial' ? [...migrations, TRIAL_MIGRATION] : migrations
  )
  console.log('migrated')
  library.connection.close()
}
