// Reads the table within a grid: only its rows of data, each with one cell for each column.
import type { FileCell, RowBatch } from '#core/table/batch'
import { type ReadOptions, type ReadWarning, separators } from '#core/table/read-options'
import type { RecordedLayout } from '../bytes/source'
import { splitOffFooter } from './footer'
import {
  filledCells,
  type Grid,
  type GridPass,
  isBlank,
  isDelimited,
  MAX_FOOTER_ROWS,
  type PendingRow
} from './grid'
import { isNoteAmongRows } from './notes'
import { type LongRowTreatment, OddRows } from './odd-rows'
import { findShape, type Shape } from './shape'
import { MIN_HEAD_ROWS, type Purpose, type TablePass, type TableReader } from './table-reader'
import { isSubtotal } from './totals'

export async function openGridReader(
  grid: Grid,
  options: ReadOptions,
  purpose: Purpose,
  recorded?: RecordedLayout
): Promise<TableReader> {
  const shape = await findShape(grid, options, recorded)
  const { names, header, head, skipLines } = shape
  const { sheets = [], sheet = null, separator, quote } = grid
  const storesNumbers = !isDelimited(grid)
  return {
    names,
    header,
    head,
    hints: {
      storesNumbers,
      usesSemicolons: separator === separators.semicolon,
      impliesDecimalPoint: storesNumbers || separator === separators.comma
    },
    layout: { sheets, sheet, separator, quote, skipLines },
    read: (work, headOnly = false) => new RowPass(grid, shape, options, { ...purpose, work, headOnly })
  }
}

/** Each batch visits every column, so a very wide table's rows are gathered first. */
const MIN_BATCH_ROWS = 50
/** A long run of kept blank lines is handed on in batches of about this many cells. */
const MAX_BLANK_CELLS = 100_000
/** A grid's batch comes from at most 64 KB, so this is about 2 MB of text. */
const HEAD_BATCHES = 32

function treatmentOfLongRows(grid: Grid, { keepLongRows }: ReadOptions, purpose: Purpose): LongRowTreatment {
  if (keepLongRows !== undefined) return keepLongRows ? 'cut' : 'drop'
  // In a sheet, a cell to the right of the table cannot have shifted the others.
  if (!isDelimited(grid)) return 'cut'
  return purpose.marksShiftedRows ? 'mark' : 'drop'
}

const rowText = (row: FileCell[]): string => filledCells(row).join(' ')

/** One pass over the table. The last rows are always held back, since at the file's end they may turn out to be a footer. */
class RowPass implements TablePass {
  endedAt: number | null = null
  private readonly gridPass: GridPass
  private readonly longRowTreatment: LongRowTreatment
  private readonly oddRows: OddRows
  private pending: PendingRow[] = []
  /** The blank lines since the last row of data. */
  private blanks = { firstLine: 0, count: 0 }

  constructor(
    private readonly grid: Grid,
    private readonly shape: Shape,
    private readonly options: ReadOptions,
    private readonly purpose: Purpose
  ) {
    this.gridPass = grid.read()
    this.longRowTreatment = treatmentOfLongRows(grid, options, purpose)
    this.oddRows = new OddRows(shape.names.length, this.longRowTreatment)
  }

  async *batches(): AsyncGenerator<RowBatch<FileCell>> {
    const { headOnly, work } = this.purpose
    let batchCount = 0
    let fraction = 0
    for await (const batch of this.gridPass.batches) {
      const hasRows = batch.rows.length > 0
      const hasReadHead = batchCount >= HEAD_BATCHES && this.pending.length >= MIN_HEAD_ROWS
      if (headOnly && hasReadHead && hasRows) {
        this.endedAt = fraction
        break
      }
      // A workbook gives empty batches while it loads its text.
      if (hasRows || isDelimited(this.grid)) batchCount++
      fraction = batch.fraction
      batch.rows.forEach((row, index) => this.takeRow(row, batch.lines[index]))
      await work.checkpoint()
      const releasable = this.pending.length - MAX_FOOTER_ROWS
      if (releasable >= MIN_BATCH_ROWS) yield* this.release(releasable, fraction)
    }
    if (this.endedAt === null) await this.dropFooter()
    yield* this.release(this.pending.length, 1)
  }

  encoding(): string | null {
    return this.gridPass.encoding()
  }

  warnings(): ReadWarning[] {
    return [...this.gridPass.warnings(), ...this.shape.warnings, ...this.oddRows.warnings()]
  }

  /** Adds a row of the grid to those that are pending, unless it is plainly no data. */
  private takeRow(row: FileCell[], line: number): void {
    const { blanks, options, shape } = this
    if (line < shape.firstLine) return
    if (isBlank(row)) {
      this.blanks = { firstLine: blanks.count > 0 ? blanks.firstLine : line, count: blanks.count + 1 }
    } else if (!options.keepNotes && isNoteAmongRows(row, line, shape, isDelimited(this.grid))) {
      this.oddRows.notes.add(line, rowText(row))
    } else if (!options.keepTotals && isSubtotal(row)) {
      this.oddRows.totals.add(line, rowText(row))
    } else {
      this.pending.push({ row, line, blanksAbove: blanks })
      if (blanks.count > 0) this.blanks = { firstLine: 0, count: 0 }
    }
  }

  private async dropFooter(): Promise<void> {
    const end = { rows: this.pending, shape: this.shape, rowsAbove: (line: number) => this.rowsAbove(line) }
    const { dataRows, totals, notes } = await splitOffFooter(end, this.options)
    this.pending = dataRows
    for (const { row, line } of totals) this.oddRows.totals.add(line, rowText(row))
    for (const { row, line } of notes) this.oddRows.notes.add(line, rowText(row))
  }

  private async *rowsAbove(endLine: number): AsyncGenerator<FileCell[][]> {
    for await (const { rows, lines } of this.grid.read().batches) {
      await this.purpose.work.checkpoint()
      yield rows.filter((_, index) => lines[index] >= this.shape.firstLine && lines[index] < endLine)
    }
  }

  /** Hands on the first `count` of the pending rows, with any blank lines among them that are kept. */
  private *release(count: number, fraction: number): Generator<RowBatch<FileCell>> {
    const width = this.shape.names.length
    // In a single column, a blank line is how a missing value is written.
    const keepsEmptyRows = this.options.keepEmptyRows ?? width === 1
    let batch: RowBatch<FileCell> = { rows: [], lines: [], ragged: [], fraction }
    for (const { row, line, blanksAbove } of this.pending.splice(0, count)) {
      for (let offset = 0; offset < blanksAbove.count; offset++) {
        const blankLine = blanksAbove.firstLine + offset
        if (!keepsEmptyRows) {
          this.oddRows.empty.add(blankLine)
          continue
        }
        appendRow(batch, Array<string>(width).fill(''), blankLine)
        if (batch.rows.length * width > MAX_BLANK_CELLS) {
          yield batch
          batch = { rows: [], lines: [], ragged: [], fraction }
        }
      }
      if (row.length <= width) this.oddRows.endRunOfLongRows()
      if (row.length === width) appendRow(batch, row, line)
      else this.appendRaggedRow(batch, row, line)
    }
    if (batch.rows.length > 0) yield batch
  }

  /** Pads or cuts a row to the table's width, or leaves it out. */
  private appendRaggedRow(batch: RowBatch<FileCell>, row: FileCell[], line: number): void {
    const { names, header } = this.shape
    const width = names.length
    const index = batch.rows.length
    const isLong = row.length > width && !isBlank(row.slice(width))
    // A sheet stores no trailing blanks, and a separator after the last name promises no cell.
    const isShort = row.length < width && isDelimited(this.grid) && header?.[row.length] !== ''
    if (isLong) {
      this.oddRows.addLong(line, row.length)
      if (this.longRowTreatment === 'drop') return
      if (this.longRowTreatment === 'mark') {
        batch.shifted ??= []
        batch.shifted.push(index)
      }
    }
    if (isShort) this.oddRows.short.add(line)
    if (isLong || isShort) batch.ragged.push(index)
    while (row.length < width) row.push('')
    row.length = width
    appendRow(batch, row, line)
  }
}

function appendRow(batch: RowBatch<FileCell>, row: FileCell[], line: number): void {
  batch.rows.push(row)
  batch.lines.push(line)
}
