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

/** The settings to which a change gives a different value. */
export function changedBy(before: FitSettings, change: Partial<FitSettings>): SettingName[] {
  const after = { ...before, ...change }
  return settingNames.filter((name) => !agreeIn([name], before, after))
}

/** Applies a change, and resets the settings that depend on it. What the change itself sets is never reset. */
export function withChange(before: FitSettings, change: Partial<FitSettings>): FitSettings {
  const resets = pickSettings(defaultSettings, dependentsOf(changedBy(before, change)))
  return { ...before, ...resets, ...change }
}

/** The target, and the columns that split and weight the rows. None is a feature by default, except a date that orders the rows. */
export function takenColumns(
  settings: Pick<FitSettings, 'target' | 'split'> & Partial<FitSettings>
): string[] {
  const names = [settings.target, splitColumn(settings.split), settings.weightBy]
  return names.filter((name): name is string => !!name)
}

/** Each fit has its own scale of scores, so a threshold on the score is dropped for another fit. One on the probability stays. */
export function withoutScoreThreshold(settings: FitSettings): FitSettings {
  return settings.probability ? settings : { ...settings, threshold: null }
}
