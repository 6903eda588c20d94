// The requests for updating a dataset from a new file, and for fitting a model again on the result.

import { z } from 'zod'
import type { FitSettings } from '#core/settings/settings'
import { readOptionsSchema, type ReadWarning, type Rename } from '#core/table/read-options'
import type { ColumnType, Formula } from '#core/table/table'
import type { Changes } from '#core/update/changes'
import { type UpdateMode, updateModes } from '#core/update/modes'
import { id, takes } from './endpoint'
import { type DatasetSummary, fileHandles } from './library'

/**
 * `table` is the index of the dataset's table that the files belong to, or null for the one with the most similar
 * columns. `options` overrides the read options that are stored with it.
 */
const updateRequest = z.object({
  datasetId: id,
  files: fileHandles,
  table: z.number().int().min(0).nullable().default(null),
  options: readOptionsSchema
})

export interface UpdatePreview extends Changes {
  table: number
  /** The names of all the dataset's tables. */
  tableNames: string[]
  /** The columns that a step reads and the files lack, with the index of the first such step. */
  lackedColumns: { name: string; step: number }[]
  /** The columns of the file that were renamed to match the dataset. */
  renames: Rename[]
  /**
   * The dataset columns whose type changes, because the user chose another type for the matching column of the file.
   */
  retyped: { name: string; type: ColumnType }[]
  warnings: ReadWarning[]
  /** For each mode, why it cannot be used, or null if it can. */
  obstacles: Record<UpdateMode, string | null>
}

/** The settings and formulas that are needed to fit a model again on other data. */
export interface Recipe {
  settings: FitSettings
  /** The model's formulas that the dataset lacks or defines differently. `datasetFormula` is null if it lacks one. */
  formulas: { formula: Formula; datasetFormula: Formula | null }[]
}

export const updateContract = {
  'update.preview': takes(updateRequest).returns<UpdatePreview>(),
  /** Creates a new version of the dataset. Existing models stay linked to their old version. */
  'update.apply': takes(updateRequest.extend({ mode: z.enum(updateModes) })).returns<DatasetSummary>(),
  /** Returns the recipe for fitting a model again on this version. Fails if the version lacks a required column. */
  'update.recipe': takes(z.object({ modelId: id, versionId: id })).returns<Recipe>()
}
