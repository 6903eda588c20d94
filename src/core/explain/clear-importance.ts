// Decides which permutation importances are more than chance, and large enough to matter.
import { medianOf, sumOf } from '../numeric/statistics'
import type { FeatureImportance, Importance } from './importance'

/** A feature matters if it has at least this share of the total of all the positive importances. */
const MIN_SHARE = 0.03

/**
 * Returns the features whose importance is both statistically significant and large enough to matter.
 *
 * If a feature is unrelated to the target, the unshuffled metric has the same distribution as the shuffled ones.
 * The feature's loss then has a mean of 0, and a standard error of spread × √(1 + 1 / shuffles).
 *
 * The largest of n such z-scores is seldom above 1 + √(2 ln n), so that is the threshold.
 */
export function clearlyImportant({ features, shuffles }: Importance): FeatureImportance[] {
  if (features.length === 0) return []
  // A few shuffles can agree by chance, so the median spread is used as a lower bound for every spread.
  const medianSpread = medianOf(Float64Array.from(features, ({ spread }) => spread))
  const minZ = 1 + Math.sqrt(2 * Math.log(Math.max(2, features.length)))
  const isAboveChance = ({ loss, spread }: FeatureImportance): boolean =>
    loss > minZ * Math.max(spread, medianSpread) * Math.sqrt(1 + 1 / shuffles)
  const total = sumOf(features.map(({ loss }) => Math.max(0, loss)))
  // With dozens of features every share is small, so half the average share is also enough.
  const minLoss = total * Math.min(MIN_SHARE, 0.5 / features.length)
  return features.filter((feature) => isAboveChance(feature) && feature.loss >= minLoss)
}
