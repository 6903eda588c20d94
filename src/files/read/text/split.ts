import Papa from 'papaparse'
import type { Batch } from '#core/table/batch'
import { Occurrences } from '#core/table/occurrences'
import { separators } from '#core/table/read-options'
import { type Dialect, mendQuotes } from './quotes'

export function unwrapped(text: string): string {
  return text.replace(/^"(.*)";*$/gm, (_, line: string) => line.replaceAll('""', '"'))
}

/** Splits text into rows of cells, and knows the line on which each row starts. */
export class Splitter {
  readonly strayQuotes = new Occurrences()
  /** Quoted cells whose lines each look like a row: two stray quotes may have joined them. */
  readonly joinedRows = new Occurrences()
  private pending = ''
  private nextLine = 1

  constructor(private readonly dialect: Dialect) {}

  /** The row that is still incomplete. */
  get unfinished(): { line: number; length: number } {
    return { line: this.nextLine, length: this.pending.length }
  }

  /** Takes text whose lines end in \n, and gives the rows that it completes. */
  push(text: string, last: boolean): Batch {
    this.pending += text
    if (last && this.pending !== '' && !this.pending.endsWith('\n')) this.pending += '\n'
    if (!last && !text.includes('\n')) return { rows: [], lines: [] }
    const whole = this.pending.slice(0, this.pending.lastIndexOf('\n') + 1)
    const { separator } = this.dialect
    const { rows, used, multiline } =
      separator === separators.spaces || separator === separators.aligned
        ? this.splitAtSpaces(whole)
        : this.splitAtSeparator(whole, last)
    this.pending = this.pending.slice(used)
    return { rows, lines: rows.map((row) => this.advance(row, multiline)) }
  }

  private splitAtSeparator(
    whole: string,
    last: boolean
  ): { rows: string[][]; used: number; multiline: boolean } {
    const { separator, quote, wrapped } = this.dialect
    const delimiter = separator === separators.none ? '\0' : separator
    const text = wrapped ? unwrapped(whole) : whole
    const mended = mendQuotes(text, { ...this.dialect, separator: delimiter }, last)
    this.noteStrays(text, mended.strays)
    const parser = new Papa.Parser({
      delimiter,
      newline: '\n',
      quoteChar: quote === 'none' ? '"' : quote,
      fastMode: quote === 'none' || undefined
    })
    const rows = (parser.parse(mended.text, 0, true) as Papa.ParseResult<string[]>).data
    return { rows, used: wrapped ? whole.length : mended.used, multiline: mended.multiline }
  }

  private splitAtSpaces(whole: string): { rows: string[][]; used: number; multiline: boolean } {
    const { separator, quote } = this.dialect
    const bare = separator === separators.spaces ? '[^ \\t]+' : '[^ \\t]+(?: [^ \\t]+)*'
    const inQuotes = `${quote}((?:[^${quote}\\\\]|${quote}${quote}|\\\\.){0,10000})${quote}(?![^ \\t])|`
    const cell = new RegExp(quote === 'none' ? bare : inQuotes + bare, 'g')
    const escaped = new RegExp(`[\\\\${quote}]${quote}`, 'g')
    const cellsOf = (line: string): string[] =>
      Array.from(line.matchAll(cell), ([typed, inner]) => inner?.replace(escaped, quote) ?? typed)
    return { rows: whole.split('\n').slice(0, -1).map(cellsOf), used: whole.length, multiline: false }
  }

  private noteStrays(text: string, offsets: number[]): void {
    let line = this.nextLine
    let lineEnd = text.indexOf('\n')
    let noted = 0
    for (const offset of offsets) {
      for (; lineEnd < offset; line++) lineEnd = text.indexOf('\n', lineEnd + 1)
      if (line !== noted) this.strayQuotes.add((noted = line))
    }
  }

  private advance(row: string[], multiline: boolean): number {
    const line = this.nextLine++
    if (!multiline || !row.some((cell) => cell.includes('\n'))) return line
    const { separator } = this.dialect
    const parts = row.join(separator).split('\n')
    this.nextLine += parts.length - 1
    const likeRow = (part: string): boolean => part === '' || part.split(separator).length === row.length
    if (row.length > 1 && parts.every(likeRow)) this.joinedRows.add(line)
    return line
  }
}
