// How the user's choices follow one change in the window, or one flag beside a recipe.
import { among, without } from '../named'
import { changedBy, dependentsOf, takenColumns } from '../settings/change'
import {
  settingsAffecting,
  agreeIn,
  defaultsFor,
  type FitSettings,
  pickSettings,
  type SettingName,
  settingNames
} from '../settings/settings'
import { isRadial } from '../svm/kernel'
import { columnsTiedToTarget } from '../table/table'
import { needsTarget } from '../tasks/by-task'
import { type Choices, decideSettings, defaultTransforms } from './decide'
import type { TableProfile } from './profile'

export interface EditedChoices {
  choices: Choices
  /** The features that were ticked by hand, and then taken for the target, the split or the weights. Each returns once it is free. */
  displaced: string[]
}

/** The settings that mean something else, or nothing, in a search for unusual rows. */
const taskSettings: SettingName[] = [
  'holdout',
  'folds',
  'split',
  'nu',
  'gamma',
  'select',
  'goal',
  'tuned',
  'solver',
  'basis',
  'cost',
  'classWeights',
  'probability',
  'classScores'
]

/** Returns the choices with these settings left to their defaults again. */
export function reopenSettings(choices: Choices, names: SettingName[]): Choices {
  const kept = Object.entries(choices).filter(([name]) => !names.includes(name as SettingName))
  return { ...Object.fromEntries(kept), target: choices.target }
}

/** One change, with the table's profile and the complete settings from before it. */
interface Edit {
  profile: TableProfile
  before: FitSettings
  change: Partial<FitSettings>
}

/** Applies a change, and adjusts the other choices to suit it. `profile` is that of the choices before the change. */
export function editChoices(
  profile: TableProfile,
  current: EditedChoices,
  change: Partial<FitSettings>
): EditedChoices {
  const before = decideSettings(profile, current.choices).settings
  const edit = { profile, before, change }
  const changed = { ...reopenSettings(current.choices, dependentsOf(changedBy(before, change))), ...change }
  // SMO suits every kernel, so that choice outlasts a change of kernel.
  if (before.solver === 'dual') changed.solver = change.solver ?? 'dual'
  if (changed.weightBy === changed.target) changed.weightBy = null

  const { choices, displaced } = adjustFeatures(adjustToTask(changed, edit), current.displaced, edit)
  return { choices: adjustThreshold(choices, edit), displaced }
}

/** Handles a move between a task with a target and the search for unusual rows. */
function adjustToTask(choices: Choices, { before, change }: Edit): Choices {
  const hadTarget = needsTarget(before)
  const hasTarget = needsTarget(choices)
  if (hadTarget && hasTarget) return choices
  // In a search for unusual rows, another column of known cases changes nothing else.
  if (!hadTarget && !hasTarget) return { ...choices, ...pickSettings(before, taskSettings), ...change }

  const adjusted = { ...reopenSettings(choices, taskSettings), ...change }
  if (hasTarget) return adjusted
  if (adjusted.kernel && !isRadial(adjusted.kernel)) delete adjusted.kernel
  if (adjusted.transforms)
    adjusted.transforms = adjusted.transforms.filter(
      ({ column, kind }) => kind !== 'means' && column !== before.target
    )
  return adjusted
}

/** Keeps features and transforms that were chosen by hand in step with the target, the split and the weights. */
function adjustFeatures(
  choices: Choices,
  displaced: string[],
  { profile, before, change }: Edit
): EditedChoices {
  const next = { ...choices }
  const hasNewTarget = next.target !== before.target
  // Transforms that suit a feature do not suit a target, nor the other way round.
  if (next.transforms && hasNewTarget && !change.transforms)
    next.transforms = next.transforms.filter(
      ({ column }) => column !== before.target && column !== next.target
    )
  // Transforms that are set by hand are the whole list, so the features that they go with are settled too.
  if (change.transforms && !hasNewTarget) next.features ??= before.features
  if (!next.features) return { choices: next, displaced: [] }

  const takenBefore = takenColumns(before)
  const takenNow = takenColumns({ ...before, weightBy: null, ...next })
  const newlyTaken = without(takenNow, takenBefore)
  const freed = without(takenBefore, takenNow)
  const tied = hasNewTarget && !change.features ? columnsTiedToTarget(profile.columns, next.target) : []
  const wanted = change.features ?? [...next.features, ...among(freed, displaced)]
  // The features keep the table's order, so that the same choice always gives the same model.
  const columns = without(among(profile.columns, wanted), [next.target, ...newlyTaken, ...tied])
  next.features = columns.map(({ name }) => name)
  if (next.transforms && !change.transforms) {
    const transformed = next.transforms.map(({ column }) => column)
    const newColumns = without(columns, [...before.features, ...transformed])
    next.transforms = [...next.transforms, ...defaultTransforms(newColumns)]
  }
  return { choices: next, displaced: [...without(displaced, freed), ...among(newlyTaken, before.features)] }
}

/** Each fit has its own scale of scores, so a threshold on the score goes with its fit. One on the probability stays. */
function adjustThreshold(choices: Choices, { profile, before, change }: Edit): Choices {
  const after = decideSettings(profile, choices).settings
  const isSameFit = agreeIn(settingsAffecting('target', 'holdout', 'folds', 'features', 'fit'), before, after)
  return isSameFit || after.probability || 'threshold' in change
    ? choices
    : reopenSettings(choices, ['threshold'])
}

/** Each of these has a default that depends on settings before it, or on the table. */
const decidedInOrder: SettingName[] = [
  'task',
  'positive',
  'split',
  'features',
  'transforms',
  'kernel',
  'goal',
  'classWeights',
  'loss',
  'extremes',
  'floor',
  'total',
  'refit'
]

/** The inverse of `decideSettings`: choices that come to exactly these settings, and leave open every one that is at its default. */
export function inferChoices(profile: TableProfile, settings: FitSettings): Choices {
  const wanted = decideSettings(profile, settings).settings
  const plain = defaultsFor(settings.task)
  const atPlainValue = settingNames.filter(
    (name) => !decidedInOrder.includes(name) && agreeIn([name], settings, plain)
  )
  let choices = reopenSettings(settings, atPlainValue)
  // Each of the others is left open if the result stays the same.
  for (const name of decidedInOrder.toReversed()) {
    // The profile is that of the settings' task, so leaving the task open would seem to change nothing.
    if (name === 'task' && settings.task !== (profile.target?.defaultTask ?? null)) continue
    const fewer = reopenSettings(choices, [name])
    if (agreeIn(settingNames, decideSettings(profile, fewer).settings, wanted)) choices = fewer
  }
  return choices
}
