// Rows of sums, means or extremes that someone put under a table.
import { cellText, type FileCell } from '#core/table/batch'
import { parseNumber } from '#core/table/parse-number'
import { type DecimalMark, decimalMarks } from '#core/table/read-options'
import { FOOTER_ROWS, type HeldRow } from './footer'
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

/** Whether each row gives one statistic of the rows above, and one of them their sum or mean. */
async function summarise(rows: string[][], above: AsyncIterable<FileCell[][]>): Promise<boolean> {
  const columnsOf = (row: string[]): number[] =>
    [...row.keys()].filter((column) => !Number.isNaN(parseNumber(row[column]))).slice(0, 20)
  const columns = [...new Set(rows.flatMap(columnsOf))]
  // One short figure may be the mean by chance.
  const short = !/\d{4}/.test(rows[0].join('').replace(/[.,]/, ''))
  if (rows.flatMap(columnsOf).length < (short ? 2 : 1)) return false
  const summaries = decimalMarks.map(() => columns.map(() => new Summary()))
  for await (const others of above)
    for (const other of others)
      decimalMarks.forEach((mark, which) =>
        columns.forEach((column, place) =>
          summaries[which][place].add(parseNumber(other[column] ?? '', mark))
        )
      )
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
