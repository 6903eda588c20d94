// Chooses the columns of the window's table of predictions, and gives their cells.
import { namesSubject } from '#core/defaults/column-names'
import { type ListedColumn, rankColumn } from '#core/predict/listing'
import { textFeatures } from '#core/settings/text-defaults'
import { isMissingAmongValues } from '#core/table/missing-markers'
import { isNumber } from '#core/table/parse-number'
import { allRows, type Cell } from '#core/table/table'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { takePredictions } from '#core/tasks/predictions'
import { outputsOf } from '#core/tasks/tasks'
import type { Work } from '#core/work'
import type { CachedRows, Listing } from './cached-rows'
import { addedHeader, predictionCells } from './output'
import { reasonCells } from './reason-cells'

export interface CellColumn extends ListedColumn {
  cell(position: number): Cell
}

/**
 * With more outputs than this, they go after the input's columns, which would otherwise be pushed out of
 * view.
 */
const MAX_LEADING_OUTPUTS = 3
/** The first rows decide which columns are numeric, and which one is the identifier. */
const SAMPLE_ROWS = 100
const MIN_NUMERIC_SHARE = 0.8
const MIN_DISTINCT_SHARE = 0.9
const MAX_IDENTIFIER_LENGTH = 60
const DECIMAL_FRACTION = /^-?\d*[.,]\d+$/

function sampleCells(cached: CachedRows, column: number): string[] {
  const positions = allRows(Math.min(cached.rowCount, SAMPLE_ROWS))
  return Array.from(positions, (position) => cached.text(position, column).trim())
}

/**
 * Finds the input column that best identifies rows for the user, among the columns that the model does not
 * read. It prefers a column with both an identifier's name and distinct cells, then distinct cells only, then
 * the name only.
 */
function findIdentifier(cached: CachedRows): number | undefined {
  const { records, target, matches } = cached.scoring.input
  const readByModel = new Set([target, ...matches])
  const unread = [...records.names.keys()].filter((column) => !readByModel.has(column))
  const hasDistinctCells = (column: number): boolean => {
    const cells = sampleCells(cached, column)
    const possibleIds = cells.filter(
      (cell) => cell !== '' && cell.length <= MAX_IDENTIFIER_LENGTH && !DECIMAL_FRACTION.test(cell)
    )
    return new Set(possibleIds).size > MIN_DISTINCT_SHARE * cells.length
  }
  const namedAsIdentifier = unread.filter((column) => namesSubject(records.names[column]))
  return namedAsIdentifier.find(hasDistinctCells) ?? unread.find(hasDistinctCells) ?? namedAsIdentifier.at(0)
}

function inputColumns(cached: CachedRows): CellColumn[] {
  const { records, target } = cached.scoring.input
  const identifier = findIdentifier(cached)
  const roleOf = (column: number): ListedColumn['role'] => {
    if (column === target) return 'actual'
    return column === identifier ? 'identifier' : 'input'
  }
  return records.names.map((label, column) => {
    const presentCells = sampleCells(cached, column).filter((text) => !isMissingAmongValues(text))
    return {
      label,
      numeric: presentCells.filter(isNumber).length > MIN_NUMERIC_SHARE * presentCells.length,
      role: roleOf(column),
      cell: (position) => cached.text(position, column) || null
    }
  })
}

/** Returns the places of the input's columns that the model reads as free text. */
function textColumnsOf({ scoring }: CachedRows): number[] {
  const textNames = new Set(textFeatures(scoring.model.settings))
  return scoring.sources.flatMap(({ name }, index) => {
    const column = scoring.input.matches[index]
    return textNames.has(name) && typeof column === 'number' ? [column] : []
  })
}

/** Chooses which of the scores, probabilities and interval ends come before the input's own columns. */
function leadingOutputs({ predictions, scoring }: CachedRows, outputs: CellColumn[]): CellColumn[] {
  const hasTwoClasses = positiveClassOf(predictions) !== null
  if (!hasTwoClasses) return outputs.length > MAX_LEADING_OUTPUTS ? [] : outputs
  // Show only one of two probabilities, since they sum to 1. If there are reasons, the score moves to the end
  // too.
  const keepsScore = scoring.reasonCount === 0
  return outputs.filter((output) => output === outputs.at(-1) || (keepsScore && output.role === 'score'))
}

/**
 * Lists the table's columns. The identifier comes first, and then the prediction, beside the actual value if there
 * is one. A text that the model reads follows, since it says what the row is. Exports differ: they keep the input's
 * order of columns.
 */
export function listedColumns(cached: CachedRows): CellColumn[] {
  const { predictions, scoring } = cached
  const { heldOut, reasonCount } = scoring
  const outputs = outputsOf(predictions, scoring.model.settings)
  const names = addedHeader(scoring, predictions)
  const reasonNames = names.slice(outputs.length, outputs.length + reasonCount)
  const [noteName, splitName] = names.slice(outputs.length + reasonCount)

  const outputCellsAt = predictionCells(scoring, predictions)
  const [prediction, ...otherOutputs] = outputs.map(({ numeric, role }, index): CellColumn => ({
    label: names[index],
    numeric,
    role,
    cell: (position) => (cached.isScored(position) ? outputCellsAt(position)[index] : null)
  }))
  const leading = leadingOutputs(cached, otherOutputs)
  const trailing = otherOutputs.filter((output) => !leading.includes(output))

  // Reasons cost too much to compute for every row, so `listedCells` computes them for the rows in view.
  const reasons = reasonNames.map((label): CellColumn => ({
    label,
    numeric: false,
    role: 'reason',
    cell: () => null
  }))
  const split: CellColumn[] = heldOut
    ? [{ label: splitName, numeric: false, role: 'input', cell: (position) => heldOut.splits[position] }]
    : []
  const note: CellColumn = {
    label: noteName,
    numeric: false,
    role: 'note',
    cell: (position) => cached.note(position).text
  }

  const inputs = inputColumns(cached)
  const inputsWithRole = (wanted: ListedColumn['role']): CellColumn[] =>
    inputs.filter(({ role }) => role === wanted)
  const texts = textColumnsOf(cached).map((column) => inputs[column])
  return [
    ...inputsWithRole('identifier'),
    prediction,
    ...inputsWithRole('actual'),
    ...leading,
    ...texts,
    ...reasons,
    note,
    ...inputsWithRole('input').filter((input) => !texts.includes(input)),
    ...trailing,
    ...split
  ]
}

/** Puts the rank before the other columns, if the listing is of the top rows. */
export function withRankColumn({ ranked }: Pick<Listing, 'ranked'>, columns: CellColumn[]): CellColumn[] {
  return ranked ? [{ ...rankColumn, cell: (position) => ranked.ranks[position] }, ...columns] : columns
}

/** Returns the cells of a few rows. `span` is the range of `columns` to return, excluding its end. */
export async function listedCells(
  cached: CachedRows,
  { positions, ranked }: Listing,
  { columns, span }: { columns: CellColumn[]; span: [number, number] },
  work: Work
): Promise<Cell[][]> {
  const [firstColumn, endColumn] = span
  const visible = columns.slice(firstColumn, endColumn)
  const firstReason = columns.findIndex(({ role }) => role === 'reason')
  let reasons: Cell[][] = []
  if (positions.length > 0 && visible.some(({ role }) => role === 'reason')) {
    const table = cached.features(positions)
    const predictions = takePredictions(cached.predictions, positions)
    reasons = await reasonCells(cached.scoring, { table, predictions, ranked }, work)
  }
  return Array.from(positions, (position, row) =>
    visible.map(({ role, cell }, index) => {
      if (role !== 'reason') return cell(position)
      if (!cached.isScored(position)) return ''
      return reasons[row][firstColumn + index - firstReason] ?? ''
    })
  )
}
