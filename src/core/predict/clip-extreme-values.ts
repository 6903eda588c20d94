import type { Feature } from '../features/preparation'
import type { ValueFeature } from '../features/value-feature'
import { findNamed } from '../named'
import { hasLevels, type Table } from '../table/table'

/** The maximum distance of a value from the training range, in scaled units. Even its 20th power is finite. */
const MAX_DISTANCE = 1e12

/** The range beyond which a feature's values are clipped. */
export function allowedRange({ deciles, scale }: ValueFeature): [min: number, max: number] {
  const trainingMin = deciles[0]
  const trainingMax = deciles[10]
  const allowance = MAX_DISTANCE * Math.max(scale, trainingMax - trainingMin)
  return [trainingMin - allowance, trainingMax + allowance]
}

/**
 * Clips values so extreme that a kernel would overflow. Their rows still get a prediction, on the same side of
 * the boundary.
 */
export function clipExtremeValues(features: Feature[], table: Table): Table {
  const columns = table.columns.map((column) => {
    const feature = findNamed(features, column.name)
    if (hasLevels(column) || !feature || !('deciles' in feature)) return column
    const [min, max] = allowedRange(feature)
    if (!column.values.some((value) => value < min || value > max)) return column
    return { ...column, values: column.values.map((value) => Math.max(min, Math.min(max, value))) }
  })
  return { ...table, columns }
}
