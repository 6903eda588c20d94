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

/** In order of preference. For example, a comma is more often part of a cell than a tab is. */
const USUAL_SEPARATORS: string[] = [separators.tab, separators.semicolon, separators.bar, separators.comma]
const UNUSUAL_SEPARATORS = [separators.spaces, separators.aligned, ':', '~', '^', '\x01', '\x1f', '¦', '，']

/** `head` is the first whole lines of the file. The user's options override `recorded`, which overrides detection. */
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

/** Samples enough lines to outweigh any titles, but fewer for a very wide table. Comment lines are skipped. */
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

/** Chooses single quotes only if they enclose several whole cells, and no cell starts with a double quote. */
function detectQuote(sample: string): Quote {
  if (/(?:^|[,;\t|]) ?"/m.test(sample)) return '"'
  const opened = sample.match(/(?:^|[,;\t|]) ?'/gm)?.length ?? 0
  const closed = sample.match(/(?:^|[,;\t|]) ?'(?:[^'\n]|''|\\'){0,500}'(?=[,;\t|]|$)/gm)?.length ?? 0
  return closed >= 2 && closed >= MIN_SHARE_OF_CLOSED_QUOTES * opened ? "'" : '"'
}

/** The minimum `qualityOf` a separator needs in each situation. */
const QUALITY = {
  /** A usual separator is accepted without trying the unusual ones. */
  convincing: 0.9,
  /** A usual separator is still better than none. */
  poor: 0.15,
  unusual: 0.5,
  withinQuotedLines: 0.95
}
/** The factor applied to an unusual separator's quality before it is compared with a usual separator. */
const UNUSUAL_DISCOUNT = 0.9

/** If every line, including the header, is a single quoted cell, returns the separator used inside the quotes. */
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
/** The weight of a row with several cells, but not the usual number. A row of the usual width has weight 1. */
const UNEVEN_ROW_CREDIT = 0.6
/** The number of rows, and of columns, that are checked for other separators. */
const MAX_CHECKED = 200

const isSplit = (row: string[]): boolean => row.length > 1

/**
 * Rates a separator from 0 to 1. Rows of equal width rate high. Stray quotes and other separators in cells rate low.
 */
function qualityOf(sample: string, separator: string, quote: Quote): number {
  if (!sample.includes(separator)) return 0
  const { rows, strayQuotes } = splitSample(sample, separator, quote)
  const width = commonest(rows.filter(isSplit).map((row) => row.length))
  if (width < 2 || isOneColumn(rows, separator, width)) return 0

  // Titles and settings are above the table, so only the later rows need to have several cells.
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

/** An unclosed quoted cell that is longer than this was probably cut off by the sample, and is not a stray quote. */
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

/** Returns a factor that lowers the quality of a longer table if none of its last rows has the usual width. */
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

/** Detects a single column: a name without a comma, above numbers with a decimal comma or above prose. */
function isOneColumnWithCommas([first, ...body]: string[][], width: number): boolean {
  const isNames = (row: string[]): boolean =>
    row.length === width && row.every((cell) => /^\p{L}/u.test(cell))
  if (isSplit(first) || body.slice(0, MAX_ROWS_ABOVE_NAMES).some(isNames)) return false

  // A name above numbers indicates a table below a title, even if each comma is followed by a space as in prose.
  const [topCell, ...cellsBelow] = body.filter((row) => row.length === width).map((row) => row[0])
  if (cellsBelow.length > 1 && !isNumber(topCell) && cellsBelow.every(isNumber)) return false

  const numbers = body.filter((row) => !isSplit(row) || isNumber(row.join(',')))
  const isProse = body.every((row) => row.slice(1).every((cell) => /^ \D/.test(cell)))
  return numbers.length > MIN_SHARE_OF_NUMBERS * body.length || isProse
}

/** An unusual separator needs strong evidence: names above numbers, or rows that all have the same width. */
function provesUnusualSeparator(rows: string[][], separator: string, width: number): boolean {
  const [first, ...body] = rows
  const hasNumbers = body.filter((row) => row.some(isNumber)).length > body.length / 2
  const hasNames = rows.some((row) => row.length >= Math.max(2, width - 1) && !row.some(isNumber))
  // Times of day also split evenly at a colon, so a colon requires a header.
  if (separator === ':') return hasNames && hasNumbers
  if (hasNumbers && (hasNames || isSplit(first))) return true
  // First and last names split evenly into two words, so a space requires more than two columns.
  const isEven = rows.every((row) => row.length === width)
  return isEven && (width > 2 || !separator.includes(' '))
}
