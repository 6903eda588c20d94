import { MarginError } from '#core/errors'
import { recordTable } from '#core/features/encode'
import type { FeatureValue } from '#core/features/preparation'
import { counted } from '#core/phrases'
import type { Top } from '#core/predict/listing'
import { cellAt } from '#core/table/table'
import { byTask } from '#core/tasks/by-task'
import { joinPredictions, type Predictions, takePredictions } from '#core/tasks/predictions'
import { evidenceFor } from '#core/tasks/test-predictions'
import type { Work } from '#core/work'
import type { OutputBatch } from './output'
import type { Scoring } from './scoring'

const CELLS_IN_A_BATCH = 50_000
/** The top rows are held in memory until the input ends, and as many again between prunings. */
const MOST_BYTES = 600e6
const BYTES_BESIDE_CONTENTS = 700

/** What rows are ranked by. A score tells apart what a probability rounds to 1, but only probabilities compare across folds. */
export function rankingOf({ heldOut }: Scoring, predictions: Predictions, label: number): Float64Array {
  return byTask(predictions, {
    classify: (own) => evidenceFor(own.scores && !heldOut ? { ...own, probabilities: null } : own, label),
    regress: ({ values }) => values
  })
}

interface RankedRow {
  key: number
  position: number
  line: number
  predictions: Predictions
  /** Its `Contents` as JSON. A cell itself may be a slice of a far longer string, which it would keep in memory. */
  contents: string
}

const bytesOf = ({ contents }: RankedRow): number => contents.length + BYTES_BESIDE_CONTENTS

type Contents = [cells: string[], record: FeatureValue[], note: string]

/** Scores all of the input, and then gives its top rows in order, ties as in the input. It holds at most twice as many. */
export async function* topRows(scoring: Scoring, top: Top, work: Work): AsyncGenerator<OutputBatch> {
  const kept: RankedRow[] = []
  let least = -Infinity
  let bytes = 0
  function prune(): void {
    kept.sort((a, b) => b.key - a.key || a.position - b.position).splice(top.rows)
    if (kept.length === top.rows) least = kept[top.rows - 1].key
    bytes = kept.reduce((sum, own) => sum + bytesOf(own), 0)
    if (bytes > MOST_BYTES)
      throw new MarginError(
        'too-large',
        `The top ${counted(top.rows, 'row')} take more memory than Margin has for them. Ask for fewer, or write all the predictions and sort those.`
      )
  }
  for await (const { rows, lines, positions, table, predictions, notes, shifted } of scoring.batches(work)) {
    const unscored = new Set(shifted)
    rankingOf(scoring, predictions, top.label).forEach((key, at) => {
      if (key <= least || unscored.has(at)) return
      const contents: Contents = [
        rows[at],
        table.columns.map((column) => cellAt(column, at)),
        notes.texts[at]
      ]
      kept.push({
        key,
        position: positions[at],
        line: lines[at],
        predictions: takePredictions(predictions, Int32Array.of(at)),
        contents: JSON.stringify(contents)
      })
      bytes += bytesOf(kept[kept.length - 1])
      if (kept.length >= 2 * top.rows || bytes > 2 * MOST_BYTES) prune()
    })
  }
  prune()
  const size = Math.ceil(CELLS_IN_A_BATCH / scoring.input.records.names.length)
  for (let first = 0; first < kept.length; first += size) {
    work.report({ message: 'Writing the rows', fraction: first / kept.length })
    await work.checkpoint()
    const some = kept.slice(first, first + size)
    const contents = some.map((own): Contents => JSON.parse(own.contents))
    yield {
      rows: contents.map(([cells]) => cells),
      shifted: [],
      lines: some.map(({ line }) => line),
      positions: Int32Array.from(some, ({ position }) => position),
      table: recordTable(
        scoring.model.preparation,
        contents.map(([, record]) => record)
      ),
      predictions: joinPredictions(some.map(({ predictions }) => predictions)),
      notes: { texts: contents.map(([, , note]) => note) },
      ranked: { label: top.label, ranks: Int32Array.from(some, (_, at) => first + at + 1) }
    }
  }
}
