import { compareNames } from '../table/compare-names'
import { type Cell, MISSING, type LevelColumn } from '../table/table'
import type { FeatureChoices, FeatureKind } from './feature-kind'
import {
  type FittedLevelTransform,
  fitLevelTransforms,
  levelEncodings,
  mergedLevels
} from './level-transforms'
import { levelNames, type LevelSource } from './source-column'

export interface CategoryFeature extends LevelSource {
  start: number
  /** Without any, it has one 0/1 column for each level, then one for all the pooled levels if there are any. */
  transforms?: FittedLevelTransform[]
}

export const MOST_LEVELS = 100

function fit(column: LevelColumn, rows: Int32Array, start: number, choices: FeatureChoices): CategoryFeature {
  const counts = new Int32Array(column.levels.length)
  let gaps = 0
  for (let index = 0; index < rows.length; index++) {
    const code = column.codes[rows[index]]
    if (code === MISSING) gaps++
    else counts[code]++
  }
  const seen = column.levels
    .map((name, code) => ({ name, count: counts[code] }))
    .filter(({ count }) => count > 0)
  const room = MOST_LEVELS - Number(gaps > 0)
  // Ties go by name, so that neither the order of the rows nor the held-out rows decide.
  const rarest =
    seen.length > room
      ? seen.sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1)).splice(room - 1)
      : []
  const kept: { name: string | null; count: number }[] = seen.sort((a, b) => compareNames(a.name, b.name))
  if (gaps > 0) kept.push({ name: null, count: gaps })

  const shares = kept.map(({ count }) => count / rows.length)
  if (rarest.length > 0) shares.push(rarest.reduce((sum, { count }) => sum + count, 0) / rows.length)
  const source: CategoryFeature = {
    name: column.name,
    type: 'category',
    start,
    ...(column.gaps && { gaps: column.gaps }),
    levels: kept.map(({ name }) => name),
    pooled: rarest.map(({ name }) => name),
    shares
  }
  if (choices.marksDepartures && seen.length <= 1) {
    // Where the one level is sometimes missing, that is a difference between the rows too.
    const levels: FittedLevelTransform[] = kept.length > 1 ? [{ kind: 'levels' }] : []
    return { ...source, transforms: [...levels, { kind: 'departure' }] }
  }
  if (choices.transforms.length === 0) return source
  return { ...source, transforms: fitLevelTransforms(column, rows, source, choices) }
}

function decode(feature: CategoryFeature, prepared: Float64Array): Cell {
  const first = feature.transforms?.[0] ?? { kind: 'levels' }
  switch (first.kind) {
    case 'levels':
      return levelNames(feature)[prepared.indexOf(1)] ?? null
    case 'merge':
      return mergedLevels(feature, first.groups).names[prepared.indexOf(1)] ?? null
    case 'order':
      return first.levels[Math.round(first.shift + first.scale * prepared[0]) - 1] ?? null
    case 'departure':
      return prepared[0] === 0 ? feature.levels[0] : null
    case 'means':
      return null
  }
}

export const categoryKind: FeatureKind<CategoryFeature> = {
  fit,
  sources: (feature) => [feature],
  encodings: (feature) =>
    (feature.transforms ?? [{ kind: 'levels' }]).flatMap((transform) => levelEncodings(feature, transform)),
  decode
}
