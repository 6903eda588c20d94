import { splitColumns } from '../splits/split'
import { fingerprint } from '../table/fingerprint'
import type { Table } from '../table/table'
import { withChange } from './change'
import { searchedSettings, type SearchRecord } from './search-record'
import { affecting, agreeIn, type FitSettings, pickSettings } from './settings'

export interface TuningEffect {
  crossValidation: 'nested' | 'optimistic'
  /** Optimistic once the split has changed, so that the search saw some of the held-out rows. */
  holdout: 'unseen' | 'optimistic'
}

/** The settings that decide which rows a search sees, as its record holds them. */
function splitSettings(settings: FitSettings): Omit<SearchRecord['rows'], 'data'> {
  const { split } = settings
  return {
    ...pickSettings(settings, affecting('target', 'holdout', 'folds')),
    split: split.by === 'random' ? split.by : `${split.by}: ${splitColumns(split).join()}`
  }
}

/** Of the columns that decide a split. */
function splitFingerprint(table: Table, settings: FitSettings): string {
  const names = [settings.target, ...splitColumns(settings.split)]
  return fingerprint({ ...table, columns: table.columns.filter(({ name }) => names.includes(name)) })
}

export function searchedRows(table: Table, settings: FitSettings): SearchRecord['rows'] {
  return { ...splitSettings(settings), data: splitFingerprint(table, settings) }
}

/** Settings carried to another reading of the file, where the same split may hold out other rows. */
export function carriedTo(table: Table, settings: FitSettings): FitSettings {
  const { tuned } = settings
  if (!tuned || tuned.rows.data === splitFingerprint(table, settings)) return settings
  return { ...settings, tuned: { ...tuned, rows: { ...tuned.rows, data: null } } }
}

export function isAsChosen(settings: FitSettings, { chosen }: SearchRecord): boolean {
  return agreeIn(searchedSettings, settings, { ...settings, ...chosen })
}

/** What searching, for the settings or the number of features, means for a model's scores. Null if there was none. */
export function tuningEffect(settings: FitSettings): TuningEffect | null {
  const { tuned, select } = settings
  if (tuned?.rows.target !== settings.target)
    return select?.charted ? { crossValidation: 'optimistic', holdout: 'unseen' } : null
  const rows = splitSettings(settings)
  const same = (...effects: ('target' | 'holdout' | 'folds')[]): boolean =>
    affecting(...effects).every((name) => rows[name] === tuned.rows[name])
  const sameHoldout = tuned.rows.data !== null && same('target', 'holdout')
  const sameFolds = sameHoldout && same('folds')
  return {
    crossValidation:
      tuned.nested && sameFolds && isAsChosen(settings, tuned) && !select?.charted ? 'nested' : 'optimistic',
    holdout: sameHoldout || settings.holdout === 0 ? 'unseen' : 'optimistic'
  }
}

/** What to fit in one fold of the model's own cross-validation. */
export function settingsForFold(settings: FitSettings, fold: number): FitSettings {
  const candidate = tuningEffect(settings)?.crossValidation === 'nested' && settings.tuned?.nested?.[fold]
  return candidate ? withChange(settings, candidate) : settings
}
