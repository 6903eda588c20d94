// Builds the rows of an exported file of predictions: the input's cells, followed by the added columns.
import { MarginError } from '#core/errors'
import { SPREADSHEET_DIGITS } from '#core/numeric/digits'
import { type ExportedColumn, indexesOfExported } from '#core/predict/exported-columns'
import { uniqueNamer } from '#core/predict/unique-names'
import type { CellType, OutputFormat, OutputRows } from '#core/table/output-formats'
import type { Cell } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import type { Predictions } from '#core/tasks/predictions'
import { outputsOf } from '#core/tasks/tasks'
import type { Work } from '#core/work'
import { type CellStorage, InputCells } from './input-cells'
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
    if (typeof value === 'number') return Number.isNaN(value) ? null : Number(value.toPrecision(DIGITS))
    return classesAreNumbers ? Number(value) : value
  }
  const outputs = outputsOf(predictions, model.settings)
  return (row) => outputs.map(({ value }) => toCell(value(row)))
}

/** Names every column of an export. `inputNames` are the names to give the input's own columns. */
export function outputNames(
  scoring: Scoring,
  predictions: Predictions,
  isRanked: boolean,
  inputNames = scoring.input.records.names
): string[] {
  const names = [...inputNames, ...addedHeader(scoring, predictions, isRanked)]
  return isRanked ? [uniqueNamer(scoring.input.records.names)('rank'), ...names] : names
}

/** Returns the types of the columns that `outputNames` names. */
function outputTypes(
  scoring: Scoring,
  { predictions, ranked }: OutputBatch,
  inputTypes: CellType[]
): CellType[] {
  const { model, heldOut, input } = scoring
  const classes = hasClasses(predictions) ? predictions.classes : []
  let classType: CellType = classes.every(isNumeral) ? 'number' : 'text'
  if (classType === 'number' && classes.map(Number).every(Number.isInteger)) classType = 'integer'
  const types: CellType[] = ranked ? ['integer', ...inputTypes] : [...inputTypes]
  for (const { numeric } of outputsOf(predictions, model.settings)) types.push(numeric ? 'number' : classType)
  types.push(...reasonNames(scoring).map((): CellType => 'text'), 'text')
  if (heldOut) types.push('text')
  if (heldOut || input.rows || ranked) types.push('integer')
  return types
}

/** Appends the added cells to each row of a batch. `inputCells` are the input's own cells, as they will be written. */
function joinCells(scoring: Scoring, batch: OutputBatch, inputCells: Cell[][], reasons: Cell[][]): Cell[][] {
  const { heldOut, input } = scoring
  const { positions, predictions, notes, ranked } = batch
  const predictionCellsAt = predictionCells(scoring, predictions)
  const rows = inputCells.map((cells, index) =>
    cells.concat(predictionCellsAt(index), reasons[index] ?? [], notes.texts[index])
  )
  // A row with shifted cells gets no prediction: it keeps its input cells and its note, and the other cells
  // are empty.
  for (const index of batch.shifted) {
    const emptyCount = rows[index].length - inputCells[index].length - 1
    rows[index] = [...inputCells[index], ...Array<Cell>(emptyCount).fill(null), notes.texts[index]]
  }
  positions.forEach((position, index) => {
    if (heldOut) rows[index].push(heldOut.splits[position], heldOut.rows[position] + 1)
    else if (input.rows || ranked) rows[index].push((input.rows?.[position] ?? position) + 1)
    if (ranked) rows[index].unshift(ranked.ranks[index])
  })
  return rows
}

export const storageByFormat: Record<OutputFormat, CellStorage> = {
  csv: 'text',
  // If a number were left as text, German Excel would read "1.5" as a date.
  'excel-csv': 'numbers',
  'excel-csv-comma': 'numbers',
  xlsx: 'numbers and dates',
  parquet: 'typed columns'
}

export interface OutputChoices {
  storage: CellStorage
  /** Without this, every column is written. */
  columns?: ExportedColumn[] | null
}

/**
 * Returns the input's rows with the added columns. Ranked rows have their rank first, and their row number in the input
 * last.
 */
export async function outputRows(
  scoring: Scoring,
  scoredBatches: AsyncIterable<OutputBatch>,
  { storage, columns }: OutputChoices,
  work: Work
): Promise<OutputRows> {
  const { records } = scoring.input
  // A typed column's type depends on every one of its cells, so the whole input is read first.
  const surveyed =
    storage === 'typed columns' ? await InputCells.survey(scoring, records.batches(), storage) : null
  const remaining = scoredBatches[Symbol.asyncIterator]()
  const start = await remaining.next()
  if (start.done) throw new MarginError('no-rows', 'There are no rows to write.')
  const first = start.value
  const inputCells = surveyed ?? (await InputCells.survey(scoring, [first], storage))

  const isRanked = first.ranked !== undefined
  const uniqueNames = outputNames(scoring, first.predictions, isRanked)
  const indexes = columns && indexesOfExported(columns, uniqueNames)
  const chosenOf = <Item>(row: Item[]): Item[] => (indexes ? indexes.map((index) => row[index]) : row)

  async function* batches(): AsyncGenerator<Cell[][]> {
    try {
      for (let next: IteratorResult<OutputBatch> = start; !next.done; next = await remaining.next()) {
        const batch = next.value
        const reasons = scoring.reasonCount > 0 ? await reasonCells(scoring, batch, work) : []
        yield joinCells(scoring, batch, await inputCells.convert(batch), reasons).map(chosenOf)
      }
    } finally {
      await remaining.return?.()
    }
  }

  // A header keeps its text where the format allows empty and repeated names.
  const header = storage === 'typed columns' ? null : records.header
  return {
    names:
      columns?.map(({ name }) => name) ??
      outputNames(scoring, first.predictions, isRanked, header ?? undefined),
    types: chosenOf(outputTypes(scoring, first, inputCells.types)),
    batches: batches()
  }
}
