import { z } from 'zod'
import { schemaOf } from '#core/settings/settings'
import type { FilesWarning } from '#core/steps/file-warnings'
import type { StepEffect } from '#core/steps/run'
import type { Step } from '#core/steps/step'
import {
  type DecimalMark,
  type Detected,
  type ReadOptions,
  readOptionsSchema,
  type ReadWarning
} from '#core/table/read-options'
import type { Cell, ColumnType, ComputedInfo, CorrectedCell, Derivation } from '#core/table/table'
import { fileHandle } from './app'
import { id, takes } from './endpoint'

/** The library keeps what was deleted for this long, so that it can be brought back. */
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
  decimalMark?: DecimalMark
  computed?: ComputedInfo
  derived?: Derivation
  corrected?: CorrectedCell[]
  /** The index of the table whose files hold the column, and its name there. Absent if a step computes it. */
  origin?: { table: number; name: string; hasChosenType: boolean }
}

/** How a file became a table. */
export interface Reading {
  fileName: string
  options: ReadOptions
  detected: Detected
  warnings: ReadWarning[]
  /**
   * Set only by earlier releases, which wrote the rows of several files into one. Has the names of the user's files,
   * and the options that the last one was read with.
   */
  joined?: { fileNames: string[]; options: ReadOptions }
}

export interface FileDescription extends Omit<Reading, 'warnings'> {
  /** The file's name, and its sheet if one was chosen. */
  name: string
  rowCount: number
  /** True if an earlier release kept only some of the file's rows. */
  subset: boolean
}

/** Files that are stacked into one table. */
export interface TableDescription {
  name: string
  fileColumn: string | null
  files: FileDescription[]
  warnings: FilesWarning[]
}

export interface DatasetDescription {
  datasetId: number
  versionId: number
  rowCount: number
  columns: ColumnDescription[]
  /** The first table is the one that the steps start from. Joins name the others. */
  tables: TableDescription[]
  /** A selection step comes without its list of rows, which can be very long. */
  steps: Step[]
  /** What each step did. A step that is switched off, or that an earlier release stored, has no effect listed. */
  effects: (StepEffect | null)[]
  /** What Undo would take back, as in "adding a step". Null if there is nothing to undo. */
  lastChange: string | null
}

/** One table among the files that the user chose. */
export interface ImportPart {
  file: string
  sheet?: string
  name: string
  /** Whether it has the columns that most of the parts have, has no rows, or is another table. */
  kind: 'fits' | 'empty' | 'other'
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

export const fileHandles = z.array(fileHandle).min(1).max(5000)

/** The files or sheets to stack, and how to read them all. */
const importedFiles = z.object({
  parts: z
    .array(z.object({ file: fileHandle, sheet: z.string().optional() }))
    .min(1)
    .max(5000),
  options: readOptionsSchema,
  fileColumn: z.string().min(1).max(200).nullable().default(null)
})

/**
 * A change to how a table's files are read. Choices for columns apply to every file that has those columns. Other
 * options apply to the files at the indexes `files`, or to all files. A null `change` restores the detected options.
 */
export const rereadRequest = z.object({
  datasetId: id,
  table: z.number().int().min(0).default(0),
  files: z.array(z.number().int().min(0)).optional(),
  change: readOptionsSchema.nullable()
})

export const libraryContract = {
  /** Lists the datasets in the order of their import. */
  'library.datasets': takes(z.null()).returns<DatasetSummary[]>(),
  'dataset.describe': takes(z.object({ versionId: id })).returns<DatasetDescription>(),
  /** Lists the tables in some files. With `allSheets`, each sheet of a workbook and each file of an archive is one. */
  'import.parts': takes(z.object({ files: fileHandles, allSheets: z.boolean() })).returns<ImportPart[]>(),
  'import.preview': takes(importedFiles).returns<ImportPreview>(),
  'dataset.import': takes(
    importedFiles.extend({ name: displayName, choice: schemaOf(['target', 'task']).optional() })
  ).returns<DatasetSummary>(),
  /** Reads the stored bytes with other options, as a new version. Models keep the version that they had. */
  'dataset.reread': takes(rereadRequest).returns<DatasetSummary>(),
  /** Takes back the dataset's last change. */
  'dataset.undo': takes(z.object({ datasetId: id })).returns<DatasetSummary>(),
  /** Makes an earlier version the newest again. */
  'dataset.revert': takes(z.object({ versionId: id })).returns<DatasetSummary>(),
  'dataset.rename': takes(z.object({ datasetId: id, name: displayName })).returns<DatasetSummary>(),
  /** Deletes the dataset and its models. "dataset.restore" can undo this for UNDO_MILLISECONDS. */
  'dataset.delete': takes(z.object({ datasetId: id })).returns<Deletion>(),
  'dataset.restore': takes(z.object({ datasetId: id })).returns<DatasetSummary>()
}
