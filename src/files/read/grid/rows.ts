import { counted } from '#core/phrases'
import { cellText, type FileCell, type RowBatch } from '#core/table/batch'
import { Occurrences } from '#core/table/occurrences'
import { type ReadOptions, type ReadRemedy, type ReadWarning, separators } from '#core/table/read-options'
import { limits } from '../bytes/limits'
import type { RecordedLayout } from '../bytes/source'
import { addsUp, FOOTER_ROWS, type HeldRow, isLabelledTotal, isNote, isSubtotal, mayBeTotal } from './footer'
import { filledCells, type Grid, type GridPass, isBlank, isDelimited } from './grid'
import { findShape, type Shape } from './shape'
import { firstSummary, isNamedTotal } from './summary-rows'
import type { Purpose, TablePass, TableReader } from './table-reader'

/** Finds the table within a grid. */
export async function gridReader(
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
    form: {
      storesNumbers,
      continental: separator === separators.semicolon,
      writesPoints: storesNumbers || separator === separators.comma
    },
    layout: { sheets, sheet, separator, quote, skipLines },
    read: (work, headOnly = false) => new RowPass(grid, shape, options, { ...purpose, work, headOnly })
  }
}

/** Each batch visits every column, so a very wide table's rows are gathered first. */
const LEAST_BATCH_ROWS = 50
/** A grid's batch comes from at most 64 KB, so this is about 2 MB of text. */
const HEAD_BATCHES = 32
const LEAST_HEAD_ROWS = 10

type LongRowFate = 'cut' | 'marked' | 'dropped'

const fateWords: Record<LongRowFate, string> = { cut: 'cut short', marked: 'not scored', dropped: 'left out' }

class RowPass implements TablePass {
  endedAt: number | null = null
  private readonly pass: GridPass
  private readonly empty = new Occurrences()
  private readonly notes = new Occurrences()
  private readonly totals = new Occurrences()
  private readonly short = new Occurrences()
  private readonly long = new Occurrences()
  private readonly held: HeldRow[] = []
  private blanks = { line: 0, count: 0 }
  /** The long rows since the last row that was not, and the most cells in one of them. */
  private longRun = { count: 0, width: 0 }

  constructor(
    private readonly grid: Grid,
    private readonly shape: Shape,
    private readonly options: ReadOptions,
    private readonly purpose: Purpose
  ) {
    this.pass = grid.read()
  }

  /** What becomes of a row with too many cells. In a sheet, a cell to the right of the table cannot have shifted the others. */
  private get longRowFate(): LongRowFate {
    const { keepLongRows } = this.options
    if (keepLongRows ?? !isDelimited(this.grid)) return 'cut'
    return keepLongRows === undefined && this.purpose.marksShiftedRows ? 'marked' : 'dropped'
  }

  async *batches(): AsyncGenerator<RowBatch<FileCell>> {
    const { held } = this
    let taken = 0
    let fraction = 0
    for await (const batch of this.pass.batches) {
      if (
        this.purpose.headOnly &&
        taken >= HEAD_BATCHES &&
        held.length >= LEAST_HEAD_ROWS &&
        batch.rows.length > 0
      ) {
        this.endedAt = fraction
        break
      }
      // A workbook gives empty batches while it loads its text.
      if (batch.rows.length > 0 || isDelimited(this.grid)) taken++
      fraction = batch.fraction
      batch.rows.forEach((row, index) => this.hold(row, batch.lines[index]))
      await this.purpose.work.checkpoint()
      if (held.length >= FOOTER_ROWS + LEAST_BATCH_ROWS)
        yield* this.release(held.length - FOOTER_ROWS, fraction)
    }
    if (this.endedAt === null) await this.dropFooter()
    yield* this.release(held.length, 1)
  }

  private hold(row: FileCell[], line: number): void {
    const { blanks, options } = this
    if (line < this.shape.firstLine) return
    if (isBlank(row)) this.blanks = { line: blanks.line || line, count: blanks.count + 1 }
    else if (!options.keepNotes && this.isAside(row, line)) this.notes.add(line, filledCells(row).join(' '))
    else if (!options.keepTotals && isSubtotal(row, this.shape.body))
      this.totals.add(line, filledCells(row).join(' '))
    else {
      this.held.push({ row, line, blanks })
      if (blanks.count > 0) this.blanks = { line: 0, count: 0 }
    }
  }

  /** Units under the header, a comment, or the header again where files were joined. */
  private isAside(row: FileCell[], line: number): boolean {
    const { header, names, subheaderLines } = this.shape
    if (subheaderLines.includes(line)) return true
    const first = cellText(row[0])
    if (first.startsWith('#') && names.length > 1) {
      const misfit = isDelimited(this.grid) && row.length !== names.length && !/^#(?:\d|N\/A)/.test(first)
      if (misfit || (/^#[ #]/.test(first) && filledCells(row).length === 1)) return true
    }
    if (!header || first !== header[0]) return false
    if (names.length === 1 && this.shape.body.valueColumns.length === 0) return false
    return (
      header.every((name, column) => name === cellText(row[column] ?? '')) &&
      header.some((name) => this.shape.body.kindOf(name) === 'word')
    )
  }

  private async dropFooter(): Promise<void> {
    const { held, shape, options } = this
    const footer: { kind: Occurrences; line: number; text: string }[] = []
    let endsInData = false
    for (let index = held.length - 1; index >= 0 && held[index].line > shape.head.lines[0]; index--) {
      const row = held[index].row.map(cellText)
      const line = held[index].line
      const labelled = isLabelledTotal(row, line, shape)
      endsInData = labelled && (await isNamedTotal(held[index], shape, this.rowsAbove(line)))
      if (endsInData) break
      const total = labelled || (mayBeTotal(row, line, shape) && (await addsUp(row, this.rowsAbove(line))))
      if (!total && !isNote(row, this.standsApart(index), shape)) break
      if (total ? options.keepTotals : options.keepNotes) continue
      footer.unshift({ kind: total ? this.totals : this.notes, line, text: filledCells(row).join(' ') })
      held.splice(index, 1)
    }
    const totals = footer.filter(({ kind }) => kind === this.totals).length
    const keeps = endsInData || options.keepTotals
    const first = keeps
      ? held.length
      : await firstSummary(held, shape, totals, (line) => this.rowsAbove(line))
    for (const { row, line } of held.splice(first)) this.totals.add(line, filledCells(row).join(' '))
    for (const { kind, line, text } of footer) kind.add(line, text)
  }

  /** Whether only sparse rows lie between this held row and a blank line above it. */
  private standsApart(index: number): boolean {
    if (index === 0) return false
    const sparse = filledCells(this.held[index - 1].row).length <= this.shape.names.length / 2
    return this.held[index].blanks.count > 0 || (sparse && this.standsApart(index - 1))
  }

  private async *rowsAbove(end: number): AsyncGenerator<FileCell[][]> {
    for await (const { rows, lines } of this.grid.read().batches) {
      await this.purpose.work.checkpoint()
      yield rows.filter((_, index) => lines[index] >= this.shape.firstLine && lines[index] < end)
    }
  }

  private *release(count: number, fraction: number): Generator<RowBatch<FileCell>> {
    const width = this.shape.names.length
    // In a single column, a blank line is how a gap is written.
    const keepEmpty = this.options.keepEmptyRows ?? width === 1
    let batch: RowBatch<FileCell> = { rows: [], lines: [], ragged: [], fraction }
    const append = (row: FileCell[], line: number): number => {
      batch.lines.push(line)
      return batch.rows.push(row)
    }
    for (const { row, line, blanks } of this.held.splice(0, count)) {
      for (let blank = blanks.line; blank < blanks.line + blanks.count; blank++) {
        if (!keepEmpty) this.empty.add(blank)
        else if (append(Array<string>(width).fill(''), blank) * width > 100_000) {
          yield batch
          batch = { rows: [], lines: [], ragged: [], fraction }
        }
      }
      if (row.length <= width) this.longRun.count = 0
      if (row.length === width || this.resize(row, line, batch)) append(row, line)
    }
    if (batch.rows.length > 0) yield batch
  }

  /** Pads or cuts a row to the table's width. False if it is to be left out. */
  private resize(row: FileCell[], line: number, batch: RowBatch<FileCell>): boolean {
    const { names, header } = this.shape
    const overflows = row.length > names.length && !isBlank(row.slice(names.length))
    // A sheet stores no trailing blanks, and a separator after the last name promises no cell.
    const lacks = isDelimited(this.grid) && row.length < names.length && header?.[row.length] !== ''
    if (overflows) {
      this.long.add(line)
      this.longRun = { count: this.longRun.count + 1, width: Math.max(this.longRun.width, row.length) }
    }
    if (overflows && this.longRowFate === 'dropped') return false
    if (overflows && this.longRowFate === 'marked') (batch.shifted ??= []).push(batch.rows.length)
    if (lacks) this.short.add(line)
    if (overflows || lacks) batch.ragged.push(batch.rows.length)
    while (row.length < names.length) row.push('')
    row.length = names.length
    return true
  }

  encoding(): string | null {
    return this.pass.encoding()
  }

  warnings(): ReadWarning[] {
    const { empty, notes, totals, short, long } = this
    const columns = counted(this.shape.names.length, 'column')
    const rows = ({ count }: Occurrences, noun = 'row'): string =>
      `${counted(count, noun)} ${count === 1 ? 'was' : 'were'}`
    const keep = ({ count }: Occurrences, change: ReadOptions, how = ''): ReadRemedy => ({
      label: `Keep ${count === 1 ? 'it' : 'them'}${how}`,
      change
    })
    const added = long.count >= 3 && this.longRun.count === long.count && this.longRun.width <= limits.columns
    const longRows = added
      ? long.warning(
          'long-rows',
          `From line ${long.first[0].line} on, the rows have more cells than the table’s ${columns}, as if a column was added there. ${rows(long)} ${fateWords[this.longRowFate]}.`,
          { label: 'Read the extra cells as columns', change: { width: this.longRun.width } }
        )
      : this.longRowFate === 'cut'
        ? long.warning(
            'long-rows',
            `${rows(long)} cut to the table’s ${columns}, and may have values out of place: ${long.lines}.`
          )
        : long.warning(
            'long-rows',
            `${rows(long)} ${fateWords[this.longRowFate]} for having more cells than the table’s ${columns}: ${long.lines}. A separator within a value needs quotes around that value.`,
            keep(long, { keepLongRows: true }, ', without the extra cells')
          )
    return [
      ...this.pass.warnings(),
      ...this.shape.warnings,
      ...longRows,
      ...short.warning(
        'short-rows',
        `${rows(short)} short of the table’s ${columns}, and filled up with gaps: ${short.lines}.`
      ),
      ...totals.warning(
        'totals-row',
        `${rows(totals)} left out as a summary of the rows above: ${totals.cells}.`,
        keep(totals, { keepTotals: true })
      ),
      ...notes.warning(
        'skipped-notes',
        `${rows(notes, 'line')} skipped as notes or headings: ${notes.cells}.`,
        keep(notes, { keepNotes: true }, ' as data')
      ),
      ...empty.warning(
        'empty-rows',
        `${rows(empty, 'empty row')} skipped: ${empty.lines}.`,
        keep(empty, { keepEmptyRows: true })
      )
    ]
  }
}
