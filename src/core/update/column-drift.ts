import { fitPreparation, sourceColumns } from '../features/preparation'
import { type Drift, DriftMonitor } from '../predict/drift'
import { allRows, type Table } from '../table/table'
import type { ColumnPair } from './match-rows'

/**
 * Measures the drift of each `after` column from its `before` column, which takes the role of the training
 * data.
 */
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
