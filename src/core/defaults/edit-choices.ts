// Updates the user's choices after one change, made either in the window or by a flag that overrides a recipe.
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
import { columnsTiedToTarget } from '../table/lineage'
import { needsTarget } from '../tasks/by-task'
import { type Choices, decideSettings, defaultTransforms } from './decide'
import type { TableProfile } from './profile'

export interface EditedChoices {
  choices: Choices
  /**
   * Features that the user ticked and that later became the target, split or weight column. Each is ticked again when
   * it no longer has that role.
   */
  displaced: string[]
}

/** The settings that have a different meaning, or no meaning, in outlier detection. */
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

/** Removes the named settings from the choices, so that they get their defaults again. */
export function reopenSettings(choices: Choices, names: SettingName[]): Choices {
  const kept = Object.entries(choices).filter(([name]) => !names.includes(name as SettingName))
  return { ...Object.fromEntries(kept), target: choices.target }
}

/** One change, with the table's profile and the complete settings from before the change. */
interface Edit {
  profile: TableProfile
  before: FitSettings
  change: Partial<FitSettings>
}

/** Applies a change, and adjusts the other choices to suit it. `profile` must be the profile from before the change. */
export function editChoices(
  profile: TableProfile,
  current: EditedChoices,
  change: Partial<FitSettings>
): EditedChoices {
  const before = decideSettings(profile, current.choices).settings
  const edit = { profile, before, change }
  const changed = { ...reopenSettings(current.choices, dependentsOf(changedBy(before, change))), ...change }
  // The dual solver (SMO) supports every kernel, so it is kept when the kernel changes.
  if (before.solver === 'dual') changed.solver = change.solver ?? 'dual'
  if (changed.weightBy === changed.target) changed.weightBy = null

  const { choices, displaced } = adjustFeatures(adjustToTask(changed, edit), current.displaced, edit)
  return { choices: adjustThreshold(choices, edit), displaced }
}

/** Adjusts the choices when switching between outlier detection and a task with a target. */
function adjustToTask(choices: Choices, { before, change }: Edit): Choices {
  const hadTarget = needsTarget(before)
  const hasTarget = needsTarget(choices)
  if (hadTarget && hasTarget) return choices
  // In outlier detection, the target column only labels known cases, so changing it resets nothing.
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

/** Keeps the user's features and transforms consistent with the target, split and weight columns. */
function adjustFeatures(
  choices: Choices,
  displaced: string[],
  { profile, before, change }: Edit
): EditedChoices {
  const next = { ...choices }
  const hasNewTarget = next.target !== before.target
  // Features and targets need different transforms, so drop the transforms of both the old and the new target.
  if (next.transforms && hasNewTarget && !change.transforms)
    next.transforms = next.transforms.filter(
      ({ column }) => column !== before.target && column !== next.target
    )
  // The user's list of transforms is complete for the current features, so fix those features as a choice too.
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

/**
 * Resets a score threshold if the fit has changed, because each fit scales its scores differently. Keeps a
 * probability threshold.
 */
function adjustThreshold(choices: Choices, { profile, before, change }: Edit): Choices {
  const after = decideSettings(profile, choices).settings
  const isSameFit = agreeIn(settingsAffecting('target', 'holdout', 'folds', 'features', 'fit'), before, after)
  return isSameFit || after.probability || 'threshold' in change
    ? choices
    : reopenSettings(choices, ['threshold'])
}

/** The settings whose defaults depend on the table, or on settings earlier in this list. */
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

/**
 * The inverse of `decideSettings`. Returns choices that produce exactly `settings`, omitting every setting that is at
 * its default.
 */
export function inferChoices(profile: TableProfile, settings: FitSettings): Choices {
  const wanted = decideSettings(profile, settings).settings
  const plain = defaultsFor(settings.task)
  const atPlainValue = settingNames.filter(
    (name) => !decidedInOrder.includes(name) && agreeIn([name], settings, plain)
  )
  let choices = reopenSettings(settings, atPlainValue)
  // Omit each remaining setting if doing so gives the same result.
  for (const name of decidedInOrder.toReversed()) {
    // The profile was made for `settings.task`, so omitting the task would wrongly appear to change nothing.
    if (name === 'task' && settings.task !== (profile.target?.defaultTask ?? null)) continue
    const fewer = reopenSettings(choices, [name])
    if (agreeIn(settingNames, decideSettings(profile, fewer).settings, wanted)) choices = fewer
  }
  return choices
}
