import { compareNames } from '../table/compare-names'
import { GAP, type LevelColumn } from '../table/table'
import type { FeatureKind } from './feature-kind'
import { levelNames, type LevelSource } from './source-column'

/** One 0/1 column for each level, then one for all the pooled levels if there are any. */
export interface CategoryFeature extends LevelSource {
  start: number
}

export const MOST_LEVELS = 100

function fit(column: LevelColumn, rows: Int32Array, start: number): CategoryFeature {
  const counts = new Int32Array(column.levels.length)
  let gaps = 0
  for (let index = 0; index < rows.length; index++) {
    const code = column.codes[rows[index]]
    if (code === GAP) gaps++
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
  return {
    name: column.name,
    type: 'category',
    start,
    ...(column.gaps && { gaps: column.gaps }),
    levels: kept.map(({ name }) => name),
    pooled: rarest.map(({ name }) => name),
    shares
  }
}

export const categoryKind: FeatureKind<CategoryFeature> = {
  fit,
  sources: (feature) => [feature],
  encodings(feature) {
    const names = levelNames(feature).map((level) => `${feature.name} = ${level}`)
    return [{ names, expression: { op: 'level', source: feature }, shift: 0, scale: 1, oneHot: true }]
  },
  decode: (feature, prepared) => levelNames(feature)[prepared.indexOf(1)] ?? null
}
