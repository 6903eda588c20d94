// Decides whether an existing profile can be reused for different choices.
import { canonicalJson } from '../canonical-json'
import { defaultSettings } from '../settings/settings'
import { splitFor } from './dependency'
import type { ProfiledChoices, TableProfile } from './profile'

function taskUnder({ target }: TableProfile, choices: ProfiledChoices): string | null {
  return choices.task ?? target?.defaultTask ?? null
}

function hasSameTarget(profile: TableProfile, choices: ProfiledChoices): boolean {
  return (
    choices.target === profile.choices.target &&
    taskUnder(profile, choices) === taskUnder(profile, profile.choices)
  )
}

/** Returns a key that is equal for choices that hold out the same rows. */
function holdoutKey({ dependency }: TableProfile, { holdout, seed, split }: ProfiledChoices): string {
  return canonicalJson([
    holdout ?? defaultSettings.holdout,
    seed ?? defaultSettings.seed,
    split ?? splitFor(dependency)
  ])
}

/** True if profiling the table again for these choices would give the same profile. */
export function isProfileOf(profile: TableProfile, choices: ProfiledChoices): boolean {
  if (!hasSameTarget(profile, choices)) return false
  return !profile.target || holdoutKey(profile, choices) === holdoutKey(profile, profile.choices)
}

/**
 * Returns a profile to use until the one for `choices` is ready. If the target or task has changed, drops the facts
 * about the target.
 */
export function provisionalProfile(profile: TableProfile, choices: ProfiledChoices): TableProfile {
  return hasSameTarget(profile, choices) ? profile : { ...profile, target: null, dependency: null, leaks: [] }
}
