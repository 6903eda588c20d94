import type { Evaluation } from '#core/evaluate/evaluation'
import { featureColumns, sourceColumns } from '#core/features/preparation'
import type { SourceColumn } from '#core/features/source-column'
import { undefinedIn, withComputedFeatures } from '#core/formulas/compute'
import { without } from '#core/named'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { DriftMonitor } from '#core/predict/drift'
import { noteBits, NoteCounter, type ReadColumn } from '#core/predict/notes'
import { withoutOwnSupport } from '#core/predict/own-support'
import type { ScoringSummary } from '#core/predict/summary'
import { TrainingDataDetector } from '#core/predict/training-data'
import { trainingRowMarker } from '#core/predict/training-rows'
import { withinReach } from '#core/predict/within-reach'
import type { RowBatch } from '#core/table/batch'
import { allRows, type Column, columnNamed, type Table } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { type Predictions, takePredictions } from '#core/tasks/predictions'
import { negativeRows } from '#core/tasks/regression'
import { stage, type Work } from '#core/work'
import { describeRowNotes } from '#presentation/predictions'
import type { HeldOutRows } from './held-out-rows'
import { checkColumns, type Input } from './input'
import { sourceReader } from './read-columns'
import { TargetEvaluator } from './target-evaluator'

export interface ScoredBatch extends RowBatch {
  /** These rows have a place in `table` and `predictions`, but what stands there means nothing. */
  shifted: number[]
  /** Each row's place among all that are scored. */
  positions: Int32Array
  /** The features' columns, as the model read them. */
  table: Table
  predictions: Predictions
  /** Each row's notes, in words and as `noteBits`. */
  notes: { texts: string[]; bits: Uint16Array }
  /** As `TargetEvaluator` reads the target. Null if the input has none. */
  actual: Float64Array | null
}

/** The rows of `batches` whose numbers are in `wanted`, which ascends. */
async function* onlyRows(batches: AsyncIterable<RowBatch>, wanted: Int32Array): AsyncGenerator<RowBatch> {
  let first = 0
  let next = 0
  for await (const { rows, lines, ragged, shifted = [], fraction } of batches) {
    const kept: number[] = []
    while (wanted[next] < first + rows.length) kept.push(wanted[next++] - first)
    first += rows.length
    if (kept.length === 0) continue
    const placesOf = (marked: number[]): number[] => {
      const members = new Set(marked)
      return kept.flatMap((row, place) => (members.has(row) ? [place] : []))
    }
    yield {
      rows: kept.map((row) => rows[row]),
      lines: kept.map((row) => lines[row]),
      ragged: placesOf(ragged),
      shifted: placesOf(shifted),
      fraction
    }
  }
}

/** The batch with its shifted rows emptied, so that their cells count in no score and settle no doubt. */
function withoutShiftedCells(batch: RowBatch): RowBatch {
  if (!batch.shifted) return batch
  const rows = [...batch.rows]
  for (const row of batch.shifted) rows[row] = rows[row].map(() => '')
  return { ...batch, rows }
}

function withoutRows(table: Table, rows: number[]): Table {
  if (rows.length === 0) return table
  const dropped = new Set(rows)
  return takeRows(
    table,
    allRows(table.rowCount).filter((row) => !dropped.has(row))
  )
}

/** One pass over an input, in memory that does not grow with it. The window and the command both score through this. */
export class Scoring {
  private rowCount = 0
  private shiftedRows = 0
  readonly sources: SourceColumn[]
  private readonly computed: SourceColumn[]
  private readonly notes: NoteCounter
  private readonly drift: DriftMonitor
  private readonly trainingData: TrainingDataDetector
  private readonly target: TargetEvaluator | null

  /** With `heldOut`, the input is those rows, and they keep the predictions that they have. */
  constructor(
    readonly model: Model,
    readonly input: Input,
    readonly heldOut: HeldOutRows | null = null,
    /** How many reasons each row gets, once it is listed or written. */
    readonly reasonCount = 0
  ) {
    checkColumns(model, input)
    this.sources = sourceColumns(model.preparation)
    this.computed = without(featureColumns(model.preparation), this.sources)
    const watched = [...this.sources, ...this.computed]
    this.notes = new NoteCounter(watched, model.preparation.inputs)
    this.drift = new DriftMonitor(watched, model.data.trainingRows.length)
    this.trainingData = new TrainingDataDetector(model)
    this.target = typeof input.target === 'number' ? new TargetEvaluator(model, input, input.target) : null
  }

  async *batches(work: Work): AsyncGenerator<ScoredBatch> {
    const { model, input, heldOut } = this
    const readers = this.sources.map((source, index) => sourceReader(input, source, input.matches[index]))
    const markLearnt = heldOut || !this.target ? null : trainingRowMarker(model)
    const message = `Scoring ${input.source.name}`
    let done = 0
    const all = input.records.batches()
    for await (const batch of input.rows ? onlyRows(all, input.rows) : all) {
      const first = this.rowCount
      const rowCount = batch.rows.length
      const positions = allRows(rowCount).map((row) => first + row)
      const { ragged, shifted = [] } = batch
      const readable = withoutShiftedCells(batch)
      const read: ReadColumn[] = []
      for (const reader of readers) read.push(await reader(readable))
      const whole = withComputedFeatures(model.preparation, {
        rowCount,
        columns: read.map(({ column }) => column)
      })
      const columnOf = ({ name }: SourceColumn): Column => columnNamed(whole, name)
      for (const column of this.computed.map(columnOf))
        read.push({ column, unreadable: new Map(), isUndefined: undefinedIn(whole, column) })
      const table = { rowCount, columns: featureColumns(model.preparation).map(columnOf) }
      const reachable = withinReach(model.preparation.features, table)
      const predictions = heldOut
        ? takePredictions(heldOut.predictions, positions)
        : withoutOwnSupport(
            model,
            reachable,
            first,
            await predictRows(model, reachable, allRows(rowCount), stage(work, done, batch.fraction, message))
          )
      const actual = (await this.target?.add(readable, predictions, markLearnt?.(whole))) ?? null
      const watched = { rowCount, columns: read.map(({ column }) => column) }
      this.drift.add(withoutRows(watched, shifted).columns)
      this.trainingData.add(whole, first)
      this.rowCount += rowCount
      this.shiftedRows += shifted.length
      work.report({ message, fraction: (done = batch.fraction) })
      const negative = negativeRows(model.fittedTarget, predictions)
      const found = this.notes.add(read, rowCount, { ragged, negative, shifted })
      const notes = { texts: describeRowNotes(found), bits: Uint16Array.from(found, noteBits) }
      yield { ...batch, shifted, positions, table, predictions, actual, notes }
    }
  }

  /** Of the rows whose positions pass, as `summary` judges all. Null if none of them has a target to be judged by. */
  evaluationAmong(passes: (position: number) => boolean): Evaluation | null {
    return this.target?.result(passes)?.evaluation ?? null
  }

  /** Complete once the batches have ended. */
  summary(): ScoringSummary {
    return {
      rowCount: this.rowCount,
      scoredRows: this.rowCount - this.shiftedRows,
      notedRows: this.notes.notedRows,
      notes: this.notes.counts(),
      drift: this.drift.drift(),
      target: this.target?.result() ?? null,
      isTrainingData: !this.heldOut && this.trainingData.recognised,
      warnings: this.input.records.warnings()
    }
  }
}
