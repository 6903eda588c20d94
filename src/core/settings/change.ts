// Applies a change to the settings, and resets the settings that depend on it.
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

/** Returns the settings that are reset to their defaults when any of `names` changes. */
export function dependentsOf(names: SettingName[]): SettingName[] {
  return settingNames.filter((name) => settingTable[name].resetBy?.some((other) => names.includes(other)))
}

/** Returns the names of the settings whose values differ after the change. */
export function changedBy(before: FitSettings, change: Partial<FitSettings>): SettingName[] {
  const after = { ...before, ...change }
  return settingNames.filter((name) => !agreeIn([name], before, after))
}

/** Applies a change, and resets the settings that depend on it. Values in `change` are never reset. */
export function withChange(before: FitSettings, change: Partial<FitSettings>): FitSettings {
  const resets = pickSettings(defaultSettings, dependentsOf(changedBy(before, change)))
  return { ...before, ...resets, ...change }
}

/**
 * Returns the target, split and weight columns. They are not features by default, except for the time column of a
 * split by time.
 */
export function takenColumns(
  settings: Pick<FitSettings, 'target' | 'split'> & Partial<FitSettings>
): string[] {
  const names = [settings.target, splitColumn(settings.split), settings.weightBy]
  return names.filter((name): name is string => !!name)
}

/**
 * Removes a score threshold before a new fit, because each fit scales its scores differently. Keeps a probability
 * threshold.
 */
export function withoutScoreThreshold(settings: FitSettings): FitSettings {
  return settings.probability ? settings : { ...settings, threshold: null }
}
