import type { Choices } from '../../defaults/decide'
import { reopenSettings } from '../../defaults/edit-choices'
import type { ColumnProfile } from '../../defaults/profile'
import type { Transform } from '../../features/transform'
import { findNamed } from '../../named'
import type { FitSettings } from '../../settings/settings'
import { searchedByBest } from './configuration'

/**
 * True for a transform that the search never chooses for a feature. It reflects the user's own knowledge, so it must
 * be kept.
 */
function isBeyondSearch({ column, kind }: Transform, columns: ColumnProfile[]): boolean {
  if (kind === 'log' || kind === 'merge' || kind === 'order') return true
  const isNumber = findNamed(columns, column)?.type === 'number'
  return isNumber && (kind === 'levels' || kind === 'means' || kind === 'value')
}

/**
 * Returns the choices for a search started from the window. The current slider values are not treated as constraints,
 * so every setting that the search can choose is removed. Keeps the current goal, class weights that the user typed,
 * and transforms that the search cannot choose.
 */
export function choicesForSearch(choices: Choices, { goal }: FitSettings, columns: ColumnProfile[]): Choices {
  const hasTypedWeights = Array.isArray(choices.classWeights)
  const openSettings = searchedByBest.filter((name) => name !== 'classWeights' || !hasTypedWeights)
  const remaining = { ...reopenSettings(choices, [...openSettings, 'tuned']), goal }
  if (!choices.transforms) return remaining
  const beyondSearch = choices.transforms.filter((transform) => isBeyondSearch(transform, columns))
  const keptColumns = new Set(beyondSearch.map(({ column }) => column))
  return { ...remaining, transforms: choices.transforms.filter(({ column }) => keptColumns.has(column)) }
}
