// Builds the rows of an exported file of predictions: the input's cells, followed by the added columns.
import { SPREADSHEET_DIGITS } from '#core/numeric/digits'
import { uniqueNamer } from '#core/predict/unique-names'
import type { Batch } from '#core/table/batch'
import { isMissingAmongValues } from '#core/table/missing-markers'
import type { ValueParser } from '#core/table/value-parser'
import { NumberCell, scanNumber } from '#core/table/parse-number'
import type { Cell } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import type { Predictions } from '#core/tasks/predictions'
import { outputsOf } from '#core/tasks/tasks'
import { unattended } from '#core/work'
import { reasonCells, reasonNames } from './reason-cells'
import type { ScoredBatch, Scoring } from './scoring'

/** The significant digits of a written prediction. Further digits would be rounding noise. */
const DIGITS = 10

/** The part of a scored batch that the output needs. */
export type OutputBatch = Pick<
  ScoredBatch,
  'rows' | 'lines' | 'positions' | 'table' | 'predictions' | 'shifted'
> & {
  notes: { texts: string[] }
  /**
   * Set when the top rows are written: the class that they are ranked for, and each row's rank, starting at
   * 1.
   */
  ranked?: { label: number; ranks: Int32Array }
}

/** Names the columns that the output appends. A name that already occurs in the input gets a suffix. */
export function addedHeader(scoring: Scoring, predictions: Predictions, isRanked = false): string[] {
  const { input, heldOut, model } = scoring
  const names = outputsOf(predictions, model.settings).map(({ name }) => name)
  names.push(...reasonNames(scoring), 'note')
  if (heldOut) names.push('split')
  if (heldOut || input.rows || isRanked) names.push('row')
  return names.map(uniqueNamer(input.records.names))
}

function isNumeral(name: string): boolean {
  return name.length <= SPREADSHEET_DIGITS && Number.isFinite(Number(name)) && String(Number(name)) === name
}

/**
 * Returns a function that gives a row's prediction, score and probabilities as cells.
 * Classes that were numbers in training become numbers again.
 */
export function predictionCells({ model }: Scoring, predictions: Predictions): (row: number) => Cell[] {
  const classesAreNumbers = hasClasses(predictions) && predictions.classes.every(isNumeral)
  const toCell = (value: string | number): Cell => {
    if (typeof value === 'number') return Number(value.toPrecision(DIGITS))
    return classesAreNumbers ? Number(value) : value
  }
  const outputs = outputsOf(predictions, model.settings)
  return (row) => outputs.map(({ value }) => toCell(value(row)))
}

const scanned = new NumberCell()

/**
 * True if a spreadsheet can store the text as a number without loss. The text must have no unit, no leading
 * zero and at most 15 digits before the decimal mark, since it could be an identifier.
 */
function isPlainNumber(text: string): boolean {
  if (!scanNumber(text, scanned) || scanned.looksLikeCode || scanned.unit !== '' || /^\s*[+(]/.test(text))
    return false
  return Math.abs(scanned.value) < 10 ** SPREADSHEET_DIGITS
}

/**
 * Makes a parser for each of the model's number columns, and for any other column that has only numbers in this
 * batch.
 */
function numberParsers({ sources, input }: Scoring, { rows }: Batch): Map<number, ValueParser> {
  const sourceAt = new Map(sources.map((source, index) => [input.matches[index], source]))
  const parsers = new Map<number, ValueParser>()
  for (const column of input.records.names.keys()) {
    const source = sourceAt.get(column)
    const isPlain = (row: string[]): boolean =>
      isPlainNumber(row[column]) || isMissingAmongValues(row[column].trim())
    if (source?.type === 'number') parsers.set(column, input.records.parser(column, source))
    else if (!source && rows.every(isPlain))
      parsers.set(column, input.records.parser(column, { type: 'number' }))
  }
  return parsers
}

/**
 * Converts plain numeric cells to numbers. If left as text, German Excel would read "1.5" in a CSV file as a
 * date, and a workbook would store it as text.
 */
async function withNumbers(batch: Batch, parsers: Map<number, ValueParser>): Promise<Cell[][]> {
  const rows: Cell[][] = batch.rows.map((row) => [...row])
  for (const [column, parser] of parsers) {
    const { values } = await parser.parse(batch)
    values.forEach((value, row) => {
      if (!Number.isNaN(value) && isPlainNumber(batch.rows[row][column])) rows[row][column] = value
    })
  }
  return rows
}

function headerRow(scoring: Scoring, { predictions, ranked }: OutputBatch): string[] {
  const { header, names } = scoring.input.records
  const row = [...(header ?? names), ...addedHeader(scoring, predictions, ranked !== undefined)]
  if (ranked) row.unshift(uniqueNamer(names)('rank'))
  return row
}

/** Appends the added cells to each row of a batch. `inputCells` are the input's own cells, as they will be written. */
function joinCells(scoring: Scoring, batch: OutputBatch, inputCells: Cell[][], reasons: Cell[][]): Cell[][] {
  const { heldOut, input } = scoring
  const { positions, predictions, notes, ranked } = batch
  const predictionCellsAt = predictionCells(scoring, predictions)
  const rows = inputCells.map((cells, index) =>
    cells.concat(predictionCellsAt(index), reasons[index] ?? [], notes.texts[index])
  )
  // A row with shifted cells gets no prediction: it keeps its input text and its note, and the other cells
  // are empty.
  for (const index of batch.shifted) {
    const emptyCount = rows[index].length - inputCells[index].length - 1
    rows[index] = [...batch.rows[index], ...Array<Cell>(emptyCount).fill(null), notes.texts[index]]
  }
  positions.forEach((position, index) => {
    if (heldOut) rows[index].push(heldOut.splits[position], heldOut.rows[position] + 1)
    else if (input.rows || ranked) rows[index].push((input.rows?.[position] ?? position) + 1)
    if (ranked) rows[index].unshift(ranked.ranks[index])
  })
  return rows
}

/**
 * Yields the header, and then the input's rows with the added columns. The header is yielded with the first
 * batch, so that nothing is written if that batch fails. Ranked rows have their rank first, and their row
 * number in the input last. With `keepsText` every cell keeps its text. Otherwise plain numbers are written in
 * the format's own notation.
 */
export async function* outputRows(
  scoring: Scoring,
  batches: AsyncIterable<OutputBatch>,
  keepsText: boolean,
  work = unattended
): AsyncGenerator<Cell[][]> {
  let parsers: Map<number, ValueParser> | undefined
  let isFirstBatch = true
  for await (const batch of batches) {
    let inputCells: Cell[][] = batch.rows
    if (!keepsText) {
      parsers ??= numberParsers(scoring, batch)
      inputCells = await withNumbers(batch, parsers)
    }
    const reasons = scoring.reasonCount > 0 ? await reasonCells(scoring, batch, work) : []
    const rows = joinCells(scoring, batch, inputCells, reasons)
    yield isFirstBatch ? [headerRow(scoring, batch), ...rows] : rows
    isFirstBatch = false
  }
}
