import { z } from 'zod'
import { type FitSettings, fitSettingsSchema } from '#core/settings/settings'
import type { ObjectivePoint } from '#core/svm/engine'
import type { TaskName } from '#core/tasks/by-task'
import type { FitColumn } from '#core/settings/target-defaults'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

export type { FitColumn }

export interface FitStart {
  columns: FitColumn[]
  /** The remembered settings, mended to suit this version's columns; else the defaults. */
  settings: FitSettings
}

export interface TargetSummary {
  task: TaskName
  /** With two, the positive one is second. Empty for regression. */
  classes: { name: string; rows: number }[]
  rows: number
  /** Its classes are marks on a scale, which regression suits better. */
  rating: boolean
}

export const fitContract = {
  'fit.start': takes(
    z.object({ versionId: id, name: z.string(), remembered: z.unknown() })
  ).returns<FitStart>(),
  'fit.target': takes(
    fitSettingsSchema.pick({ target: true, task: true, positive: true }).extend({ versionId: id })
  ).returns<TargetSummary>(),
  /** Stores the model as the dataset's draft. Fails with "slow-fit" if it would take minutes, unless `allowSlowFit`. */
  'fit.run': takes(
    z.object({
      versionId: id,
      name: z.string(),
      settings: fitSettingsSchema,
      startFrom: id.nullable(),
      allowSlowFit: z.boolean(),
      /** It finishes `startFrom`. Such a fit is saved as it is: a cold one would repeat all the work. */
      continuing: z.boolean().default(false)
    })
  ).returns<ModelSummary, ObjectivePoint>()
}
