// Scores can be ranked only between models that were tested on the same rows for the same thing.
import { tokensOf } from '../formulas/tokens'
import { without } from '../named'
import type { ModelFacts } from '../pipeline/facts'
import { takenColumns } from '../settings/change'
import { affecting, defaultSettings, type FitSettings, pickSettings, settingsKey } from '../settings/settings'
import { levelKey } from '../table/level-column'
import type { Formula } from '../table/table'
import { findsOutliers, hasClasses } from '../tasks/by-task'
import { positiveClassOf } from '../tasks/fitted-target'

export type ComparedFacts = Pick<ModelFacts, 'settings' | 'fittedTarget' | 'fingerprint' | 'formulas'>

const splitting = affecting('holdout', 'folds')

/** The texts of a computed column's formula and of those that it may use. */
function definitionOf(name: string, formulas: Formula[] = []): string[] {
  const own = formulas.find((formula) => formula.name === name)
  if (!own) return []
  const others = formulas.filter((formula) => formula !== own)
  const used = tokensOf(own.text).filter(({ kind }) => kind === 'column' || kind === 'word')
  const mentioned = others.filter((other) =>
    used.some(({ value }) => levelKey(value.replace(/^@/, '')) === levelKey(other.name))
  )
  return [own.text, ...new Set(mentioned.flatMap((other) => definitionOf(other.name, others)))]
}

const aspects = {
  targets: ({ fittedTarget: fitted, formulas }: ComparedFacts) =>
    JSON.stringify([fitted.name, fitted.task, positiveClassOf(fitted), definitionOf(fitted.name, formulas)]),
  weights: ({ settings }: ComparedFacts) => settings.weightBy,
  data: ({ fingerprint }: ComparedFacts) => fingerprint,
  splits: ({ settings, formulas }: ComparedFacts) =>
    settingsKey(pickSettings(settings, splitting)) +
    takenColumns(settings)
      .slice(1)
      .flatMap((name) => definitionOf(name, formulas))
      .join()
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
  const keepsTarget =
    shared.target === own.settings.target && own.fittedTarget.task === reference.fittedTarget.task
  const { features, classWeights, cost } = own.settings
  const retargeted: Partial<FitSettings> = {
    threshold: null,
    nu: null,
    floor: reference.settings.floor,
    total: reference.settings.total,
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
    transforms: own.settings.transforms.filter(
      ({ column }) => keepsTarget || ![shared.target, own.settings.target].includes(column)
    ),
    // The dates that order the rows may be a feature as well.
    features: without(
      features,
      takenColumns(shared.split.by === 'time' ? { ...shared, split: { by: 'random' } } : shared)
    )
  }
}

export function predictTheSame(...models: [ComparedFacts, ComparedFacts]): boolean {
  const [own, other] = models.map(({ fittedTarget: { name, task }, formulas }) =>
    JSON.stringify([name, task, definitionOf(name, formulas)])
  )
  return own === other && !findsOutliers(models[0].fittedTarget)
}

/** Two models of one target on different data, of which the second's is the later. Else null. */
export function olderAndNewer<Facts extends ComparedFacts & { versionId: number | null }>(
  models: Facts[]
): [Facts, Facts] | null {
  if (models.length !== 2 || models[0].fingerprint === models[1].fingerprint) return null
  const [older, newer] = models.toSorted((a, b) => Number(a.versionId) - Number(b.versionId))
  return predictTheSame(older, newer) ? [older, newer] : null
}
