// Separates totals and footnotes from the last rows of a table.
import { cellText } from '#core/table/batch'
import type { ReadOptions } from '#core/table/read-options'
import { filledCells, type PendingRow } from './grid'
import { firstScatteredNote, isFootnote } from './notes'
import { headRowsAbove } from './shape'
import { firstSummaryRow, type TableEnd } from './summary-rows'
import { addsUp, isDataNamedTotal, isLabelledTotal, mayBeTotal } from './totals'

export interface Footer {
  /** The rows that are kept as data. */
  dataRows: PendingRow[]
  totals: PendingRow[]
  notes: PendingRow[]
}

/** Checks the last rows from the bottom up, and stops at a data row. The table's first row always counts as data. */
export async function splitOffFooter(end: TableEnd, options: ReadOptions): Promise<Footer> {
  const dataRows = [...end.rows]
  const totals: PendingRow[] = []
  const notes = options.keepNotes ? [] : dataRows.splice(firstScatteredNote(dataRows, end.shape))
  const firstDataLine = end.shape.head.lines[0]
  for (let index = dataRows.length - 1; index >= 0 && end.rows[index].line > firstDataLine; index--) {
    const kind = await judgeRow(end, index)
    if (kind === 'data named Total') return { dataRows, totals, notes }
    if (kind === 'data') break
    if (kind === 'total' && !options.keepTotals) totals.unshift(...dataRows.splice(index, 1))
    if (kind === 'note' && !options.keepNotes) notes.unshift(...dataRows.splice(index, 1))
  }
  if (!options.keepTotals) {
    const firstSummary = await firstSummaryRow({ ...end, rows: dataRows }, totals.length)
    totals.unshift(...dataRows.splice(firstSummary))
  }
  return { dataRows, totals, notes }
}

async function judgeRow(
  end: TableEnd,
  index: number
): Promise<'total' | 'note' | 'data' | 'data named Total'> {
  const { shape, rowsAbove } = end
  const { line, blanksAbove } = end.rows[index]
  const row = end.rows[index].row.map(cellText)
  const headAbove = headRowsAbove(shape, line)
  if (isLabelledTotal(row, headAbove)) {
    if (blanksAbove.count > 0) return 'total'
    return (await isDataNamedTotal(row, line, shape, rowsAbove(line))) ? 'data named Total' : 'total'
  }
  if (mayBeTotal(row, headAbove, shape) && (await addsUp(row, rowsAbove(line)))) return 'total'
  return isFootnote(row, isSetApart(end, index), shape) ? 'note' : 'data'
}

/** Whether only sparse rows lie between this row and a blank line above it. */
function isSetApart({ rows, shape }: TableEnd, index: number): boolean {
  for (let at = index; at > 0; at--) {
    if (rows[at].blanksAbove.count > 0) return true
    const isSparseAbove = filledCells(rows[at - 1].row).length <= shape.names.length / 2
    if (!isSparseAbove) return false
  }
  return false
}
