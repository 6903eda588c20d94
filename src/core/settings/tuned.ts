// Determines whether a model's metrics are unbiased or optimistic, given the search that chose its settings.
import { splitColumns } from '../splits/split'
import { fingerprint } from '../table/fingerprint'
import type { Table } from '../table/table'
import { withChange } from './change'
import { searchedSettings, type SearchRecord } from './search-record'
import { settingsAffecting, agreeIn, type FitSettings, pickSettings } from './settings'

export interface TuningEffect {
  crossValidation: 'nested' | 'optimistic'
  /** 'optimistic' if the split has changed since the search, which may then have used rows that are now held out. */
  holdout: 'unseen' | 'optimistic'
}

/** Returns the settings that determine which rows a search uses, in the form stored in its record. */
function splitSettings(settings: FitSettings): Omit<SearchRecord['rows'], 'data'> {
  const { split } = settings
  return {
    ...pickSettings(settings, settingsAffecting('target', 'holdout', 'folds')),
    split: split.by === 'random' ? split.by : `${split.by}: ${splitColumns(split).join()}`
  }
}

/** A fingerprint of the columns that decide which rows are held out. */
function splitFingerprint(table: Table, settings: FitSettings): string {
  const names = [settings.target, ...splitColumns(settings.split)]
  return fingerprint({ ...table, columns: table.columns.filter(({ name }) => names.includes(name)) })
}

/** Returns the description of the split to store in a search record. It is used later to detect a changed split. */
export function searchedRows(table: Table, settings: FitSettings): SearchRecord['rows'] {
  return { ...splitSettings(settings), data: splitFingerprint(table, settings) }
}

/**
 * Adapts settings to another version of the table. If the target or split columns differ, marks the search's split as
 * changed.
 */
export function carrySettingsTo(table: Table, settings: FitSettings): FitSettings {
  const { tuned } = settings
  if (!tuned || tuned.rows.data === splitFingerprint(table, settings)) return settings
  return { ...settings, tuned: { ...tuned, rows: { ...tuned.rows, data: null } } }
}

/** True if the settings still have the values that the search chose. */
export function isAsChosen(settings: FitSettings, { chosen }: SearchRecord): boolean {
  return agreeIn(searchedSettings, settings, { ...settings, ...chosen })
}

/**
 * Returns how a search for the settings, or for the feature count, affects a model's metrics. Returns null if there
 * was no search.
 */
export function tuningEffect(settings: FitSettings): TuningEffect | null {
  const { tuned, select } = settings
  const isCountCharted = select?.charted ?? false
  if (tuned?.rows.target !== settings.target)
    return isCountCharted ? { crossValidation: 'optimistic', holdout: 'unseen' } : null

  const current = splitSettings(settings)
  const isUnchanged = (name: keyof typeof current): boolean => current[name] === tuned.rows[name]
  const hasSameHoldout = tuned.rows.data !== null && settingsAffecting('target', 'holdout').every(isUnchanged)
  const hasSameFolds = hasSameHoldout && settingsAffecting('folds').every(isUnchanged)
  const isNested = !!tuned.nested && hasSameFolds && isAsChosen(settings, tuned) && !isCountCharted
  return {
    crossValidation: isNested ? 'nested' : 'optimistic',
    holdout: hasSameHoldout || settings.holdout === 0 ? 'unseen' : 'optimistic'
  }
}

/**
 * Returns the settings for one cross-validation fold. With nested folds, they use the winner of that fold's own
 * search.
 */
export function settingsForFold(settings: FitSettings, fold: number): FitSettings {
  if (tuningEffect(settings)?.crossValidation !== 'nested') return settings
  const winner = settings.tuned?.nested?.[fold]
  return winner ? withChange(settings, winner) : settings
}
