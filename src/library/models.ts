import type { ModelSummary, LibraryFacts } from '#contract/models'
import { MarginError } from '#core/errors'
import { modelFacts } from '#core/pipeline/facts'
import { decodeModelFile } from '#files/model-file/model-file'
import { MODEL_FILE_VERSION, readers, type StoredForm } from '#files/model-file/versions'
import type { Blobs } from './blobs'
import type { Connection } from './connection'
import { decodeResult, type Results } from './results'
import { fitStateKey } from './state'

export interface NewModel {
  /**
   * The dataset version that the model was fitted on, which is kept as long as the model exists. Null for an
   * imported model.
   */
  versionId: number | null
  name: string
  notes?: string
  /** A model that is not saved is a draft. Each dataset keeps only its latest few drafts. */
  saved: boolean
  facts: LibraryFacts
}

type ModelRow = Omit<ModelSummary, keyof LibraryFacts | 'saved'> & {
  saved: number
  datasetName: string | null
  summary: string
  summaryVersion: number
}

/**
 * The number of drafts kept for each dataset. A view may still request a draft several refits after it was
 * replaced.
 */
const DRAFTS_KEPT = 12
/**
 * More than one draft is kept at start-up, since after a crash the window's current draft may not be the
 * newest.
 */
const DRAFTS_KEPT_AT_START = 4

const SELECT_MODELS = `
  SELECT m.id, m.dataset_id AS datasetId, m.version_id AS versionId, m.name, m.notes, d.name AS datasetName,
    m.saved_at NOT NULL AS saved, m.created_at AS createdAt, m.summary, m.summary_version AS summaryVersion
  FROM models m LEFT JOIN datasets d ON d.id = m.dataset_id
  WHERE m.deleted_at IS NULL AND d.deleted_at IS NULL`

function throwNotFound(): never {
  throw new MarginError('not-found', 'This model is no longer in the library.')
}

/** Stores saved models and drafts, together with the results computed from them. */
export class Models {
  /** The ids of models that a request, such as a save or an export, is using. They are not pruned. */
  private readonly idsInUse: number[] = []

  constructor(
    private readonly connection: Connection,
    private readonly blobs: Blobs
  ) {}

  find(id: number): ModelSummary | null {
    const row = this.connection.get<ModelRow>(`${SELECT_MODELS} AND m.id = ?`, id)
    return row ? this.fromRow(row) : null
  }

  get(id: number): ModelSummary {
    return this.find(id) ?? throwNotFound()
  }

  /**
   * Lists saved models, oldest first. Pass a dataset's id for its models, null for models without a dataset,
   * or nothing for all models.
   */
  saved(datasetId?: number | null): ModelSummary[] {
    const savedModels = `${SELECT_MODELS} AND m.saved_at NOT NULL`
    const order = 'ORDER BY m.saved_at, m.id'
    const rows =
      datasetId === undefined
        ? this.connection.all<ModelRow>(`${savedModels} ${order}`)
        : this.connection.all<ModelRow>(`${savedModels} AND m.dataset_id IS ? ${order}`, datasetId)
    return rows.map((row) => this.fromRow(row))
  }

  /**
   * Lists the other models that were fitted on the same version of the data, drafts included. The newest comes
   * first.
   */
  sharingData(id: number): ModelSummary[] {
    const sql = `${SELECT_MODELS} AND m.id <> ? AND m.version_id = (SELECT version_id FROM models WHERE id = ?) ORDER BY m.id DESC`
    return this.connection.all<ModelRow>(sql, id, id).map((row) => this.fromRow(row))
  }

  /** Returns the bytes of the model file. */
  file(id: number): Buffer {
    const row = this.connection.get<{ blob: number }>('SELECT file_blob AS blob FROM models WHERE id = ?', id)
    if (!row) throwNotFound()
    return this.blobs.read(row.blob)
  }

  /**
   * Returns the result of this kind that is attached to a model. It is undefined if there is none, or if it
   * cannot be read.
   */
  result<Kind extends keyof Results>(id: number, kind: Kind): Results[Kind] | undefined {
    const sql = 'SELECT value_blob AS blob FROM results WHERE model_id = ? AND kind = ?'
    const row = this.connection.get<{ blob: number }>(sql, id, kind)
    return row && (decodeResult(this.blobs.read(row.blob)) as Results[Kind] | undefined)
  }

  add(model: NewModel, fileBlob: number): ModelSummary {
    const { fittedTarget, ...facts } = model.facts
    // The stored format calls the fitted target `outcome`.
    const summary: StoredForm<'summary'> = { ...facts, outcome: fittedTarget }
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
    // Drafts use a fast transaction with no notification: a moving slider creates many per second, and no
    // list shows them.
    return this.get(model.saved ? this.connection.edit(insert) : this.connection.transaction(insert))
  }

  attach(id: number, kind: keyof Results, valueBlob: number): void {
    if (!this.find(id)) throwNotFound()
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

  /**
   * Undoes a deletion. A model is only shown within its dataset, so the dataset is restored too if it has been
   * deleted since.
   */
  restore(id: number): ModelSummary {
    this.connection.edit(() => {
      const changedCount = this.connection.run('UPDATE models SET deleted_at = NULL WHERE id = ?', id)
      if (changedCount === 0) throwNotFound()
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

  /** Keeps a draft from being pruned until `use` has finished. */
  async whileInUse<Value>(id: number, use: () => Value | Promise<Value>): Promise<Value> {
    this.idsInUse.push(id)
    try {
      return await use()
    } finally {
      this.idsInUse.splice(this.idsInUse.indexOf(id), 1)
    }
  }

  /** Prunes drafts to `DRAFTS_KEPT_AT_START`. Call it at start-up, when no view needs the older ones. */
  dropOlderDrafts(): void {
    const datasets = this.connection.all<{ id: number | null }>(
      'SELECT DISTINCT dataset_id AS id FROM models'
    )
    for (const { id } of datasets) this.pruneDrafts(id, DRAFTS_KEPT_AT_START)
  }

  private update(id: number, assignments: string, ...values: unknown[]): void {
    const sql = `UPDATE models SET ${assignments} WHERE id = ?`
    this.connection.edit(() => {
      const changedCount = this.connection.run(sql, ...values, id)
      if (changedCount === 0) throwNotFound()
    })
  }

  private fromRow(row: ModelRow): ModelSummary {
    const { saved, summary, summaryVersion, datasetName, ...identity } = row
    const model: ModelSummary = { ...this.readFacts(row), ...identity, saved: saved === 1 }
    // A dataset may have been renamed since the model was fitted.
    if (datasetName !== null) model.dataName = datasetName
    return model
  }

  /** If the stored summary fails validation, the facts are taken from the model's file instead. */
  private readFacts({ id, name, summary, summaryVersion }: ModelRow): LibraryFacts {
    const parsed = readers[summaryVersion]?.summary.safeParse(JSON.parse(summary)).data
    if (parsed) {
      const { outcome, ...facts } = parsed
      // A stored warning may have a code that this version of Margin no longer produces.
      const warnings = facts.warnings as ModelSummary['warnings']
      return { ...facts, warnings, fittedTarget: outcome }
    }
    const { model } = decodeModelFile(this.file(id), name)
    return { ...modelFacts(model), warmStarted: false }
  }

  /**
   * Deletes all but the newest drafts of a dataset. It also keeps drafts that are in use or have a run, and the
   * window's current draft, even if a search has stored many newer ones.
   */
  private pruneDrafts(datasetId: number | null, keptCount: number): void {
    const drafts = 'SELECT id FROM models WHERE dataset_id IS ? AND saved_at IS NULL ORDER BY id DESC'
    const remembered = "SELECT value ->> '$.modelId' FROM state WHERE key = ? AND json_valid(value)"
    const sql = `DELETE FROM models WHERE id IN (${drafts} LIMIT -1 OFFSET ?)
      AND id NOT IN (SELECT value FROM json_each(?)) AND id IS NOT (${remembered})
      AND id NOT IN (SELECT model_id FROM runs)`
    this.connection.run(sql, datasetId, keptCount, JSON.stringify(this.idsInUse), fitStateKey(datasetId))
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
