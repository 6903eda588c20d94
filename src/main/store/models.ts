import { deserialize } from 'node:v8'
import { MarginError } from '#core/errors'
import type { Blobs } from './blobs'
import type { Connection } from './connection'
import { Edits } from './edits'

export interface NewModel {
  /** The data that it was fitted on, which it keeps alive. Null for an imported model. */
  versionId: number | null
  name: string
  notes?: string
  /** Else it is a draft: an unsaved fit, of which each dataset keeps its latest few. */
  saved: boolean
  /** Any JSON. The store does not look inside. */
  summary: unknown
}

export interface StoredModel extends Required<NewModel> {
  id: number
  datasetId: number | null
  /** In milliseconds since 1970. */
  createdAt: number
}

type Row = Omit<StoredModel, 'saved' | 'summary'> & { saved: number; summary: string }

/** Views may still be asking for a draft a few refits after it was replaced. */
const DRAFTS_KEPT = 12
/** After a crash, the last draft that the window heard of need not be the last that was stored. */
const DRAFTS_KEPT_AT_START = 4

const MODELS = `
  SELECT m.id, m.dataset_id AS datasetId, m.version_id AS versionId, m.name, m.notes,
    m.saved_at NOT NULL AS saved, m.created_at AS createdAt, m.summary
  FROM models m LEFT JOIN datasets d ON d.id = m.dataset_id
  WHERE m.deleted_at IS NULL AND d.deleted_at IS NULL`

const gone = (): MarginError => new MarginError('not-found', 'This model is no longer in the library.')
const fromRow = (row: Row): StoredModel => ({
  ...row,
  saved: row.saved === 1,
  summary: JSON.parse(row.summary)
})

export class Models {
  private readonly edits: Edits

  constructor(
    private readonly connection: Connection,
    private readonly blobs: Blobs,
    changed: () => void
  ) {
    this.edits = new Edits(connection, changed, gone)
  }

  get(id: number): StoredModel {
    const row = this.connection.get<Row>(`${MODELS} AND m.id = ?`, id)
    if (!row) throw gone()
    return fromRow(row)
  }

  /** Saved models, oldest first: of one dataset, of none (null), or with no argument all of them. */
  saved(datasetId?: number | null): StoredModel[] {
    const sql = `${MODELS} AND m.saved_at NOT NULL AND (? OR m.dataset_id IS ?) ORDER BY m.saved_at, m.id`
    return this.connection.all<Row>(sql, Number(datasetId === undefined), datasetId ?? null).map(fromRow)
  }

  /** The other models, drafts too, that were fitted on the same version of the data. Newest first. */
  sharingData(id: number): StoredModel[] {
    const sql = `${MODELS} AND m.id <> ? AND m.version_id = (SELECT version_id FROM models WHERE id = ?) ORDER BY m.id DESC`
    return this.connection.all<Row>(sql, id, id).map(fromRow)
  }

  /** The model file's bytes. */
  file(id: number): Buffer {
    const row = this.connection.get<{ blob: number }>('SELECT file_blob AS blob FROM models WHERE id = ?', id)
    if (!row) throw gone()
    return this.blobs.read(row.blob)
  }

  /** What was attached under this kind, or undefined. */
  result(id: number, kind: string): unknown {
    const sql = 'SELECT value_blob AS blob FROM results WHERE model_id = ? AND kind = ?'
    const row = this.connection.get<{ blob: number }>(sql, id, kind)
    return row && deserialize(this.blobs.read(row.blob))
  }

  add(model: NewModel, fileBlob: number): StoredModel {
    const insert = (): number => {
      const datasetId = this.datasetOf(model.versionId)
      const now = Date.now()
      const id = this.connection.insert(
        `INSERT INTO models (dataset_id, version_id, file_blob, created_at, saved_at, name, notes, summary)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[datasetId, model.versionId, fileBlob, now, model.saved ? now : null],
        ...[model.name, model.notes ?? '', JSON.stringify(model.summary)]
      )
      this.pruneDrafts(datasetId, DRAFTS_KEPT)
      return id
    }
    // Drafts come many times a second while a slider moves, and no list shows them.
    return this.get(model.saved ? this.edits.commit(insert) : this.connection.transaction(insert))
  }

  attach(id: number, kind: string, valueBlob: number): void {
    this.get(id)
    const sql = 'INSERT OR REPLACE INTO results (model_id, kind, value_blob) VALUES (?, ?, ?)'
    this.connection.run(sql, id, kind, valueBlob)
  }

  /** Turns a draft into a saved model, under the same id and with its results. */
  save(id: number, name: string): StoredModel {
    this.edits.update(
      'UPDATE models SET name = ?, saved_at = coalesce(saved_at, ?) WHERE id = ?',
      name,
      Date.now(),
      id
    )
    return this.get(id)
  }

  edit(id: number, changes: { name?: string; notes?: string; summary?: unknown }): StoredModel {
    const current = this.get(id)
    const { name = current.name, notes = current.notes, summary = current.summary } = changes
    const sql = 'UPDATE models SET name = ?, notes = ?, summary = ? WHERE id = ?'
    this.edits.update(sql, name, notes, JSON.stringify(summary), id)
    return this.get(id)
  }

  delete(id: number): void {
    this.edits.update('UPDATE models SET deleted_at = ? WHERE id = ?', Date.now(), id)
  }

  restore(id: number): StoredModel {
    this.edits.update('UPDATE models SET deleted_at = NULL WHERE id = ?', id)
    return this.get(id)
  }

  purge(deletedBefore: number): void {
    this.connection.run('DELETE FROM models WHERE deleted_at <= ?', deletedBefore)
  }

  /** For a fresh start, when no view is asking for old ones. */
  dropOlderDrafts(): void {
    const datasets = this.connection.all<{ id: number | null }>(
      'SELECT DISTINCT dataset_id AS id FROM models'
    )
    for (const { id } of datasets) this.pruneDrafts(id, DRAFTS_KEPT_AT_START)
  }

  private pruneDrafts(datasetId: number | null, kept: number): void {
    const drafts = 'SELECT id FROM models WHERE dataset_id IS ? AND saved_at IS NULL ORDER BY id DESC'
    this.connection.run(`DELETE FROM models WHERE id IN (${drafts} LIMIT -1 OFFSET ?)`, datasetId, kept)
  }

  private datasetOf(versionId: number | null): number | null {
    if (versionId === null) return null
    const row = this.connection.get<{ id: number }>(
      'SELECT dataset_id AS id FROM versions WHERE id = ?',
      versionId
    )
    if (!row) throw new MarginError('not-found', 'The data of this model is no longer in the library.')
    return row.id
  }
}
