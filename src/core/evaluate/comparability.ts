// Scores can be ranked only between models that were tested on the same rows for the same thing.
import { describeTarget } from '#presentation/comparison'
import type { ModelFacts } from '../pipeline/facts'
import { defaultSettings, type FitSettings } from '../settings/settings'

export type ComparedFacts = Pick<ModelFacts, 'settings' | 'fittedTarget' | 'fingerprint'>

const aspects = {
  targets: (facts: ComparedFacts) => JSON.stringify([facts.fittedTarget.name, describeTarget(facts)]),
  data: ({ fingerprint }: ComparedFacts) => fingerprint,
  splits: ({ settings: { holdout, folds, seed, split, sampleRows } }: ComparedFacts) =>
    JSON.stringify([holdout, folds, seed, split, sampleRows])
}

/** Equal for models that are alike. */
export function comparisonKey(facts: ComparedFacts): string {
  return JSON.stringify(Object.values(aspects).map((aspect) => aspect(facts)))
}

/** "different targets and splits", or null if the models are alike. */
export function describeDifferences(models: ComparedFacts[]): string | null {
  const differing = Object.entries(aspects).flatMap(([name, aspect]) =>
    new Set(models.map(aspect)).size > 1 ? [name] : []
  )
  return differing.length > 0 ? `different ${new Intl.ListFormat('en-GB').format(differing)}` : null
}

/** A model's own settings, put to the target and split of another. If that tests nothing, the usual split stands in. */
export function settingsLike(own: ComparedFacts, reference: ComparedFacts): FitSettings {
  const { target, task, positive, seed, split, sampleRows } = reference.settings
  const { holdout, folds } =
    reference.settings.holdout + reference.settings.folds > 0 ? reference.settings : defaultSettings
  const taken = [target, ...(split.by === 'random' ? [] : [split.column])]
  const { features, classWeights, cost } = own.settings
  const retargeted: Partial<FitSettings> = {
    threshold: null,
    classWeights: Array.isArray(classWeights) && target !== own.settings.target ? 'equal' : classWeights,
    cost: cost === 'hard' && reference.fittedTarget.task === 'regress' ? defaultSettings.cost : cost
  }
  return {
    ...own.settings,
    ...{ target, task, positive, holdout, folds, seed, split, sampleRows, refit: false },
    ...(aspects.targets(own) === aspects.targets(reference) ? {} : retargeted),
    features: features.filter((name) => !taken.includes(name))
  }
}
