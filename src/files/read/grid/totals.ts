// Decides whether a single row is a total of the other rows, and therefore not data.
import { sumOf } from '#core/numeric/statistics'
import { cellText, type FileCell } from '#core/table/batch'
import { parseNumber } from '#core/table/parse-number'
import type { DecimalMark } from '#core/table/read-options'
import {
  columnStatistics,
  MAX_COLUMNS_CHECKED,
  numberColumnsOf,
  type RowStream,
  type RunningStatistics,
  equalsRounded
} from './column-statistics'
import { filledCells } from './grid'
import { headRowsAbove, type Shape } from './shape'
import { isValue, isWord, kindOf } from './table-sample'

const TOTAL_LABEL =
  /^(?:(?:grand |sub-?|overall )?totals?(?: général| general| geral)?|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt|ergebnis|totaa?le?|somme|suma|summa|soma|razem|итого|всего|合计|合計|总计|(?:closing|ending) balance|(?:end|schluss)?saldo|average|mean|mittelwert|moyenne)(?: ?\(.*\))?(?: ?:)?$/i
const SUBTOTAL_LABEL = /^(?:sub-? ?total|sous-total|zwischensumme)\b/i
/** A label with one of these words in it, such as "All regions", only hints at a total. */
const HINT_OF_TOTAL = /\b(?:totals?|sum|summe|gesamt|all|ergebnis)\b/i
/** Labels of totals that are also names of companies or people. */
const NAME_OR_TOTAL = /^(?:totale?|sum|summa|suma|soma)$/i

/** Whether a row is a subtotal. Unlike other totals, a subtotal is recognised by its label alone, on any line. */
export function isSubtotal(row: FileCell[]): boolean {
  const label = row[0] === '' ? row[1] : row[0]
  if (typeof label !== 'string' || !SUBTOTAL_LABEL.test(label)) return false
  return row.length > 1 && row.map(cellText).filter(isWord).length === 1
}

/** Whether a row is labelled as a total, and otherwise holds only values. */
export function isLabelledTotal(row: string[], others: string[][]): boolean {
  const words = row.filter(isWord)
  if (words.length === 0 || !words.every((cell) => TOTAL_LABEL.test(cell.trim()))) return false
  const [label] = words
  const column = row.indexOf(label)
  const isLevel = others.some((other) => other[column] === label)
  return !isLevel && row.some(isValue)
}

/**
 * A cheap check before `addsUp`: the row's label hints at a total, or it has no label and most of its numbers are
 * larger than any of the other rows'.
 */
export function mayBeTotal(row: string[], others: string[][], { sample }: Shape): boolean {
  const { wordColumns, valueColumns } = sample
  const words = row.filter(isWord)
  if (others.length >= 2 && words.length === 1 && HINT_OF_TOTAL.test(words[0])) return true
  if (others.length < 3 || wordColumns.some((column) => kindOf(row[column]) !== 'missing')) return false

  const sizeAt = (cells: string[], column: number): number => Math.abs(parseNumber(cells[column] ?? ''))
  const columns = valueColumns.filter((column) => !Number.isNaN(sizeAt(row, column)))
  if (columns.length < filledCells(row).length) return false
  // The last value of a single column is often its largest.
  if (columns.length <= 1 && row.every((cell) => cell.trim() !== '')) return false
  const isLargest = (column: number): boolean =>
    !others.some((other) => sizeAt(other, column) >= sizeAt(row, column))
  return columns.filter(isLargest).length > columns.length / 2
}

/** The relative tolerance for comparing an unlabelled row with the column sums. */
const UNLABELLED_SUM_TOLERANCE = 1e-4
/** The larger tolerance for a labelled row. A sum of rounded values can differ from the rounded sum. */
const LABELLED_SUM_TOLERANCE = 0.002

/** Whether most of the row's numbers are the sums of the other rows. */
export async function addsUp(
  row: string[],
  others: RowStream,
  isIncluded?: (row: FileCell[]) => boolean
): Promise<boolean> {
  const columns = numberColumnsOf(row)
  const statistics = await columnStatistics(columns, others, isIncluded)
  return statistics.some(({ mark, byColumn }) => {
    const sums = columns.filter((column) => {
      const total = parseNumber(row[column], mark)
      return Math.abs(byColumn[column].sum - total) <= UNLABELLED_SUM_TOLERANCE * Math.abs(total)
    })
    return sums.length > columns.length / 2
  })
}

/**
 * Whether a row that is labelled as a total is really data, such as a customer named Total. It is not data if it lacks
 * the labels that other rows have, if its numbers are too large, or if they add up.
 */
export async function isDataNamedTotal(
  row: string[],
  line: number,
  shape: Shape,
  above: RowStream
): Promise<boolean> {
  const { wordColumns } = shape.sample
  const labelColumn = row.findIndex((cell) => NAME_OR_TOTAL.test(cell.trim()))
  if (!wordColumns.includes(labelColumn)) return false
  const headAbove = headRowsAbove(shape, line)
  const isAlwaysFilled = (column: number): boolean => headAbove.every((other) => other[column]?.trim())
  if (wordColumns.some((column) => !row[column]?.trim() && isAlwaysFilled(column))) return false

  const columns = nonZeroColumnsOf(row)
  if (columns.length === 0) return true
  return !outweighsRows(row, columns, headAbove) && !(await showsSums(row, labelColumn, above))
}

/** Whether the first row of data is a total of the rows below it. A label alone does not prove that. */
export async function isLeadingTotal(shape: Shape, below: RowStream): Promise<boolean> {
  const [row, ...others] = shape.head.rows
  if (others.length < 2) return false
  // The same total may close the table too.
  if (!isLabelledTotal(row, others.slice(0, -1)))
    return mayBeTotal(row, others, shape) && addsUp(row, below, (other) => !other.some(isTotalLabel))
  const labelColumn = row.findIndex(isTotalLabel)
  return outweighsRows(row, nonZeroColumnsOf(row), others) || showsSums(row, labelColumn, below)
}

/** Zeros are ignored, because any row matches the sum of a column of zeros. */
function nonZeroColumnsOf(row: string[]): number[] {
  const columns = [...row.keys()].filter((column) => Math.abs(parseNumber(row[column])) > 0)
  return columns.slice(0, MAX_COLUMNS_CHECKED)
}

/** Whether at least one of a labelled row's numbers is a column's sum, and at least half are sums or means. */
async function showsSums(row: string[], labelColumn: number, others: RowStream): Promise<boolean> {
  const columns = nonZeroColumnsOf(row)
  const statistics = await columnStatistics(columns, others, (other) => !isTotalLabel(other[labelColumn]))
  return statistics.some(({ mark, byColumn }) => {
    const matches = columns.map((column) => statisticShown(row[column], mark, byColumn[column]))
    const matchCount = matches.filter((match) => match !== null).length
    return matches.includes('sum') && matchCount >= columns.length / 2
  })
}

/** Whether a cell is the label of a total, a subtotal or an average. */
function isTotalLabel(cell: FileCell = ''): boolean {
  return typeof cell === 'string' && (TOTAL_LABEL.test(cell.trim()) || SUBTOTAL_LABEL.test(cell))
}

function statisticShown(
  cell: string,
  mark: DecimalMark,
  { sum, mean }: RunningStatistics
): 'sum' | 'mean' | null {
  const isRoughSum = Math.abs(parseNumber(cell, mark) - sum) <= LABELLED_SUM_TOLERANCE * Math.abs(sum)
  if (isRoughSum || equalsRounded(cell, mark, sum)) return 'sum'
  return equalsRounded(cell, mark, mean) ? 'mean' : null
}

/** With fewer rows, a real row could be as large as all the others together. */
const MIN_ROWS_TO_OUTWEIGH = 10
const NEARLY_AS_LARGE = 0.9

/** Whether at least half of a row's numbers are about as large as the sum of the other rows, which rules out data. */
function outweighsRows(row: string[], columns: number[], otherRows: string[][]): boolean {
  if (columns.length === 0 || otherRows.length < MIN_ROWS_TO_OUTWEIGH) return false
  const sizeOf = (cell = ''): number => Math.abs(parseNumber(cell)) || 0
  const isLarge = (column: number): boolean =>
    sizeOf(row[column]) >= NEARLY_AS_LARGE * sumOf(otherRows.map((other) => sizeOf(other[column])))
  return columns.filter(isLarge).length >= columns.length / 2
}
