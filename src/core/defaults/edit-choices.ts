// How the user's choices follow one change in the window, or one flag beside a recipe.
import { among, without } from '../named'
import { dependentsOf, takenColumns } from '../settings/change'
import {
  affecting,
  agreeIn,
  defaultsFor,
  type FitSettings,
  pickSettings,
  type SettingName,
  settingNames
} from '../settings/settings'
import { isRadial } from '../svm/kernel'
import { tiedTo } from '../table/table'
import { findsOutliers } from '../tasks/by-task'
import { type Choices, decideSettings, defaultTransforms } from './decide'
import type { TableProfile } from './profile'

export interface EditedChoices {
  choices: Choices
  /** Features that were ticked by hand, and then taken for the target, the split or the weights. Each returns once it is free. */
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

/** The choices, with these settings left to their defaults again. */
export function reopened(choices: Choices, names: SettingName[]): Choices {
  const kept = Object.entries(choices).filter(([name]) => !names.includes(name as SettingName))
  return { ...Object.fromEntries(kept), target: choices.target }
}

/** What a change makes of the other choices. `profile` is that of the choices before it. */
export function editChoices(
  profile: TableProfile,
  { choices, displaced }: EditedChoices,
  change: Partial<FitSettings>
): EditedChoices {
  const before = decideSettings(profile, choices).settings
  const changed = settingNames.filter((name) => !agreeIn([name], before, { ...before, ...change }))
  const next = { ...reopened(choices, dependentsOf(changed)), ...change }
  // SMO suits every kernel, so that choice outlasts a change of kernel.
  if (before.solver === 'dual') next.solver = change.solver ?? 'dual'
  if (next.weightBy === next.target) next.weightBy = null

  const edited = withFeaturesEdited(
    profile,
    { choices: withTaskEdited(before, next, change), displaced },
    before,
    change
  )
  return { ...edited, choices: withThresholdEdited(profile, edited.choices, before, change) }
}

function withTaskEdited(before: FitSettings, next: Choices, change: Partial<FitSettings>): Choices {
  const seeksOutliers = findsOutliers({ task: next.task ?? null })
  // Another column of known cases changes nothing else.
  if (findsOutliers(before) && seeksOutliers)
    return { ...next, ...pickSettings(before, taskSettings), ...change }
  if (findsOutliers(before) === seeksOutliers) return next
  const fresh = { ...reopened(next, taskSettings), ...change }
  if (!seeksOutliers) return fresh
  if (fresh.kernel && !isRadial(fresh.kernel)) delete fresh.kernel
  if (fresh.transforms)
    fresh.transforms = fresh.transforms.filter(
      ({ column, kind }) => kind !== 'means' && column !== before.target
    )
  return fresh
}

function withFeaturesEdited(
  profile: TableProfile,
  { choices, displaced }: EditedChoices,
  before: FitSettings,
  change: Partial<FitSettings>
): EditedChoices {
  const next = { ...choices }
  const isRetargeted = next.target !== before.target
  // A feature's transforms are not a target's, nor the other way round.
  if (next.transforms && isRetargeted && !change.transforms)
    next.transforms = next.transforms.filter(
      ({ column }) => column !== before.target && column !== next.target
    )
  // Transforms that are set by hand are the whole list, so the features that they go with are settled too.
  if (change.transforms && !isRetargeted) next.features ??= before.features
  if (!next.features) return { choices: next, displaced: [] }

  const wasTaken = takenColumns(before)
  const taken = takenColumns({ ...before, weightBy: null, ...next })
  const newlyTaken = without(taken, wasTaken)
  const freed = without(wasTaken, taken)
  const tied = isRetargeted && !change.features ? tiedTo(profile.columns, next.target) : []
  const wanted = change.features ?? [...next.features, ...among(freed, displaced)]
  // The table's order, so that the same choice of features always gives the same model.
  const columns = without(among(profile.columns, wanted), [next.target, ...newlyTaken, ...tied])
  next.features = columns.map(({ name }) => name)
  if (next.transforms && !change.transforms) {
    const transformed = next.transforms.map(({ column }) => column)
    next.transforms = [
      ...next.transforms,
      ...defaultTransforms(without(columns, [...before.features, ...transformed]))
    ]
  }
  return { choices: next, displaced: [...without(displaced, freed), ...among(newlyTaken, before.features)] }
}

/** Each fit has its own scale of scores, so a threshold on the score goes with its fit. One on the probability stays. */
function withThresholdEdited(
  profile: TableProfile,
  choices: Choices,
  before: FitSettings,
  change: Partial<FitSettings>
): Choices {
  const after = decideSettings(profile, choices).settings
  const isSameFit = agreeIn(affecting('target', 'holdout', 'folds', 'features', 'fit'), before, after)
  return isSameFit || after.probability || 'threshold' in change ? choices : reopened(choices, ['threshold'])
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

/** Choices that come to exactly these settings, and leave open every setting that is at its default. */
export function choicesBehind(profile: TableProfile, settings: FitSettings): Choices {
  const wanted = decideSettings(profile, settings).settings
  const plain = defaultsFor(settings.task)
  const atPlainValue = settingNames.filter(
    (name) => !decidedInOrder.includes(name) && agreeIn([name], settings, plain)
  )
  let choices = reopened(settings, atPlainValue)
  for (const name of decidedInOrder.toReversed()) {
    // The profile is that of the settings' task, so leaving the task open would seem to change nothing.
    if (name === 'task' && settings.task !== (profile.target?.defaultTask ?? null)) continue
    const fewer = reopened(choices, [name])
    if (agreeIn(settingNames, decideSettings(profile, fewer).settings, wanted)) choices = fewer
  }
  return choices
}
