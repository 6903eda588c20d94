// Stores scoring runs. A model never changes, so a run needs only the rows, and not their predictions.
import type { RunSummary } from '#contract/runs'
import { MarginError } from '#core/errors'
import type { ColumnMapping } from '#core/predict/match-columns'
import type { ReadOptions } from '#core/table/read-options'
import type { Connection } from './connection'

/** A run's rows, as a CSV file. */
export interface RunRows {
  fileBlob: number
  fileBytes: number
  rowCount: number
  reading: { options: ReadOptions; mapping: ColumnMapping }
}

export interface NewRun extends RunRows {
  modelId: number
  name: string
  /** This is the same whenever the same file or version is scored, however it is read. */
  origin: string
}

export type StoredRun = RunSummary & RunRows

const SELECT_RUNS = `
  SELECT r.id, model_id AS modelId, m.name AS modelName, r.name, scored_at AS scoredAt, row_count AS rowCount,
    outcomes_name AS outcomesName, r.file_blob AS revision, r.file_blob AS fileBlob, file_bytes AS fileBytes, reading
  FROM runs r JOIN models m ON m.id = model_id WHERE m.deleted_at IS NULL`

type RunRow = Omit<StoredRun, 'reading'> & { reading: string }

const fromRow = (row: RunRow): StoredRun => ({ ...row, reading: JSON.parse(row.reading) })

export class Runs {
  constructor(private readonly connection: Connection) {}

  get(id: number): StoredRun {
    const row = this.connection.get<RunRow>(`${SELECT_RUNS} AND r.id = ?`, id)
    if (!row) throw new MarginError('not-found', 'This run is no longer in the library.')
    return fromRow(row)
  }

  /** Returns the latest run in which a model scored the rows of this origin. */
  find(modelId: number, origin: string): StoredRun | undefined {
    const sql = `${SELECT_RUNS} AND model_id = ? AND origin = ? ORDER BY r.id DESC`
    const row = this.connection.get<RunRow>(sql, modelId, origin)
    return row && fromRow(row)
  }

  /** Lists the runs of a model, and of the other models of its dataset. */
  list(modelId: number): RunSummary[] {
    const sql = `${SELECT_RUNS} AND (m.id = @modelId OR m.dataset_id = (SELECT dataset_id FROM models WHERE id = @modelId))
      ORDER BY r.id DESC`
    return this.connection
      .all<RunRow>(sql, { modelId })
      .map(({ fileBlob, fileBytes, reading, ...summary }) => summary)
  }

  /**
   * Adds a run. It first deletes the unused runs of the same rows, whether this model or a draft of its dataset scored
   * them. Otherwise every setting that the user tries would leave a run behind.
   */
  add(run: NewRun): void {
    this.connection.edit(() => {
      this.connection.run(
        `DELETE FROM runs WHERE origin = @origin AND NOT is_used AND model_id IN (SELECT id FROM models WHERE id = @modelId
          OR (saved_at IS NULL AND dataset_id = (SELECT dataset_id FROM models WHERE id = @modelId)))`,
        { origin: run.origin, modelId: run.modelId }
      )
      this.connection.run(
        `INSERT INTO runs (model_id, name, origin, scored_at, row_count, file_blob, file_bytes, reading)
        SELECT id, @name, @origin, @now, @rowCount, @fileBlob, @fileBytes, @reading FROM models WHERE id = @modelId`,
        { ...run, now: Date.now(), reading: JSON.stringify(run.reading) }
      )
    })
  }

  /** Records that the run's predictions were exported or copied, so that no later run replaces it. */
  markUsed(id: number): void {
    this.connection.run('UPDATE runs SET is_used = 1 WHERE id = ?', id)
  }

  /** Replaces the run's rows by the same rows with their outcomes. */
  setOutcomes(id: number, outcomesName: string, { fileBlob, fileBytes, reading }: RunRows): void {
    const sql = `UPDATE runs SET is_used = 1, outcomes_name = ?, file_blob = ?, file_bytes = ?, reading = ? WHERE id = ?`
    this.connection.edit(() =>
      this.connection.run(sql, outcomesName, fileBlob, fileBytes, JSON.stringify(reading), id)
    )
  }

  delete(id: number): void {
    this.connection.edit(() => this.connection.run('DELETE FROM runs WHERE id = ?', id))
  }
}
