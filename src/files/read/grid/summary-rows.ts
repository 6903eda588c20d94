// A block of sums, means or extremes that someone put under a table.
import { cellText } from '#core/table/batch'
import { columnStatistics, numberColumnsOf, type RowStream, showsFigure } from './column-statistics'
import { filledCells, MAX_FOOTER_ROWS, type PendingRow } from './grid'
import { headRowsAbove, type Shape } from './shape'
import { isValue, isWord } from './table-sample'

/** The last rows of a table, and what it takes to judge them. */
export interface TableEnd {
  rows: PendingRow[]
  shape: Shape
  /** Streams all the table's rows above a line. */
  rowsAbove(line: number): RowStream
}

const textOf = ({ row }: PendingRow): string[] => row.map(cellText)

/**
 * The index of the first of the last rows that summarise the rest, or the number of rows if there are none.
 * `totalsBelow` is how many totals were already found below them.
 */
export async function firstSummaryRow(
  { rows, shape, rowsAbove }: TableEnd,
  totalsBelow: number
): Promise<number> {
  const none = rows.length

  // It takes two labels, such as Min and Max. Alone, such a row may be a person called Max.
  const firstLabelled = startOfLastRun(rows, (row) => namesStatistic(textOf(row), row.line, shape))
  const labels = new Set(rows.slice(firstLabelled).map(({ row }) => filledCells(row)[0]))
  if (labels.size > 0 && labels.size + totalsBelow >= 2) return firstLabelled

  const firstUnlabelled = startOfUnlabelledFigures(rows, shape)
  const firstSetApart = startOfLastBlock(rows)
  if (firstSetApart < none && firstSetApart >= firstUnlabelled) return firstSetApart

  // Either sign alone is too weak, so the figures must prove it.
  const first = firstUnlabelled < none ? firstUnlabelled : firstSetApart
  if (first === none) return none
  return (await areStatisticsOf(rows.slice(first).map(textOf), rowsAbove(rows[first].line))) ? first : none
}

/** Where the last rows that pass a test start, if they are few enough for a footer. Otherwise the number of rows. */
function startOfLastRun(rows: PendingRow[], test: (row: PendingRow) => boolean): number {
  const first = rows.findLastIndex((row) => !test(row)) + 1
  return first > 0 && rows.length - first < MAX_FOOTER_ROWS ? first : rows.length
}

/** Where the last rows start that have only figures, and lack the labels of the rows above. */
function startOfUnlabelledFigures(rows: PendingRow[], shape: Shape): number {
  const first = startOfLastRun(rows, (row) => hasOnlyFigures(textOf(row), shape))
  const areUnlabelled = rows.slice(first).every((row) => lacksLabels(textOf(row), rows[first].line, shape))
  return areUnlabelled ? first : rows.length
}

/** The row below the last blank line, unless the whole file is spaced out. Otherwise the number of rows. */
function startOfLastBlock(rows: PendingRow[]): number {
  const first = startOfLastRun(rows, ({ blanksAbove }) => blanksAbove.count === 0) - 1
  const isSetApart = first > 0 && rows[first].blanksAbove.count > 0 && rows[first - 1].blanksAbove.count === 0
  return isSetApart ? first : rows.length
}

/** In a table with no words at all, such a row must also lack its first cell. */
function hasOnlyFigures(row: string[], { sample }: Shape): boolean {
  if (!row.some(isValue) || row.some(isWord)) return false
  return sample.wordColumns.length > 0 || row[0].trim() === ''
}

/** Whether a row lacks the names or levels that all the first rows above `line` have. */
function lacksLabels(row: string[], line: number, shape: Shape): boolean {
  const { wordColumns } = shape.sample
  const above = headRowsAbove(shape, line)
  const candidates = wordColumns.length > 0 ? wordColumns : [0]
  const labelColumns = candidates.filter((column) => above.every((other) => other[column]?.trim()))
  return above.length >= 3 && labelColumns.length > 0 && labelColumns.every((column) => !row[column]?.trim())
}

const STATISTIC_LABEL =
  /^(?:min(?:imum)?|max(?:imum)?|mean|average|avg|median|sum|total|count|range|var(?:iance)?|s\.?[de]\.?|st(?:d|andard)?\.? ?dev(?:iation)?\.?|std) ?:?$/i

/** Whether a row's only word names a statistic, and is no level of the rows above. */
function namesStatistic(row: string[], line: number, shape: Shape): boolean {
  const words = row.filter(isWord)
  if (words.length !== 1 || !STATISTIC_LABEL.test(words[0].trim())) return false
  return !headRowsAbove(shape, line).some((other) => other.includes(words[0]))
}

const STATISTICS = ['sum', 'mean', 'sampleDeviation', 'populationDeviation', 'min', 'max', 'count'] as const

/** Whether each row gives one statistic of the rows above. One must give their sum or mean, since data may equal the others. */
async function areStatisticsOf(rows: string[][], above: RowStream): Promise<boolean> {
  const figureColumns = rows.flatMap(numberColumnsOf)
  // A single figure may be the mean by chance, unless it has four digits or more.
  const hasLongFigure = /\d{4}/.test(rows[0].join('').replace(/[.,]/, ''))
  if (figureColumns.length < (hasLongFigure ? 1 : 2)) return false

  const statistics = await columnStatistics([...new Set(figureColumns)], above)
  return statistics.some(({ mark, byColumn }) => {
    const statisticIn = (row: string[]): string | undefined =>
      STATISTICS.find((name) =>
        numberColumnsOf(row).every((column) => showsFigure(row[column], mark, byColumn[column][name]))
      )
    const found = rows.map(statisticIn)
    return !found.includes(undefined) && (found.includes('sum') || found.includes('mean'))
  })
}
