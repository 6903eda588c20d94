// Scores can be ranked only between models that were tested on the same rows for the same thing.
import type { ModelFacts } from '../pipeline/facts'
import { takenColumns } from '../settings/change'
import { affecting, defaultSettings, type FitSettings, pickSettings, settingsKey } from '../settings/settings'
import { hasClasses } from '../tasks/by-task'
import { positiveClassOf } from '../tasks/fitted-target'

export type ComparedFacts = Pick<ModelFacts, 'settings' | 'fittedTarget' | 'fingerprint'>

const splitting = affecting('holdout', 'folds')

const aspects = {
  targets: ({ fittedTarget: fitted }: ComparedFacts) =>
    JSON.stringify([fitted.name, fitted.task, positiveClassOf(fitted)]),
  weights: ({ settings }: ComparedFacts) => settings.weightBy,
  data: ({ fingerprint }: ComparedFacts) => fingerprint,
  splits: ({ settings }: ComparedFacts) => settingsKey(pickSettings(settings, splitting))
}

/** Equal for models that are alike. */
export function comparisonKey(facts: ComparedFacts): string {
  return JSON.stringify(Object.values(aspects).map((aspect) => aspect(facts)))
}

/** Empty if the models are comparable. */
export function differencesAmong(models: ComparedFacts[]): string[] {
  return Object.entries(aspects).flatMap(([name, aspect]) =>
    new Set(models.map(aspect)).size > 1 ? [name] : []
  )
}

/** A model's own settings, put to the target and split of another. If that tests nothing, the usual split stands in. */
export function settingsLike(own: ComparedFacts, reference: ComparedFacts): FitSettings {
  const shared = pickSettings(reference.settings, [
    ...affecting('target'),
    'positive',
    'weightBy',
    ...splitting
  ])
  const tests = shared.holdout + shared.folds > 0
  const { features, classWeights, cost } = own.settings
  const retargeted: Partial<FitSettings> = {
    threshold: null,
    nu: null,
    goal: reference.settings.goal,
    classWeights:
      Array.isArray(classWeights) && shared.target !== own.settings.target ? 'equal' : classWeights,
    cost: cost === 'hard' && !hasClasses(reference.fittedTarget) ? defaultSettings.cost : cost
  }
  return {
    ...own.settings,
    ...shared,
    ...(tests ? {} : pickSettings(defaultSettings, ['holdout', 'folds'])),
    ...(aspects.targets(own) === aspects.targets(reference) ? {} : retargeted),
    refit: false,
    features: features.filter((name) => !takenColumns(shared).includes(name))
  }
}
