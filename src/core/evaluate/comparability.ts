// Decides whether models are comparable. Their metrics can be ranked only if they share the target and the test rows.
import { tokenise } from '../formulas/tokens'
import { without } from '../named'
import type { ModelFacts } from '../pipeline/facts'
import { takenColumns } from '../settings/change'
import {
  settingsAffecting,
  defaultSettings,
  type FitSettings,
  pickSettings,
  settingsKey
} from '../settings/settings'
import { levelKey } from '../table/level-column'
import type { Formula } from '../table/table'
import { hasClasses, needsTarget } from '../tasks/by-task'
import { positiveClassOf } from '../tasks/fitted-target'

export type ComparedFacts = Pick<ModelFacts, 'settings' | 'fittedTarget' | 'fingerprint' | 'formulas'>

const splitSettings = settingsAffecting('holdout', 'folds')

/**
 * Returns the text of a column's formula and of the formulas that it refers to. Empty if the column is not computed.
 */
function formulaTexts(name: string, formulas: Formula[] = []): string[] {
  const formula = formulas.find((candidate) => candidate.name === name)
  if (!formula) return []
  const others = formulas.filter((other) => other !== formula)
  const nameTokens = tokenise(formula.text).filter(({ kind }) => kind === 'column' || kind === 'word')
  const mentionedKeys = new Set(nameTokens.map(({ value }) => levelKey(value.replace(/^@/, ''))))
  const mentioned = others.filter((other) => mentionedKeys.has(levelKey(other.name)))
  return [formula.text, ...new Set(mentioned.flatMap((other) => formulaTexts(other.name, others)))]
}

function targetKey({ fittedTarget, formulas }: ComparedFacts): string {
  const { name, task } = fittedTarget
  return JSON.stringify([name, task, positiveClassOf(fittedTarget), formulaTexts(name, formulas)])
}

function splitKey({ settings, formulas }: ComparedFacts): string {
  // `takenColumns` lists the target first. The remaining columns split or weight the rows.
  const definitions = takenColumns(settings)
    .slice(1)
    .flatMap((name) => formulaTexts(name, formulas))
  return settingsKey(pickSettings(settings, splitSettings)) + definitions.join()
}

/** The aspects in which comparable models must agree. The keys appear in messages, as in "different targets". */
const aspects: Record<string, (facts: ComparedFacts) => string | null> = {
  targets: targetKey,
  weights: ({ settings }) => settings.weightBy,
  data: ({ fingerprint }) => fingerprint,
  splits: splitKey
}

/** Two models are comparable if their keys are equal. */
export function comparisonKey(facts: ComparedFacts): string {
  return JSON.stringify(Object.values(aspects).map((aspect) => aspect(facts)))
}

/** Names the aspects in which the models differ. There are none if they are comparable. */
export function differencesAmong(models: ComparedFacts[]): string[] {
  return Object.keys(aspects).filter((name) => new Set(models.map(aspects[name])).size > 1)
}

/** Resets the settings of `model` that make sense only for its own target. */
function settingsForOtherTarget(model: ComparedFacts, reference: ComparedFacts): Partial<FitSettings> {
  const { classWeights, cost, target } = model.settings
  const weighsOtherClasses = Array.isArray(classWeights) && reference.settings.target !== target
  return {
    threshold: null,
    nu: null,
    floor: reference.settings.floor,
    total: reference.settings.total,
    goal: reference.settings.goal,
    classWeights: weighsOtherClasses ? 'equal' : classWeights,
    cost: cost === 'hard' && !hasClasses(reference.fittedTarget) ? defaultSettings.cost : cost
  }
}

/**
 * Returns the settings of `model` with the target and split of `reference`. If the reference has neither a holdout nor
 * folds, the default ones are used.
 */
export function settingsLike(model: ComparedFacts, reference: ComparedFacts): FitSettings {
  const shared = pickSettings(reference.settings, [
    ...settingsAffecting('target'),
    'positive',
    'weightBy',
    ...splitSettings
  ])
  const settings = { ...model.settings, ...shared }
  if (shared.holdout + shared.folds === 0)
    Object.assign(settings, pickSettings(defaultSettings, ['holdout', 'folds']))
  if (targetKey(model) !== targetKey(reference))
    Object.assign(settings, settingsForOtherTarget(model, reference))

  const keepsTarget =
    shared.target === model.settings.target && model.fittedTarget.task === reference.fittedTarget.task
  const targets = [shared.target, model.settings.target]
  const transforms = model.settings.transforms.filter(
    ({ column }) => keepsTarget || !targets.includes(column)
  )
  // Columns that define the target, the split or the weights cannot be features, except the date column of a time
  // split.
  const taken = takenColumns(shared.split.by === 'time' ? { ...shared, split: { by: 'random' } } : shared)
  return { ...settings, transforms, features: without(model.settings.features, taken) }
}

/** Tells whether two models have the same target, whatever their data and their positive class. */
export function predictTheSame(first: ComparedFacts, second: ComparedFacts): boolean {
  const keyOf = ({ fittedTarget: { name, task }, formulas }: ComparedFacts): string =>
    JSON.stringify([name, task, formulaTexts(name, formulas)])
  return needsTarget(first.fittedTarget) && keyOf(first) === keyOf(second)
}

/**
 * Orders two models by the age of their data. Returns null unless there are exactly two, with the same target and
 * different data.
 */
export function olderAndNewer<Facts extends ComparedFacts & { versionId: number | null }>(
  models: Facts[]
): [Facts, Facts] | null {
  if (models.length !== 2 || models[0].fingerprint === models[1].fingerprint) return null
  // An imported model has no version, and counts as the older.
  const [older, newer] = models.toSorted((a, b) => (a.versionId ?? 0) - (b.versionId ?? 0))
  return predictTheSame(older, newer) ? [older, newer] : null
}
