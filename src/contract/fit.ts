import { z } from 'zod'
import { type Choices, choicesSchema } from '#core/defaults/decide'
import type { ColumnProfile, TableProfile } from '#core/defaults/profile'
import { fitSettingsSchema } from '#core/settings/settings'
import type { ObjectivePoint } from '#core/svm/engine'
import type { TaskName } from '#core/tasks/by-task'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

export type FitColumn = ColumnProfile

export interface FitStart {
  /** These are the earlier choices, adapted to this version's columns. If there were none, they hold a guess at the target. */
  choices: Choices
  profile: TableProfile
}

export interface TargetSummary {
  task: TaskName
  /** Of two classes, the positive one is second. A regression has none. */
  classes: { name: string; rows: number }[]
  rows: number
}

export const fitContract = {
  'fit.start': takes(
    z.object({ versionId: id, name: z.string(), earlier: choicesSchema.nullable() })
  ).returns<FitStart>(),
  'fit.profile': takes(z.object({ versionId: id, choices: choicesSchema })).returns<TableProfile>(),
  'fit.target': takes(
    fitSettingsSchema.pick({ target: true, task: true, positive: true }).extend({ versionId: id })
  ).returns<TargetSummary>(),
  /** Stores the model as the dataset's draft. Fails with "slow-fit" if it would take minutes, unless `allowSlowFit` is set. */
  'fit.run': takes(
    z.object({
      versionId: id,
      name: z.string(),
      settings: fitSettingsSchema,
      startFrom: id.nullable(),
      allowSlowFit: z.boolean(),
      /** This is true if the fit finishes `startFrom`. It is saved as it is, since a cold fit would repeat all the work. */
      continuing: z.boolean().default(false)
    })
  ).returns<ModelSummary, ObjectivePoint>()
}
