// The window's table of predictions: its columns, and the rows that a filter and a sort leave.
import { orderOf, sortRows } from '#core/explore/sort-rows'
import { type ListedColumn, type PredictionView, rankColumn, type Top } from '#core/predict/listing'
import { noteBits } from '#core/predict/notes'
import { namesSubject } from '#core/defaults/column-names'
import { isMissingAmongValues } from '#core/table/missing-markers'
import { isNumber, parseNumber } from '#core/table/parse-number'
import { allRows, type Cell, type Column, MISSING } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { takePredictions } from '#core/tasks/predictions'
import { outputsOf } from '#core/tasks/tasks'
import type { Work } from '#core/work'
import type { CachedRows, Listing } from './cached-rows'
import { addedHeader, predictionCells } from './output'
import { reasonCells } from './reason-cells'
import { rankingOf } from './top-rows'

export interface CellColumn extends ListedColumn {
  cell(position: number): Cell
}

/** More probabilities than this would push the input's own columns out of sight. */
const MOST_LEADING_PROBABILITIES = 3
const ROWS_TO_JUDGE_BY = 100
const LONGEST_IDENTIFIER = 60
const ROWS_BETWEEN_CHECKPOINTS = 20_000

/** The place of the column that tells which row is which: one that the model does not read, by its name or else by its distinct cells. */
function identifierOf(cached: CachedRows): number | undefined {
  const { records, target, matches } = cached.scoring.input
  const read = new Set([target, ...matches])
  const unread = [...records.names.keys()].filter((place) => !read.has(place))
  const first = allRows(Math.min(cached.rowCount, ROWS_TO_JUDGE_BY))
  const isDistinct = (place: number): boolean => {
    const cells = Array.from(first, (position) => cached.text(position, place).trim())
    const names = cells.filter(
      (cell) => cell !== '' && cell.length <= LONGEST_IDENTIFIER && !/^-?\d*[.,]\d+$/.test(cell)
    )
    return new Set(names).size > 0.9 * cells.length
  }
  const named = unread.filter((place) => namesSubject(records.names[place]))
  return named.find(isDistinct) ?? unread.find(isDistinct) ?? named.at(0)
}

function inputColumns(cached: CachedRows): CellColumn[] {
  const { records, target } = cached.scoring.input
  const identifier = identifierOf(cached)
  const first = allRows(Math.min(cached.rowCount, ROWS_TO_JUDGE_BY))
  return records.names.map((label, place) => {
    const filled = Array.from(first, (position) => cached.text(position, place).trim()).filter(
      (text) => !isMissingAmongValues(text)
    )
    const numeric = filled.filter(isNumber).length > 0.8 * filled.length
    return {
      label,
      numeric,
      role: place === target ? 'actual' : place === identifier ? 'identifier' : 'input',
      cell: (position) => cached.text(position, place) || null
    }
  })
}

/** The identifier comes first, and then the answer, beside the actual value if there is one. Exports keep the input's order of columns. */
export function listedColumns(cached: CachedRows): CellColumn[] {
  const { predictions, scoring } = cached
  const names = addedHeader(scoring, predictions)
  const cellsOf = predictionCells(scoring, predictions)
  const [prediction, ...measures] = outputsOf(predictions, scoring.model.settings).map(
    ({ numeric, role }, index): CellColumn => ({
      label: names[index],
      numeric,
      role,
      cell: (position) => (cached.isScored(position) ? cellsOf(position)[index] : null)
    })
  )
  // They are too costly to have for every row, so `listedCells` finds those of the rows in view.
  const reasons = names
    .slice(measures.length + 1, measures.length + 1 + scoring.reasonCount)
    .map((label): CellColumn => ({ label, numeric: false, role: 'reason', cell: () => null }))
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
  const isPair = positiveClassOf(predictions) !== null
  // Of two probabilities one says all, and beside reasons it stands for the score too.
  const leading = isPair
    ? measures.filter((own) => own === measures.at(-1) || (own.role === 'score' && reasons.length === 0))
    : measures.length > MOST_LEADING_PROBABILITIES
      ? []
      : measures
  const trailing = measures.filter((own) => !leading.includes(own))
  const ofRole = (wanted: ListedColumn['role']): CellColumn[] => inputs.filter(({ role }) => role === wanted)
  return [
    ...ofRole('identifier'),
    prediction,
    ...ofRole('actual'),
    ...leading,
    ...reasons,
    ...split,
    note,
    ...ofRole('input'),
    ...trailing
  ]
}

function filterFor(
  cached: CachedRows,
  { label, only, search, searchIn }: PredictionView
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
  const textAt = (position: number): string =>
    (searchIn === null || searchIn >= width
      ? `${cached.text(position, 0, width)}\n${cached.note(position).text}`
      : cached.text(position, searchIn).trim()
    ).toLowerCase()
  // Within a column, "male" is a level of its own and no part of "female".
  const whole =
    searchIn !== null &&
    sought !== '' &&
    allRows(cached.rowCount).some((position) => textAt(position) === sought)
  const found = (position: number): boolean =>
    whole ? textAt(position) === sought : textAt(position).includes(sought)
  return (position) =>
    (label === null || (labels?.[position] === label && cached.isScored(position))) &&
    passes(position) &&
    (sought === '' || found(position))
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
  const codeOf = new Map(cells.map((cell) => [String(cell ?? ''), MISSING]))
  const levels = [...codeOf.keys()].filter((text) => text !== '')
  levels.forEach((level, code) => codeOf.set(level, code))
  const codes = Int32Array.from(cells, (cell) => codeOf.get(String(cell ?? '')) ?? MISSING)
  return { name: '', type: 'category', levels, codes }
}

/** The cells of some columns, for a few rows. `columns` are all that the listing has. */
export async function listedCells(
  cached: CachedRows,
  { positions, ranked }: Listing,
  columns: CellColumn[],
  [first, end]: [number, number],
  work: Work
): Promise<Cell[][]> {
  const shown = columns.slice(first, end)
  const firstReason = columns.findIndex(({ role }) => role === 'reason')
  const predictions = takePredictions(cached.predictions, positions)
  const wanted = positions.length > 0 && shown.some(({ role }) => role === 'reason')
  const found = wanted
    ? await reasonCells(cached.scoring, { table: cached.features(positions), predictions, ranked }, work)
    : []
  const reasons = found.map((cells, row) => (cached.isScored(positions[row]) ? cells : []))
  return Array.from(positions, (position, row) =>
    shown.map(({ role, cell }, place) =>
      role === 'reason' ? (reasons[row][first + place - firstReason] ?? '') : cell(position)
    )
  )
}

/** With the rank first, if the rows have one. */
export function columnsOf({ ranked }: Pick<Listing, 'ranked'>, columns: CellColumn[]): CellColumn[] {
  return ranked ? [{ ...rankColumn, cell: (position) => ranked.ranks[position] }, ...columns] : columns
}

function listTop(cached: CachedRows, { rows, label }: Top): Listing {
  const { scoring, predictions, rowCount } = cached
  const order = orderOf(rankingOf(scoring, predictions, label), true)
  const positions = order.filter((position) => cached.isScored(position)).slice(0, rows)
  const ranks = new Int32Array(rowCount)
  positions.forEach((position, place) => (ranks[position] = place + 1))
  return { positions, ranked: { label, ranks } }
}

/** The rows on show, in their order. */
export async function listPositions(
  cached: CachedRows,
  columns: CellColumn[],
  view: PredictionView,
  work: Work
): Promise<Listing> {
  const all = view.top ? listTop(cached, view.top) : { positions: allRows(cached.rowCount) }
  const kept = await mapRows(all.positions, work, filterFor(cached, view))
  const positions = all.positions.filter((_, place) => kept[place])
  const column = view.sort && columnsOf(all, columns)[view.sort.column]
  if (!column || positions.length === 0) return { ...all, positions }
  const sorted = columnOf(await mapRows(positions, work, column.cell), column.numeric)
  return {
    ...all,
    positions: sortRows(sorted, view.sort?.descending ?? false).map((place) => positions[place])
  }
}
