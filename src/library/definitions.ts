// Stores what a dataset's table is made from: its source files and its steps.
import type { Reading } from '#contract/library'
import { MarginError } from '#core/errors'
import type { Batch } from '#core/steps/assemble'
import type { StepsResult } from '#core/steps/run'
import type { Step } from '#core/steps/step'
import type { StoredTable } from './column-codec'
import type { Connection } from './connection'

/** The user's file behind a source. */
export interface Origin {
  /** The id of the blob with the file's compressed bytes. Null for the copy of another dataset's table. */
  fileBlob: number | null
  fileBytes: number
  fileRowCount: number
  /**
   * Null, except for a subset from before library version 3. Then it is the id of the blob that lists which of the
   * file's rows the source has.
   */
  subsetBlob: number | null
}

/** One reading of one file. It has no `id` until it is stored. */
export interface SourceRecord extends Origin, StoredTable {
  id?: number
  reading: Reading
}

export interface SourceTable<File = SourceRecord> {
  name: string
  /** The name of the column that says which file each row is from, or null if there is none. */
  fileColumn: string | null
  batches: Batch<File>[]
}

export interface Definition {
  /** The first table is the one that the steps start from. Joins name the others. */
  tables: SourceTable[]
  steps: Step[]
}

export interface NewDefinition extends Definition {
  effects: StepsResult['effects']
  /** What the user did to arrive at this definition, as in "adding a step". Undo shows it. */
  change: string
  /** The definition that Undo goes back to. */
  previousId: number | null
}

export interface StoredDefinition extends NewDefinition {
  id: number
}

type Json<Fields extends string> = Record<Fields, string>

export const sourcesOf = ({ batches }: SourceTable): SourceRecord[] => batches.flatMap(({ files }) => files)

/** Returns the table with each of its files replaced by what `convert` gives for it. */
export function withFiles<From, To>(table: SourceTable<From>, convert: (file: From) => To): SourceTable<To> {
  return { ...table, batches: table.batches.map(({ mode, files }) => ({ mode, files: files.map(convert) })) }
}

export class Definitions {
  constructor(private readonly connection: Connection) {}

  get(id: number): StoredDefinition {
    const row = this.connection.get<
      Pick<NewDefinition, 'change' | 'previousId'> & Json<'tables' | 'steps' | 'effects'>
    >('SELECT previous_id AS previousId, change, tables, steps, effects FROM definitions WHERE id = ?', id)
    if (!row) throw new MarginError('not-found', 'This dataset is no longer in the library.')
    const sources = this.sources(id)
    const tables: SourceTable<number>[] = JSON.parse(row.tables)
    return {
      ...row,
      id,
      tables: tables.map((table) => withFiles(table, (sourceId) => sources.get(sourceId) as SourceRecord)),
      steps: JSON.parse(row.steps),
      effects: JSON.parse(row.effects)
    }
  }

  /** Call this within a transaction. It also stores the sources that are new. */
  add({ tables, steps, effects, change, previousId }: NewDefinition): number {
    const withIds = tables.map((table) => withFiles(table, (source) => source.id ?? this.addSource(source)))
    const id = this.connection.insert(
      'INSERT INTO definitions (previous_id, change, tables, steps, effects) VALUES (?, ?, ?, ?, ?)',
      previousId,
      change,
      ...[withIds, steps, effects].map((value) => JSON.stringify(value))
    )
    for (const sourceId of withIds.flatMap(({ batches }) => batches.flatMap(({ files }) => files)))
      this.connection.run('INSERT OR IGNORE INTO definition_sources VALUES (?, ?)', id, sourceId)
    return id
  }

  /** Removes the definitions that no version has and no Undo can reach, and then the sources that none names. */
  purge(): void {
    this.connection.run(
      `WITH RECURSIVE undoable (id) AS (
        SELECT definition_id FROM versions WHERE id IN (SELECT max(id) FROM versions GROUP BY dataset_id)
        UNION
        SELECT previous_id FROM definitions JOIN undoable USING (id) WHERE previous_id NOT NULL)
      DELETE FROM definitions
      WHERE id NOT IN (SELECT id FROM undoable) AND id NOT IN (SELECT definition_id FROM versions)`
    )
    this.connection.run('DELETE FROM sources WHERE id NOT IN (SELECT source_id FROM definition_sources)')
  }

  private sources(definitionId: number): Map<number, SourceRecord> {
    const rows = this.connection.all<
      Omit<Required<SourceRecord>, 'columns' | 'reading'> & Json<'columns' | 'reading'>
    >(
      `SELECT id, row_count AS rowCount, table_blob AS tableBlob, columns, reading, file_blob AS fileBlob,
        file_bytes AS fileBytes, file_row_count AS fileRowCount, subset_blob AS subsetBlob
      FROM sources JOIN definition_sources ON source_id = id WHERE definition_id = ?`,
      definitionId
    )
    return new Map(
      rows.map((row) => [
        row.id,
        { ...row, columns: JSON.parse(row.columns), reading: JSON.parse(row.reading) }
      ])
    )
  }

  private addSource(source: SourceRecord): number {
    return this.connection.insert(
      `INSERT INTO sources (row_count, table_blob, columns, reading, file_blob, file_bytes, file_row_count, subset_blob)
      VALUES (@rowCount, @tableBlob, @columns, @reading, @fileBlob, @fileBytes, @fileRowCount, @subsetBlob)`,
      { ...source, columns: JSON.stringify(source.columns), reading: JSON.stringify(source.reading) }
    )
  }
}
