import type { Evaluation } from '#core/evaluate/evaluation'
import { featureColumns, sourceColumns } from '#core/features/preparation'
import type { SourceColumn } from '#core/features/source-column'
import { undefinedRowTest, withComputedFeatures } from '#core/formulas/compute'
import { without } from '#core/named'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { DriftMonitor } from '#core/predict/drift'
import { noteBits, NoteCounter, type ReadColumn } from '#core/predict/notes'
import { withoutSelfInfluence } from '#core/pipeline/self-influence'
import type { ScoringSummary } from '#core/predict/summary'
import { TrainingDataDetector } from '#core/pipeline/training-data'
import { trainingRowMarker } from '#core/predict/training-rows'
import { clipExtremeValues } from '#core/predict/clip-extreme-values'
import type { RowBatch } from '#core/table/batch'
import { allRows, type Column, columnNamed, type Table } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { type Predictions, takePredictions } from '#core/tasks/predictions'
import { negativeRows } from '#core/tasks/regression'
import { stage, type Work } from '#core/work'
import { describeRowNotes } from '#presentation/predictions'
import { ExpectedGain } from './expected-gain'
import type { HeldOutRows } from './held-out-rows'
import { checkColumns, type Input } from './input'
import { type ColumnReader, sourceReader } from './read-columns'
import { TargetEvaluator } from './target-evaluator'

export interface ScoredBatch extends RowBatch {
  /**
   * Rows with their values in the wrong columns. Their entries in `table` and `predictions` are meaningless.
   */
  shifted: number[]
  /** A row's position is its index among all the rows that are scored. */
  positions: Int32Array
  /** The features, as the model read them. */
  table: Table
  predictions: Predictions
  /** Each row's notes, as text and as `noteBits`. */
  notes: { texts: string[]; bits: Uint16Array }
  /** The actual targets, as `TargetEvaluator` reads them. Null if the input has no target. */
  actual: Float64Array | null
}

interface ParsedBatch {
  /** The source columns come first, and then the computed ones. */
  readColumns: ReadColumn[]
  /** The source columns and the computed ones. */
  fullTable: Table
  features: Table
}

/** Keeps only the rows whose numbers are in `wanted`, which must be in ascending order. */
async function* onlyRows(batches: AsyncIterable<RowBatch>, wanted: Int32Array): AsyncGenerator<RowBatch> {
  let first = 0
  let next = 0
  for await (const { rows, lines, ragged, shifted = [], fraction } of batches) {
    const kept: number[] = []
    for (; wanted[next] < first + rows.length; next++) kept.push(wanted[next] - first)
    first += rows.length
    if (kept.length === 0) continue
    const keptIndexes = (marked: number[]): number[] => {
      const members = new Set(marked)
      return kept.flatMap((row, index) => (members.has(row) ? [index] : []))
    }
    yield {
      rows: kept.map((row) => rows[row]),
      lines: kept.map((row) => lines[row]),
      ragged: keptIndexes(ragged),
      shifted: keptIndexes(shifted),
      fraction
    }
  }
}

/** Empties the shifted rows of a batch, so that their cells affect neither a metric nor how a column is parsed. */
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

/** Scores an input in one pass, with bounded memory. Both the window and the command line use this class. */
export class Scoring {
  private rowCount = 0
  private shiftedRowCount = 0
  readonly sources: SourceColumn[]
  private readonly computed: SourceColumn[]
  private readonly notes: NoteCounter
  private readonly drift: DriftMonitor
  private readonly trainingData: TrainingDataDetector
  private readonly expectedGain: ExpectedGain
  private readonly target: TargetEvaluator | null

  /** If `heldOut` is set, the input is the held-out rows, and their existing predictions are reused. */
  constructor(
    readonly model: Model,
    readonly input: Input,
    readonly heldOut: HeldOutRows | null = null,
    /** The number of reasons to give for each row when it is listed or written. */
    readonly reasonCount = 0
  ) {
    checkColumns(model, input)
    this.sources = sourceColumns(model.preparation)
    this.computed = without(featureColumns(model.preparation), this.sources)
    const monitored = [...this.sources, ...this.computed]
    this.notes = new NoteCounter(monitored, model.preparation.inputs)
    this.drift = new DriftMonitor(monitored, model.data.trainingRows.length)
    this.trainingData = new TrainingDataDetector(model)
    this.expectedGain = new ExpectedGain(model, input)
    this.target = typeof input.target === 'number' ? new TargetEvaluator(model, input, input.target) : null
  }

  async *batches(work: Work): AsyncGenerator<ScoredBatch> {
    const { model, input, heldOut } = this
    const readers = this.sources.map((source, index) => sourceReader(input, source, input.matches[index]))
    const markTrainingRows = this.target && !heldOut ? trainingRowMarker(model) : null
    const message = `Scoring ${input.source.name}`
    const allBatches = input.records.batches()
    let fractionDone = 0
    for await (const batch of input.rows ? onlyRows(allBatches, input.rows) : allBatches) {
      const { ragged, shifted = [] } = batch
      const firstRow = this.rowCount
      const rowCount = batch.rows.length
      const positions = allRows(rowCount).map((row) => firstRow + row)

      const readable = withoutShiftedCells(batch)
      const { readColumns, fullTable, features } = await this.read(readable, readers)
      const withoutGains = heldOut
        ? takePredictions(heldOut.predictions, positions)
        : await this.predict(features, firstRow, stage(work, fractionDone, batch.fraction, message))
      const predictions = await this.expectedGain.addTo(withoutGains, readable, features)

      const actual = (await this.target?.add(readable, predictions, markTrainingRows?.(fullTable))) ?? null
      const monitored = { rowCount, columns: readColumns.map(({ column }) => column) }
      this.drift.add(withoutRows(monitored, shifted).columns)
      this.trainingData.add(fullTable, firstRow)
      this.rowCount += rowCount
      this.shiftedRowCount += shifted.length
      fractionDone = batch.fraction
      work.report({ message, fraction: fractionDone })

      const negative = negativeRows(model.fittedTarget, predictions)
      const rowNotes = this.notes.add(readColumns, rowCount, { ragged, negative, shifted })
      const notes = { texts: describeRowNotes(rowNotes), bits: Uint16Array.from(rowNotes, noteBits) }
      yield { ...batch, shifted, positions, table: features, predictions, actual, notes }
    }
  }

  /** Parses a batch's source columns, and computes the model's formulas from them. */
  private async read(batch: RowBatch, readers: ColumnReader[]): Promise<ParsedBatch> {
    const { preparation } = this.model
    const rowCount = batch.rows.length
    const readColumns: ReadColumn[] = []
    for (const reader of readers) readColumns.push(await reader(batch))
    const sourceTable = { rowCount, columns: readColumns.map(({ column }) => column) }
    const fullTable = withComputedFeatures(preparation, sourceTable)
    const columnOf = ({ name }: SourceColumn): Column => columnNamed(fullTable, name)
    for (const column of this.computed.map(columnOf))
      readColumns.push({ column, unreadable: new Map(), isUndefined: undefinedRowTest(fullTable, column) })
    const features = { rowCount, columns: featureColumns(preparation).map(columnOf) }
    return { readColumns, fullTable, features }
  }

  private async predict(features: Table, firstRow: number, work: Work): Promise<Predictions> {
    const { model } = this
    const clipped = clipExtremeValues(model.preparation.features, features)
    const predictions = await predictRows(model, clipped, allRows(features.rowCount), work)
    return withoutSelfInfluence(model, clipped, firstRow, predictions)
  }

  /** Evaluates only the rows whose positions pass a test. Returns null if none of them has a target. */
  evaluationAmong(passes: (position: number) => boolean): Evaluation | null {
    return this.target?.result(passes)?.evaluation ?? null
  }

  /** The summary is complete once the batches have ended. */
  summary(): ScoringSummary {
    return {
      rowCount: this.rowCount,
      scoredRows: this.rowCount - this.shiftedRowCount,
      notedRows: this.notes.notedRows,
      notes: this.notes.counts(),
      drift: this.drift.drift(),
      target: this.target?.result() ?? null,
      isTrainingData: !this.heldOut && this.trainingData.recognised,
      lackedStakeColumns: this.expectedGain.lackedColumns,
      warnings: this.input.records.warnings()
    }
  }
}
