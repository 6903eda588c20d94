import { type Batch, cellText, type FileCell } from './batch'
import { capacityFor, resizeBuffer } from './column-arrays'
import { Dictionary } from './dictionary'
import type { AppliedChoices } from './read-options'

/** The estimated memory overhead of each distinct text, in addition to its characters. */
const BYTES_PER_TEXT = 80

/** Long loops over a column's cells check for cancellation at this interval. */
export const CELLS_BETWEEN_CHECKPOINTS = 20_000

/** Collects a column's cells unchanged in a dictionary, so that the column can later be converted to any type. */
export class TextCollector {
  length = 0
  /** For each row, the index of its cell in `texts`. */
  codes = new Int32Array(0)
  /** The estimated memory use of the dictionary. */
  bytes = 0
  private readonly dictionary = new Dictionary()
  /** The distinct cells. `counts` and `firstLines` have an item for each. */
  readonly texts = this.dictionary.texts
  readonly counts: number[] = []
  readonly firstLines: number[] = []
  /** The codes of the fractions that the file stores as numbers. Their point is a decimal point in any file. */
  private readonly storedFractions = new Set<number>()

  constructor(readonly choices: AppliedChoices) {}

  add({ rows, lines }: Batch<FileCell>, column: number, expectedRows = 0): void {
    const neededRows = this.length + rows.length
    if (neededRows > this.codes.length) this.resize(capacityFor(neededRows, expectedRows))
    const { dictionary, codes, counts } = this
    for (let index = 0, row = this.length; index < rows.length; index++, row++) {
      const cell = rows[index][column]
      const text = cellText(cell)
      const code = dictionary.codeOf(text)
      codes[row] = code
      if (code < counts.length) counts[code]++
      else {
        counts.push(1)
        this.firstLines.push(lines[index])
        if (typeof cell === 'number' && !Number.isInteger(cell)) this.storedFractions.add(code)
        this.bytes += text.length + BYTES_PER_TEXT
      }
    }
    this.length = neededRows
  }

  /** Returns a distinct cell as its file stores it. */
  cellOf(code: number): FileCell {
    return this.storedFractions.has(code) ? Number(this.texts[code]) : this.texts[code]
  }

  resize(capacity: number): void {
    this.codes = new Int32Array(resizeBuffer(this.codes, capacity), 0, capacity)
  }
}

/** A type is never ruled out early while the number of misfits is within either of these limits. */
const TOLERATED_MISFITS = 1000
const TOLERATED_MISFIT_SHARE = 0.06
const MANY_DISTINCT_MISFITS = 100

/** Counts misfits, the cells that do not fit the type being tried, so that a failing attempt can stop early. */
export class MisfitCounter {
  count = 0
  distinct = 0
  private lastCode = 0

  constructor(private readonly column: TextCollector) {}

  /** Counts all the cells with this code. The codes must come in ascending order. */
  add(code: number): void {
    this.count += this.column.counts[code]
    this.distinct++
    this.lastCode = code
  }

  /** The misfits are too many for typos, and seem to be most of the column. */
  get isMostOfColumn(): boolean {
    const { length } = this.column
    if (this.count <= Math.max(TOLERATED_MISFITS, TOLERATED_MISFIT_SHARE * length)) return false
    // A high count alone is not enough, because a single word such as “open” may come first and fill many rows.
    return this.count > length / 2 || this.distinct > Math.max(MANY_DISTINCT_MISFITS, this.lastCode / 2)
  }
}
