// Whether a profile that is at hand will do for other choices.
import { canonicalJson } from '../canonical-json'
import { defaultSettings } from '../settings/settings'
import { type ProfiledChoices, splitFor, type TableProfile } from './profile'

function taskUnder({ target }: TableProfile, choices: ProfiledChoices): string | null {
  return choices.task ?? target?.defaultTask ?? null
}

function hasSameTarget(profile: TableProfile, choices: ProfiledChoices): boolean {
  return (
    choices.target === profile.of.target && taskUnder(profile, choices) === taskUnder(profile, profile.of)
  )
}

export function isProfileOf(profile: TableProfile, choices: ProfiledChoices): boolean {
  const rowsUnder = (own: ProfiledChoices): string =>
    canonicalJson([
      own.holdout ?? defaultSettings.holdout,
      own.seed ?? defaultSettings.seed,
      own.split ?? splitFor(profile.dependency)
    ])
  return hasSameTarget(profile, choices) && (!profile.target || rowsUnder(choices) === rowsUnder(profile.of))
}

/** What can be used of a profile until that of these choices comes. Nothing that it says of another target holds. */
export function standInFor(profile: TableProfile, choices: ProfiledChoices): TableProfile {
  return hasSameTarget(profile, choices) ? profile : { ...profile, target: null, dependency: null, leaks: [] }
}
