// Runs on Electron's Node, where SQLite loads: `audit LIBRARY` or `migrate LIBRARY BACKUPS real|trial`.
import { createHash } from 'node:crypto'
import { brotliDecompressSync } from 'node:zlib'
import { unattended } from '#core/work'
import { decodeModelFile } from '#files/model-file/model-file'
import { decodeTable, encodeColumn } from '#library/column-codec'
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

async function audit(path: string): Promise<Audit> {
  const connection = new Connection(path, 'read')
  const { datasets, models, blobs } = new Library(connection)
  // One snapshot, since the app may be tidying meanwhile.
  connection.run('BEGIN')
  const digests = []
  for (const { name, versionId } of datasets.list()) {
    const { tableBlob, fileBlob, columns, rowCount } = datasets.version(versionId)
    const table = await decodeTable(blobs.chunks(tableBlob), columns, rowCount, unattended)
    const hash = createHash('sha256').update(brotliDecompressSync(blobs.read(fileBlob)))
    for (const column of table.columns) for (const bytes of encodeColumn(column)) hash.update(bytes)
    digests.push({ name, digest: hash.digest('hex') })
  }
  const ids = connection.all<{ id: number }>('SELECT id FROM models')
  return {
    integrity: connection.pragma('integrity_check'),
    brokenReferences: connection.all('PRAGMA foreign_key_check').length,
    version: connection.pragma('user_version') as number,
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
