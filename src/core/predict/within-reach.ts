import type { Feature } from '../features/preparation'
import { findNamed } from '../named'
import { hasLevels, type Table } from '../table/table'

/** In prepared units. Even its twentieth power is a number. */
const REACH = 1e12

/** Pulls in a value so absurd that a kernel would overflow, so that its row still gets an answer on the same side. */
export function withinReach(features: Feature[], table: Table): Table {
  const columns = table.columns.map((column) => {
    const feature = findNamed(features, column.name)
    if (hasLevels(column) || !feature || !('deciles' in feature)) return column
    const lowest = feature.deciles[0]
    const highest = feature.deciles[10]
    const reach = REACH * Math.max(feature.scale, highest - lowest)
    const least = lowest - reach
    const most = highest + reach
    if (!column.values.some((value) => value < least || value > most)) return column
    return { ...column, values: column.values.map((value) => Math.max(least, Math.min(most, value))) }
  })
  return { ...table, columns }
}
