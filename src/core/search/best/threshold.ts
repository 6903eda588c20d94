// Whether the winner of a search should decide between two classes at another threshold than the usual one.
import { bestThreshold, neglectsClass } from '../../evaluate/threshold'
import { judgesRanking } from '../../settings/goal'
import { errorOf, type Goal } from '../../tasks/metrics'
import { joinPredictions } from '../../tasks/predictions'
import { ranksBetterThanChance } from '../../tasks/signal'
import { hasTwoClasses, measureFolds } from './search-loss'
import type { TunedConfiguration } from './tune-configuration'

/** The usual threshold stays unless another removes this share of the error. */
const MIN_GAIN = 0.03

/** Chooses a threshold on the score from the out-of-fold predictions. Null leaves the model with its usual threshold. */
export function chooseThreshold({ folds, configuration }: TunedConfiguration, goal: Goal): number | null {
  const pooled = joinPredictions(folds)
  if (!hasTwoClasses(pooled)) return null
  // No threshold changes a ranking, so another metric must choose it.
  const metric = judgesRanking(goal) ? 'balancedAccuracy' : goal
  const threshold = bestThreshold(pooled, metric)
  const errorAt = (cut: number | null): number => errorOf(metric, measureFolds(folds, metric, cut))
  if (neglectsClass(pooled) && ranksBetterThanChance(folds)) return threshold
  if (errorAt(threshold) < (1 - MIN_GAIN) * errorAt(0)) return threshold

  // With probabilities, the usual threshold is the one that the class weights imply. If they aim at another metric, the
  // score of 0 has to be stated.
  const aimOfWeights = configuration.balanced ? 'balancedAccuracy' : 'accuracy'
  return metric === aimOfWeights ? null : 0
}
