import { z } from 'zod'
import type { Effect } from '#core/explain/effects'
import type { Importance } from '#core/explain/importance'
import type { RelevanceRanking } from '#core/relevance/relevance'
import type { FeatureCurve } from '#core/search/feature-curve'
import { selectionMethods } from '#core/settings/selection'
import { settingsAffecting, fitSettingsSchema, schemaOf } from '#core/settings/settings'
import { id, takes } from './endpoint'

export interface ModelImportance extends Importance {
  /** It was measured in so many folds. This is null if it was measured on held-out rows. */
  folds: number | null
}

/** These settings decide what the target is, and which rows are held out. */
export const rankingSettings = schemaOf(settingsAffecting('target', 'holdout'))

export const featuresContract = {
  /** Ranks every column but the target, on the training rows. */
  'features.relevance': takes(rankingSettings.extend({ versionId: id })).returns<RelevanceRanking>(),
  /** Measures the goal against the number of features kept, in folds of the training rows. A stop keeps the points so far. */
  'features.curve': takes(
    z.object({
      versionId: id,
      settings: fitSettingsSchema,
      method: z.enum(selectionMethods)
    })
  ).returns<FeatureCurve, FeatureCurve>(),
  /** Returns each prepared column's learnt scale, the largest first. */
  'features.scales': takes(z.object({ modelId: id })).returns<{ name: string; scale: number }[]>(),
  /** Shows how the prediction moves with each of these features, in their order. */
  'features.effects': takes(z.object({ modelId: id, names: z.array(z.string()).max(100) })).returns<
    Effect[]
  >(),
  /**
   * Measures importance on the held-out rows or, without any, in folds. Of a wide model only the most relevant features
   * are measured, unless `everyFeature` is set.
   */
  'features.importance': takes(z.object({ modelId: id, everyFeature: z.boolean() })).returns<
    ModelImportance,
    ModelImportance
  >()
}
