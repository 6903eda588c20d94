import { z } from 'zod'
import { schemaOf } from '#core/settings/settings'
import {
  type Detected,
  type ReadOptions,
  readOptionsSchema,
  type ReadWarning
} from '#core/table/read-options'
import type { Cell, ColumnType, Computed } from '#core/table/table'
import { fileHandle } from './app'
import { id, takes } from './endpoint'

/** How long the library keeps what was deleted or replaced, so that it can be brought back. */
export const UNDO_MILLISECONDS = 10 * 60_000

/** On a full disk a deletion is permanent, once the user has agreed, so that its room is free at once. */
export type Deletion = 'undoable' | 'permanent'

export interface DatasetSummary {
  id: number
  /** Its current version. A version never changes: reading the file anew makes another. */
  versionId: number
  name: string
  rowCount: number
  columnCount: number
  /** Saved models only. */
  modelCount: number
}

export interface ColumnDescription {
  name: string
  type: ColumnType
  /** The number of gaps. */
  missing: number
  /** The number of levels, for a category or text. */
  levelCount?: number
  identifier?: boolean
  computed?: Computed
}

/** How a file became a table. */
export interface Reading {
  fileName: string
  options: ReadOptions
  detected: Detected
  warnings: ReadWarning[]
  /** Where rows were added, the stored file is Margin's own. These are the user's, and how the last was read. */
  joined?: { fileNames: string[]; options: ReadOptions }
}

export interface DatasetDescription extends Reading {
  datasetId: number
  versionId: number
  rowCount: number
  columns: ColumnDescription[]
  /** It holds only some of its file's rows. */
  subset: boolean
}

export interface ImportPreview {
  detected: Detected
  columns: ColumnDescription[]
  /** The first of the rows that were read. */
  rows: Cell[][]
  /** How many rows were read. */
  rowCount: number
  /** For a large file, of which only the head was read, a guess at all its rows. Else null. */
  estimatedRows: number | null
  /** A guess at the column to predict. Null with only one column. */
  target: string | null
  warnings: ReadWarning[]
}

/** The name of a dataset or a model. */
export const displayName = z
  .string()
  .trim()
  .min(1, 'A name cannot be empty.')
  .max(255, 'A name can have at most 255 characters.')

export const libraryContract = {
  /** In the order of their import. */
  'library.datasets': takes(z.null()).returns<DatasetSummary[]>(),
  'dataset.describe': takes(z.object({ versionId: id })).returns<DatasetDescription>(),
  'import.preview': takes(
    z.object({ file: fileHandle, options: readOptionsSchema })
  ).returns<ImportPreview>(),
  'dataset.import': takes(
    z.object({
      file: fileHandle,
      name: displayName,
      options: readOptionsSchema,
      choice: schemaOf(['target', 'task']).optional()
    })
  ).returns<DatasetSummary>(),
  /** Reads the stored bytes with other options, as a new version. Models keep the version that they had. */
  'dataset.reread': takes(z.object({ datasetId: id, options: readOptionsSchema })).returns<DatasetSummary>(),
  'dataset.rename': takes(z.object({ datasetId: id, name: displayName })).returns<DatasetSummary>(),
  /** Its models go with it. "dataset.restore" brings all back, for ten minutes. */
  'dataset.delete': takes(z.object({ datasetId: id })).returns<Deletion>(),
  'dataset.restore': takes(z.object({ datasetId: id })).returns<DatasetSummary>()
}
