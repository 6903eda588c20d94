import type { DatasetDescription, DatasetSummary, Reading } from '#contract/library'
import { MarginError } from '#core/errors'
import type { Choices } from '#core/defaults/decide'
import { defaultSettings } from '#core/settings/settings'
import type { ColumnHeader } from './column-codec'
import type { Connection } from './connection'
import { fitStateKey, type State } from './state'

/** The file that a dataset version was read from, and which of the file's rows the version contains. */
export interface Origin {
  /** The id of the blob with the file's compressed bytes. */
  fileBlob: number
  fileBytes: number
  fileRowCount: number
  /**
   * The id of the blob that lists which of the file's rows the version contains. Null if it contains all of
   * them.
   */
  subsetBlob: number | null
}

export interface NewVersion extends Origin {
  rowCount: number
  tableBlob: number
  columns: ColumnHeader[]
  reading: Reading
}

export interface Version extends NewVersion {
  datasetId: number
}

/**
 * Where to add a version: to a new dataset, optionally with initial fit settings, or to an existing dataset.
 */
export type Destination = { name: string; choices?: Choices } | { datasetId: number }

/** A row of the `versions` table, in which `columns` and `reading` are JSON. */
type VersionRow = Omit<Version, 'columns' | 'reading'> & { columns: string; reading: string }

const SELECT_SUMMARIES = `
  SELECT d.id, v.id AS versionId, d.name, v.row_count AS rowCount, v.column_count AS columnCount,
    (SELECT count(*) FROM models WHERE dataset_id = d.id AND saved_at NOT NULL AND deleted_at IS NULL) AS modelCount
  FROM datasets d JOIN versions v ON v.id = (SELECT max(id) FROM versions WHERE dataset_id = d.id)
  WHERE d.deleted_at IS NULL`

function throwNotFound(): never {
  throw new MarginError('not-found', 'This dataset is no longer in the library.')
}

/**
 * Stores datasets and their versions. Each change to a dataset's data adds a version, and the newest is
 * current.
 */
export class Datasets {
  constructor(
    private readonly connection: Connection,
    private readonly state: State
  ) {}

  list(): DatasetSummary[] {
    return this.connection.all(`${SELECT_SUMMARIES} ORDER BY d.id`)
  }

  get(id: number): DatasetSummary {
    return this.connection.get<DatasetSummary>(`${SELECT_SUMMARIES} AND d.id = ?`, id) ?? throwNotFound()
  }

  version(versionId: number): Version {
    const row = this.connection.get<VersionRow>(
      `SELECT dataset_id AS datasetId, row_count AS rowCount, table_blob AS tableBlob, file_blob AS fileBlob,
        file_bytes AS fileBytes, file_row_count AS fileRowCount, subset_blob AS subsetBlob, reading, columns
      FROM versions WHERE id = ?`,
      versionId
    )
    if (!row) throwNotFound()
    return { ...row, columns: JSON.parse(row.columns), reading: JSON.parse(row.reading) }
  }

  describe(versionId: number): DatasetDescription {
    const { datasetId, rowCount, columns, reading, subsetBlob } = this.version(versionId)
    return { ...reading, datasetId, versionId, rowCount, columns, subset: subsetBlob !== null }
  }

  /** Returns the name of a dataset that was read from a file of this name, if there is one. */
  nameOfDatasetReadFrom(fileName: string): string | undefined {
    const sql = `SELECT d.name, v.reading ->> 'fileName' AS file FROM datasets d JOIN versions v ON v.dataset_id = d.id
      WHERE d.deleted_at IS NULL ORDER BY d.id`
    const normalise = (name: string): string => name.normalize().toLowerCase()
    return this.connection
      .all<{ name: string; file: string }>(sql)
      .find(({ file }) => normalise(file) === normalise(fileName))?.name
  }

  /**
   * Adds a version, which is the last step of an import. Until this commits, the version is invisible to
   * readers.
   */
  add(destination: Destination, version: NewVersion): DatasetSummary {
    const id = this.connection.edit(() => {
      const datasetId =
        'name' in destination
          ? this.create(destination.name, destination.choices)
          : this.get(destination.datasetId).id
      this.connection.run(
        `INSERT INTO versions (dataset_id, created_at, row_count, column_count, table_blob, file_blob, file_bytes,
          file_row_count, subset_blob, reading, columns)
        VALUES (@datasetId, @now, @rowCount, @columnCount, @tableBlob, @fileBlob, @fileBytes,
          @fileRowCount, @subsetBlob, @reading, @columns)`,
        {
          ...version,
          datasetId,
          now: Date.now(),
          columnCount: version.columns.length,
          reading: JSON.stringify(version.reading),
          columns: JSON.stringify(version.columns)
        }
      )
      return datasetId
    })
    return this.get(id)
  }

  rename(id: number, name: string): DatasetSummary {
    this.update(this.get(id).id, 'name = ?', name)
    return this.get(id)
  }

  delete(id: number): void {
    this.update(id, 'deleted_at = ?', Date.now())
  }

  restore(id: number): DatasetSummary {
    this.update(id, 'deleted_at = NULL')
    return this.get(id)
  }

  /**
   * Permanently removes datasets deleted before `deletedBefore`, and versions replaced before
   * `replacedBefore` that no model needs.
   */
  purge(deletedBefore: number, replacedBefore: number): void {
    this.connection.run('DELETE FROM datasets WHERE deleted_at <= ?', deletedBefore)
    // A replaced version stays a while, since a fit or a view may still be using it.
    this.connection.run(
      `DELETE FROM versions WHERE NOT EXISTS (SELECT 1 FROM models WHERE version_id = versions.id)
        AND EXISTS (SELECT 1 FROM versions newer
          WHERE newer.dataset_id = versions.dataset_id AND newer.id > versions.id AND newer.created_at <= ?)`,
      replacedBefore
    )
  }

  private update(id: number, assignments: string, ...values: unknown[]): void {
    const sql = `UPDATE datasets SET ${assignments} WHERE id = ?`
    this.connection.edit(() => {
      const changedCount = this.connection.run(sql, ...values, id)
      if (changedCount === 0) throwNotFound()
    })
  }

  private create(name: string, choices?: Choices): number {
    const id = this.connection.insert('INSERT INTO datasets (name) VALUES (?)', name)
    if (choices)
      this.state.write(fitStateKey(id), {
        settings: { ...defaultSettings, ...choices },
        chosen: Object.keys(choices)
      })
    return id
  }
}
