// Repairs malformed quoting before Papaparse sees it. Papaparse would merge the rows after a stray quote into one cell,
// and would ignore a quote that follows a space.
import type { Quote } from '#core/table/read-options'
import { limits } from '../bytes/limits'

export interface Dialect {
  separator: string
  quote: Quote
  /** A quoted cell may run over several lines. */
  multiline: boolean
  /** Each whole line is in quotes, and its cells are within them. */
  wrapped?: boolean
}

export interface RepairedText {
  /** Whole rows, in which every cell that starts with a quote is properly quoted. */
  text: string
  /** The number of input characters that `text` covers. The rest is a row whose quoted cell is not yet closed. */
  usedLength: number
  /** The offsets of the stray quotes in the input. */
  strayOffsets: number[]
  hasMultilineCell: boolean
}

/** The characters from `start` up to `end` are to be replaced. */
interface Edit {
  start: number
  end: number
  replacement: string
}

/**
 * `text` must end with a line end. `isLast` is true at the end of the file, where an open quote cannot be closed later.
 */
export function repairQuotes(text: string, dialect: Dialect, isLast: boolean): RepairedText {
  const { quote, separator, multiline } = dialect
  const edits: Edit[] = []
  const strayOffsets: number[] = []
  let usedLength = text.length
  let hasMultilineCell = false
  let rowStart = 0
  let lineEnd = -1

  let opening = quote === 'none' ? -1 : text.indexOf(quote)
  while (opening >= 0) {
    if (opening > lineEnd) {
      rowStart = text.lastIndexOf('\n', opening) + 1
      lineEnd = text.indexOf('\n', opening)
    }
    let start = opening
    while (start > 0 && isPadding(text[start - 1], separator)) start--
    const startsCell = start === 0 || text[start - 1] === separator || text[start - 1] === '\n'
    if (!startsCell) {
      opening = text.indexOf(quote, opening + 1)
      continue
    }

    const closing = findClosingQuote(text, opening, quote)
    const mayCloseLater = closing < 0 && !isLast && multiline && text.length - opening <= limits.cellLength
    if (mayCloseLater) {
      usedLength = rowStart
      break
    }
    const isClosed = closing >= 0 && (multiline || closing <= lineEnd)
    let end = isClosed ? findCellEnd(text, closing, separator) : -1
    if (end < 0) {
      const cell = readBadlyQuotedCell(text, opening, lineEnd, dialect)
      end = cell.end
      edits.push({ start, end, replacement: quote + cell.value.replaceAll(quote, quote + quote) + quote })
      if (cell.hasStrayQuote) strayOffsets.push(opening)
    } else if (start < opening || end > closing + 1) {
      // Remove the padding around the quotes.
      edits.push({ start, end, replacement: text.slice(opening, closing + 1) })
    }
    if (end > lineEnd) {
      hasMultilineCell = true
      lineEnd = text.indexOf('\n', end)
    }
    opening = text.indexOf(quote, end)
  }

  return {
    text: applyEdits(text, edits, usedLength),
    usedLength,
    strayOffsets: strayOffsets.filter((offset) => offset < usedLength),
    hasMultilineCell
  }
}

/** Returns the first `length` characters of the text, with the edits in that range applied. */
function applyEdits(text: string, edits: Edit[], length: number): string {
  let edited = ''
  let copiedUpTo = 0
  for (const { start, end, replacement } of edits) {
    if (start >= length) break
    edited += text.slice(copiedUpTo, start) + replacement
    copiedUpTo = end
  }
  return edited + text.slice(copiedUpTo, length)
}

function isPadding(character: string, separator: string): boolean {
  return character === ' ' || (character === '\t' && separator !== '\t')
}

/** The next quote that is not doubled, or −1. */
function findClosingQuote(text: string, opening: number, quote: string): number {
  let position = text.indexOf(quote, opening + 1)
  while (position >= 0 && text[position + 1] === quote) position = text.indexOf(quote, position + 2)
  return position
}

/** Where the cell ends if this quote closes it, or −1 if more text follows. */
function findCellEnd(text: string, closing: number, separator: string): number {
  let end = closing + 1
  while (isPadding(text[end], separator)) end++
  return text[end] === separator || text[end] === '\n' ? end : -1
}

/**
 * Reads a badly quoted cell, up to the end of its line at most. If it is not closed, the opening quote is kept as text.
 */
function readBadlyQuotedCell(
  text: string,
  opening: number,
  lineEnd: number,
  { quote, separator }: Dialect
): { value: string; end: number; hasStrayQuote: boolean } {
  for (let at = opening + 1; at < lineEnd; at++) {
    // MySQL and R may escape a quote with a backslash.
    if (text[at] === '\\') at++
    else if (text[at] === quote) {
      const end = findCellEnd(text, at, separator)
      const opensNextCell = end < 0 && text[at - 1] === separator
      if (opensNextCell) break
      if (end < 0) continue
      const inner = text.slice(opening + 1, at)
      const hasStrayQuote = inner.replace(/\\./g, '').includes(quote)
      const escapedCharacter = new RegExp(String.raw`\\([\\${quote}])`, 'g')
      return { value: inner.replace(escapedCharacter, '$1'), end, hasStrayQuote }
    }
  }
  let end = opening
  while (end < lineEnd && text[end] !== separator) end++
  return { value: text.slice(opening, end), end, hasStrayQuote: true }
}
