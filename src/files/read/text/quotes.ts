import { limits } from '../bytes/limits'
import type { Quote } from '#core/table/read-options'

export interface Dialect {
  separator: string
  quote: Quote
  multiline: boolean
  /** Each whole line is in quotes, and its cells are within them. */
  wrapped?: boolean
}

export interface Mended {
  /** Whole rows, in which every cell that starts with a quote is properly quoted. */
  text: string
  /** How much of the input they cover. The rest is a row whose quoted cell is still open. */
  used: number
  /** Where the stray quotes stood. */
  strays: number[]
  multiline: boolean
}

/**
 * Papaparse lets a stray quote swallow the rows below it, and ignores a quote that follows a space.
 * This rewrites such cells, so that it only ever sees quoting that means what it says.
 * `text` ends with a line end.
 */
export function mendQuotes(text: string, dialect: Dialect, last: boolean): Mended {
  const { quote, separator } = dialect
  const mended: Mended = { text: '', used: text.length, strays: [], multiline: false }
  const edits: { start: number; end: number; cell: string }[] = []
  let rowStart = 0
  let lineEnd = -1
  let open = quote === 'none' ? -1 : text.indexOf(quote)
  while (open >= 0) {
    if (open > lineEnd) [rowStart, lineEnd] = [text.lastIndexOf('\n', open) + 1, text.indexOf('\n', open)]
    let start = open
    while (start > 0 && isPadding(text[start - 1], separator)) start--
    if (start > 0 && text[start - 1] !== separator && text[start - 1] !== '\n') {
      open = text.indexOf(quote, open + 1)
      continue
    }
    const close = closingQuote(text, open, quote)
    if (close < 0 && !last && dialect.multiline && text.length - open <= limits.cellLength) {
      mended.used = rowStart
      break
    }
    let end = close < 0 || (close > lineEnd && !dialect.multiline) ? -1 : cellEnd(text, close, separator)
    if (end < 0) {
      const repair = repairCell(text, open, lineEnd, dialect)
      end = repair.end
      edits.push({ start, end, cell: quote + repair.value.replaceAll(quote, quote + quote) + quote })
      if (repair.stray) mended.strays.push(open)
    } else if (start < open || end > close + 1) edits.push({ start, end, cell: text.slice(open, close + 1) })
    if (end > lineEnd) [mended.multiline, lineEnd] = [true, text.indexOf('\n', end)]
    open = text.indexOf(quote, end)
  }
  let copied = 0
  for (const { start, end, cell } of edits) {
    if (start >= mended.used) break
    mended.text += text.slice(copied, start) + cell
    copied = end
  }
  mended.text += text.slice(copied, mended.used)
  mended.strays = mended.strays.filter((offset) => offset < mended.used)
  return mended
}

function isPadding(character: string, separator: string): boolean {
  return character === ' ' || (character === '\t' && separator !== '\t')
}

/** The next quote that is not doubled, or −1. */
function closingQuote(text: string, open: number, quote: string): number {
  let at = text.indexOf(quote, open + 1)
  while (at >= 0 && text[at + 1] === quote) at = text.indexOf(quote, at + 2)
  return at
}

/** Where the cell ends if this quote closes it, or −1 if more text follows. */
function cellEnd(text: string, close: number, separator: string): number {
  let end = close + 1
  while (isPadding(text[end], separator)) end++
  return text[end] === separator || text[end] === '\n' ? end : -1
}

/** Reads a badly quoted cell within its own line. */
function repairCell(
  text: string,
  open: number,
  lineEnd: number,
  { quote, separator }: Dialect
): { value: string; end: number; stray: boolean } {
  for (let at = open + 1; at < lineEnd; at++) {
    // MySQL and R may escape a quote with a backslash.
    if (text[at] === '\\') at++
    else if (text[at] === quote) {
      const end = cellEnd(text, at, separator)
      if (end < 0 && text[at - 1] === separator) break
      if (end < 0) continue
      const inner = text.slice(open + 1, at)
      const stray = inner.replace(/\\./g, '').includes(quote)
      return { value: inner.replace(new RegExp(`\\\\([\\\\${quote}])`, 'g'), '$1'), end, stray }
    }
  }
  let end = open
  while (end < lineEnd && text[end] !== separator) end++
  return { value: text.slice(open, end), end, stray: true }
}
