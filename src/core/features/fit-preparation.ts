import { MarginError } from '../errors'
import { meanAndDeviation, quantilesOf } from '../numeric/statistics'
import { compareNames } from '../table/compare-names'
import { columnNamed, GAP, hasLevels, type LevelColumn, type Table, type ValueColumn } from '../table/table'
import {
  type CategoryFeature,
  featureWidth,
  type Preparation,
  type Scaling,
  type ValueFeature
} from './preparation'

export const MOST_LEVELS = 100
const TENTHS = Array.from({ length: 11 }, (_, tenth) => tenth / 10)

/** Learns medians, scales and levels from `rows` alone. */
export function fitPreparation(
  table: Table,
  rows: Int32Array,
  names: string[],
  scaling: Scaling
): Preparation {
  const byName = new Map(table.columns.map((column) => [column.name, column]))
  const scratch = new Float64Array(rows.length)
  let columns = 0
  const features = names.map((name) => {
    const column = byName.get(name) ?? columnNamed(table, name)
    const feature = hasLevels(column)
      ? fitCategory(column, rows, columns)
      : fitValues(column, rows, columns, scaling, scratch)
    columns += featureWidth(feature)
    return feature
  })
  return { scaling, features, columns }
}

function fitValues(
  column: ValueColumn,
  rows: Int32Array,
  start: number,
  scaling: Scaling,
  scratch: Float64Array
): ValueFeature {
  let present = 0
  for (let index = 0; index < rows.length; index++) {
    const value = column.values[rows[index]]
    if (!Number.isNaN(value)) scratch[present++] = value
  }
  const deciles = quantilesOf(present > 0 ? scratch.subarray(0, present) : Float64Array.of(0), TENTHS)
  const [lowest, median, highest] = [deciles[0], deciles[5], deciles[10]]

  // The scale is that of the column as the model sees it: with its gaps filled.
  const { mean, deviation } = meanAndDeviation(scratch.fill(median, present))
  if (!Number.isFinite(deviation)) {
    throw new MarginError(
      'values-too-large',
      `The values of “${column.name}” are too large to compute with. Leave the column out, or divide it by a constant.`
    )
  }
  const [shift, spread] =
    scaling === 'standard' ? [mean, deviation] : scaling === 'minmax' ? [lowest, highest - lowest] : [0, 1]
  const written =
    column.type === 'date'
      ? { dateOrder: column.dateOrder, hasTime: column.hasTime }
      : { decimalMark: column.decimalMark }
  const gapShare = 1 - present / rows.length
  return {
    name: column.name,
    type: column.type,
    start,
    ...(column.gaps && { gaps: column.gaps }),
    median,
    shift,
    scale: spread || 1,
    deciles,
    deviation,
    gapShare,
    ...written
  }
}

function fitCategory(column: LevelColumn, rows: Int32Array, start: number): CategoryFeature {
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
