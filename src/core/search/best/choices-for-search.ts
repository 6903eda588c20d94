import type { Choices } from '../../defaults/decide'
import { reopenSettings } from '../../defaults/edit-choices'
import type { ColumnProfile } from '../../defaults/profile'
import type { Transform } from '../../features/transform'
import { findNamed } from '../../named'
import type { FitSettings } from '../../settings/settings'
import { searchedByBest } from './configuration'

/** True for a transform that the search never gives a feature, and that therefore holds something which only the user knows. */
function isBeyondSearch({ column, kind }: Transform, columns: ColumnProfile[]): boolean {
  if (kind === 'log' || kind === 'merge' || kind === 'order') return true
  const isNumber = findNamed(columns, column)?.type === 'number'
  return isNumber && (kind === 'levels' || kind === 'means' || kind === 'value')
}

/**
 * The choices that a search from the window starts with. The sliders only say where the user has been, so all that the search
 * can choose is left open. The current goal stays, as do class weights that were typed and transforms beyond the search.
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
