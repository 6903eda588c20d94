import { z } from 'zod'
import { schemaOf } from '#core/settings/settings'
import {
  type Detected,
  type ReadOptions,
  readOptionsSchema,
  type ReadWarning
} from '#core/table/read-options'
import type { Cell, ColumnType, ComputedInfo } from '#core/table/table'
import { fileHandle } from './app'
import { id, takes } from './endpoint'

/** The library keeps what was deleted or replaced for this long, so that it can be brought back. */
export const UNDO_MILLISECONDS = 10 * 60_000

/** A deletion is permanent only if the disk is full and the user agrees, so that the space is freed at once. */
export type Deletion = 'undoable' | 'permanent'

export interface DatasetSummary {
  id: number
  /** The dataset's current version. Versions are immutable: reading the file again creates a new one. */
  versionId: number
  name: string
  rowCount: number
  columnCount: number
  /** The number of saved models, without drafts. */
  modelCount: number
}

export interface ColumnDescription {
  name: string
  type: ColumnType
  /** The number of missing values. */
  missing: number
  /** The number of distinct values. Set only for category and text columns. */
  levelCount?: number
  identifier?: boolean
  computed?: ComputedInfo
}

/** How a file became a table. */
export interface Reading {
  fileName: string
  options: ReadOptions
  detected: Detected
  warnings: ReadWarning[]
  /**
   * Set if rows were appended, in which case Margin wrote the stored file. Has the names of the user's files, and the
   * options that the last one was read with.
   */
  joined?: { fileNames: string[]; options: ReadOptions }
}

export interface DatasetDescription extends Reading {
  datasetId: number
  versionId: number
  rowCount: number
  columns: ColumnDescription[]
  /** True if the dataset has only some of its file's rows. */
  subset: boolean
}

export interface ImportPreview {
  detected: Detected
  columns: ColumnDescription[]
  /** The first few rows. `rowCount` is the number of rows that were read. */
  rows: Cell[][]
  rowCount: number
  /** The estimated row count of a large file that was only partly read. Null if the whole file was read. */
  estimatedRows: number | null
  /** A guess at the column to predict, or null if there is only one column. */
  target: string | null
  warnings: ReadWarning[]
}

export const LONGEST_NAME = 255

/** The schema for the name of a dataset or a model. */
export const displayName = z
  .string()
  .trim()
  .min(1, 'A name cannot be empty.')
  .max(LONGEST_NAME, `A name can have at most ${LONGEST_NAME} characters.`)

export const libraryContract = {
  /** Lists the datasets in the order of their import. */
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
  /** Deletes the dataset and its models. "dataset.restore" can undo this for UNDO_MILLISECONDS. */
  'dataset.delete': takes(z.object({ datasetId: id })).returns<Deletion>(),
  'dataset.restore': takes(z.object({ datasetId: id })).returns<DatasetSummary>()
}
