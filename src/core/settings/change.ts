// The rules between settings: what one change implies for the others.
import { splitColumn } from '../splits/split'
import {
  agreeIn,
  defaultSettings,
  type FitSettings,
  pickSettings,
  type SettingName,
  settingNames,
  settingTable
} from './settings'

/** The settings that a change of any of these puts back to their defaults. */
export function dependentsOf(names: SettingName[]): SettingName[] {
  return settingNames.filter((name) => settingTable[name].resetBy?.some((other) => names.includes(other)))
}

/** What the change itself sets is never reset. */
export function withChange(before: FitSettings, change: Partial<FitSettings>): FitSettings {
  const wanted = { ...before, ...change }
  const changed = settingNames.filter((name) => !agreeIn([name], before, wanted))
  return { ...before, ...pickSettings(defaultSettings, dependentsOf(changed)), ...change }
}

/** The target, and the columns that split and weight the rows. None is a feature by default, but for the dates that order the rows. */
export function takenColumns({
  target,
  split,
  weightBy
}: Pick<FitSettings, 'target' | 'split'> & Partial<FitSettings>): string[] {
  return [target, splitColumn(split) ?? '', weightBy ?? ''].filter(Boolean)
}

/** For another fit, whose scores are on another scale. A threshold on the probability means the same in every fit. */
export function withoutScoreThreshold(settings: FitSettings): FitSettings {
  return settings.probability ? settings : { ...settings, threshold: null }
}
