import { recordTable } from '#core/features/encode'
import type { FeatureValue } from '#core/features/preparation'
import { noteBits } from '#core/predict/notes'
import { cellAt, type Table } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { joinPredictions, type Predictions, takePredictions } from '#core/tasks/predictions'
import type { Work } from '#core/work'
import type { OutputBatch } from './output'
import type { ScoredBatch, Scoring } from './scoring'

/**
 * The memory limit for the scored rows in the window's table. Exports read the input again, and so have no
 * limit.
 */
const MAX_BYTES = 400e6
const CELLS_PER_BATCH = 50_000
const SHIFTED_BIT = noteBits([{ code: 'shifted' }])

/**
 * A batch with all its cells joined into one string, which takes far less memory than one string for each
 * cell.
 */
interface PackedBatch extends Omit<ScoredBatch, 'rows' | 'lines' | 'ragged' | 'shifted' | 'fraction'> {
  text: string
  /** The offset of each cell in `text`, followed by one final offset. Cells are separated by newlines. */
  starts: Uint32Array
}

function pack({ rows, positions, table, predictions, notes, actual }: ScoredBatch): PackedBatch {
  const starts = new Uint32Array(rows.length * rows[0].length + 1)
  let cell = 0
  for (const row of rows) {
    for (const cellText of row) {
      starts[cell + 1] = starts[cell] + cellText.length + 1
      cell++
    }
  }
  const text = rows.map((row) => row.join('\n')).join('\n')
  return { text, starts, positions, table, predictions, notes, actual }
}

/**
 * Estimates a batch's memory in bytes. For each row's predictions it assumes four numbers per class, plus
 * four.
 */
function estimateBytes({ text, starts, table, predictions, notes }: PackedBatch): number {
  const classCount = hasClasses(predictions) ? predictions.classes.length : 0
  const noteBytes = notes.texts.reduce((sum, note) => sum + 2 * note.length, 0)
  const numberCount = table.rowCount * (table.columns.length + 4 * classCount + 4)
  return text.length + starts.byteLength + noteBytes + 8 * numberCount
}

/** A filtered and ordered selection of the cached rows. */
export interface Listing {
  positions: Int32Array
  /**
   * Set when the top rows are listed: the class that they are ranked for, and their ranks, indexed by
   * position.
   */
  ranked?: { label: number; ranks: Int32Array }
}

/** Holds the first rows of a scored input, as many as fit. A row's position is its index among the scored rows. */
export class CachedRows {
  readonly rowCount: number
  readonly predictions: Predictions
  private readonly columnCount: number
  private readonly batchIndexes: Int32Array

  private constructor(
    readonly scoring: Scoring,
    private readonly packedBatches: PackedBatch[],
    readonly bytes: number
  ) {
    this.rowCount = packedBatches.reduce((sum, { positions }) => sum + positions.length, 0)
    this.predictions = joinPredictions(packedBatches.map(({ predictions }) => predictions))
    this.columnCount = scoring.input.records.names.length
    this.batchIndexes = new Int32Array(this.rowCount)
    packedBatches.forEach(({ positions }, index) =>
      this.batchIndexes.fill(index, positions[0], positions[0] + positions.length)
    )
  }

  /** Scores all of the input, even the rows that do not fit, so that the summary is complete. */
  static async of(scoring: Scoring, work: Work, maxBytes = MAX_BYTES): Promise<CachedRows> {
    const packedBatches: PackedBatch[] = []
    let bytes = 0
    for await (const batch of scoring.batches(work)) {
      if (bytes >= maxBytes) continue
      const packed = pack(batch)
      packedBatches.push(packed)
      bytes += estimateBytes(packed)
    }
    return new CachedRows(scoring, packedBatches, bytes)
  }

  /** Returns the original text of one cell or, with `count`, several cells on separate lines. */
  text(position: number, column: number, count = 1): string {
    const { text, starts, positions } = this.batchAt(position)
    const row = position - positions[0]
    const first = row * this.columnCount + column
    return text.slice(starts[first], starts[first + count] - 1)
  }

  note(position: number): { text: string; bits: number } {
    const { notes, positions } = this.batchAt(position)
    const row = position - positions[0]
    return { text: notes.texts[row], bits: notes.bits[row] }
  }

  /** False for a row with shifted cells, whose entry in `predictions` means nothing. */
  isScored(position: number): boolean {
    const { notes, positions } = this.batchAt(position)
    const row = position - positions[0]
    return (notes.bits[row] & SHIFTED_BIT) === 0
  }

  /** Returns the row's actual target, or NaN if that is unknown. */
  actual(position: number): number {
    const { actual, positions } = this.batchAt(position)
    const row = position - positions[0]
    return actual?.[row] ?? NaN
  }

  record(position: number): FeatureValue[] {
    const { table, positions } = this.batchAt(position)
    const row = position - positions[0]
    return table.columns.map((column) => cellAt(column, row))
  }

  /** Builds a table of the features for these rows. */
  features(positions: Int32Array): Table {
    const records = Array.from(positions, (position) => this.record(position))
    return recordTable(this.scoring.model.preparation, records)
  }

  async *batches({ positions: order, ranked }: Listing, work: Work): AsyncGenerator<OutputBatch> {
    const rowsPerBatch = Math.ceil(CELLS_PER_BATCH / this.columnCount)
    for (let first = 0; first < order.length; first += rowsPerBatch) {
      work.report({ message: 'Writing the rows', fraction: first / order.length })
      await work.checkpoint()
      const positions = order.subarray(first, first + rowsPerBatch)
      yield {
        positions,
        lines: [...positions],
        rows: this.cells(positions),
        shifted: [...positions.keys()].filter((row) => !this.isScored(positions[row])),
        table: this.features(positions),
        predictions: takePredictions(this.predictions, positions),
        notes: { texts: Array.from(positions, (position) => this.note(position).text) },
        ranked: ranked && { ...ranked, ranks: positions.map((position) => ranked.ranks[position]) }
      }
    }
  }

  /** Yields only the input's cells of some rows. */
  async *cellBatches(positions: Int32Array, work: Work): AsyncGenerator<string[][]> {
    const rowsPerBatch = Math.ceil(CELLS_PER_BATCH / this.columnCount)
    for (let first = 0; first < positions.length; first += rowsPerBatch) {
      await work.checkpoint()
      yield this.cells(positions.subarray(first, first + rowsPerBatch))
    }
  }

  private cells(positions: Int32Array): string[][] {
    return Array.from(positions, (position) =>
      Array.from({ length: this.columnCount }, (_, column) => this.text(position, column))
    )
  }

  private batchAt(position: number): PackedBatch {
    return this.packedBatches[this.batchIndexes[position]]
  }
}
