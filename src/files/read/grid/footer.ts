import { cellText, type FileCell } from '#core/table/batch'
import { parseNumber } from '#core/table/parse-number'
import { decimalMarks } from '#core/table/read-options'
import { filledCells } from './grid'
import { type Body, isRule } from './header'
import type { Shape } from './shape'

/** A footer is at most this many rows, which are held back until the file's end. */
export const FOOTER_ROWS = 12

export interface HeldRow {
  row: FileCell[]
  line: number
  /** The blank lines just above it. Those count only once a row follows them. */
  blanks: { line: number; count: number }
}

const SUMMARY =
  /^(?:(?:grand |sub-?|overall )?totals?(?: général| general| geral)?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt|ergebnis|totaa?le?|somme|suma|summa|soma|razem|итого|всего|合计|合計|总计|(?:closing|ending) balance|(?:end|schluss)?saldo|average|mean|mittelwert|moyenne)(?: ?\(.*\))?(?: ?:)?$/i
/** What a database's console prints last, or the end of a block of code that was copied with the table. */
const CLOSING_LINE = /^```$|^\(?\d+ (?:rows?|records?)(?:\(s\))?(?: affected| selected| in set)?\b/i

/** A row that is labelled as a total, and otherwise holds only figures. */
export function isLabelledTotal(row: string[], line: number, { head, body }: Shape): boolean {
  const words = row.filter((cell) => body.kindOf(cell) === 'word')
  if (words.length === 0 || !words.every((cell) => SUMMARY.test(cell.trim()))) return false
  const column = row.indexOf(words[0])
  const isLevel = head.rows.some((other, index) => head.lines[index] < line && other[column] === words[0])
  return !isLevel && row.some((cell) => body.kindOf(cell) === 'value')
}

const SUBTOTAL = /^(?:sub-? ?total|sous-total|zwischensumme)\b/i

/** Whether a cell is the label of a total, a subtotal or an average. */
export function labelsSummary(cell: FileCell = ''): boolean {
  return typeof cell === 'string' && (SUMMARY.test(cell.trim()) || SUBTOTAL.test(cell))
}

/** The one kind of total that is told by its label alone, wherever it stands. */
export function isSubtotal(row: FileCell[], body: Body): boolean {
  const label = row[0] === '' ? row[1] : row[0]
  if (typeof label !== 'string' || !SUBTOTAL.test(label)) return false
  return row.length > 1 && row.filter((cell) => body.kindOf(cellText(cell)) === 'word').length === 1
}

/** A source, a footnote or a count of rows. `apart` says that a blank line precedes it. */
export function isNote(row: string[], apart: boolean, { body, head }: Shape): boolean {
  const cells = filledCells(row)
  if (isRule(row) || (cells.length === 1 && CLOSING_LINE.test(cells[0]))) return true
  if (body.width === 1 || body.kindOf(cells[0]) !== 'word' || row[0].trim() === '') return false
  if (cells.length > 1) return apart && row.length < body.width
  const likeNote =
    /^(?:[*#©]|(?:sources?|notes?|quelle|generated|exported|created|printed|end of|page \d)\b)/i
  const longest = Math.max(
    ...head.rows.filter((other) => filledCells(other).length > 1).map(([cell]) => cell.length)
  )
  const outOfPlace =
    (body.valueColumns.includes(0) && /\p{L}{3}/u.test(cells[0])) ||
    (cells[0].includes(' ') && cells[0].length > 2 * longest)
  return apart || likeNote.test(cells[0]) || outOfPlace
}

/** A row with a hint of a label, or with none and figures larger than any above them: worth adding up the columns. */
export function mayBeTotal(row: string[], line: number, { head, body }: Shape): boolean {
  const above = head.rows.filter((_, index) => head.lines[index] < line)
  const words = row.filter((cell) => body.kindOf(cell) === 'word')
  if (
    above.length >= 2 &&
    words.length === 1 &&
    words.some((cell) => /\b(?:totals?|sum|summe|gesamt|all|ergebnis)\b/i.test(cell))
  )
    return true
  if (above.length < 3 || body.wordColumns.some((column) => body.kindOf(row[column]) !== 'gap')) return false
  const figures = body.valueColumns.filter((column) => !Number.isNaN(parseNumber(row[column] ?? '')))
  if (figures.length < filledCells(row).length) return false
  const size = (cells: string[], column: number): number => Math.abs(parseNumber(cells[column] ?? ''))
  const largest = figures.filter((column) => !above.some((other) => size(other, column) >= size(row, column)))
  return largest.length > figures.length / 2 && (figures.length > 1 || row.some((cell) => cell.trim() === ''))
}

/** Whether most of the row's figures are the sums of the rows above it, to within their rounding. */
export async function addsUp(row: string[], above: AsyncIterable<FileCell[][]>): Promise<boolean> {
  const figures = row
    .flatMap((cell, column) => (Number.isNaN(parseNumber(cell)) ? [] : [column]))
    .slice(0, 20)
  const sums = decimalMarks.map(() => figures.map(() => 0))
  for await (const rows of above)
    for (const other of rows)
      decimalMarks.forEach((mark, which) =>
        figures.forEach(
          (column, place) => (sums[which][place] += parseNumber(other[column] ?? '', mark) || 0)
        )
      )
  return decimalMarks.some((mark, which) => {
    const matches = figures.filter((column, place) => {
      const total = parseNumber(row[column], mark)
      return Math.abs(sums[which][place] - total) <= 1e-4 * Math.abs(total)
    })
    return matches.length > figures.length / 2
  })
}
