import { reasonsFor } from '#core/explain/reasons'
import { clipExtremeValues } from '#core/predict/clip-extreme-values'
import { allRows } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { unreported, type Work } from '#core/work'
import { describeReason } from '#presentation/reasons'
import type { ScoredBatch, Scoring } from './scoring'

export function reasonNames({ reasonCount }: Scoring): string[] {
  return Array.from({ length: reasonCount }, (_, index) => `reason_${index + 1}`)
}

/**
 * Returns the reason cells of each row, one for each of the `reasonNames`. A row with fewer reasons leaves
 * the last cells empty.
 */
export async function reasonCells(
  { model, reasonCount }: Pick<Scoring, 'model' | 'reasonCount'>,
  { table, predictions, ranked }: Pick<ScoredBatch, 'table' | 'predictions'> & { ranked?: { label: number } },
  work: Work
): Promise<(string | null)[][]> {
  // For top rows, explain the class that they are ranked for, even if another class is predicted.
  const labelOf = hasClasses(predictions)
    ? (row: number): number => ranked?.label ?? predictions.labels[row]
    : undefined
  const reasons = await reasonsFor(
    model,
    { table: clipExtremeValues(model.preparation.features, table), rows: allRows(table.rowCount) },
    { maxReasons: reasonCount, labelOf },
    unreported(work)
  )
  return reasons.map((rowReasons) =>
    Array.from({ length: reasonCount }, (_, index) =>
      index < rowReasons.length ? describeReason(rowReasons[index]) : null
    )
  )
}
