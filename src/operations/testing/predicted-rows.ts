import type { Cell } from '#core/table/table'
import { unattended } from '#core/work'
import { type OutputBatch, outputRows } from '../predict/output'
import type { Scoring } from '../predict/scoring'

/** Returns the header and the rows of an export. */
export async function predictedRows(
  scoring: Scoring,
  batches: AsyncIterable<OutputBatch> = scoring.batches(unattended),
  keepsText = true
): Promise<Cell[][]> {
  const output = await outputRows(scoring, batches, { storage: keepsText ? 'text' : 'numbers' }, unattended)
  return [output.names, ...(await Array.fromAsync(output.batches)).flat()]
}
