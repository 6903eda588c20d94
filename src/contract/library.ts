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

/** On a full disk a deletion is permanent, once the user has agreed, so that its room is free at once. */
export type Deletion = 'undoable' | 'permanent'

export interface DatasetSummary {
  id: number
  /** This is its current version. A version never changes: reading the file anew makes another. */
  versionId: number
  name: string
  rowCount: number
  columnCount: number
  /** This counts only saved models. */
  modelCount: number
}

export interface ColumnDescription {
  name: string
  type: ColumnType
  /** So many of its values are missing. */
  missing: number
  /** Only a category or a text has levels to count. */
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
  /** Where rows were added, Margin wrote the stored file itself. This names the user's files, and how the last was read. */
  joined?: { fileNames: string[]; options: ReadOptions }
}

export interface DatasetDescription extends Reading {
  datasetId: number
  versionId: number
  rowCount: number
  columns: ColumnDescription[]
  /** This is true if it holds only some of its file's rows. */
  subset: boolean
}

export interface ImportPreview {
  detected: Detected
  columns: ColumnDescription[]
  /** These are the first of the `rowCount` rows that were read. */
  rows: Cell[][]
  rowCount: number
  /** This estimates the rows of a large file, of which only the start was read. It is null if all was read. */
  estimatedRows: number | null
  /** This is a guess at the column to predict. It is null if there is only one column. */
  target: string | null
  warnings: ReadWarning[]
}

export const LONGEST_NAME = 255

/** This checks the name of a dataset or a model. */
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
  /** Its models go with it. "dataset.restore" brings all back, for ten minutes. */
  'dataset.delete': takes(z.object({ datasetId: id })).returns<Deletion>(),
  'dataset.restore': takes(z.object({ datasetId: id })).returns<DatasetSummary>()
}
