import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { Reading } from '#contract/library'
import { modelFacts } from '#core/pipeline/facts'
import { fit, noisyTable } from '#core/pipeline/testing/tables'
import { encodeModelFile } from '#files/model-file/model-file'
import { CHUNK_BYTES } from '../blobs'
import type { StoredTable } from '../column-codec'
import type { Destination } from '../datasets'
import type { SourceRecord, SourceTable } from '../definitions'
import type { Library } from '../library'
import { openLibrary } from '../open'

/** Makes a folder for one test's library, and removes it when the test ends. */
export function scratchLibrary() {
  const folder = mkdtempSync(join(tmpdir(), 'margin-library-'))
  const path = join(folder, 'library.sqlite')
  const backups = join(folder, 'backups')
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const open = async (steps?: string[]) => {
    const library = await openLibrary(path, backups, steps)
    onTestFinished(() => library.connection.close())
    return library
  }
  return { folder, path, backups, open }
}

export function addBlob({ blobs }: Library, chunks = 0): number {
  const id = blobs.create()
  blobs.append(id, 0, Buffer.from('start'))
  for (let position = 1; position <= chunks; position++) blobs.append(id, position, Buffer.alloc(CHUNK_BYTES))
  blobs.release(id)
  return id
}

export function addVersion(
  library: Library,
  destination: Destination,
  chunks = 0,
  previousId: number | null = null
) {
  const table: StoredTable = {
    rowCount: 1,
    columns: [{ name: 'x', type: 'number', missing: 0 }],
    tableBlob: addBlob(library, chunks)
  }
  const source: SourceRecord = {
    ...table,
    reading: {} as Reading,
    fileBlob: addBlob(library),
    fileBytes: 5,
    fileRowCount: 1,
    subsetBlob: null
  }
  const tables: SourceTable[] = [
    { name: 'x', fileColumn: null, batches: [{ mode: 'stack', files: [source] }] }
  ]
  return library.datasets.add(destination, {
    ...table,
    definition: { tables, steps: [], effects: [], change: '', previousId }
  })
}

const model = await fit(noisyTable(20, 1), 'y')
export const modelFile = encodeModelFile({ name: 'model', notes: '', model })
export const facts = { ...modelFacts(model), warmStarted: false }

export function addBytes({ blobs }: Library, bytes: Uint8Array): number {
  const id = blobs.create()
  blobs.append(id, 0, bytes)
  blobs.release(id)
  return id
}

export function addModel(library: Library, versionId: number | null, saved: boolean) {
  return library.models.add({ versionId, name: 'model', saved, facts }, addBytes(library, modelFile))
}
