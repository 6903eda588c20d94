import { z } from 'zod'
import { metricNames } from '#core/evaluate/metrics'
import { fitSettingsSchema } from '#core/model/settings'
import type { FeatureCurve } from '#core/select/curve'
import type { Importance } from '#core/select/importance'
import type { Ranking } from '#core/select/relevance'
import { selectionMethods } from '#core/select/selection'
import { id, takes } from './endpoint'

export { describeSelection } from '#core/select/selection'

export interface ModelImportance extends Importance {
  /** Null where the rows were held out. */
  folds: number | null
}

/** The settings that decide what the target is, and which rows are held out. */
export const rankingSettings = fitSettingsSchema.pick({
  target: true,
  task: true,
  holdout: true,
  seed: true,
  split: true
})

export const featuresContract = {
  /** Every column but the target, ranked on the training rows. */
  'features.relevance': takes(rankingSettings.extend({ versionId: id })).returns<Ranking>(),
  /** The score against the number of features kept, in folds of the training rows. A stop keeps the points so far. */
  'features.curve': takes(
    z.object({
      versionId: id,
      settings: fitSettingsSchema,
      method: z.enum(selectionMethods),
      metric: z.enum(metricNames)
    })
  ).returns<FeatureCurve, FeatureCurve>(),
  /** On the held-out rows or, without any, in folds. A wide model gets its most relevant features measured, unless `patient`. */
  'features.importance': takes(
    z.object({ modelId: id, metric: z.enum(metricNames), patient: z.boolean() })
  ).returns<ModelImportance, ModelImportance>()
}
