import { isNumber } from '#core/table/parse-number'
import type { Quote, ReadOptions } from '#core/table/read-options'
import { separators } from '#core/table/read-options'
import { commonest, isBlank } from './grid'
import type { Dialect } from './split'
import { Splitter } from './split'

/** Excel's way of stating the separator, on the first line. */
export const SEPARATOR_LINE = /^"?sep=([^"\n])"?[,;\t ]*(?=\n|$)/i

/** In order of preference: a comma is more often part of a cell than a tab is. */
const USUAL = [separators.tab, separators.semicolon, separators.bar, separators.comma]
const SPACES = [separators.spaces, separators.aligned]
const RARE = [':', '~', '^', '\x01', '\x1f', '¦', '，']

/** `head` is the start of the file, in whole lines. */
export function detectDialect(head: string, options: ReadOptions): Dialect {
  const lines = head.split('\n').slice(options.skipLines ?? 0)
  const sample = sampleOf(lines)
  const quote = options.quote ?? detectQuote(sample)
  const multiline = options.multiline ?? true
  const separator = options.separator ?? SEPARATOR_LINE.exec(head)?.[1] ?? detectSeparator(sample, quote)
  return { separator, quote, multiline }
}

/** Enough lines to outweigh any titles, but few of a very wide table. Comments say nothing. */
function sampleOf(lines: string[]): string {
  const plain = lines.filter((line) => !/^(?:#[ #]|\/\/|% )/.test(line))
  let length = 0
  return (plain.length > lines.length / 10 + 1 ? plain : lines)
    .filter((line, index) => index < 3 || (index < 1000 && (length += line.length) < 60_000))
    .join('\n')
}

/** Apostrophes quote only where they enclose several whole cells, and double quotes enclose none. */
function detectQuote(sample: string): Quote {
  if (/(?:^|[,;\t|]) ?"/m.test(sample)) return '"'
  const opened = sample.match(/(?:^|[,;\t|]) ?'/gm)?.length ?? 0
  const enclosed = sample.match(/(?:^|[,;\t|]) ?'(?:[^'\n]|''|\\'){0,500}'(?=[,;\t|]|$)/gm)?.length ?? 0
  return enclosed >= 2 && enclosed >= 0.9 * opened ? "'" : '"'
}

function detectSeparator(sample: string, quote: Quote): string {
  const best = (candidates: string[]): { separator: string; score: number } =>
    candidates
      .map((separator) => ({ separator, score: scoreOf(sample, separator, quote) }))
      .reduce((one, other) => (other.score > one.score ? other : one))
  const usual = best(USUAL)
  if (usual.score >= 0.9) return usual.separator
  const unusual = best([...SPACES, ...RARE])
  if (0.9 * unusual.score > Math.max(0.5, usual.score)) return unusual.separator
  return usual.score > 0.15 ? usual.separator : separators.none
}

/** From 0 to 1: how even the rows are under this separator, and how clean their cells. */
function scoreOf(sample: string, separator: string, quote: Quote): number {
  if (!sample.includes(separator)) return 0
  const splitter = new Splitter({ separator, quote, multiline: true })
  const rows = splitter.push(sample, true).rows.filter((row) => !isBlank(row))
  const width = commonest(rows.map((row) => row.length).filter((length) => length > 1))
  if (width < 2) return 0
  // Titles stand above the table and say nothing, but a table needs more than its last line.
  const start = rows.findIndex((row) => row.length > 1)
  const table =
    start < rows.length - 1 && start <= 0.75 * rows.length && rows[rows.length >> 1].length > 1
      ? rows.slice(start)
      : rows
  if (isOneColumn(rows, separator, width)) return 0
  const even = table.reduce((sum, row) => sum + (row.length === width ? 1 : row.length > 1 ? 0.6 : 0), 0)
  const cells = table.slice(0, 200).flatMap((row) => row.slice(0, 200))
  const dirty = cells.filter(holdsSeparator).length / cells.length
  const strays = Math.min(1, splitter.strayQuotes.count / rows.length)
  const titles = (rows.length - table.length) / rows.length
  return (even / table.length) * (1 - 0.6 * dirty) * (1 - 0.5 * strays) * (1 - 0.4 * titles)
}

function holdsSeparator(cell: string): boolean {
  return /[;\t|]|,\S|\S {2,}\S|^\d+ -?\d+$/.test(cell.trim()) && !isNumber(cell)
}

/** One column whose cells happen to hold the separator: 1,5 or "Smith, John" or 12:30. */
function isOneColumn(rows: string[][], separator: string, width: number): boolean {
  const [first, ...body] = rows
  if (!USUAL.some((usual) => usual === separator)) {
    const hasNumbers = body.filter((row) => row.some(isNumber)).length > body.length / 2
    const named = rows.some((row) => row.length >= Math.max(2, width - 1) && !row.some(isNumber))
    const allNumbers = body.every((row) => row.every(isNumber))
    if (SPACES.some((spaces) => spaces === separator))
      return (
        !(named && hasNumbers) &&
        !(first.length > 1 && hasNumbers) &&
        !(width > 2 && rows.every((row) => row.length === width))
      )
    return !named && !(allNumbers && separator !== ':')
  }
  if (
    separator !== separators.comma ||
    rows
      .slice(0, 30)
      .some((row) => row.length === width && first.length === 1 && row.every((cell) => /^\p{L}/u.test(cell)))
  )
    return false
  if (first.length > 1) return false
  const whole = body.filter((row) => row.length === 1 || isNumber(row.join(','))).length
  const prose = width === 2 && body.every((row) => row.slice(1).every((cell) => /^ \D/.test(cell)))
  return whole > 0.95 * body.length || prose
}
