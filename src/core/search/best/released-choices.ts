import type { Choices } from '../../defaults/decide'
import { reopened } from '../../defaults/edit-choices'
import type { ColumnProfile } from '../../defaults/profile'
import type { Transform } from '../../features/transform'
import { findNamed } from '../../named'
import type { FitSettings } from '../../settings/settings'
import { searchedByBest } from './configuration'

/** True for a transform that the search never gives a feature, so that it says something which the search cannot know. */
function isUsersOwn({ column, kind }: Transform, columns: ColumnProfile[]): boolean {
  if (kind === 'log' || kind === 'merge' || kind === 'order') return true
  const isNumber = findNamed(columns, column)?.type === 'number'
  return isNumber && (kind === 'levels' || kind === 'means' || kind === 'value')
}

/**
 * What a search from the window starts from. The sliders only say where the user has been, so all that the search can
 * choose is left open. The goal on show stays, as do class weights that were typed and the user's own transforms.
 */
export function choicesForSearch(choices: Choices, { goal }: FitSettings, columns: ColumnProfile[]): Choices {
  const hasTypedWeights = Array.isArray(choices.classWeights)
  const open = searchedByBest.filter((name) => name !== 'classWeights' || !hasTypedWeights)
  const released = { ...reopened(choices, [...open, 'tuned']), goal }
  if (!choices.transforms) return released
  const own = choices.transforms.filter((transform) => isUsersOwn(transform, columns))
  const kept = new Set(own.map(({ column }) => column))
  return { ...released, transforms: choices.transforms.filter(({ column }) => kept.has(column)) }
}
