import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { type Batch, cellText } from '#core/table/batch'
import type { ReadOptions, ReadWarning } from '#core/table/read-options'
import { checkColumnCount } from '../bytes/limits'
import type { RecordedLayout } from '../bytes/source'
import { findFirstRow } from './first-row'
import { commonest, filledCells, type Grid, isBlank, isDelimited } from './grid'
import { Body, isRule } from './header'
import { nameColumns } from './names'

/** Where the table lies in its grid, and what its columns are called. */
export interface Shape {
  skipLines: number
  /** The header's cells as typed, one for each column. Null if there is none. */
  header: string[] | null
  /** Unique and never empty. */
  names: string[]
  /** The first line that may hold data. */
  firstLine: number
  /** Lines of units or rules just under the header. */
  subheaderLines: number[]
  /** The first rows below the header. */
  head: Batch
  body: Body
  warnings: ReadWarning[]
}

const HEAD_ROWS = 1000
const HEAD_CELLS = 200_000

async function readHead(grid: Grid, skipLines: number): Promise<Batch> {
  const head: Batch = { rows: [], lines: [] }
  let cells = 0
  for await (const { rows, lines } of grid.read().batches)
    for (const [index, row] of rows.entries()) {
      if (lines[index] <= skipLines || isBlank(row)) continue
      checkColumnCount(grid.name, row.length, 'Leave some out, or check the separator')
      head.rows.push(row.map(cellText))
      head.lines.push(lines[index])
      cells += row.length
      if (head.rows.length >= HEAD_ROWS || cells >= HEAD_CELLS) return head
    }
  return head
}

export async function findShape(grid: Grid, options: ReadOptions, recorded?: RecordedLayout): Promise<Shape> {
  const { rows, lines } = await readHead(grid, options.skipLines ?? 0)
  if (rows.length === 0) throw emptyError(grid, options)
  if (!isDelimited(grid)) padToWidest(rows)
  const body = new Body(rows)
  const afterBlank = lines.map((line, index) => index > 0 && line > lines[index - 1] + 1)
  const recordedFirst = recorded ? lines.indexOf(recorded.skipLines + 1) : -1
  const first =
    options.skipLines === undefined
      ? recordedFirst >= 0
        ? recordedFirst
        : findFirstRow(body, afterBlank)
      : 0
  const top = alignHeader(rows[first], rows.slice(first + 1), body)
  const verdict = body.judgeFirstRow(top, rows.slice(first + 1))
  const hasHeader = options.header ?? recorded?.header ?? verdict.header
  const below = hasHeader ? first + 1 : first
  const subheaders = hasHeader ? countSubheaders(top, rows.slice(below), body) : 0
  const head = { rows: rows.slice(below + subheaders), lines: lines.slice(below + subheaders) }

  // Where half of the rows fit the header, the longer ones are at fault, even in a file of two rows.
  const fitting = head.rows.filter((row) => row.length === top.length).length
  const fitsHeader = 2 * fitting >= head.rows.length
  const width = Math.max(
    hasHeader ? Math.max(top.length, fitsHeader ? 0 : usualSpan(head.rows)) : body.width,
    finalSpan(head.rows),
    options.width ?? 0
  )
  const header = hasHeader ? Array.from({ length: width }, (_, column) => top[column] ?? '') : null
  const { names, warnings } = nameColumns(header ?? Array<string>(width).fill(''))
  if (options.header === undefined && !(verdict.header && verdict.sure))
    warnings.unshift(headerWarning(hasHeader, lines[first]))
  if (first > 0) warnings.unshift(titleWarning(rows[0], lines[first] - 1))
  return {
    skipLines: lines[first] - 1,
    header,
    names,
    firstLine: hasHeader ? lines[first] + 1 : lines[first],
    subheaderLines: lines.slice(below, below + subheaders),
    head,
    body,
    warnings
  }
}

/** A sheet stores no blanks after a row's last value. */
function padToWidest(rows: string[][]): void {
  const width = Math.max(...rows.map((row) => row.length))
  for (const row of rows) while (row.length < width) row.push('')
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

/** The usual number of cells up to a row's last filled one. */
function usualSpan(rows: string[][]): number {
  return rows.length < 2
    ? 0
    : commonest(rows.map((row) => row.findLastIndex((cell) => cell.trim() !== '') + 1))
}

/** The number of cells in the last rows, if the rows only ever grow: columns were added part-way. */
function finalSpan(rows: string[][]): number {
  const spans = rows.slice(-3).map((row) => row.findLastIndex((cell) => cell.trim() !== '') + 1)
  const grows = rows.every((row, index) => index === 0 || row.length >= rows[index - 1].length)
  return grows && rows.length > 3 ? Math.min(...spans) : 0
}

/** Puts the names over their columns, where a program wrote them out of step. */
function alignHeader(row: string[], below: string[][], body: Body): string[] {
  const { width } = body
  // NumPy and many instruments write the header as a comment.
  if (row[0] === '#' && row.length === width + 1) return row.slice(1)
  if (/^# (?!of )/.test(row[0]) && row.length === width) return [row[0].slice(2), ...row.slice(1)]
  // R's write.table gives the row names no header.
  const full = below.filter((other) => other.length === width && other[width - 1].trim() !== '')
  const rowNames = full.length > below.length / 2 && new Set(full.map(([name]) => name)).size === full.length
  const named = row.every((cell) => body.kindOf(cell) !== 'value')
  // Where the first rows have no more cells than the header, it is the last column that was added.
  const added = below[0]?.length === row.length
  return row.length === width - 1 && rowNames && named && !added ? ['', ...row] : row
}

/** Loggers and survey tools put units or questions under the names. */
function countSubheaders(names: string[], rows: string[][], body: Body): number {
  const isUnits = (row: string[]): boolean => {
    const words = body.valueColumns
      .filter((column) => body.kindOf(row[column]) === 'word')
      .map((column) => row[column].trim())
    const plainly =
      words.length >= 2 ||
      /^[([].*[)\]]$/.test(words[0]) ||
      (body.wordColumns.length > 0 &&
        body.wordColumns.every((column) => !row[column]?.trim()) &&
        /^\D{1,8}$/.test(words[0]))
    const unitless = filledCells(row).every((cell) => cell === '-') && row.includes('')
    return unitless || (body.isAllNames(row) && plainly)
  }
  const count = rows.findIndex((row) => !isRule(row) && !isUnits(row))
  if (count === 0 && body.isSecondHeader(rows[0], names, rows.slice(1))) return 1
  return count >= 0 && count <= 3 ? count : 0
}

function headerWarning(hasHeader: boolean, line: number): ReadWarning {
  return hasHeader
    ? {
        code: 'doubtful-header',
        message: `Line ${line} was read as the columns’ names, though it could be a row of data.`,
        remedies: [{ label: 'Read it as data', change: { header: false } }]
      }
    : {
        code: 'no-header',
        message: `Line ${line} looks like data, not like names, so the columns were numbered.`,
        remedies: [{ label: 'Read it as names', change: { header: true } }]
      }
}

function titleWarning(title: string[], skipped: number): ReadWarning {
  return {
    code: 'skipped-lines',
    message: `${skipped === 1 ? 'Line 1 stands' : `The first ${skipped} lines stand`} above the table and ${skipped === 1 ? 'was' : 'were'} skipped: ${quoted(filledCells(title).join(' '))}.`,
    remedies: [{ label: 'Start at line 1', change: { skipLines: 0 } }]
  }
}
