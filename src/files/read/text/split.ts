import Papa from 'papaparse'
import type { Batch } from '#core/table/batch'
import { Occurrences } from '#core/table/occurrences'
import { separators } from '#core/table/read-options'
import { type Dialect, repairQuotes } from './quotes'

/** Removes the quotes around whole lines. A spreadsheet adds them when it saves a file that it opened as one column. */
export function unwrapLines(text: string): string {
  return text.replace(/^"(.*)";*$/gm, (_, line: string) => line.replaceAll('""', '"'))
}

interface SplitLines {
  rows: string[][]
  /** How many characters of the text the rows cover. */
  usedLength: number
  hasMultilineCell: boolean
}

/** Splits text into rows of cells, and tracks the line on which each row starts. */
export class Splitter {
  readonly strayQuotes = new Occurrences()
  /** The quoted cells whose lines each look like a row. Two stray quotes may have joined those rows. */
  readonly joinedRows = new Occurrences()
  private pending = ''
  private nextLine = 1

  constructor(private readonly dialect: Dialect) {}

  /** The row that is still incomplete. */
  get unfinished(): { line: number; length: number } {
    return { line: this.nextLine, length: this.pending.length }
  }

  /**
   * Adds text with LF line ends, and returns the rows that are now complete. `isLast` is true at the end of the file.
   */
  push(text: string, isLast: boolean): Batch {
    this.pending += text
    if (isLast && this.pending !== '' && !this.pending.endsWith('\n')) this.pending += '\n'
    if (!isLast && !text.includes('\n')) return { rows: [], lines: [] }
    const wholeLines = this.pending.slice(0, this.pending.lastIndexOf('\n') + 1)
    const { separator } = this.dialect
    const { rows, usedLength, hasMultilineCell } =
      separator === separators.spaces || separator === separators.aligned
        ? this.splitAtSpaces(wholeLines)
        : this.splitAtSeparator(wholeLines, isLast)
    this.pending = this.pending.slice(usedLength)
    return { rows, lines: this.numberRows(rows, hasMultilineCell) }
  }

  private splitAtSeparator(wholeLines: string, isLast: boolean): SplitLines {
    const { separator, quote, wrapped } = this.dialect
    // Null characters were removed from the text, so using one as the delimiter makes each line a single cell.
    const delimiter = separator === separators.none ? '\0' : separator
    const text = wrapped ? unwrapLines(wholeLines) : wholeLines
    const repaired = repairQuotes(text, { ...this.dialect, separator: delimiter }, isLast)
    this.noteStrayQuotes(text, repaired.strayOffsets)
    const parser = new Papa.Parser({
      delimiter,
      newline: '\n',
      quoteChar: quote === 'none' ? '"' : quote,
      // The fast mode ignores quotes. Left undefined, it is used for text that has none.
      fastMode: quote === 'none' ? true : undefined
    })
    // The last argument drops the empty row after the final line end.
    const { data: rows } = parser.parse(repaired.text, 0, true) as Papa.ParseResult<string[]>
    const usedLength = wrapped ? wholeLines.length : repaired.usedLength
    return { rows, usedLength, hasMultilineCell: repaired.hasMultilineCell }
  }

  private splitAtSpaces(wholeLines: string): SplitLines {
    const { separator, quote } = this.dialect
    const bareCell = separator === separators.spaces ? '[^ \\t]+' : '[^ \\t]+(?: [^ \\t]+)*'
    const characterInQuotes = String.raw`[^${quote}\\]|${quote}${quote}|\\.`
    const quotedCell = String.raw`${quote}((?:${characterInQuotes}){0,10000})${quote}(?![^ \t])`
    const anyCell = new RegExp(quote === 'none' ? bareCell : `${quotedCell}|${bareCell}`, 'g')
    const escapedQuote = new RegExp(String.raw`[\\${quote}]${quote}`, 'g')
    const splitLine = (line: string): string[] =>
      Array.from(line.matchAll(anyCell), ([typed, inner]) => inner?.replace(escapedQuote, quote) ?? typed)
    const rows = wholeLines.split('\n').slice(0, -1).map(splitLine)
    return { rows, usedLength: wholeLines.length, hasMultilineCell: false }
  }

  /** Records each line that has a stray quote, once per line. */
  private noteStrayQuotes(text: string, offsets: number[]): void {
    let line = this.nextLine
    let lineEnd = text.indexOf('\n')
    let lastNotedLine = 0
    for (const offset of offsets) {
      while (lineEnd < offset) {
        lineEnd = text.indexOf('\n', lineEnd + 1)
        line++
      }
      if (line !== lastNotedLine) this.strayQuotes.add(line)
      lastNotedLine = line
    }
  }

  /** Returns the line on which each row starts, and advances `nextLine`. */
  private numberRows(rows: string[][], hasMultilineCell: boolean): number[] {
    return rows.map((row) => {
      const line = this.nextLine
      const spansLines = hasMultilineCell && row.some((cell) => cell.includes('\n'))
      this.nextLine += spansLines ? this.inspectMultilineRow(row, line) : 1
      return line
    })
  }

  /** Returns the row's number of lines. Adds the row to `joinedRows` if each of its lines could be a row. */
  private inspectMultilineRow(row: string[], line: number): number {
    const { separator } = this.dialect
    const lines = row.join(separator).split('\n')
    const looksLikeRow = (text: string): boolean => text === '' || text.split(separator).length === row.length
    if (row.length > 1 && lines.every(looksLikeRow)) this.joinedRows.add(line)
    return lines.length
  }
}
