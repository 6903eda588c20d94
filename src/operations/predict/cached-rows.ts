import { recordTable } from '#core/features/encode'
import type { FeatureValue } from '#core/features/preparation'
import { noteBits } from '#core/predict/notes'
import { cellAt, type Table } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { joinPredictions, type Predictions, takePredictions } from '#core/tasks/predictions'
import type { Work } from '#core/work'
import type { OutputBatch } from './output'
import type { ScoredBatch, Scoring } from './scoring'

/** What the window keeps of a scored input, for its table. Exports read the input again, and so have no limit. */
const MOST_BYTES = 400e6
const CELLS_IN_A_BATCH = 50_000
const SHIFTED = noteBits([{ code: 'shifted' }])

/** A batch whose cells lie end to end in one string, which takes a fraction of the memory of a string for each. */
interface Part extends Omit<ScoredBatch, 'rows' | 'lines' | 'ragged' | 'shifted' | 'fraction'> {
  text: string
  /** Where each cell starts, and where the last one ends. A separator follows each. */
  starts: Uint32Array
}

function pack({ rows, positions, table, predictions, notes, actual }: ScoredBatch): Part {
  const starts = new Uint32Array(rows.length * rows[0].length + 1)
  let cell = 0
  for (const row of rows) for (const text of row) starts[cell + 1] = starts[cell++] + text.length + 1
  const text = rows.map((row) => row.join('\n')).join('\n')
  return { text, starts, positions, table, predictions, notes, actual }
}

function bytesOf({ text, starts, table, predictions, notes }: Part): number {
  const classes = hasClasses(predictions) ? predictions.classes.length : 0
  const noted = notes.texts.reduce((sum, note) => sum + 2 * note.length, 0)
  const numbers = table.rowCount * (table.columns.length + 4 * classes + 4)
  return text.length + starts.byteLength + noted + 8 * numbers
}

/** Some of the cached rows, in some order. */
export interface Listing {
  positions: Int32Array
  /** For the top rows: the class that they are ranked for, and their ranks by position. */
  ranked?: { label: number; ranks: Int32Array }
}

/** The first rows of a scored input, as many as fit, by their position. */
export class CachedRows {
  readonly rowCount: number
  readonly predictions: Predictions
  private readonly width: number
  private readonly partOf: Int32Array

  private constructor(
    readonly scoring: Scoring,
    private readonly parts: Part[],
    readonly bytes: number
  ) {
    this.rowCount = parts.reduce((sum, { positions }) => sum + positions.length, 0)
    this.predictions = joinPredictions(parts.map(({ predictions }) => predictions))
    this.width = scoring.input.records.names.length
    this.partOf = new Int32Array(this.rowCount)
    parts.forEach(({ positions }, index) =>
      this.partOf.fill(index, positions[0], positions[0] + positions.length)
    )
  }

  /** Scores all of the input, so that its summary is whole. */
  static async of(scoring: Scoring, work: Work, mostBytes = MOST_BYTES): Promise<CachedRows> {
    const parts: Part[] = []
    let bytes = 0
    for await (const batch of scoring.batches(work)) {
      if (bytes < mostBytes) bytes += bytesOf(parts[parts.push(pack(batch)) - 1])
    }
    return new CachedRows(scoring, parts, bytes)
  }

  /** One cell as typed or, with `count`, several on separate lines. */
  text(position: number, column: number, count = 1): string {
    const [{ text, starts }, row] = this.locate(position)
    const first = row * this.width + column
    return text.slice(starts[first], starts[first + count] - 1)
  }

  note(position: number): { text: string; bits: number } {
    const [{ notes }, row] = this.locate(position)
    return { text: notes.texts[row], bits: notes.bits[row] }
  }

  /** False for a row with shifted cells. What `predictions` holds for it means nothing. */
  isScored(position: number): boolean {
    const [{ notes }, row] = this.locate(position)
    return (notes.bits[row] & SHIFTED) === 0
  }

  /** NaN where the target is unknown. */
  actual(position: number): number {
    const [{ actual }, row] = this.locate(position)
    return actual?.[row] ?? NaN
  }

  record(position: number): FeatureValue[] {
    const [{ table }, row] = this.locate(position)
    return table.columns.map((column) => cellAt(column, row))
  }

  /** The features' columns, for these rows. */
  features(positions: Int32Array): Table {
    const records = Array.from(positions, (position) => this.record(position))
    return recordTable(this.scoring.model.preparation, records)
  }

  async *batches({ positions: order, ranked }: Listing, work: Work): AsyncGenerator<OutputBatch> {
    const size = Math.ceil(CELLS_IN_A_BATCH / this.width)
    for (let first = 0; first < order.length; first += size) {
      work.report({ message: 'Writing the rows', fraction: first / order.length })
      await work.checkpoint()
      const positions = order.subarray(first, first + size)
      yield {
        positions,
        lines: [...positions],
        rows: Array.from(positions, (position) =>
          Array.from({ length: this.width }, (_, column) => this.text(position, column))
        ),
        shifted: [...positions.keys()].filter((row) => !this.isScored(positions[row])),
        table: this.features(positions),
        predictions: takePredictions(this.predictions, positions),
        notes: { texts: Array.from(positions, (position) => this.note(position).text) },
        ranked: ranked && { ...ranked, ranks: positions.map((position) => ranked.ranks[position]) }
      }
    }
  }

  private locate(position: number): [Part, number] {
    const part = this.parts[this.partOf[position]]
    return [part, position - part.positions[0]]
  }
}
