// Finds the row where a table starts, below any titles, settings or comments.
import { filledCells } from './grid'
import { judgeHeader, levelColumns } from './header'
import { isSecondHeader } from './subheaders'
import { isRule, isValue, kindOf, type TableSample } from './table-sample'

const MAX_ROWS_ABOVE_DATA = 300
const MAX_SPLIT_TITLES = 4

/**
 * Returns the index of the table's first row (header or data). `afterBlank` is true for rows that follow a blank line.
 */
export function findFirstRow(sample: TableSample, afterBlank: boolean[]): number {
  const first = firstRowBelowTitles(sample, afterBlank)
  const narrowHeader = headerOfNarrowRows(sample, afterBlank, first)
  if (narrowHeader !== null) return narrowHeader
  if (first > 0 && !afterBlank[first] && continuesHeaderAbove(sample, first)) return first - 1
  return firstRowBelowSplitTitles(sample, first)
}

function firstRowBelowTitles(sample: TableSample, afterBlank: boolean[]): number {
  const { rows } = sample
  const isPartOfTable = (row: string[]): boolean => !sample.isTitle(row) && !isRule(row)
  const start = Math.max(0, rows.findIndex(isPartOfTable))

  // If there are several rows of names, such as settings or group titles, the real header may be closer to the data.
  const startsData = (row: string[], index: number): boolean =>
    index > start &&
    sample.isData(row) &&
    rows.slice(index + 1, index + 3).every((next) => !sample.isAllNames(next))
  const firstData = rows.slice(0, MAX_ROWS_ABOVE_DATA).findIndex(startsData)
  let best = start
  for (let index = start + 1; index < firstData; index++) {
    if (!sample.isAllNames(rows[index]) || !isPartOfTable(rows[index])) continue
    const isSetApart = afterBlank.slice(best + 1, index + 1).includes(true)
    if (isBetterHeader(sample, rows[index], rows[best], isSetApart)) best = index
  }
  return best
}

/** Whether `row` is more likely to be the header than `above`. `isSetApart` means that a blank line separates them. */
function isBetterHeader(
  { width }: TableSample,
  row: string[],
  above: string[],
  isSetApart: boolean
): boolean {
  const names = filledCells(row)
  const namesAbove = filledCells(above)
  if (names.length !== namesAbove.length) return names.length > namesAbove.length
  const fitsBetter = row.length === width && above.length !== width
  const isAboveARemark = /^(?:#|\/\/)|:$/.test(above[0].trim()) || above.some(isValue)
  const onlyAboveRepeats = hasRepeats(namesAbove) && !hasRepeats(names)
  return fitsBetter || isAboveARemark || isSetApart || onlyAboveRepeats
}

function hasRepeats(names: string[]): boolean {
  return new Set(names).size < names.length
}

/**
 * Finds the header of a file that gained columns part-way through, or returns null. The header and the first rows of
 * such a file are so narrow that they look like titles.
 */
function headerOfNarrowRows(sample: TableSample, afterBlank: boolean[], first: number): number | null {
  const { rows } = sample
  if (!sample.isData(rows[first])) return null
  const resemblesData = (row: string[]): boolean =>
    row.every((cell, column) => kindOf(cell) === 'missing' || kindOf(cell) === kindOf(rows[first][column]))
  let top = first
  while (top > 0 && !afterBlank[top] && resemblesData(rows[top - 1])) top--
  if (top === first || top === 0 || afterBlank[top]) return null
  const header = rows[top - 1]
  return header.length > 1 && header.length === rows[top].length && sample.isAllNames(header) ? top - 1 : null
}

/** Whether row `first` is the second row of a survey header, whose sparse first row was mistaken for a title. */
function continuesHeaderAbove(sample: TableSample, first: number): boolean {
  const { rows } = sample
  const above = rows[first - 1]
  const areAllNamed = rows[first].every((cell, column) => cell.trim() || above[column]?.trim())
  return filledCells(above).length > 2 && areAllNamed && isSecondHeader(sample, above, rows.slice(first))
}

/** Skips titles that contain the separator. Such titles are split into cells, and can be mistaken for the header. */
function firstRowBelowSplitTitles(sample: TableSample, first: number): number {
  const { rows, width } = sample
  const last = Math.min(first + MAX_SPLIT_TITLES, rows.length - 2)
  for (let index = first + 1; index <= last; index++) {
    const row = rows[index]
    if (filledCells(row).length !== width) continue
    if (!rows.slice(first, index).every((title) => isSplitTitle(sample, title, row))) continue
    const { isHeader, isSure } = judgeHeader(sample, row, rows.slice(index + 1))
    const hasUnits = row.some((cell) => /^\s*[([].*[)\]]$/.test(cell))
    if (isHeader && isSure && !hasUnits && !hasSpaceAfterSeparator(row)) return index
  }
  return first
}

/** A split title has a cell with several words, and meets at least two of the three conditions below. */
function isSplitTitle(sample: TableSample, row: string[], header: string[]): boolean {
  if (!row.some((cell) => /\S \S/.test(cell))) return false
  let conditionsMet = 0
  if (filledCells(row).length > sample.width) conditionsMet++
  if (hasSpaceAfterSeparator(row) && !hasSpaceAfterSeparator(header)) conditionsMet++
  if (sample.isAllNames(header) || isHeaderOfCategories(sample, header)) conditionsMet++
  return conditionsMet >= 2
}

/** True if the table has only text, and none of the row's cells recurs in the category columns, as for a header. */
function isHeaderOfCategories(sample: TableSample, row: string[]): boolean {
  const columns = levelColumns(sample, sample.rows, 4)
  return (
    sample.valueColumns.length === 0 && columns.length > 0 && sample.countRecurringWords(row, columns) === 0
  )
}

/** A space after the separator suggests prose. */
function hasSpaceAfterSeparator(row: string[]): boolean {
  return row.some((cell) => /^ \S/.test(cell))
}
