import type { Feature } from '../features/preparation'
import { findNamed } from '../named'
import { hasLevels, type Table } from '../table/table'

/** The maximum distance of a value from the training range, in scaled units. Even its 20th power is finite. */
const MAX_DISTANCE = 1e12

/**
 * Clips values so extreme that a kernel would overflow. Their rows still get a prediction, on the same side of
 * the boundary.
 */
export function clipExtremeValues(features: Feature[], table: Table): Table {
  const columns = table.columns.map((column) => {
    const feature = findNamed(features, column.name)
    if (hasLevels(column) || !feature || !('deciles' in feature)) return column
    const trainingMin = feature.deciles[0]
    const trainingMax = feature.deciles[10]
    const allowance = MAX_DISTANCE * Math.max(feature.scale, trainingMax - trainingMin)
    const min = trainingMin - allowance
    const max = trainingMax + allowance
    if (!column.values.some((value) => value < min || value > max)) return column
    return { ...column, values: column.values.map((value) => Math.max(min, Math.min(max, value))) }
  })
  return { ...table, columns }
}
