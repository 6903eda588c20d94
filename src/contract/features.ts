import { z } from 'zod'
import type { Effect } from '#core/explain/effects'
import type { Importance } from '#core/explain/importance'
import type { FeatureShare, LearntCurve } from '#core/explain/learnt-features'
import type { RelevanceRanking } from '#core/relevance/relevance'
import type { FeatureCurve } from '#core/search/feature-curve'
import { selectionMethods } from '#core/settings/selection'
import { settingsAffecting, fitSettingsSchema, schemaOf } from '#core/settings/settings'
import { id, takes } from './endpoint'

export interface ModelImportance extends Importance {
  /** The number of folds that importance was measured in, or null if it was measured on the holdout. */
  folds: number | null
}

/** The settings that define the target and the held-out rows. */
export const targetAndHoldoutSettings = schemaOf(settingsAffecting('target', 'holdout'))

export const featuresContract = {
  /** Ranks every column but the target, on the training rows. */
  'features.relevance': takes(targetAndHoldoutSettings.extend({ versionId: id })).returns<RelevanceRanking>(),
  /**
   * Cross-validates the goal metric for each number of features kept. If stopped, returns the points measured so far.
   */
  'features.curve': takes(
    z.object({
      versionId: id,
      settings: fitSettingsSchema,
      method: z.enum(selectionMethods)
    })
  ).returns<FeatureCurve, FeatureCurve>(),
  /** Returns each prepared column's learnt scale, the largest first. */
  'features.scales': takes(z.object({ modelId: id })).returns<{ name: string; scale: number }[]>(),
  /** Returns each feature's share of a learnt kernel, the largest first. It is empty for any other kernel. */
  'features.shares': takes(z.object({ modelId: id })).returns<FeatureShare[]>(),
  /** Returns a feature's curve in a learnt kernel. `label` chooses among more than two classes. */
  'features.learntCurve': takes(
    z.object({ modelId: id, name: z.string(), label: z.number().int().nonnegative() })
  ).returns<LearntCurve | null>(),
  /** Shows how the prediction moves with each of these features, in their order. */
  'features.effects': takes(z.object({ modelId: id, names: z.array(z.string()).max(100) })).returns<
    Effect[]
  >(),
  /**
   * Measures permutation importance on the holdout, or in folds if there is none. If the model has many features, only
   * the most relevant are measured, unless `everyFeature` is set.
   */
  'features.importance': takes(z.object({ modelId: id, everyFeature: z.boolean() })).returns<
    ModelImportance,
    ModelImportance
  >()
}
