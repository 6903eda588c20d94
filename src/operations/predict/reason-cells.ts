import { reasonsFor } from '#core/explain/reasons'
import { withinReach } from '#core/predict/within-reach'
import { allRows } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { unreported, type Work } from '#core/work'
import { describeReason } from '#presentation/reasons'
import type { ScoredBatch, Scoring } from './scoring'

export const reasonNames = ({ reasonCount }: Scoring): string[] =>
  Array.from({ length: reasonCount }, (_, place) => `reason_${place + 1}`)

/** For each row, one cell for each of `reasonNames`. A row with fewer reasons leaves the last ones empty. */
export async function reasonCells(
  { model, reasonCount }: Scoring,
  { table, predictions, ranked }: Pick<ScoredBatch, 'table' | 'predictions'> & { ranked?: { label: number } },
  work: Work
): Promise<(string | null)[][]> {
  // A ranked row's reasons say why it is so high, whichever side of the threshold it lies on.
  const labelOf = hasClasses(predictions)
    ? (row: number): number => ranked?.label ?? predictions.labels[row]
    : undefined
  const reasons = await reasonsFor(
    model,
    withinReach(model.preparation.features, table),
    allRows(table.rowCount),
    { most: reasonCount, labelOf },
    unreported(work)
  )
  return reasons.map((own) =>
    Array.from({ length: reasonCount }, (_, place) =>
      place < own.length ? describeReason(own[place]) : null
    )
  )
}
