// Detects the layout of a table in a grid: title lines, header, width and first data row.

import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { type Batch, cellText } from '#core/table/batch'
import type { ReadOptions, ReadWarning } from '#core/table/read-options'
import { checkColumnCount } from '../bytes/limits'
import type { RecordedLayout } from '../bytes/source'
import { findFirstRow } from './first-row'
import { commonest, filledCells, type Grid, isBlank, isDelimited } from './grid'
import { judgeHeader } from './header'
import { nameColumns } from './names'
import { countSubheaders } from './subheaders'
import { isValue, TableSample } from './table-sample'

/** Where the table lies in its grid, and what its columns are called. */
export interface Shape {
  skipLines: number
  /** The header's cells as typed, one for each column. Null if there is none. */
  header: string[] | null
  /** Unique, non-empty column names. */
  names: string[]
  /** The first line that may hold data. */
  firstLine: number
  /** The line numbers of units or ruled lines directly below the header. */
  subheaderLines: number[]
  /** The line of a total that stands above the rows that it sums. */
  leadingTotalLine?: number
  /** The first rows below the header. */
  head: Batch
  sample: TableSample
  warnings: ReadWarning[]
}

/** Detection reads rows until it reaches either of these limits. */
const HEAD_ROWS = 1000
const HEAD_CELLS = 200_000

/**
 * Finds the table. The user's options override the `recorded` layout of an earlier reading, which overrides detection.
 */
export async function findShape(grid: Grid, options: ReadOptions, recorded?: RecordedLayout): Promise<Shape> {
  const { rows, lines } = await readHead(grid, options.skipLines ?? 0)
  if (rows.length === 0) throw emptyError(grid, options)
  if (!isDelimited(grid)) padToWidest(rows)
  const sample = new TableSample(rows)

  const first = options.skipLines === undefined ? locateFirstRow(sample, lines, recorded) : 0
  const rowsBelow = rows.slice(first + 1)
  const firstRow = alignHeader(sample, rows[first], rowsBelow)
  const verdict = judgeHeader(sample, firstRow, rowsBelow)
  const hasHeader = options.header ?? recorded?.header ?? verdict.isHeader
  const afterHeader = hasHeader ? first + 1 : first
  const firstData = hasHeader ? afterHeader + countSubheaders(sample, firstRow, rowsBelow) : first
  const head = { rows: rows.slice(firstData), lines: lines.slice(firstData) }

  const usualWidth = hasHeader ? widthUnderHeader(firstRow, head.rows) : sample.width
  const width = Math.max(usualWidth, widthAfterGrowth(head.rows), options.width ?? 0)
  const header = hasHeader ? Array.from({ length: width }, (_, column) => firstRow[column] ?? '') : null
  const naming = nameColumns(header ?? Array<string>(width).fill(''))

  const skipLines = lines[first] - 1
  const warnings: ReadWarning[] = []
  if (first > 0) warnings.push(titleWarning(rows[0], skipLines))
  const isPlainHeader = hasHeader && verdict.isHeader && verdict.isSure
  if (options.header === undefined && !isPlainHeader) warnings.push(headerWarning(hasHeader, lines[first]))
  return {
    skipLines,
    header,
    names: naming.names,
    firstLine: hasHeader ? lines[first] + 1 : lines[first],
    subheaderLines: lines.slice(afterHeader, firstData),
    head,
    sample,
    warnings: [...warnings, ...naming.warnings]
  }
}

/** Returns the sampled data rows that are above `line`. */
export function headRowsAbove({ head }: Shape, line: number): string[][] {
  return head.rows.filter((_, index) => head.lines[index] < line)
}

/** The grid's first rows that are not blank, as text. */
async function readHead(grid: Grid, skipLines: number): Promise<Batch> {
  const head: Batch = { rows: [], lines: [] }
  let cellCount = 0
  for await (const { rows, lines } of grid.read().batches)
    for (const [index, row] of rows.entries()) {
      if (lines[index] <= skipLines || isBlank(row)) continue
      checkColumnCount(grid.name, row.length, 'Leave some out, or check the separator')
      head.rows.push(row.map(cellText))
      head.lines.push(lines[index])
      cellCount += row.length
      if (head.rows.length >= HEAD_ROWS || cellCount >= HEAD_CELLS) return head
    }
  return head
}

function locateFirstRow(sample: TableSample, lines: number[], recorded?: RecordedLayout): number {
  const recordedRow = recorded ? lines.indexOf(recorded.skipLines + 1) : -1
  if (recordedRow >= 0) return recordedRow
  const afterBlank = lines.map((line, index) => index > 0 && line > lines[index - 1] + 1)
  return findFirstRow(sample, afterBlank)
}

/** A sheet stores no blanks after a row's last value. */
function padToWidest(rows: string[][]): void {
  const width = Math.max(...rows.map((row) => row.length))
  for (const row of rows) while (row.length < width) row.push('')
}

/** The number of cells up to a row's last filled one. */
function filledLength(row: string[]): number {
  return row.findLastIndex((cell) => cell.trim() !== '') + 1
}

/** The header's width, unless most of the rows are wider. */
function widthUnderHeader(header: string[], rows: string[][]): number {
  // If at least half of the rows match the header, the longer rows are treated as errors, even with only two rows.
  const fittingRows = rows.filter((row) => row.length === header.length)
  if (rows.length < 2 || fittingRows.length >= rows.length / 2) return header.length
  return Math.max(header.length, commonest(rows.map(filledLength)))
}

const LAST_ROWS_FOR_WIDTH = 3

/**
 * If the rows never get shorter, columns may have been added. Returns the width of the last rows then, and otherwise 0.
 */
function widthAfterGrowth(rows: string[][]): number {
  const neverShrink = rows.every((row, index) => index === 0 || row.length >= rows[index - 1].length)
  if (!neverShrink || rows.length <= LAST_ROWS_FOR_WIDTH) return 0
  return Math.min(...rows.slice(-LAST_ROWS_FOR_WIDTH).map(filledLength))
}

/** Aligns the header with the data columns, for programs that write one cell too many or too few. */
function alignHeader({ width }: TableSample, row: string[], below: string[][]): string[] {
  // NumPy and many instruments write the header as a comment. "# of visits" is a name, though.
  if (row[0] === '#' && row.length === width + 1) return row.slice(1)
  if (/^# (?!of )/.test(row[0]) && row.length === width) return [row[0].slice(2), ...row.slice(1)]

  // R's write.table gives the row names no header.
  if (row.length !== width - 1 || row.some(isValue)) return row
  // If the first row is as narrow as the header, the extra column was added at the end, and is not row names.
  if (below[0]?.length === row.length) return row
  const fullRows = below.filter((other) => other.length === width && other[width - 1].trim() !== '')
  const firstCells = new Set(fullRows.map((other) => other[0]))
  const hasRowNames = fullRows.length > below.length / 2 && firstCells.size === fullRows.length
  return hasRowNames ? ['', ...row] : row
}

function emptyError({ name, sheet }: Grid, { skipLines }: ReadOptions): MarginError {
  const subject = sheet === undefined ? quoted(name) : `${quoted(sheet)} in ${quoted(name)}`
  return new MarginError(
    'empty-file',
    skipLines
      ? `${subject} is empty below line ${skipLines}. Skip fewer lines.`
      : `${subject} is empty. Choose one that holds a table.`
  )
}

function headerWarning(hasHeader: boolean, line: number): ReadWarning {
  if (hasHeader)
    return {
      code: 'doubtful-header',
      message: `Line ${line} was read as the columns’ names, though it could be a row of data.`,
      remedies: [{ label: 'Read it as data', change: { header: false } }]
    }
  return {
    code: 'no-header',
    message: `Line ${line} looks like data, not like names, so the columns were numbered.`,
    remedies: [{ label: 'Read it as names', change: { header: true } }]
  }
}

function titleWarning(title: string[], skippedLines: number): ReadWarning {
  const whatHappened =
    skippedLines === 1
      ? 'Line 1 stands above the table and was skipped'
      : `The first ${skippedLines} lines stand above the table and were skipped`
  return {
    code: 'skipped-lines',
    message: `${whatHappened}: ${quoted(filledCells(title).join(' '))}.`,
    remedies: [{ label: 'Start at line 1', change: { skipLines: 0 } }]
  }
}
