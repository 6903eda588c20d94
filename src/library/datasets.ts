import type { DatasetDescription, DatasetSummary } from '#contract/library'
import { MarginError } from '#core/errors'
import type { Choices } from '#core/defaults/decide'
import { defaultSettings } from '#core/settings/settings'
import type { StoredTable } from './column-codec'
import type { Connection } from './connection'
import { Definitions, type NewDefinition, type StoredDefinition } from './definitions'
import { describeDataset } from './describe-dataset'
import { fitStateKey, type State } from './state'

export interface NewVersion extends StoredTable {
  /** A new definition, or the id of the earlier one that the dataset goes back to. */
  definition: NewDefinition | number
}

export interface Version extends StoredTable {
  datasetId: number
  definitionId: number
}

/**
 * Where to add a version: to a new dataset, optionally with initial fit settings, or to an existing dataset.
 */
export type Destination = { name: string; choices?: Choices } | { datasetId: number }

/** A row of the `versions` table, in which `columns` is JSON. */
type VersionRow = Omit<Version, 'columns'> & { columns: string }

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
  private readonly definitions: Definitions

  constructor(
    private readonly connection: Connection,
    private readonly state: State
  ) {
    this.definitions = new Definitions(connection)
  }

  list(): DatasetSummary[] {
    return this.connection.all(`${SELECT_SUMMARIES} ORDER BY d.id`)
  }

  get(id: number): DatasetSummary {
    return this.connection.get<DatasetSummary>(`${SELECT_SUMMARIES} AND d.id = ?`, id) ?? throwNotFound()
  }

  version(versionId: number): Version {
    const row = this.connection.get<VersionRow>(
      `SELECT dataset_id AS datasetId, definition_id AS definitionId, row_count AS rowCount, table_blob AS tableBlob,
        columns
      FROM versions WHERE id = ?`,
      versionId
    )
    if (!row) throwNotFound()
    return { ...row, columns: JSON.parse(row.columns) }
  }

  definition(definitionId: number): StoredDefinition {
    return this.definitions.get(definitionId)
  }

  definitionOf(versionId: number): StoredDefinition {
    const sql = 'SELECT definition_id AS id FROM versions WHERE id = ?'
    return this.definition(this.connection.get<{ id: number }>(sql, versionId)?.id ?? throwNotFound())
  }

  /** Returns the id of a version that has this definition, if the library still holds one. */
  versionWith(definitionId: number): number | undefined {
    return this.connection.get<{ id: number }>(
      'SELECT id FROM versions WHERE definition_id = ?',
      definitionId
    )?.id
  }

  describe(versionId: number): DatasetDescription {
    const version = this.version(versionId)
    return describeDataset(versionId, version, this.definition(version.definitionId))
  }

  /** Returns the name of a dataset that was read from a file of this name, if there is one. */
  nameOfDatasetReadFrom(fileName: string): string | undefined {
    const sql = `SELECT DISTINCT d.name, s.reading ->> 'fileName' AS file
      FROM datasets d JOIN versions v ON v.dataset_id = d.id
        JOIN definition_sources USING (definition_id) JOIN sources s ON s.id = source_id
      WHERE d.deleted_at IS NULL AND s.file_blob NOT NULL ORDER BY d.id`
    // The name of a file from a folder starts with its subfolders.
    const normalise = (name: string): string => name.normalize().toLowerCase().replace(/.*\//, '')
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
      const { definition, rowCount, tableBlob, columns } = version
      this.connection.run(
        `INSERT INTO versions (dataset_id, definition_id, created_at, row_count, column_count, table_blob, columns)
        VALUES (@datasetId, @definitionId, @now, @rowCount, @columnCount, @tableBlob, @columns)`,
        {
          datasetId,
          definitionId: typeof definition === 'number' ? definition : this.definitions.add(definition),
          now: Date.now(),
          rowCount,
          columnCount: columns.length,
          tableBlob,
          columns: JSON.stringify(columns)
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
    this.definitions.purge()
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
