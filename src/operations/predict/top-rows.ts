import { MarginError } from '#core/errors'
import { recordTable } from '#core/features/encode'
import type { FeatureValue } from '#core/features/preparation'
import { counted } from '#core/phrases'
import type { TopRowsRequest } from '#core/predict/listing'
import { cellAt } from '#core/table/table'
import { byTask } from '#core/tasks/by-task'
import { joinPredictions, type Predictions, takePredictions } from '#core/tasks/predictions'
import { evidenceFor } from '#core/tasks/test-predictions'
import type { Work } from '#core/work'
import type { OutputBatch } from './output'
import type { Scoring } from './scoring'

const CELLS_PER_BATCH = 50_000
/**
 * The memory limit for the top rows, which are held until the input ends. Between prunings, use can reach
 * twice this.
 */
const MAX_BYTES = 600e6
const OVERHEAD_BYTES_PER_ROW = 700

/**
 * Returns the values by which rows are ranked. These are the expected gains, if there are any. Otherwise scores are
 * preferred, since they still differ where probabilities round to 1. Held-out rows use probabilities, since the scores
 * of different folds cannot be compared.
 */
export function rankingOf({ heldOut }: Scoring, predictions: Predictions, label: number): Float64Array {
  return byTask(predictions, {
    classify(classPredictions) {
      // A row with no expected gain comes last.
      if (classPredictions.gains && label === 1)
        return classPredictions.gains.map((gain) => (Number.isNaN(gain) ? -Number.MAX_VALUE : gain))
      const ranksByScore = classPredictions.scores && !heldOut
      return evidenceFor(
        ranksByScore ? { ...classPredictions, probabilities: null } : classPredictions,
        label
      )
    },
    regress: ({ values }) => values
  })
}

interface RankedRow {
  key: number
  position: number
  line: number
  predictions: Predictions
  /**
   * The row's `Contents` as JSON. Serialising copies the cells. Without the copy, a cell that is a slice of a
   * much longer string would keep that whole string in memory.
   */
  contents: string
}

type Contents = [cells: string[], record: FeatureValue[], note: string]

function bytesOf({ contents }: RankedRow): number {
  return contents.length + OVERHEAD_BYTES_PER_ROW
}

/** Scores all of the input, and then yields its top rows in order. Tied rows keep the input's order. */
export async function* topRows(
  scoring: Scoring,
  top: TopRowsRequest,
  work: Work
): AsyncGenerator<OutputBatch> {
  const rankedRows = await collectTopRows(scoring, top, work)
  const rowsPerBatch = Math.ceil(CELLS_PER_BATCH / scoring.input.records.names.length)
  for (let first = 0; first < rankedRows.length; first += rowsPerBatch) {
    work.report({ message: 'Writing the rows', fraction: first / rankedRows.length })
    await work.checkpoint()
    const batch = rankedRows.slice(first, first + rowsPerBatch)
    const contents = batch.map((row): Contents => JSON.parse(row.contents))
    const records = contents.map(([, record]) => record)
    yield {
      rows: contents.map(([cells]) => cells),
      shifted: [],
      lines: batch.map(({ line }) => line),
      positions: Int32Array.from(batch, ({ position }) => position),
      table: recordTable(scoring.model.preparation, records),
      predictions: joinPredictions(batch.map(({ predictions }) => predictions)),
      notes: { texts: contents.map(([, , note]) => note) },
      ranked: { label: top.label, ranks: Int32Array.from(batch, (_, index) => first + index + 1) }
    }
  }
}

/** Gathers candidates until there are twice as many as wanted, and then prunes them to the best. */
async function collectTopRows(scoring: Scoring, top: TopRowsRequest, work: Work): Promise<RankedRow[]> {
  const kept: RankedRow[] = []
  let keyToBeat = -Infinity
  let bytes = 0

  function prune(): void {
    kept.sort((a, b) => b.key - a.key || a.position - b.position)
    kept.splice(top.rows)
    if (kept.length === top.rows) keyToBeat = kept[top.rows - 1].key
    bytes = kept.reduce((sum, row) => sum + bytesOf(row), 0)
    if (bytes > MAX_BYTES)
      throw new MarginError(
        'too-large',
        `Margin does not have enough memory for the top ${counted(top.rows, 'row')}. Ask for fewer, or write all the predictions and sort those.`
      )
  }

  for await (const { rows, lines, positions, table, predictions, notes, shifted } of scoring.batches(work)) {
    const unscored = new Set(shifted)
    rankingOf(scoring, predictions, top.label).forEach((key, row) => {
      if (key <= keyToBeat || unscored.has(row)) return
      const record = table.columns.map((column) => cellAt(column, row))
      const contents: Contents = [rows[row], record, notes.texts[row]]
      const candidate: RankedRow = {
        key,
        position: positions[row],
        line: lines[row],
        predictions: takePredictions(predictions, Int32Array.of(row)),
        contents: JSON.stringify(contents)
      }
      kept.push(candidate)
      bytes += bytesOf(candidate)
      if (kept.length >= 2 * top.rows || bytes > 2 * MAX_BYTES) prune()
    })
  }
  prune()
  return kept
}
