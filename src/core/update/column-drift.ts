import { fitPreparation, sourceColumns } from '../features/preparation'
import { type Drift, DriftMonitor } from '../predict/drift'
import { allRows, type Table } from '../table/table'
import type { ColumnPair } from './match-rows'

/** Finds the later columns that have drifted from the earlier ones, as if a model had been trained on those. */
export function findColumnDrift({ rowCount }: Table, pairs: ColumnPair[]): Drift[] {
  // A computed column is treated as a plain one, since its inputs need not be among the pairs.
  const columns = pairs.map((pair) => {
    const { computed, ...plainColumn } = pair.before
    return plainColumn
  })
  const settings = { features: columns.map(({ name }) => name), scale: 'none' as const, transforms: [] }
  const preparation = fitPreparation({ rowCount, columns }, allRows(rowCount), settings)
  const monitor = new DriftMonitor(sourceColumns(preparation), rowCount)
  monitor.add(pairs.map(({ after }) => after))
  return monitor.drift()
}
