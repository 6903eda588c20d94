// Scores can be ranked only between models that were tested on the same rows for the same thing.
import type { ModelFacts } from '../model/facts'
import { defaultSettings, type FitSettings } from '../model/settings'
import { formatCount } from '../wording'
import { describeValidation } from './describe-scores'

type Facts = Pick<ModelFacts, 'settings' | 'outcome' | 'fingerprint'>

export function describeTarget({ outcome }: Facts): string {
  if (outcome.task === 'regress') return `${outcome.name}, as a number`
  return outcome.classes.length === 2 ? `${outcome.name} = ${outcome.classes[1]}` : outcome.name
}

export function describeSplit({ settings }: Facts): string {
  const { sampleRows, seed } = settings
  return [
    describeValidation(settings),
    ...(sampleRows ? [`sample of ${formatCount(sampleRows)}`] : []),
    `seed ${seed}`
  ].join(' · ')
}

const aspects = {
  targets: (facts: Facts) => JSON.stringify([facts.outcome.name, describeTarget(facts)]),
  data: ({ fingerprint }: Facts) => fingerprint,
  splits: ({ settings: { holdout, folds, seed, split, sampleRows } }: Facts) =>
    JSON.stringify([holdout, folds, seed, split, sampleRows])
}

/** Equal for models that are alike. */
export function likenessOf(facts: Facts): string {
  return JSON.stringify(Object.values(aspects).map((aspect) => aspect(facts)))
}

/** "different targets and splits", or null if the models are alike. */
export function describeUnlikeness(models: Facts[]): string | null {
  const differing = Object.entries(aspects).flatMap(([name, aspect]) =>
    new Set(models.map(aspect)).size > 1 ? [name] : []
  )
  return differing.length > 0 ? `different ${new Intl.ListFormat('en-GB').format(differing)}` : null
}

/** A model's own settings, put to the target and split of another. If that tests nothing, the usual split stands in. */
export function settingsLike(own: Facts, reference: Facts): FitSettings {
  const { target, task, positive, seed, split, sampleRows } = reference.settings
  const { holdout, folds } =
    reference.settings.holdout + reference.settings.folds > 0 ? reference.settings : defaultSettings
  const taken = [target, ...(split.by === 'random' ? [] : [split.column])]
  const { features, classWeights, cost } = own.settings
  const retargeted: Partial<FitSettings> = {
    threshold: null,
    classWeights: Array.isArray(classWeights) && target !== own.settings.target ? 'equal' : classWeights,
    cost: cost === 'hard' && reference.outcome.task === 'regress' ? defaultSettings.cost : cost
  }
  return {
    ...own.settings,
    ...{ target, task, positive, holdout, folds, seed, split, sampleRows, refit: false },
    ...(aspects.targets(own) === aspects.targets(reference) ? {} : retargeted),
    features: features.filter((name) => !taken.includes(name))
  }
}
