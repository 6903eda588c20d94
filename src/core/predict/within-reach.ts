import type { Feature } from '../features/preparation'
import { hasLevels, type Table } from '../table/table'

/** In prepared units. Even its twentieth power is a number. */
const REACH = 1e12

/** Pulls in a value so absurd that a kernel would overflow, so that its row still gets an answer on the same side. */
export function withinReach(features: Feature[], table: Table): Table {
  const columns = table.columns.map((column, index) => {
    const feature = features[index]
    if (hasLevels(column) || feature.type === 'category') return column
    const [lowest, highest] = [feature.deciles[0], feature.deciles[10]]
    const reach = REACH * Math.max(feature.scale, highest - lowest)
    if (!column.values.some((value) => value < lowest - reach || value > highest + reach)) return column
    return {
      ...column,
      values: column.values.map((value) => Math.max(lowest - reach, Math.min(highest + reach, value)))
    }
  })
  return { ...table, columns }
}
