import { nameGiver } from '#core/predict/name-giver'
import type { Batch } from '#core/table/batch'
import { isMissingAmongValues } from '#core/table/missing-markers'
import type { ValueParser } from '#core/table/given-type'
import { NumberCell, scanNumber } from '#core/table/parse-number'
import type { Cell } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import type { Predictions } from '#core/tasks/predictions'
import { outputsOf } from '#core/tasks/tasks'
import { unattended } from '#core/work'
import { reasonCells, reasonNames } from './reason-cells'
import type { ScoredBatch, Scoring } from './scoring'

/** More would be rounding noise. */
const DIGITS = 10
/** What a spreadsheet keeps of a number. */
const SPREADSHEET_DIGITS = 15

/** What the output needs of a batch. */
export type OutputBatch = Pick<
  ScoredBatch,
  'rows' | 'lines' | 'positions' | 'table' | 'predictions' | 'shifted'
> & {
  notes: { texts: string[] }
  /** For the top rows: the class that they are ranked for, and each one's rank from 1. */
  ranked?: { label: number; ranks: Int32Array }
}

export function addedHeader(scoring: Scoring, predictions: Predictions, ranked = false): string[] {
  const { input, heldOut, model } = scoring
  const names = outputsOf(predictions, model.settings).map(({ name }) => name)
  return [
    ...names,
    ...reasonNames(scoring),
    'note',
    ...(heldOut ? ['split', 'row'] : ranked ? ['row'] : [])
  ].map(nameGiver(input.records.names))
}

/** A row's prediction, score and probabilities. Classes that were numbers in training are numbers again. */
export function predictionCells({ model }: Scoring, predictions: Predictions): (row: number) => Cell[] {
  const isNumeral = (name: string): boolean =>
    name.length <= SPREADSHEET_DIGITS && Number.isFinite(Number(name)) && String(Number(name)) === name
  const numbered = hasClasses(predictions) && predictions.classes.every(isNumeral)
  const cell = (value: string | number): Cell =>
    typeof value === 'number' ? Number(value.toPrecision(DIGITS)) : numbered ? Number(value) : value
  const outputs = outputsOf(predictions, model.settings)
  return (row) => outputs.map(({ value }) => cell(value(row)))
}

const scanned = new NumberCell()

/** A number that loses nothing in a spreadsheet: no unit, no leading zero and no sixteenth digit of an identifier. */
function isPlainNumber(text: string): boolean {
  if (!scanNumber(text, scanned) || scanned.code || scanned.unit !== '' || /^\s*[+(]/.test(text)) return false
  return Math.abs(scanned.value) < 10 ** SPREADSHEET_DIGITS
}

/** The model's number columns, and the others that start with nothing but numbers. */
function numberParsers({ sources, input }: Scoring, { rows }: Batch): Map<number, ValueParser> {
  const sourceAt = new Map(sources.map((source, index) => [input.matches[index], source]))
  const parsers = new Map<number, ValueParser>()
  for (const place of input.records.names.keys()) {
    const source = sourceAt.get(place)
    const isPlain = (row: string[]): boolean =>
      isPlainNumber(row[place]) || isMissingAmongValues(row[place].trim())
    if (source?.type === 'number') parsers.set(place, input.records.parser(place, source))
    else if (!source && rows.every(isPlain))
      parsers.set(place, input.records.parser(place, { type: 'number' }))
  }
  return parsers
}

/** Typed as it was, 1.5 would be a date to a German Excel, and text in a workbook. */
async function withNumbers(batch: Batch, parsers: Map<number, ValueParser>): Promise<Cell[][]> {
  const rows: Cell[][] = batch.rows.map((row) => [...row])
  for (const [place, parser] of parsers) {
    const { values } = await parser.parse(batch)
    values.forEach((value, row) => {
      if (!Number.isNaN(value) && isPlainNumber(batch.rows[row][place])) rows[row][place] = value
    })
  }
  return rows
}

/**
 * The header, then the input's rows with the added columns. The header waits for the first rows to
 * succeed. Ranked rows have their rank first, and their place in the input last. `asTyped` keeps every cell's text; otherwise plain numbers take the format's own notation.
 */
export async function* outputRows(
  scoring: Scoring,
  batches: AsyncIterable<OutputBatch>,
  asTyped: boolean,
  work = unattended
): AsyncGenerator<Cell[][]> {
  const { input, heldOut } = scoring
  let parsers: Map<number, ValueParser> | undefined
  let started = false
  for await (const batch of batches) {
    const { positions, predictions, notes, ranked } = batch
    const cells: Cell[][] = asTyped
      ? batch.rows
      : await withNumbers(batch, (parsers ??= numberParsers(scoring, batch)))
    const predicted = predictionCells(scoring, predictions)
    const reasons = scoring.reasonCount > 0 ? await reasonCells(scoring, batch, work) : []
    const rows = cells.map((row, index) =>
      row.concat(predicted(index), reasons[index] ?? [], notes.texts[index])
    )
    for (const index of batch.shifted) {
      const added = rows[index].length - cells[index].length
      // The note is the last of the added cells, and the only one that stays.
      rows[index] = [...batch.rows[index], ...Array<Cell>(added - 1).fill(null), notes.texts[index]]
    }
    positions.forEach((position, index) => {
      if (heldOut) rows[index].push(heldOut.splits[position], heldOut.rows[position] + 1)
      else if (ranked) rows[index].push(position + 1)
      if (ranked) rows[index].unshift(ranked.ranks[index])
    })
    const header = (): string[] => [
      ...(ranked ? [nameGiver(input.records.names)('rank')] : []),
      ...(input.records.header ?? input.records.names),
      ...addedHeader(scoring, predictions, !!ranked)
    ]
    yield started ? rows : [header(), ...rows]
    started = true
  }
}
