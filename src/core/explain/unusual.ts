import type { Model } from '../pipeline/model'
import { flaggedVectors } from '../pipeline/outliers'
import type { Table } from '../table/table'
import type { Work } from '../work'
import { type Reason, reasonsFor } from './reasons'

const MOST_REASONS = 3

export interface UnusualRow {
  row: number
  /** As if the row were new. */
  score: number
  reasons: Reason[]
}

/** The flagged rows of a model's own table, the most unusual first. */
export async function unusualRows(
  model: Model,
  table: Table,
  work: Work,
  most = Infinity
): Promise<UnusualRow[]> {
  const ranked = (await flaggedVectors(model, table, work)).slice(0, most)
  const rows = Int32Array.from(ranked, ({ row }) => row)
  const reasons = await reasonsFor(model, table, rows, { most: MOST_REASONS, labelOf: () => 1 }, work)
  return ranked.map(({ row, score }, at) => ({ row, score, reasons: reasons[at] }))
}
