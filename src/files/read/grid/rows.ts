import type { Batch } from '#core/table/collect'
import type { ReadOptions, ReadWarning } from '#core/table/read-options'
import { Occurrences } from '#core/table/occurrences'
import { counted } from '#core/phrases'
import type { Work } from '#core/work'
import { addsUp, isLabelledTotal, isNote, isSubtotal, mayBeTotal } from './footer'
import { filledCells, type Grid, type GridBatch, type GridPass, isBlank } from './grid'
import { kindOf } from './header'
import type { Shape } from './shape'

export interface RowBatch extends GridBatch {
  /** The rows, by their index here, that had too few or too many cells. */
  ragged: number[]
}

/** A footer is at most this many rows, which are held back until the file's end. */
const FOOTER_ROWS = 12
/** Each batch visits every column, so a very wide table's rows are gathered first. */
const LEAST_BATCH_ROWS = 50

/** One pass over the table's rows, each with exactly one cell for each column. */
export class RowPass {
  readonly grid: GridPass
  private readonly empty = new Occurrences()
  private readonly notes = new Occurrences()
  private readonly totals = new Occurrences()
  private readonly short = new Occurrences()
  private readonly long = new Occurrences()
  /** The blank lines since the last row. They count only once another row follows them. */
  private blanks = { line: 0, count: 0 }
  private readonly held: Batch & { blanks: { line: number; count: number }[] } = {
    rows: [],
    lines: [],
    blanks: []
  }

  constructor(
    private readonly source: Grid,
    private readonly shape: Shape,
    private readonly options: ReadOptions,
    private readonly work: Work
  ) {
    this.grid = source.read()
  }

  /** In a sheet, a cell to the right of the table cannot have shifted the others. */
  private get keepsLongRows(): boolean {
    return this.options.keepLongRows ?? this.source.format === 'xlsx'
  }

  async *batches(): AsyncGenerator<RowBatch> {
    for await (const batch of this.grid.batches) {
      this.hold(batch)
      await this.work.checkpoint()
      if (this.held.rows.length >= FOOTER_ROWS + LEAST_BATCH_ROWS)
        yield* this.release(this.held.rows.length - FOOTER_ROWS, batch.fraction)
    }
    if (!this.source.partial?.()) await this.dropFooter()
    yield* this.release(this.held.rows.length, 1)
  }

  private hold({ rows, lines }: Batch): void {
    const { held } = this
    for (let index = 0; index < rows.length; index++) {
      const line = lines[index]
      if (line < this.shape.firstLine) continue
      if (isBlank(rows[index])) this.blanks = { line: this.blanks.line || line, count: this.blanks.count + 1 }
      else if (!this.options.keepNotes && this.isAside(rows[index], line))
        this.notes.add(line, filledCells(rows[index]).join(' '))
      else if (!this.options.keepTotals && isSubtotal(rows[index]))
        this.totals.add(line, filledCells(rows[index]).join(' '))
      else {
        held.rows.push(rows[index])
        held.lines.push(line)
        held.blanks.push(this.blanks)
        if (this.blanks.count > 0) this.blanks = { line: 0, count: 0 }
      }
    }
  }

  /** Units under the header, a comment, or the header again where files were joined. */
  private isAside(row: string[], line: number): boolean {
    const { header, names, subheaderLines } = this.shape
    if (subheaderLines.includes(line)) return true
    if (
      row[0].charCodeAt(0) === 35 &&
      /^#[ #]/.test(row[0]) &&
      filledCells(row).length < Math.min(names.length, 2)
    )
      return true
    if (row[0].startsWith('#') && names.length > 1) {
      const misfit =
        this.source.format !== 'xlsx' && row.length !== names.length && !/^#(?:\d|N\/A)/.test(row[0])
      if (misfit || (/^#[ #]/.test(row[0]) && filledCells(row).length === 1)) return true
    }
    if (!header || row[0] !== header[0]) return false
    if (names.length === 1 && this.shape.body.valueColumns.length === 0) return false
    return (
      header.every((name, column) => name === (row[column] ?? '')) &&
      header.some((name) => kindOf(name) === 'word')
    )
  }

  private async dropFooter(): Promise<void> {
    const { held, shape, options } = this
    const footer: { kind: Occurrences; line: number; text: string }[] = []
    for (let index = held.rows.length - 1; index >= 0 && held.lines[index] > shape.head.lines[0]; index--) {
      const [row, line] = [held.rows[index], held.lines[index]]
      const apart = this.standsApart(index)
      const total =
        isLabelledTotal(row, line, shape) ||
        (mayBeTotal(row, line, shape) && (await addsUp(row, this.rowsAbove(line))))
      if (!total && !isNote(row, apart, shape)) break
      if (total ? options.keepTotals : options.keepNotes) continue
      footer.unshift({ kind: total ? this.totals : this.notes, line, text: filledCells(row).join(' ') })
      for (const list of [held.rows, held.lines, held.blanks]) list.splice(index, 1)
    }
    for (const { kind, line, text } of footer) kind.add(line, text)
  }

  /** Whether only sparse rows lie between this held row and a blank line above it. */
  private standsApart(index: number): boolean {
    const { rows, blanks } = this.held
    if (index === 0) return false
    const sparse = filledCells(rows[index - 1]).length <= this.shape.names.length / 2
    return blanks[index].count > 0 || (sparse && this.standsApart(index - 1))
  }

  private async *rowsAbove(end: number): AsyncGenerator<Batch> {
    for await (const { rows, lines } of this.source.read().batches) {
      await this.work.checkpoint()
      yield {
        rows: rows.filter((_, index) => lines[index] >= this.shape.firstLine && lines[index] < end),
        lines
      }
    }
  }

  private *release(count: number, fraction: number): Generator<RowBatch> {
    const width = this.shape.names.length
    // In a single column, a blank line is how a gap is written.
    const keepEmpty = this.options.keepEmptyRows ?? width === 1
    const [rows, lines, blanks] = [
      this.held.rows.splice(0, count),
      this.held.lines.splice(0, count),
      this.held.blanks.splice(0, count)
    ]
    let batch: RowBatch = { rows: [], lines: [], ragged: [], fraction }
    for (let index = 0; index < count; index++) {
      for (let blank = 0; blank < blanks[index].count; blank++) {
        if (!keepEmpty) this.empty.add(blanks[index].line + blank)
        else if (
          this.append(batch, Array<string>(width).fill(''), blanks[index].line + blank) * width >
          100_000
        ) {
          yield batch
          batch = { rows: [], lines: [], ragged: [], fraction }
        }
      }
      if (rows[index].length === width || this.fit(rows[index], lines[index], batch))
        this.append(batch, rows[index], lines[index])
    }
    if (batch.rows.length > 0) yield batch
  }

  private append(batch: RowBatch, row: string[], line: number): number {
    batch.lines.push(line)
    return batch.rows.push(row)
  }

  /** Pads or cuts a row to the table's width. False if it is to be left out. */
  private fit(row: string[], line: number, batch: RowBatch): boolean {
    const { names, header } = this.shape
    const overflows = row.length > names.length && !isBlank(row.slice(names.length))
    // A sheet stores no trailing blanks, and a separator after the last name promises no cell.
    const lacks = this.source.format !== 'xlsx' && row.length < names.length && header?.[row.length] !== ''
    if (overflows) this.long.add(line)
    if (overflows && !this.keepsLongRows) return false
    if (lacks) this.short.add(line)
    if (overflows || lacks) batch.ragged.push(batch.rows.length)
    while (row.length < names.length) row.push('')
    row.length = names.length
    return true
  }

  warnings(): ReadWarning[] {
    const { empty, notes, totals, short, long } = this
    const columns = counted(this.shape.names.length, 'column')
    const rows = ({ count }: Occurrences, noun = 'row'): string =>
      `${counted(count, noun)} ${count === 1 ? 'was' : 'were'}`
    const keep = ({ count }: Occurrences, change: ReadOptions, how = ''): ReadWarning['remedies'] => [
      { label: `Keep ${count === 1 ? 'it' : 'them'}${how}`, change }
    ]
    const found: [Occurrences, ReadWarning][] = [
      [
        long,
        this.keepsLongRows
          ? {
              code: 'long-rows',
              message: `${rows(long)} cut to the table’s ${columns}, and may have values out of place: ${long.lines}.`
            }
          : {
              code: 'long-rows',
              message: `${rows(long)} left out for having more cells than the table’s ${columns}: ${long.lines}. A separator within a value needs quotes around that value.`,
              remedies: keep(long, { keepLongRows: true }, ', without the extra cells')
            }
      ],
      [
        short,
        {
          code: 'short-rows',
          message: `${rows(short)} short of the table’s ${columns}, and filled up with gaps: ${short.lines}.`
        }
      ],
      [
        totals,
        {
          code: 'totals-row',
          message: `${rows(totals)} left out as a summary of the rows above: ${totals.cells}.`,
          remedies: keep(totals, { keepTotals: true })
        }
      ],
      [
        notes,
        {
          code: 'skipped-notes',
          message: `${rows(notes, 'line')} skipped as notes or headings: ${notes.cells}.`,
          remedies: keep(notes, { keepNotes: true }, ' as data')
        }
      ],
      [
        empty,
        {
          code: 'empty-rows',
          message: `${rows(empty, 'empty row')} skipped: ${empty.lines}.`,
          remedies: keep(empty, { keepEmptyRows: true })
        }
      ]
    ]
    return [
      ...this.grid.warnings(),
      ...this.shape.warnings,
      ...found.filter(([{ count }]) => count > 0).map(([, warning]) => warning)
    ]
  }
}
