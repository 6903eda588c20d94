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
  /** The user's earlier choices, adapted to this version's columns. Without earlier choices, a guess at the target. */
  choices: Choices
  profile: TableProfile
}

export interface TargetSummary {
  task: TaskName
  /** With two classes, the positive one is second. Empty for a regression. */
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
  /**
   * Stores the model as the dataset's draft. Fails with "slow-fit" if it would take minutes, unless `allowSlowFit` is
   * set.
   */
  'fit.run': takes(
    z.object({
      versionId: id,
      name: z.string(),
      settings: fitSettingsSchema,
      startFrom: id.nullable(),
      allowSlowFit: z.boolean(),
      /**
       * True if this fit continues the unfinished fit `startFrom`. Saving then keeps the result, because fitting again
       * from scratch would repeat all the work.
       */
      continuing: z.boolean().default(false)
    })
  ).returns<ModelSummary, ObjectivePoint>()
}
