import type { Model } from '../pipeline/model'
import { flaggedVectors } from '../pipeline/outliers'
import type { Table } from '../table/table'
import type { Work } from '../work'
import { type Reason, reasonsFor } from './reasons'

const MAX_REASONS = 3
/** An outlier model predicts two classes, usual and unusual. The label of the unusual class. */
const UNUSUAL_LABEL = 1

export interface UnusualRow {
  row: number
  /** The score that the row would get if it were new. */
  score: number
  reasons: Reason[]
}

/** Lists the flagged rows of the table that a model was fitted on, the most unusual first. */
export async function unusualRows(
  model: Model,
  table: Table,
  work: Work,
  limit = Infinity
): Promise<UnusualRow[]> {
  const ranked = (await flaggedVectors(model, table, work)).slice(0, limit)
  const rows = Int32Array.from(ranked, ({ row }) => row)
  const reasons = await reasonsFor(
    model,
    { table, rows },
    { maxReasons: MAX_REASONS, labelOf: () => UNUSUAL_LABEL },
    work
  )
  return ranked.map(({ row, score }, at) => ({ row, score, reasons: reasons[at] }))
}
