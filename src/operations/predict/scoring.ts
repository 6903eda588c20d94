import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { DriftWatch } from '#core/predict/drift'
import { NoteKeeper, type RowNotes } from '#core/predict/notes'
import type { ScoringSummary } from '#core/predict/summary'
import { TrainingRowsWatch } from '#core/predict/training-rows'
import { withinReach } from '#core/predict/within-reach'
import type { RowBatch } from '#core/table/batch'
import { allRows, type Table } from '#core/table/table'
import { type Predictions, takePredictions } from '#core/tasks/predictions'
import { stage, type Work } from '#core/work'
import { type Input, missingColumns, missingColumnsError } from './input'
import { featureReader } from './read-columns'
import { Truth } from './truth'
import type { UnseenRows } from './unseen-rows'

export interface ScoredBatch extends RowBatch {
  /** Each row's place among all that are scored. */
  positions: Int32Array
  /** The features, as the model read them. */
  table: Table
  predictions: Predictions
  notes: RowNotes
  /** As `Truth` reads the target. Null if the input has none. */
  actual: Float64Array | null
}

/** The rows of `batches` whose numbers are in `wanted`, which ascends. */
async function* onlyRows(batches: AsyncIterable<RowBatch>, wanted: Int32Array): AsyncGenerator<RowBatch> {
  let [first, next] = [0, 0]
  for await (const { rows, lines, ragged, fraction } of batches) {
    const kept: number[] = []
    while (wanted[next] < first + rows.length) kept.push(wanted[next++] - first)
    first += rows.length
    if (kept.length === 0) continue
    const wasRagged = new Set(ragged)
    yield {
      rows: kept.map((row) => rows[row]),
      lines: kept.map((row) => lines[row]),
      ragged: kept.flatMap((row, place) => (wasRagged.has(row) ? [place] : [])),
      fraction
    }
  }
}

/** One pass over an input, in memory that does not grow with it. The window and the command both score through this. */
export class Scoring {
  private rowCount = 0
  private readonly notes: NoteKeeper
  private readonly drift: DriftWatch
  private readonly trainingRows: TrainingRowsWatch
  private readonly truth: Truth | null

  /** With `unseen`, the input is those rows, and they keep the predictions that they have. */
  constructor(
    readonly model: Model,
    readonly input: Input,
    readonly unseen: UnseenRows | null = null
  ) {
    const missing = missingColumns(model, input)
    if (missing.length > 0) throw missingColumnsError(missing, input)
    this.notes = new NoteKeeper(model.preparation.features)
    this.drift = new DriftWatch(model.preparation.features, model.data.trainingRows.length)
    this.trainingRows = new TrainingRowsWatch(model)
    this.truth = typeof input.target === 'number' ? new Truth(model.fittedTarget, input, input.target) : null
  }

  async *batches(work: Work): AsyncGenerator<ScoredBatch> {
    const { model, input, unseen } = this
    const readers = model.preparation.features.map((feature, index) =>
      featureReader(input, feature, input.features[index])
    )
    const message = `Scoring ${input.source.name}`
    let done = 0
    for await (const batch of input.rows
      ? onlyRows(input.records.batches(), input.rows)
      : input.records.batches()) {
      const [first, rowCount] = [this.rowCount, batch.rows.length]
      const positions = allRows(rowCount).map((row) => first + row)
      const read = []
      for (const reader of readers) read.push(await reader(batch))
      const table = { rowCount, columns: read.map(({ column }) => column) }
      const predictions = unseen
        ? takePredictions(unseen.predictions, positions)
        : await predictRows(
            model,
            withinReach(model.preparation.features, table),
            allRows(rowCount),
            stage(work, done, batch.fraction, message)
          )
      const actual = (await this.truth?.add(batch, predictions)) ?? null
      this.drift.add(table.columns)
      this.trainingRows.add(table, first)
      this.rowCount += rowCount
      work.report({ message, fraction: (done = batch.fraction) })
      yield {
        ...batch,
        positions,
        table,
        predictions,
        actual,
        notes: this.notes.note(read, rowCount, batch.ragged)
      }
    }
  }

  /** Complete once the batches have ended. */
  summary(): ScoringSummary {
    return {
      rowCount: this.rowCount,
      notedRows: this.notes.notedRows,
      notes: this.notes.counts(),
      shifts: this.drift.shifts(),
      target: this.truth?.scores() ?? null,
      isTrainingData: !this.unseen && this.trainingRows.recognised,
      warnings: this.input.records.warnings()
    }
  }
}
