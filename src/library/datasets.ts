import type { DatasetDescription, DatasetSummary, Reading } from '#contract/library'
import { MarginError } from '#core/errors'
import type { Choices } from '#core/defaults/decide'
import { defaultSettings } from '#core/settings/settings'
import type { ColumnHeader } from './column-codec'
import type { Connection } from './connection'
import type { State } from './state'

/** The file behind a version, and which of its rows the version holds. */
export interface Origin {
  /** The file's own bytes, compressed. */
  fileBlob: number
  fileBytes: number
  fileRowCount: number
  /** The rows of the file's table that it holds, or null for all. */
  subsetBlob: number | null
}

export interface NewVersion extends Origin {
  rowCount: number
  tableBlob: number
  columns: ColumnHeader[]
  reading: Reading
}

export interface StoredVersion extends NewVersion {
  datasetId: number
}

/** A new dataset, with any choices of settings that it starts from; or one that is there. */
export type Destination = { name: string; choices?: Choices } | { datasetId: number }

const SUMMARIES = `
  SELECT d.id, v.id AS versionId, d.name, v.row_count AS rowCount, v.column_count AS columnCount,
    (SELECT count(*) FROM models WHERE dataset_id = d.id AND saved_at NOT NULL AND deleted_at IS NULL) AS modelCount
  FROM datasets d JOIN versions v ON v.id = (SELECT max(id) FROM versions WHERE dataset_id = d.id)
  WHERE d.deleted_at IS NULL`

function gone(): never {
  throw new MarginError('not-found', 'This dataset is no longer in the library.')
}

export class Datasets {
  constructor(
    private readonly connection: Connection,
    private readonly state: State
  ) {}

  list(): DatasetSummary[] {
    return this.connection.all(`${SUMMARIES} ORDER BY d.id`)
  }

  get(id: number): DatasetSummary {
    return this.connection.get<DatasetSummary>(`${SUMMARIES} AND d.id = ?`, id) ?? gone()
  }

  version(versionId: number): StoredVersion {
    const row = this.connection.get<
      Omit<StoredVersion, 'columns' | 'reading'> & Record<'columns' | 'reading', string>
    >(
      `SELECT dataset_id AS datasetId, row_count AS rowCount, table_blob AS tableBlob, file_blob AS fileBlob,
        file_bytes AS fileBytes, file_row_count AS fileRowCount, subset_blob AS subsetBlob, reading, columns
      FROM versions WHERE id = ?`,
      versionId
    )
    if (!row) gone()
    return { ...row, columns: JSON.parse(row.columns), reading: JSON.parse(row.reading) }
  }

  describe(versionId: number): DatasetDescription {
    const { datasetId, rowCount, columns, reading, subsetBlob } = this.version(versionId)
    return { ...reading, datasetId, versionId, rowCount, columns, subset: subsetBlob !== null }
  }

  /** The dataset, if any, that was read from a file of this name. */
  readFrom(fileName: string): string | undefined {
    const sql = `SELECT d.name, v.reading ->> 'fileName' AS file FROM datasets d JOIN versions v ON v.dataset_id = d.id
      WHERE d.deleted_at IS NULL ORDER BY d.id`
    const plain = (name: string): string => name.normalize().toLowerCase()
    return this.connection
      .all<{ name: string; file: string }>(sql)
      .find(({ file }) => plain(file) === plain(fileName))?.name
  }

  /** The last step of an import: until this commits, nothing of the version can be seen. */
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

  /** Drops the datasets deleted before a time, and the versions replaced before another that no model needs. */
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
    this.connection.edit(() => this.connection.run(sql, ...values, id) || gone())
  }

  private create(name: string, choices?: Choices): number {
    const id = this.connection.insert('INSERT INTO datasets (name) VALUES (?)', name)
    if (choices)
      this.state.write(`fit-${id}`, {
        settings: { ...defaultSettings, ...choices },
        chosen: Object.keys(choices)
      })
    return id
  }
}
