// Chooses the default transforms of each column.
import { MAX_LEVELS } from '../features/category-feature'
import type { TransformKind } from '../features/transform'
import { without } from '../named'
import { usualTerms } from '../settings/text-defaults'
import { type Column, hasLevels } from '../table/table'
import type { Work } from '../work'
import { transformsForDate } from './date-transforms'
import type { TrainingSample } from './training-sample'
import { countValues } from './exclusion'
import { transformsForNumber } from './number-transforms'
import { findCodes } from './numbered-labels'
import { wordsPredictTarget } from './prose'

/** Returns the transforms that encode a column as a category. A category with too many levels gets target means. */
export function transformsForLabels(column: Column): TransformKind[] {
  const hasTooManyLevels = countValues(column, MAX_LEVELS + 1).distinct > MAX_LEVELS
  if (hasTooManyLevels) return ['means']
  return column.type === 'category' ? [] : ['levels']
}

/**
 * Returns no transforms for a date or text that does not predict the target, unless the table has no other features.
 */
function transformsForDateOrText(column: Column, sample: TrainingSample): TransformKind[] {
  const hasNoOtherFeatures = sample.features.length === 0
  if (column.type === 'date') {
    const parts = transformsForDate(column, sample)
    return parts.length === 0 && hasNoOtherFeatures ? ['trend'] : parts
  }
  return hasLevels(column) && (hasNoOtherFeatures || wordsPredictTarget(column, sample)) ? usualTerms : []
}

/** Chooses transforms for the sample's features and for `datesAndTexts`. The result omits columns that need none. */
export async function chooseTransforms(
  sample: TrainingSample,
  datesAndTexts: Column[],
  work: Work
): Promise<Map<string, TransformKind[]>> {
  const kindsByName = new Map<string, TransformKind[]>()
  const codes = findCodes(sample)
  for (const column of codes) kindsByName.set(column.name, transformsForLabels(column))
  for (const column of without(sample.features, codes)) {
    await work.checkpoint()
    const kinds = column.type === 'number' ? transformsForNumber(column, sample) : transformsForLabels(column)
    if (kinds.length > 0) kindsByName.set(column.name, kinds)
  }
  for (const column of datesAndTexts) {
    await work.checkpoint()
    const kinds = transformsForDateOrText(column, sample)
    if (kinds.length > 0) kindsByName.set(column.name, kinds)
  }
  return kindsByName
}
