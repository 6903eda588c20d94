// The window's table of predictions: its columns, and the rows that a filter and a sort leave.
import { sortRows } from '#core/explore/sort-rows'
import type { ListedColumn, PredictionView } from '#core/predict/listing'
import { noteBits } from '#core/predict/notes'
import { isGapAmongValues } from '#core/table/gaps'
import { isNumber, parseNumber } from '#core/table/parse-number'
import { allRows, type Cell, type Column, GAP } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { outputsOf } from '#core/tasks/tasks'
import type { Work } from '#core/work'
import type { CachedRows } from './cached-rows'
import { addedHeader, predictionCells } from './output'

export interface CellColumn extends ListedColumn {
  cell(position: number): Cell
}

/** More probabilities than this would push the input's own columns out of sight. */
const MOST_LEADING_PROBABILITIES = 3
const ROWS_TO_JUDGE_BY = 100
const ROWS_BETWEEN_CHECKPOINTS = 20_000

function inputColumns(cached: CachedRows): CellColumn[] {
  const { records, target } = cached.scoring.input
  const first = allRows(Math.min(cached.rowCount, ROWS_TO_JUDGE_BY))
  return records.names.map((label, place) => {
    const filled = Array.from(first, (position) => cached.text(position, place).trim()).filter(
      (text) => !isGapAmongValues(text)
    )
    const numeric = filled.filter(isNumber).length > 0.8 * filled.length
    return {
      label,
      numeric,
      role: place === target ? 'actual' : 'input',
      cell: (position) => cached.text(position, place) || null
    }
  })
}

/** The answer comes first, beside the actual value if there is one. Exports keep the input's order of columns. */
export function listedColumns(cached: CachedRows): CellColumn[] {
  const { predictions, scoring } = cached
  const names = addedHeader(scoring, predictions)
  const cellsOf = predictionCells(scoring, predictions)
  const [prediction, ...measures] = outputsOf(predictions, scoring.model.settings).map(
    ({ numeric, role }, index): CellColumn => ({
      label: names[index],
      numeric,
      role,
      cell: (position) => cellsOf(position)[index]
    })
  )
  const [noteName, splitName] = names.slice(measures.length + 1 + scoring.reasonCount)
  const note: CellColumn = {
    label: noteName,
    numeric: false,
    role: 'note',
    cell: (position) => cached.note(position).text
  }
  const { heldOut } = scoring
  const split: CellColumn[] = heldOut
    ? [{ label: splitName, numeric: false, role: 'input', cell: (position) => heldOut.splits[position] }]
    : []
  const inputs = inputColumns(cached)
  const [leading, trailing] = measures.length > MOST_LEADING_PROBABILITIES ? [[], measures] : [measures, []]
  const ofRole = (wanted: ListedColumn['role']): CellColumn[] => inputs.filter(({ role }) => role === wanted)
  return [prediction, ...ofRole('actual'), ...leading, ...split, note, ...ofRole('input'), ...trailing]
}

function filterFor(
  cached: CachedRows,
  { label, only, search }: PredictionView
): (position: number) => boolean {
  const labels = hasClasses(cached.predictions) ? cached.predictions.labels : null
  const sought = search.trim().toLowerCase()
  const width = cached.scoring.input.records.names.length
  const passes = (position: number): boolean => {
    if (only === null) return true
    if (only === 'wrong')
      return !Number.isNaN(cached.actual(position)) && cached.actual(position) !== labels?.[position]
    const { bits } = cached.note(position)
    return only === 'clean'
      ? bits === 0
      : only === 'noted'
        ? bits !== 0
        : (bits & noteBits([{ code: only }])) !== 0
  }
  const found = (position: number): boolean =>
    `${cached.text(position, 0, width)}\n${cached.note(position).text}`.toLowerCase().includes(sought)
  return (position) =>
    (label === null || labels?.[position] === label) && passes(position) && (sought === '' || found(position))
}

async function mapRows<Value>(
  positions: Int32Array,
  work: Work,
  valueOf: (position: number) => Value
): Promise<Value[]> {
  const values: Value[] = []
  for (const position of positions)
    if (values.push(valueOf(position)) % ROWS_BETWEEN_CHECKPOINTS === 0) await work.checkpoint()
  return values
}

function columnOf(cells: Cell[], numeric: boolean): Column {
  if (numeric) {
    const values = Float64Array.from(cells, (cell) =>
      typeof cell === 'number' ? cell : parseNumber(cell ?? '')
    )
    return { name: '', type: 'number', values }
  }
  const codeOf = new Map(cells.map((cell) => [String(cell ?? ''), GAP]))
  const levels = [...codeOf.keys()].filter((text) => text !== '')
  levels.forEach((level, code) => codeOf.set(level, code))
  const codes = Int32Array.from(cells, (cell) => codeOf.get(String(cell ?? '')) ?? GAP)
  return { name: '', type: 'category', levels, codes }
}

/** The positions of the rows on show, in their order. */
export async function listPositions(
  cached: CachedRows,
  columns: CellColumn[],
  view: PredictionView,
  work: Work
): Promise<Int32Array> {
  const all = allRows(cached.rowCount)
  const kept = await mapRows(all, work, filterFor(cached, view))
  const positions = all.filter((position) => kept[position])
  const column = view.sort && columns[view.sort.column]
  if (!column || positions.length === 0) return positions
  const sorted = columnOf(await mapRows(positions, work, column.cell), column.numeric)
  return sortRows(sorted, view.sort?.descending ?? false).map((place) => positions[place])
}
