// Whether a model's metrics are still fair, given the search that chose its settings.
import { splitColumns } from '../splits/split'
import { fingerprint } from '../table/fingerprint'
import type { Table } from '../table/table'
import { withChange } from './change'
import { searchedSettings, type SearchRecord } from './search-record'
import { settingsAffecting, agreeIn, type FitSettings, pickSettings } from './settings'

export interface TuningEffect {
  crossValidation: 'nested' | 'optimistic'
  /** It is optimistic once the split has changed, since the search then saw some of the held-out rows. */
  holdout: 'unseen' | 'optimistic'
}

/** The settings that decide which rows a search sees, as its record holds them. */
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

/** What a search's record keeps in order to tell, later, whether the split is still the same. */
export function searchedRows(table: Table, settings: FitSettings): SearchRecord['rows'] {
  return { ...splitSettings(settings), data: splitFingerprint(table, settings) }
}

/** Carries settings to another reading of the file, where the same split may hold out other rows. */
export function carrySettingsTo(table: Table, settings: FitSettings): FitSettings {
  const { tuned } = settings
  if (!tuned || tuned.rows.data === splitFingerprint(table, settings)) return settings
  return { ...settings, tuned: { ...tuned, rows: { ...tuned.rows, data: null } } }
}

/** True if the settings still have the values that the search chose. */
export function isAsChosen(settings: FitSettings, { chosen }: SearchRecord): boolean {
  return agreeIn(searchedSettings, settings, { ...settings, ...chosen })
}

/** What a search for the settings, or for the number of features, means for a model's metrics. It is null if there was none. */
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

/** The settings for one fold of the model's cross-validation. With nested folds, they are that fold's own winner. */
export function settingsForFold(settings: FitSettings, fold: number): FitSettings {
  if (tuningEffect(settings)?.crossValidation !== 'nested') return settings
  const winner = settings.tuned?.nested?.[fold]
  return winner ? withChange(settings, winner) : settings
}
