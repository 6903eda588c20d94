// Detects the separator and the quote of delimited text, by trying each on the first lines.
import { withoutLimitSign } from '#core/table/limits'
import { isNumber } from '#core/table/parse-number'
import { type Quote, type ReadOptions, separators } from '#core/table/read-options'
import type { RecordedLayout } from '../bytes/source'
import { commonest, isBlank } from '../grid/grid'
import type { Dialect } from './quotes'
import { Splitter, unwrapLines } from './split'

/** Excel may state the separator on the first line, as in sep=;. */
export const SEPARATOR_LINE = /^"?sep=([^"\n])"?[,;\t ]*(?=\n|$)/i

/** These are in order of preference: a comma is more often part of a cell than a tab is. */
const USUAL_SEPARATORS: string[] = [separators.tab, separators.semicolon, separators.bar, separators.comma]
const UNUSUAL_SEPARATORS = [separators.spaces, separators.aligned, ':', '~', '^', '\x01', '\x1f', '¦', '，']

/** `head` is the start of the file, in whole lines. The user's options come first, then what was `recorded` earlier. */
export function detectDialect(head: string, options: ReadOptions, recorded?: RecordedLayout): Dialect {
  const sample = sampleOf(head.split('\n').slice(options.skipLines ?? 0))
  const quote = options.quote ?? recorded?.quote ?? detectQuote(sample)
  const knownSeparator = options.separator ?? recorded?.separator ?? SEPARATOR_LINE.exec(head)?.[1]
  const innerSeparator = quote === '"' ? separatorWithinQuotedLines(sample) : undefined
  if (innerSeparator && (knownSeparator === undefined || knownSeparator === innerSeparator))
    return { separator: innerSeparator, quote, multiline: false, wrapped: true }
  return {
    separator: knownSeparator ?? detectSeparator(sample, quote),
    quote,
    multiline: options.multiline ?? true
  }
}

const COMMENT_LINE = /^(?:#[ #]|\/\/|% )/
const MIN_SAMPLE_LINES = 3
const MAX_SAMPLE_LINES = 1000
const MAX_SAMPLE_CHARACTERS = 60_000

/** Takes enough lines to outweigh any titles, but few of a very wide table. Comments are left out. */
function sampleOf(lines: string[]): string {
  const uncommented = lines.filter((line) => !COMMENT_LINE.test(line))
  // If nearly every line starts like a comment, those lines are the data.
  const candidates = uncommented.length > lines.length / 10 + 1 ? uncommented : lines
  const sample = candidates.slice(0, MIN_SAMPLE_LINES)
  let characters = 0
  for (const line of candidates.slice(MIN_SAMPLE_LINES, MAX_SAMPLE_LINES)) {
    characters += line.length
    if (characters >= MAX_SAMPLE_CHARACTERS) break
    sample.push(line)
  }
  return sample.join('\n')
}

const MIN_SHARE_OF_CLOSED_QUOTES = 0.9

/** Apostrophes quote only where they enclose several whole cells, and double quotes enclose none. */
function detectQuote(sample: string): Quote {
  if (/(?:^|[,;\t|]) ?"/m.test(sample)) return '"'
  const opened = sample.match(/(?:^|[,;\t|]) ?'/gm)?.length ?? 0
  const closed = sample.match(/(?:^|[,;\t|]) ?'(?:[^'\n]|''|\\'){0,500}'(?=[,;\t|]|$)/gm)?.length ?? 0
  return closed >= 2 && closed >= MIN_SHARE_OF_CLOSED_QUOTES * opened ? "'" : '"'
}

/** What a separator's quality must reach, for each way in which it can be taken. */
const QUALITY = {
  /** A usual separator is taken at once. */
  convincing: 0.9,
  /** A usual separator is still better than none. */
  poor: 0.15,
  unusual: 0.5,
  withinQuotedLines: 0.95
}
/** An unusual separator's quality counts for this much beside a usual one's. */
const UNUSUAL_DISCOUNT = 0.9

/** The separator within lines that are each one quoted cell, the header too. */
function separatorWithinQuotedLines(sample: string): string | undefined {
  const lines = sample.split('\n').filter((line) => line !== '')
  if (lines.length < 2 || !lines.every(isOneQuotedCell)) return undefined
  const inner = unwrapLines(sample)
  return USUAL_SEPARATORS.find(
    (separator) =>
      lines[0].includes(separator) && qualityOf(inner, separator, '"') > QUALITY.withinQuotedLines
  )
}

function isOneQuotedCell(line: string): boolean {
  if (!line.startsWith('"') || !line.endsWith('"')) return false
  return !line.slice(1, -1).replaceAll('""', '').includes('"')
}

function detectSeparator(sample: string, quote: Quote): string {
  const hasOnlySeparators = !/[^\s,;|]/.test(sample)
  if (hasOnlySeparators)
    return USUAL_SEPARATORS.find((separator) => sample.includes(separator)) ?? separators.none

  const bestOf = (candidates: string[]): { separator: string; quality: number } =>
    candidates
      .map((separator) => ({ separator, quality: qualityOf(sample, separator, quote) }))
      .reduce((best, other) => (other.quality > best.quality ? other : best))
  const usual = bestOf(USUAL_SEPARATORS)
  if (usual.quality >= QUALITY.convincing) return usual.separator
  const unusual = bestOf(UNUSUAL_SEPARATORS)
  if (UNUSUAL_DISCOUNT * unusual.quality > Math.max(QUALITY.unusual, usual.quality)) return unusual.separator
  return usual.quality > QUALITY.poor ? usual.separator : separators.none
}

/** The share of the quality that is lost if every cell, or every row, has this fault. */
const PENALTY = { otherSeparator: 0.6, strayQuote: 0.5, title: 0.4 }
/** A row that is split, but not into the usual number of cells, counts for this much. */
const UNEVEN_ROW_CREDIT = 0.6
/** The cells of this many rows and columns are checked for other separators. */
const MAX_CHECKED = 200

const isSplit = (row: string[]): boolean => row.length > 1

/** Rates a separator from 0 to 1, by how even the rows are under it and how clean their cells. */
function qualityOf(sample: string, separator: string, quote: Quote): number {
  if (!sample.includes(separator)) return 0
  const { rows, strayQuotes } = splitSample(sample, separator, quote)
  const width = commonest(rows.filter(isSplit).map((row) => row.length))
  if (width < 2 || isOneColumn(rows, separator, width)) return 0

  // Titles and settings stand above the table, so it is the later rows that must be split.
  const reachesEnd = areLaterRowsSplit(rows)
  const table = reachesEnd ? rows.slice(rows.findIndex(isSplit)) : rows
  let evenRows = 0
  for (const row of table) {
    if (row.length === width) evenRows += 1
    else if (isSplit(row)) evenRows += UNEVEN_ROW_CREDIT
  }

  const cells = table.slice(0, MAX_CHECKED).flatMap((row) => row.slice(0, MAX_CHECKED))
  const otherSeparatorShare = cells.map(withoutLimitSign).filter(holdsSeparator).length / cells.length
  const strayQuoteShare = Math.min(1, strayQuotes / rows.length)
  const titleShare = (rows.length - table.length) / rows.length
  const looksLikeTable = (reachesEnd && table.length > 1) || rows.length === 1
  return (
    (evenRows / table.length) *
    (1 - PENALTY.otherSeparator * otherSeparatorShare) *
    (1 - PENALTY.strayQuote * strayQuoteShare) *
    (1 - PENALTY.title * titleShare) *
    (looksLikeTable ? creditForEnd(rows, width) : NO_TABLE_CREDIT)
  )
}

/** An open quote that runs on for more characters than this is a cell that the sample cut short, and no stray quote. */
const LONGEST_STRAY_QUOTE = 1000

/** Returns the rows that are not blank, and the number of lines with a stray quote. */
function splitSample(
  sample: string,
  separator: string,
  quote: Quote
): { rows: string[][]; strayQuotes: number } {
  const splitter = new Splitter({ separator, quote, multiline: true })
  const { rows } = splitter.push(`${sample}\n`, false)
  const isCutShort = splitter.unfinished.length > LONGEST_STRAY_QUOTE && rows.length > 0
  if (!isCutShort) rows.push(...splitter.push('', true).rows)
  return { rows: rows.filter((row) => !isBlank(row)), strayQuotes: splitter.strayQuotes.count }
}

const LAST_ROWS = 4
const MAX_LATER_ROWS = 40
const UNEVEN_END_CREDIT = 0.8
const NO_TABLE_CREDIT = 0.2

/** Whether half of the later rows are split, or all of the very last. */
function areLaterRowsSplit(rows: string[][]): boolean {
  const count = Math.min(MAX_LATER_ROWS, Math.max(LAST_ROWS, Math.floor(rows.length / 2)))
  const later = rows.slice(-count)
  if (later.filter(isSplit).length >= later.length / 2) return true
  return rows.length > LAST_ROWS && rows.slice(-LAST_ROWS).every(isSplit)
}

/** A longer table should have its usual width in one of its last rows. */
function creditForEnd(rows: string[][], width: number): number {
  const endsEvenly = rows.length < 2 * LAST_ROWS || rows.slice(-LAST_ROWS).some((row) => row.length === width)
  return endsEvenly ? 1 : UNEVEN_END_CREDIT
}

function holdsSeparator(cell: string): boolean {
  return /[;\t|]|,\S|\S {2,}\S|^\d+ -?\d+$/.test(cell.trim()) && !isNumber(cell)
}

/** Whether the rows are really one column, whose cells happen to hold the separator: 1,5 or "Smith, John" or 12:30. */
function isOneColumn(rows: string[][], separator: string, width: number): boolean {
  if (separator === separators.comma) return isOneColumnWithCommas(rows, width)
  if (USUAL_SEPARATORS.includes(separator)) return false
  return !provesUnusualSeparator(rows, separator, width)
}

const MAX_ROWS_ABOVE_NAMES = 30
const MIN_SHARE_OF_NUMBERS = 0.95

/** Such a column has a name without a comma, over numbers with a decimal comma or over prose. */
function isOneColumnWithCommas([first, ...body]: string[][], width: number): boolean {
  const isNames = (row: string[]): boolean =>
    row.length === width && row.every((cell) => /^\p{L}/u.test(cell))
  if (isSplit(first) || body.slice(0, MAX_ROWS_ABOVE_NAMES).some(isNames)) return false

  // Below a title, a space after each comma is no sign of prose where a name stands over numbers.
  const [topCell, ...cellsBelow] = body.filter((row) => row.length === width).map((row) => row[0])
  if (cellsBelow.length > 1 && !isNumber(topCell) && cellsBelow.every(isNumber)) return false

  const numbers = body.filter((row) => !isSplit(row) || isNumber(row.join(',')))
  const isProse = body.every((row) => row.slice(1).every((cell) => /^ \D/.test(cell)))
  return numbers.length > MIN_SHARE_OF_NUMBERS * body.length || isProse
}

/** An unusual separator must prove itself: by names above numbers, or by a perfectly even table. */
function provesUnusualSeparator(rows: string[][], separator: string, width: number): boolean {
  const [first, ...body] = rows
  const hasNumbers = body.filter((row) => row.some(isNumber)).length > body.length / 2
  const hasNames = rows.some((row) => row.length >= Math.max(2, width - 1) && !row.some(isNumber))
  // A column of times of day is even too, so a colon needs the names.
  if (separator === ':') return hasNames && hasNumbers
  if (hasNumbers && (hasNames || isSplit(first))) return true
  // A column of first and last names is even at two words, so a space needs more columns.
  const isEven = rows.every((row) => row.length === width)
  return isEven && (width > 2 || !separator.includes(' '))
}
