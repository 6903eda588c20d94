// Fits and encodes a categorical feature.
import { compareNames } from '../table/compare-names'
import { type Cell, MISSING, type LevelColumn } from '../table/table'
import type { FeatureChoices, FeatureKind } from './feature-kind'
import {
  type FittedLevelTransform,
  fitLevelTransforms,
  levelEncodings,
  mergeLevels
} from './level-transforms'
import { levelNames, type LevelSource } from './source-column'

export interface CategoryFeature extends LevelSource {
  start: number
  /** Without transforms, each level gets a 0/1 column, and any pooled levels share one more. */
  transforms?: FittedLevelTransform[]
}

/** A category has at most this many 0/1 columns. Beyond that, its rarest levels are pooled. */
export const MAX_LEVELS = 100

interface LevelCount {
  name: string
  count: number
}

/** Counts the rows at each level that occurs, and the rows whose value is missing. */
function countLevels(column: LevelColumn, rows: Int32Array): { levels: LevelCount[]; missingCount: number } {
  const counts = new Int32Array(column.levels.length)
  let missingCount = 0
  for (let index = 0; index < rows.length; index++) {
    const code = column.codes[rows[index]]
    if (code === MISSING) missingCount++
    else counts[code]++
  }
  const levels = column.levels
    .map((name, code) => ({ name, count: counts[code] }))
    .filter(({ count }) => count > 0)
  return { levels, missingCount }
}

/** Pools the rarest levels, so that the rest and the pool fit into `maxColumns`. */
function poolRarest(levels: LevelCount[], maxColumns: number): { kept: LevelCount[]; pooled: LevelCount[] } {
  if (levels.length <= maxColumns) return { kept: levels, pooled: [] }
  // Ties are broken by name, so that the result depends neither on the row order nor on the held-out rows.
  const commonestFirst = levels.toSorted((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1))
  return { kept: commonestFirst.slice(0, maxColumns - 1), pooled: commonestFirst.slice(maxColumns - 1) }
}

function fit(column: LevelColumn, rows: Int32Array, start: number, choices: FeatureChoices): CategoryFeature {
  const { levels, missingCount } = countLevels(column, rows)
  // Missing values are a level too, and take one of the columns.
  const { kept, pooled } = poolRarest(levels, missingCount > 0 ? MAX_LEVELS - 1 : MAX_LEVELS)
  const encoded: { name: string | null; count: number }[] = kept.toSorted((a, b) =>
    compareNames(a.name, b.name)
  )
  if (missingCount > 0) encoded.push({ name: null, count: missingCount })

  const shares = encoded.map(({ count }) => count / rows.length)
  if (pooled.length > 0) shares.push(pooled.reduce((sum, { count }) => sum + count, 0) / rows.length)
  const source: CategoryFeature = {
    name: column.name,
    type: 'category',
    start,
    ...(column.gaps && { gaps: column.gaps }),
    levels: encoded.map(({ name }) => name),
    pooled: pooled.map(({ name }) => name),
    shares
  }
  if (choices.marksDepartures && levels.length <= 1) {
    // If the only level is sometimes missing, the column does vary, so it keeps its one-hot columns too.
    const oneHot: FittedLevelTransform[] = encoded.length > 1 ? [{ kind: 'levels' }] : []
    return { ...source, transforms: [...oneHot, { kind: 'departure' }] }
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
      return mergeLevels(feature, first.groups, levelNames(feature)).names[prepared.indexOf(1)] ?? null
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
