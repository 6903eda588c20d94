// Rows of sums, means or extremes that someone put under a table.
import { sumOf } from '#core/numeric/statistics'
import { cellText, type FileCell } from '#core/table/batch'
import { parseNumber } from '#core/table/parse-number'
import { type DecimalMark, decimalMarks } from '#core/table/read-options'
import { FOOTER_ROWS, type HeldRow, labelsSummary } from './footer'
import { filledCells } from './grid'
import type { Shape } from './shape'

/** It has figures and no word. Where no row has words, it lacks its first cell. */
function isBareFigures(row: string[], { body }: Shape): boolean {
  const kinds = row.map((cell) => body.kindOf(cell))
  return (
    kinds.includes('value') &&
    !kinds.includes('word') &&
    (row[0].trim() === '' || body.wordColumns.length > 0)
  )
}

/** It lacks the names or levels that all the first rows above `line` have. */
function lacksLabels(row: string[], line: number, { head, body }: Shape): boolean {
  const above = head.rows.filter((_, index) => head.lines[index] < line)
  const labels = (body.wordColumns.length > 0 ? body.wordColumns : [0]).filter((column) =>
    above.every((other) => other[column]?.trim())
  )
  return above.length >= 3 && labels.length > 0 && labels.every((column) => !row[column]?.trim())
}

const STATISTIC =
  /^(?:min(?:imum)?|max(?:imum)?|mean|average|avg|median|sum|total|count|range|var(?:iance)?|s\.?[de]\.?|st(?:d|andard)?\.? ?dev(?:iation)?\.?|std) ?:?$/i

/** Its one word names a statistic, and is no level of the rows above. Alone, such a row may be a person called Max. */
function namesStatistic(row: string[], line: number, { head, body }: Shape): boolean {
  const words = row.filter((cell) => body.kindOf(cell) === 'word')
  if (words.length !== 1 || !STATISTIC.test(words[0].trim())) return false
  return !head.rows.some((other, index) => head.lines[index] < line && other.includes(words[0]))
}

/** One column's numbers so far, by Welford's recurrence. */
class Summary {
  private count = 0
  private mean = 0
  private squares = 0
  private least = Infinity
  private most = -Infinity

  add(value: number): void {
    if (Number.isNaN(value)) return
    const step = value - this.mean
    this.mean += step / ++this.count
    this.squares += step * (value - this.mean)
    this.least = Math.min(this.least, value)
    this.most = Math.max(this.most, value)
  }

  /** The sum and the mean come first. A row of data may well equal one of the others. */
  get figures(): number[] {
    const { count, mean, squares, least, most } = this
    return [
      mean * count,
      mean,
      Math.sqrt(squares / (count - 1)),
      Math.sqrt(squares / count),
      least,
      most,
      count
    ]
  }
}

/** Whether a cell is this figure, rounded to the decimals that it shows. */
function shows(cell: string, mark: DecimalMark, figure: number): boolean {
  const value = parseNumber(cell, mark)
  const decimals = String(value).split('.')[1]?.length ?? 0
  return (
    Math.abs(value - figure) <= Math.max(1e-9 * Math.abs(figure), decimals > 0 ? 0.501 * 10 ** -decimals : 0)
  )
}

/** For each decimal mark, a summary of each of these columns over the rows that count. */
async function summariesOf(
  columns: number[],
  batches: AsyncIterable<FileCell[][]>,
  counts: (row: FileCell[]) => boolean = () => true
): Promise<Summary[][]> {
  const summaries = decimalMarks.map(() => columns.map(() => new Summary()))
  for await (const rows of batches)
    for (const row of rows.filter(counts))
      decimalMarks.forEach((mark, which) =>
        columns.forEach((column, place) => summaries[which][place].add(parseNumber(row[column] ?? '', mark)))
      )
  return summaries
}

/** Whether each row gives one statistic of the rows above, and one of them their sum or mean. */
async function summarise(rows: string[][], above: AsyncIterable<FileCell[][]>): Promise<boolean> {
  const columnsOf = (row: string[]): number[] =>
    [...row.keys()].filter((column) => !Number.isNaN(parseNumber(row[column]))).slice(0, 20)
  const columns = [...new Set(rows.flatMap(columnsOf))]
  // One short figure may be the mean by chance.
  const short = !/\d{4}/.test(rows[0].join('').replace(/[.,]/, ''))
  if (rows.flatMap(columnsOf).length < (short ? 2 : 1)) return false
  const summaries = await summariesOf(columns, above)
  return decimalMarks.some((mark, which) => {
    const figures = summaries[which].map((summary) => summary.figures)
    const statistics = rows.map((row) =>
      figures[0].findIndex((_, statistic) =>
        columnsOf(row).every((column) =>
          shows(row[column], mark, figures[columns.indexOf(column)][statistic])
        )
      )
    )
    return !statistics.includes(-1) && Math.min(...statistics) <= 1
  })
}

/** The labels of a total that are also the names of firms and people. */
const NAME_OR_TOTAL = /^(?:totale?|sum|summa|suma|soma)$/i
/** The share by which a sum of rounded figures may miss the rounded sum. */
const ROUNDING_OF_SUMS = 0.002
/** Among fewer rows, one may well be as large as all the others together. */
const LEAST_ROWS_FOR_SIZE = 10

function statisticShown(cell: string, mark: DecimalMark, { figures }: Summary): 'sum' | 'mean' | null {
  const [sum, mean] = figures
  const isRoughSum = Math.abs(parseNumber(cell, mark) - sum) <= ROUNDING_OF_SUMS * Math.abs(sum)
  if (isRoughSum || shows(cell, mark, sum)) return 'sum'
  return shows(cell, mark, mean) ? 'mean' : null
}

/** Whether at least half of a row's figures are about as large as the first rows' together, as no row of data is. */
function outweighsHead(row: string[], columns: number[], above: string[][]): boolean {
  const size = (cell = ''): number => Math.abs(parseNumber(cell)) || 0
  const large = columns.filter(
    (column) => size(row[column]) >= 0.9 * sumOf(above.map((other) => size(other[column])))
  )
  return above.length >= LEAST_ROWS_FOR_SIZE && 2 * large.length >= columns.length
}

/**
 * Whether a row that is labelled as a total is a row of data, such as a customer named Total. It is one unless it
 * stands apart, lacks the other rows' labels, or adds up: a figure is a sum of those above, and half are sums or means.
 */
export async function isNamedTotal(
  { row: cells, line, blanks }: HeldRow,
  { head, body }: Shape,
  above: AsyncIterable<FileCell[][]>
): Promise<boolean> {
  const row = cells.map(cellText)
  const label = row.findIndex((cell) => NAME_OR_TOTAL.test(cell.trim()))
  if (blanks.count > 0 || !body.wordColumns.includes(label)) return false
  const headAbove = head.rows.filter((_, index) => head.lines[index] < line)
  const isAlwaysFilled = (column: number): boolean => headAbove.every((other) => other[column]?.trim())
  if (body.wordColumns.some((column) => !row[column]?.trim() && isAlwaysFilled(column))) return false
  // A 0 is the sum of a column of zeros whatever its row is.
  const columns = [...row.keys()].filter((column) => Math.abs(parseNumber(row[column])) > 0).slice(0, 20)
  if (columns.length === 0) return true
  if (outweighsHead(row, columns, headAbove)) return false

  const summaries = await summariesOf(columns, above, (other) => !labelsSummary(other[label]))
  return decimalMarks.every((mark, which) => {
    const statistics = columns.map((column, place) =>
      statisticShown(row[column], mark, summaries[which][place])
    )
    const matching = statistics.filter((statistic) => statistic !== null)
    return !matching.includes('sum') || 2 * matching.length < columns.length
  })
}

/** Where the last held rows start that sum up the rest. `footers` is how many totals stood below them. */
export async function firstSummary(
  held: HeldRow[],
  shape: Shape,
  footers: number,
  rowsAbove: (line: number) => AsyncIterable<FileCell[][]>
): Promise<number> {
  const textOf = ({ row }: HeldRow): string[] => row.map(cellText)
  /** Where the last rows that pass start, if they are few enough for a footer. */
  const runOf = (test: (row: HeldRow) => boolean): number => {
    const first = held.findLastIndex((row) => !test(row)) + 1
    return first > 0 && held.length - first < FOOTER_ROWS ? first : held.length
  }
  const named = runOf((row) => namesStatistic(textOf(row), row.line, shape))
  const labels = held.slice(named).map((row) => filledCells(row.row)[0])
  if (labels.length > 0 && new Set(labels).size + footers >= 2) return named

  const bare = runOf((row) => isBareFigures(textOf(row), shape))
  const unlabelled =
    bare < held.length && held.slice(bare).every((row) => lacksLabels(textOf(row), held[bare].line, shape))
  // The row below the last blank line, unless the whole file is spaced out.
  const below = runOf(({ blanks }) => blanks.count === 0) - 1
  const apart = below > 0 && held[below].blanks.count > 0 && held[below - 1].blanks.count === 0
  if (unlabelled && apart && below >= bare) return below
  const first = unlabelled ? bare : apart ? below : held.length
  const areStatistics =
    first < held.length && (await summarise(held.slice(first).map(textOf), rowsAbove(held[first].line)))
  return areStatistics ? first : held.length
}
