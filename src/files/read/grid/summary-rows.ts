// Detects a block of summary rows, such as sums, means or extremes, below a table.
import { cellText } from '#core/table/batch'
import { columnStatistics, numberColumnsOf, type RowStream, equalsRounded } from './column-statistics'
import { filledCells, MAX_FOOTER_ROWS, type PendingRow } from './grid'
import { headRowsAbove, type Shape } from './shape'
import { isValue, isWord } from './table-sample'

/** The last rows of a table, with the context that is needed to check them. */
export interface TableEnd {
  rows: PendingRow[]
  shape: Shape
  /** Streams all the table's rows above a line. */
  rowsAbove(line: number): RowStream
}

const textOf = ({ row }: PendingRow): string[] => row.map(cellText)

/**
 * Returns the index of the first summary row in `rows`, or `rows.length` if there is none. `totalsBelow` is the number
 * of total rows that were already found below `rows`.
 */
export async function firstSummaryRow(
  { rows, shape, rowsAbove }: TableEnd,
  totalsBelow: number
): Promise<number> {
  const none = rows.length

  // Two labels are required, such as Min and Max. A single such row could be a person named Max.
  const firstLabelled = startOfLastRun(rows, (row) => namesStatistic(textOf(row), row.line, shape))
  const labels = new Set(rows.slice(firstLabelled).map(({ row }) => filledCells(row)[0]))
  if (labels.size > 0 && labels.size + totalsBelow >= 2) return firstLabelled

  const firstUnlabelled = startOfUnlabelledValues(rows, shape)
  const firstSetApart = startOfLastBlock(rows)
  if (firstSetApart < none && firstSetApart >= firstUnlabelled) return firstSetApart

  // Missing labels or a blank line alone are weak evidence, so the values must match the column statistics.
  const first = firstUnlabelled < none ? firstUnlabelled : firstSetApart
  if (first === none) return none
  return (await areStatisticsOf(rows.slice(first).map(textOf), rowsAbove(rows[first].line))) ? first : none
}

/** Returns the start of the final run of rows that pass `test`, or `rows.length` if it is too long for a footer. */
function startOfLastRun(rows: PendingRow[], test: (row: PendingRow) => boolean): number {
  const first = rows.findLastIndex((row) => !test(row)) + 1
  return first > 0 && rows.length - first < MAX_FOOTER_ROWS ? first : rows.length
}

/** Returns the start of the final rows that have only values and lack the labels of earlier rows, or `rows.length`. */
function startOfUnlabelledValues(rows: PendingRow[], shape: Shape): number {
  const first = startOfLastRun(rows, (row) => hasOnlyValues(textOf(row), shape))
  const areUnlabelled = rows.slice(first).every((row) => lacksLabels(textOf(row), rows[first].line, shape))
  return areUnlabelled ? first : rows.length
}

/**
 * Returns the index of the row after the last blank line. Returns `rows.length` if none, or if the file is
 * double-spaced.
 */
function startOfLastBlock(rows: PendingRow[]): number {
  const first = startOfLastRun(rows, ({ blanksAbove }) => blanksAbove.count === 0) - 1
  const isSetApart = first > 0 && rows[first].blanksAbove.count > 0 && rows[first - 1].blanksAbove.count === 0
  return isSetApart ? first : rows.length
}

/** Whether a row has values but no words. If the table has no word columns, the first cell must also be blank. */
function hasOnlyValues(row: string[], { sample }: Shape): boolean {
  if (!row.some(isValue) || row.some(isWord)) return false
  return sample.wordColumns.length > 0 || row[0].trim() === ''
}

/** Whether a row is blank in the label columns, which are filled in every sampled row above `line`. */
function lacksLabels(row: string[], line: number, shape: Shape): boolean {
  const { wordColumns } = shape.sample
  const above = headRowsAbove(shape, line)
  const candidates = wordColumns.length > 0 ? wordColumns : [0]
  const labelColumns = candidates.filter((column) => above.every((other) => other[column]?.trim()))
  return above.length >= 3 && labelColumns.length > 0 && labelColumns.every((column) => !row[column]?.trim())
}

const STATISTIC_LABEL =
  /^(?:min(?:imum)?|max(?:imum)?|mean|average|avg|median|sum|total|count|range|var(?:iance)?|s\.?[de]\.?|st(?:d|andard)?\.? ?dev(?:iation)?\.?|std) ?:?$/i

/** Whether a row's only word is the name of a statistic, and does not occur in the rows above. */
function namesStatistic(row: string[], line: number, shape: Shape): boolean {
  const words = row.filter(isWord)
  if (words.length !== 1 || !STATISTIC_LABEL.test(words[0].trim())) return false
  return !headRowsAbove(shape, line).some((other) => other.includes(words[0]))
}

const STATISTICS = ['sum', 'mean', 'sampleDeviation', 'populationDeviation', 'min', 'max', 'count'] as const

/**
 * Whether each row equals a statistic of the rows above. At least one must be the sum or the mean, because a data row
 * could equal the other statistics by chance.
 */
async function areStatisticsOf(rows: string[][], above: RowStream): Promise<boolean> {
  const numberColumns = rows.flatMap(numberColumnsOf)
  // A single number could equal the mean by chance, unless it has four or more digits.
  const hasLongNumber = /\d{4}/.test(rows[0].join('').replace(/[.,]/, ''))
  if (numberColumns.length < (hasLongNumber ? 1 : 2)) return false

  const statistics = await columnStatistics([...new Set(numberColumns)], above)
  return statistics.some(({ mark, byColumn }) => {
    const statisticIn = (row: string[]): string | undefined =>
      STATISTICS.find((name) =>
        numberColumnsOf(row).every((column) => equalsRounded(row[column], mark, byColumn[column][name]))
      )
    const found = rows.map(statisticIn)
    return !found.includes(undefined) && (found.includes('sum') || found.includes('mean'))
  })
}
