// The requests for updating a dataset from a new file, and for fitting a model again on the result.

import { z } from 'zod'
import type { FitSettings } from '#core/settings/settings'
import { readOptionsSchema, type ReadWarning, type Rename } from '#core/table/read-options'
import type { ColumnType, Formula } from '#core/table/table'
import type { Changes } from '#core/update/changes'
import { type UpdateMode, updateModes } from '#core/update/modes'
import { fileHandle } from './app'
import { id, takes } from './endpoint'
import type { DatasetSummary } from './library'

/** `options` overrides the read options that are stored with the dataset. */
const updateRequest = z.object({ datasetId: id, file: fileHandle, options: readOptionsSchema })

export interface UpdatePreview extends Changes {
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
  /** Makes an earlier version the newest again. */
  'update.revert': takes(z.object({ versionId: id })).returns<DatasetSummary>(),
  /** Returns the recipe for fitting a model again on this version. Fails if the version lacks a required column. */
  'update.recipe': takes(z.object({ modelId: id, versionId: id })).returns<Recipe>()
}
