// Recognises lines among or below a table's rows that are not data: comments, units, repeated headers and footnotes.
import { cellText, type FileCell } from '#core/table/batch'
import { filledCells, type PendingRow } from './grid'
import { headRowsAbove, type Shape } from './shape'
import { isRule, isWord } from './table-sample'
import { isLabelledTotal } from './totals'

/** Whether a line holds units, a comment, or a repeated header (as in concatenated files). */
export function isNoteAmongRows(row: FileCell[], line: number, shape: Shape, isDelimited: boolean): boolean {
  if (shape.subheaderLines.includes(line)) return true
  const firstCell = cellText(row[0])
  if (firstCell.startsWith('#') && isComment(row, shape.names.length, isDelimited)) return true
  return firstCell === shape.header?.[0] && repeatsHeader(row, shape)
}

/** Whether a row that starts with # is a comment, and not a value such as #12, #N/A or #ff0000. */
function isComment(row: FileCell[], width: number, isDelimited: boolean): boolean {
  if (width === 1) return false
  const firstCell = cellText(row[0])
  if (isDelimited && row.length !== width && !/^#(?:\d|N\/A)/.test(firstCell)) return true
  return /^#[ #]/.test(firstCell) && filledCells(row).length === 1
}

function repeatsHeader(row: FileCell[], { header, sample }: Shape): boolean {
  // In a table with a single word column, the column's name could also be one of its levels.
  if (!header || (header.length === 1 && sample.valueColumns.length === 0)) return false
  return header.every((name, column) => name === cellText(row[column] ?? '')) && header.some(isWord)
}

/** Matches the row count that a database console prints, or the closing fence of a Markdown code block. */
const CLOSING_LINE = /^```$|^\(?\d+ (?:rows?|records?)(?:\(s\))?(?: affected| selected| in set)?\b/i
const START_OF_FOOTNOTE =
  /^(?:[*#©]|(?:sources?|notes?|quelle|generated|exported|created|printed|end of|page \d)\b)/i

/**
 * Whether one of the last rows is a source, a footnote or a count of rows. `isSetApart` means a blank line above it.
 */
export function isFootnote(row: string[], isSetApart: boolean, { sample, head }: Shape): boolean {
  const cells = filledCells(row)
  const [text] = cells
  if (isRule(row) || (cells.length === 1 && CLOSING_LINE.test(text))) return true
  if (sample.width === 1 || !isWord(text) || row[0].trim() === '') return false
  if (cells.length > 1) return isSetApart && row.length < sample.width
  if (isSetApart || START_OF_FOOTNOTE.test(text)) return true

  const isWordAmongValues = sample.valueColumns.includes(0) && /\p{L}{3}/u.test(text)
  const dataRows = head.rows.filter((other) => filledCells(other).length > 1)
  const longestFirstCell = Math.max(...dataRows.map((other) => other[0].length))
  const isLongPhrase = text.includes(' ') && text.length > 2 * longestFirstCell
  return isWordAmongValues || isLongPhrase
}

const MIN_ROWS_ABOVE_NOTES = 3

/**
 * Finds notes that are scattered over a few cells of the last rows, away from the first column. Returns the index of
 * the first, or `rows.length`. Data rows may be sparse too, so a note must lack most cells that the data always has,
 * and the first must stand below a blank line or hold text that cannot be data.
 */
export function firstScatteredNote(rows: PendingRow[], shape: Shape): number {
  const { sample, names } = shape
  const isSparse = ({ row }: PendingRow): boolean => filledCells(row).length <= names.length / 2
  const firstSparse = rows.findLastIndex((row) => !isSparse(row)) + 1
  if (firstSparse === 0 || firstSparse === rows.length) return rows.length
  const dataRows = headRowsAbove(shape, rows[firstSparse].line)
  if (dataRows.length < MIN_ROWS_ABOVE_NOTES) return rows.length

  const fullColumns = [...names.keys()].filter((column) => dataRows.every((row) => row[column]?.trim()))
  const cellsOf = ({ row }: PendingRow): string[] => row.map(cellText)
  const lacksData = (row: string[]): boolean =>
    fullColumns.filter((column) => !row[column]?.trim()).length >= Math.max(1, fullColumns.length / 2)
  const isRemark = (cell: string, column: number): boolean =>
    isWord(cell) &&
    (START_OF_FOOTNOTE.test(cell.trim()) || (sample.valueColumns.includes(column) && /\p{L}/u.test(cell)))

  for (let first = firstSparse; first < rows.length; first++) {
    const block = rows.slice(first).map(cellsOf)
    const isScattered = block.every(lacksData) && block.some((row) => !row[0].trim() && row.some(isWord))
    const standsApart = rows[first].blanksAbove.count > 0 || block[0].some(isRemark)
    if (isScattered && standsApart && !block.some((row) => isLabelledTotal(row, dataRows))) return first
  }
  return rows.length
}
