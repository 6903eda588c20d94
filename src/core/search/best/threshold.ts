// Chooses the decision threshold for the winner of a search with two classes.
import { bestThreshold, neglectsClass } from '../../evaluate/threshold'
import { judgesRanking } from '../../settings/goal'
import { errorOf, type Goal } from '../../tasks/metrics'
import { joinPredictions } from '../../tasks/predictions'
import { ranksBetterThanChance } from '../../tasks/signal'
import { hasTwoClasses, measureFolds } from './search-loss'
import type { TunedConfiguration } from './tune-configuration'

/** The default threshold is kept unless another lowers the error by more than this share. */
const MIN_GAIN = 0.03

/** Chooses a score threshold from the out-of-fold predictions. Returns null to keep the default threshold. */
export function chooseThreshold({ folds, configuration }: TunedConfiguration, goal: Goal): number | null {
  const pooled = joinPredictions(folds)
  if (!hasTwoClasses(pooled)) return null
  // A ranking metric does not depend on the threshold, so use balanced accuracy to choose it.
  const metric = judgesRanking(goal) ? 'balancedAccuracy' : goal
  const threshold = bestThreshold(pooled, metric)
  const errorAt = (cut: number | null): number => errorOf(metric, measureFolds(folds, metric, cut))
  if (neglectsClass(pooled) && ranksBetterThanChance(folds)) return threshold
  if (errorAt(threshold) < (1 - MIN_GAIN) * errorAt(0)) return threshold

  // A score of 0 is good enough. With probabilities, however, the default threshold follows from the class weights. If
  // the weights optimise a different metric, return 0 explicitly.
  const aimOfWeights = configuration.balanced ? 'balancedAccuracy' : 'accuracy'
  return metric === aimOfWeights ? null : 0
}
