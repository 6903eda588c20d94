import type { ModelSummary, StoredFacts } from '#contract/models'
import { MarginError } from '#core/errors'
import { modelFacts } from '#core/pipeline/facts'
import { decodeModelFile } from '#files/model-file/model-file'
import { MODEL_FILE_VERSION, readers, type Stored } from '#files/model-file/versions'
import type { Blobs } from './blobs'
import type { Connection } from './connection'
import { decodeResult, type Results } from './results'

export interface NewModel {
  /** The data that it was fitted on, which it keeps alive. Null for an imported model. */
  versionId: number | null
  name: string
  notes?: string
  /** Else it is a draft: an unsaved fit, of which each dataset keeps its latest few. */
  saved: boolean
  facts: StoredFacts
}

type Row = Omit<ModelSummary, keyof StoredFacts | 'saved'> & {
  saved: number
  datasetName: string | null
  summary: string
  summaryVersion: number
}

/** Views may still be asking for a draft a few refits after it was replaced. */
const DRAFTS_KEPT = 12
/** After a crash, the last draft that the window heard of need not be the last that was stored. */
const DRAFTS_KEPT_AT_START = 4

const MODELS = `
  SELECT m.id, m.dataset_id AS datasetId, m.version_id AS versionId, m.name, m.notes, d.name AS datasetName,
    m.saved_at NOT NULL AS saved, m.summary, m.summary_version AS summaryVersion
  FROM models m LEFT JOIN datasets d ON d.id = m.dataset_id
  WHERE m.deleted_at IS NULL AND d.deleted_at IS NULL`

function gone(): never {
  throw new MarginError('not-found', 'This model is no longer in the library.')
}

export class Models {
  /** Drafts that are being saved or exported, and so are not pruned. */
  private readonly held: number[] = []

  constructor(
    private readonly connection: Connection,
    private readonly blobs: Blobs
  ) {}

  find(id: number): ModelSummary | null {
    const row = this.connection.get<Row>(`${MODELS} AND m.id = ?`, id)
    return row ? this.fromRow(row) : null
  }

  get(id: number): ModelSummary {
    return this.find(id) ?? gone()
  }

  /** Saved models, oldest first: of one dataset, of none (null), or with no argument all of them. */
  saved(datasetId?: number | null): ModelSummary[] {
    const sql = `${MODELS} AND m.saved_at NOT NULL AND (? OR m.dataset_id IS ?) ORDER BY m.saved_at, m.id`
    return this.connection
      .all<Row>(sql, Number(datasetId === undefined), datasetId ?? null)
      .map((row) => this.fromRow(row))
  }

  /** The other models, drafts too, that were fitted on the same version of the data. Newest first. */
  sharingData(id: number): ModelSummary[] {
    const sql = `${MODELS} AND m.id <> ? AND m.version_id = (SELECT version_id FROM models WHERE id = ?) ORDER BY m.id DESC`
    return this.connection.all<Row>(sql, id, id).map((row) => this.fromRow(row))
  }

  /** The model file's bytes. */
  file(id: number): Buffer {
    const row = this.connection.get<{ blob: number }>('SELECT file_blob AS blob FROM models WHERE id = ?', id)
    return this.blobs.read((row ?? gone()).blob)
  }

  /** What was attached under this kind. Undefined if nothing was, or if it cannot be read. */
  result<Kind extends keyof Results>(id: number, kind: Kind): Results[Kind] | undefined {
    const sql = 'SELECT value_blob AS blob FROM results WHERE model_id = ? AND kind = ?'
    const row = this.connection.get<{ blob: number }>(sql, id, kind)
    return row && (decodeResult(this.blobs.read(row.blob)) as Results[Kind] | undefined)
  }

  add(model: NewModel, fileBlob: number): ModelSummary {
    const { fittedTarget, ...facts } = model.facts
    const summary: Stored<'summary'> = { ...facts, outcome: fittedTarget }
    const insert = (): number => {
      const datasetId = this.datasetOf(model.versionId)
      const now = Date.now()
      const id = this.connection.insert(
        `INSERT INTO models (dataset_id, version_id, file_blob, created_at, saved_at, name, notes, summary, summary_version)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        datasetId,
        model.versionId,
        fileBlob,
        now,
        model.saved ? now : null,
        model.name,
        model.notes ?? '',
        JSON.stringify(summary),
        MODEL_FILE_VERSION
      )
      this.pruneDrafts(datasetId, DRAFTS_KEPT)
      return id
    }
    // Drafts come many times a second while a slider moves, and no list shows them.
    return this.get(model.saved ? this.connection.edit(insert) : this.connection.transaction(insert))
  }

  attach(id: number, kind: keyof Results, valueBlob: number): void {
    this.get(id)
    const sql = 'INSERT OR REPLACE INTO results (model_id, kind, value_blob) VALUES (?, ?, ?)'
    this.connection.run(sql, id, kind, valueBlob)
  }

  /** Turns a draft into a saved model, under the same id and with its results. */
  save(id: number, name: string): ModelSummary {
    this.update(id, 'name = ?, saved_at = coalesce(saved_at, ?)', name, Date.now())
    return this.get(id)
  }

  edit(id: number, { name, notes }: Pick<ModelSummary, 'name' | 'notes'>): ModelSummary {
    this.update(this.get(id).id, 'name = ?, notes = ?', name, notes)
    return this.get(id)
  }

  delete(id: number): void {
    this.update(id, 'deleted_at = ?', Date.now())
  }

  /** A model is only seen in its dataset, so that comes back too if it has been deleted since. */
  restore(id: number): ModelSummary {
    this.connection.edit(() => {
      if (this.connection.run('UPDATE models SET deleted_at = NULL WHERE id = ?', id) === 0) gone()
      this.connection.run(
        'UPDATE datasets SET deleted_at = NULL WHERE id = (SELECT dataset_id FROM models WHERE id = ?)',
        id
      )
    })
    return this.get(id)
  }

  purge(deletedBefore: number): void {
    this.connection.run('DELETE FROM models WHERE deleted_at <= ?', deletedBefore)
  }

  async holding<Value>(id: number, use: () => Value | Promise<Value>): Promise<Value> {
    this.held.push(id)
    try {
      return await use()
    } finally {
      this.held.splice(this.held.indexOf(id), 1)
    }
  }

  /** For a fresh start, when no view is asking for old ones. */
  dropOlderDrafts(): void {
    const datasets = this.connection.all<{ id: number | null }>(
      'SELECT DISTINCT dataset_id AS id FROM models'
    )
    for (const { id } of datasets) this.pruneDrafts(id, DRAFTS_KEPT_AT_START)
  }

  private update(id: number, assignments: string, ...values: unknown[]): void {
    const sql = `UPDATE models SET ${assignments} WHERE id = ?`
    this.connection.edit(() => this.connection.run(sql, ...values, id) || gone())
  }

  /** A summary that fails its check is made again from the model's file. */
  private fromRow({ saved, summary, summaryVersion, datasetName, ...row }: Row): ModelSummary {
    const stored = readers[summaryVersion]?.summary.safeParse(JSON.parse(summary)).data
    const about = { ...row, saved: saved === 1, ...(datasetName !== null && { dataName: datasetName }) }
    if (!stored)
      return {
        ...modelFacts(decodeModelFile(this.file(row.id), row.name).model),
        warmStarted: false,
        ...about
      }
    const { outcome, ...facts } = stored
    return { ...facts, fittedTarget: outcome, ...about }
  }

  /** The draft that the window remembers stays, however many candidates a search stores after it. */
  private pruneDrafts(datasetId: number | null, kept: number): void {
    const drafts = 'SELECT id FROM models WHERE dataset_id IS ? AND saved_at IS NULL ORDER BY id DESC'
    const remembered = "SELECT value ->> '$.modelId' FROM state WHERE key = ? AND json_valid(value)"
    const sql = `DELETE FROM models WHERE id IN (${drafts} LIMIT -1 OFFSET ?)
      AND id NOT IN (SELECT value FROM json_each(?)) AND id IS NOT (${remembered})`
    this.connection.run(sql, datasetId, kept, JSON.stringify(this.held), `fit-${datasetId}`)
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
