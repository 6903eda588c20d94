import { z } from 'zod'
import type { FitSettings } from '#core/settings/settings'
import { readOptionsSchema, type ReadWarning, type Rename } from '#core/table/read-options'
import type { ColumnType, Formula } from '#core/table/table'
import type { Changes } from '#core/update/changes'
import { type UpdateMode, updateModes } from '#core/update/modes'
import { fileHandle } from './app'
import { id, takes } from './endpoint'
import type { DatasetSummary } from './library'

/** `options` override those that the dataset was read with. */
const updateRequest = z.object({ datasetId: id, file: fileHandle, options: readOptionsSchema })

export interface UpdatePreview extends Changes {
  /** The file's columns that were read under the dataset's names. */
  renames: Rename[]
  /** The dataset's columns that take another type, because the user chose it for the file's. */
  retyped: { name: string; type: ColumnType }[]
  warnings: ReadWarning[]
  /** For each mode, why it cannot be used, or null if it can. */
  obstacles: Record<UpdateMode, string | null>
}

export interface Recipe {
  settings: FitSettings
  /** The model's formulas that the dataset lacks or defines otherwise. `before` is the dataset's definition. */
  formulas: { formula: Formula; before: Formula | null }[]
}

export const updateContract = {
  'update.preview': takes(updateRequest).returns<UpdatePreview>(),
  /** Makes a new version. Models keep the version that they had. */
  'update.apply': takes(updateRequest.extend({ mode: z.enum(updateModes) })).returns<DatasetSummary>(),
  /** Makes an earlier version the newest again. */
  'update.revert': takes(z.object({ versionId: id })).returns<DatasetSummary>(),
  /** What it takes to fit a model again on this version. It fails if the version lacks a column. */
  'update.recipe': takes(z.object({ modelId: id, versionId: id })).returns<Recipe>()
}
