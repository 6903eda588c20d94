// Recognises lines among or below a table's rows that are not data: comments, units, repeated headers and footnotes.
import { cellText, type FileCell } from '#core/table/batch'
import { filledCells } from './grid'
import type { Shape } from './shape'
import { isRule, isWord } from './table-sample'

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

/** Whether one of the last rows is a source, a footnote or a count of rows. `isSetApart` means a blank line above it. */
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
