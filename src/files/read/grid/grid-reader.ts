// Reads the table in a grid. Yields only the data rows, each with exactly one cell per column.
import type { FileCell, RowBatch } from '#core/table/batch'
import { type ReadOptions, type ReadWarning, separators } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { RecordedLayout } from '../bytes/source'
import type { RowStream } from './column-statistics'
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
import { MIN_HEAD_ROWS, type ReadContext, type TablePass, type TableReader } from './table-reader'
import { isLeadingTotal, isSubtotal } from './totals'

export async function openGridReader(
  grid: Grid,
  options: ReadOptions,
  context: ReadContext,
  recorded?: RecordedLayout
): Promise<TableReader> {
  const shape = await findShape(grid, options, recorded)
  if (!options.keepTotals) await setAsideLeadingTotal(grid, shape, context)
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
    visibleSheets: grid.visibleSheets,
    read: (work, headOnly = false) => new RowPass(grid, shape, options, { ...context, work, headOnly })
  }
}

/** Streams the grid's rows from `firstLine` up to, but not including, `endLine`. */
async function* rowsBetween(grid: Grid, firstLine: number, endLine: number, work: Work): RowStream {
  for await (const { rows, lines } of grid.read().batches) {
    await work.checkpoint()
    yield rows.filter((_, index) => lines[index] >= firstLine && lines[index] < endLine)
  }
}

/** If the first row of data is a total, records its line in `shape` and takes it out of the head. */
async function setAsideLeadingTotal(grid: Grid, shape: Shape, { work }: ReadContext): Promise<void> {
  const { rows, lines } = shape.head
  if (!(await isLeadingTotal(shape, rowsBetween(grid, lines[0] + 1, Infinity, work)))) return
  shape.leadingTotalLine = lines[0]
  shape.head = { rows: rows.slice(1), lines: lines.slice(1) }
}

/** Each batch has a cost per column, so batches need several rows even for a very wide table. */
const MIN_BATCH_ROWS = 50
/** The approximate number of cells per batch when a long run of blank lines is kept. */
const MAX_BLANK_CELLS = 100_000
/** The number of batches in a `headOnly` pass. Each comes from at most 64 KB, so the total is about 2 MB. */
const HEAD_BATCHES = 32

function treatmentOfLongRows(
  grid: Grid,
  { keepLongRows }: ReadOptions,
  context: ReadContext
): LongRowTreatment {
  if (keepLongRows !== undefined) return keepLongRows ? 'cut' : 'drop'
  // In a sheet, a cell to the right of the table cannot have shifted the others.
  if (!isDelimited(grid)) return 'cut'
  return context.marksShiftedRows ? 'mark' : 'drop'
}

const rowText = (row: FileCell[]): string => filledCells(row).join(' ')

/** One pass over the table. The most recent rows are buffered, because they may be a footer if the file ends there. */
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
    private readonly context: ReadContext
  ) {
    this.gridPass = grid.read()
    this.longRowTreatment = treatmentOfLongRows(grid, options, context)
    this.oddRows = new OddRows(shape.names.length, this.longRowTreatment)
  }

  async *batches(): AsyncGenerator<RowBatch<FileCell>> {
    const { headOnly, work } = this.context
    let batchCount = 0
    let fraction = 0
    for await (const batch of this.gridPass.batches) {
      const hasRows = batch.rows.length > 0
      const hasReadHead = batchCount >= HEAD_BATCHES && this.pending.length >= MIN_HEAD_ROWS
      if (headOnly && hasReadHead && hasRows) {
        this.endedAt = fraction
        break
      }
      // A workbook yields empty batches while it loads its shared strings. They are not counted.
      if (hasRows || isDelimited(this.grid)) batchCount++
      fraction = batch.fraction
      batch.rows.forEach((row, index) => this.takeRow(row, batch.lines[index]))
      await work.checkpoint()
      const releasableCount = this.pending.length - MAX_FOOTER_ROWS
      if (releasableCount >= MIN_BATCH_ROWS) yield* this.release(releasableCount, fraction)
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

  /** Adds a grid row to `pending`, unless it is above the table, blank, a note, a leading total or a subtotal. */
  private takeRow(row: FileCell[], line: number): void {
    const { blanks, options, shape } = this
    if (line < shape.firstLine) return
    if (isBlank(row)) {
      this.blanks = { firstLine: blanks.count > 0 ? blanks.firstLine : line, count: blanks.count + 1 }
    } else if (!options.keepNotes && isNoteAmongRows(row, line, shape, isDelimited(this.grid))) {
      this.oddRows.notes.add(line, rowText(row))
    } else if (!options.keepTotals && (line === shape.leadingTotalLine || isSubtotal(row))) {
      this.oddRows.totals.add(line, rowText(row))
    } else {
      this.pending.push({ row, line, blanksAbove: blanks })
      if (blanks.count > 0) this.blanks = { firstLine: 0, count: 0 }
    }
  }

  private async dropFooter(): Promise<void> {
    const { grid, shape, context } = this
    const firstLine = shape.leadingTotalLine ? shape.leadingTotalLine + 1 : shape.firstLine
    const end = {
      rows: this.pending,
      shape,
      rowsAbove: (line: number) => rowsBetween(grid, firstLine, line, context.work)
    }
    const { dataRows, totals, notes } = await splitOffFooter(end, this.options)
    this.pending = dataRows
    for (const { row, line } of totals) this.oddRows.totals.add(line, rowText(row))
    for (const { row, line } of notes) this.oddRows.notes.add(line, rowText(row))
  }

  /** Yields the first `count` pending rows, including blank lines if the options keep them. */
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
    // Short rows are normal in a sheet, which omits trailing blanks, and under a header that ends with a separator.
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
