import { withoutLimitSign } from '#core/table/limits'
import { isNumber } from '#core/table/parse-number'
import { type Quote, type ReadOptions, separators } from '#core/table/read-options'
import type { RecordedLayout } from '../bytes/source'
import { commonest, isBlank } from '../grid/grid'
import type { Dialect } from './quotes'
import { Splitter, unwrapped } from './split'

/** Excel's way of stating the separator, on the first line. */
export const SEPARATOR_LINE = /^"?sep=([^"\n])"?[,;\t ]*(?=\n|$)/i

/** In order of preference: a comma is more often part of a cell than a tab is. */
const USUAL = [separators.tab, separators.semicolon, separators.bar, separators.comma]
const SPACES = [separators.spaces, separators.aligned]
const RARE = [':', '~', '^', '\x01', '\x1f', '¦', '，']

/** `head` is the start of the file, in whole lines. */
export function detectDialect(head: string, options: ReadOptions, recorded?: RecordedLayout): Dialect {
  const sample = sampleOf(head.split('\n').slice(options.skipLines ?? 0))
  const quote = options.quote ?? recorded?.quote ?? detectQuote(sample)
  const stated = options.separator ?? recorded?.separator ?? SEPARATOR_LINE.exec(head)?.[1]
  const inner = quote === '"' ? wrappedSeparator(sample) : undefined
  if (inner && (stated ?? inner) === inner)
    return { separator: inner, quote, multiline: false, wrapped: true }
  return {
    separator: stated ?? detectSeparator(sample, quote),
    quote,
    multiline: options.multiline ?? true
  }
}

/** The separator within lines that are each one quoted cell, the header too. */
function wrappedSeparator(sample: string): string | undefined {
  const lines = sample.split('\n').filter((line) => line !== '')
  const isOneCell = (line: string): boolean =>
    /^"[^"]*"$/.test(line[0] + line.slice(1, -1).replaceAll('""', '') + line.at(-1))
  if (lines.length < 2 || !lines.every(isOneCell)) return undefined
  const inner = unwrapped(sample)
  return USUAL.find((separator) => lines[0].includes(separator) && qualityOf(inner, separator, '"') > 0.95)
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
  const best = (candidates: string[]): { separator: string; quality: number } =>
    candidates
      .map((separator) => ({ separator, quality: qualityOf(sample, separator, quote) }))
      .reduce((one, other) => (other.quality > one.quality ? other : one))
  if (!/[^\s,;|]/.test(sample))
    return USUAL.find((separator) => sample.includes(separator)) ?? separators.none
  const usual = best(USUAL)
  if (usual.quality >= 0.9) return usual.separator
  const unusual = best([...SPACES, ...RARE])
  if (0.9 * unusual.quality > Math.max(0.5, usual.quality)) return unusual.separator
  return usual.quality > 0.15 ? usual.separator : separators.none
}

/** From 0 to 1: how even the rows are under this separator, and how clean their cells. */
function qualityOf(sample: string, separator: string, quote: Quote): number {
  if (!sample.includes(separator)) return 0
  const splitter = new Splitter({ separator, quote, multiline: true })
  const closed = splitter.push(`${sample}\n`, false).rows
  // A long run within an open quote is rather a cell that the sample cut short than a stray quote.
  const rest = splitter.unfinished.length > 1000 && closed.length > 0 ? [] : splitter.push('', true).rows
  const rows = [...closed, ...rest].filter((row) => !isBlank(row))
  const width = commonest(rows.map((row) => row.length).filter((length) => length > 1))
  if (width < 2 || isOneColumn(rows, separator, width)) return 0

  // Titles and settings stand above the table, so it is the later rows that must be split.
  const isSplit = (row: string[]): boolean => row.length > 1
  const later = rows.slice(-Math.max(4, rows.length >> 1)).slice(-40)
  const reachesEnd =
    later.filter(isSplit).length >= later.length / 2 || (rows.length > 4 && rows.slice(-4).every(isSplit))
  const table = reachesEnd ? rows.slice(rows.findIndex(isSplit)) : rows
  const even = table.reduce((sum, row) => sum + (row.length === width ? 1 : isSplit(row) ? 0.6 : 0), 0)
  const cells = table.slice(0, 200).flatMap((row) => row.slice(0, 200))
  const bare = cells.map(withoutLimitSign)
  const dirty = bare.filter(holdsSeparator).length / cells.length
  const strays = Math.min(1, splitter.strayQuotes.count / rows.length)
  const titles = (rows.length - table.length) / rows.length
  const steadyEnd = rows.length < 8 || rows.slice(-4).some((row) => row.length === width)
  const doubt = (reachesEnd && table.length > 1) || rows.length === 1 ? (steadyEnd ? 1 : 0.8) : 0.2
  return (even / table.length) * (1 - 0.6 * dirty) * (1 - 0.5 * strays) * (1 - 0.4 * titles) * doubt
}

function holdsSeparator(cell: string): boolean {
  return /[;\t|]|,\S|\S {2,}\S|^\d+ -?\d+$/.test(cell.trim()) && !isNumber(cell)
}

/** One column whose cells happen to hold the separator: 1,5 or "Smith, John" or 12:30. */
function isOneColumn(rows: string[][], separator: string, width: number): boolean {
  const [first, ...body] = rows
  if (separator === separators.comma) {
    const isNames = (row: string[]): boolean =>
      row.length === width && row.every((cell) => /^\p{L}/u.test(cell))
    if (first.length > 1 || body.slice(0, 30).some(isNames)) return false
    // Below a title, a space after each comma is no sign of prose where a name stands over numbers.
    const [names, ...others] = body.filter((row) => row.length === width)
    const overNumbers = others.length > 1 && !isNumber(names[0]) && others.every(([cell]) => isNumber(cell))
    if (overNumbers) return false
    const numbers = body.filter((row) => row.length === 1 || isNumber(row.join(','))).length
    const prose = body.every((row) => row.slice(1).every((cell) => /^ \D/.test(cell)))
    return numbers > 0.95 * body.length || prose
  }
  if (USUAL.some((usual) => usual === separator)) return false
  // A rarer separator must prove itself: by names above numbers, or by a perfectly even table.
  const numbered = body.filter((row) => row.some(isNumber)).length > body.length / 2
  const named = rows.some((row) => row.length >= Math.max(2, width - 1) && !row.some(isNumber))
  const even = rows.every((row) => row.length === width)
  if (separator === ':') return !(named && numbered)
  return !(numbered && (named || first.length > 1)) && !(even && (width > 2 || !separator.includes(' ')))
}
