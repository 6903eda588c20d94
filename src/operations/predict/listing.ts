// Filters and sorts the rows of the window's table of predictions.
import { orderOf, sortRows } from '#core/explore/sort-rows'
import type { PredictionView, TopRowsRequest } from '#core/predict/listing'
import { noteBits } from '#core/predict/notes'
import { parseNumber } from '#core/table/parse-number'
import { allRows, type Cell, type Column, MISSING } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import type { Work } from '#core/work'
import type { CachedRows, Listing } from './cached-rows'
import { type CellColumn, withRankColumn } from './listed-columns'
import { rankingOf } from './top-rows'

const ROWS_BETWEEN_CHECKPOINTS = 20_000

type RowTest = (position: number) => boolean

/** Lists the rows that a view shows, in its order. */
export async function listPositions(
  cached: CachedRows,
  columns: CellColumn[],
  view: PredictionView,
  work: Work
): Promise<Listing> {
  const unfiltered = view.top ? listTopRows(cached, view.top) : { positions: allRows(cached.rowCount) }
  const passes = await mapWithCheckpoints(unfiltered.positions, work, viewTest(cached, view))
  const positions = unfiltered.positions.filter((_, index) => passes[index])

  const { sort } = view
  const sortColumn = sort && withRankColumn(unfiltered, columns)[sort.column]
  if (!sortColumn || positions.length === 0) return { ...unfiltered, positions }
  const cells = await mapWithCheckpoints(positions, work, sortColumn.cell)
  const order = sortRows(sortableColumn(cells, sortColumn.numeric), sort.descending)
  return { ...unfiltered, positions: order.map((index) => positions[index]) }
}

function listTopRows(cached: CachedRows, { rows, label }: TopRowsRequest): Listing {
  const { scoring, predictions, rowCount } = cached
  const order = orderOf(rankingOf(scoring, predictions, label), true)
  const positions = order.filter((position) => cached.isScored(position)).slice(0, rows)
  const ranks = new Int32Array(rowCount)
  for (let index = 0; index < positions.length; index++) ranks[positions[index]] = index + 1
  return { positions, ranked: { label, ranks } }
}

function viewTest(cached: CachedRows, view: PredictionView): RowTest {
  const { label, only, search } = view
  const predictedLabels = hasClasses(cached.predictions) ? cached.predictions.labels : null
  const tests: RowTest[] = []
  if (label !== null)
    tests.push((position) => predictedLabels?.[position] === label && cached.isScored(position))
  if (only === 'wrong') {
    tests.push((position) => {
      const actual = cached.actual(position)
      return !Number.isNaN(actual) && actual !== predictedLabels?.[position]
    })
  } else if (only !== null) {
    tests.push(noteTest(cached, only))
  }
  if (search.trim() !== '') tests.push(searchTest(cached, view))
  return (position) => tests.every((test) => test(position))
}

function noteTest(cached: CachedRows, only: Exclude<PredictionView['only'], 'wrong' | null>): RowTest {
  if (only === 'clean') return (position) => cached.note(position).bits === 0
  if (only === 'noted') return (position) => cached.note(position).bits !== 0
  const wantedBit = noteBits([{ code: only }])
  return (position) => (cached.note(position).bits & wantedBit) !== 0
}

function searchTest(cached: CachedRows, { search, searchIn }: PredictionView): RowTest {
  const query = search.trim().toLowerCase()
  const columnCount = cached.scoring.input.records.names.length
  const textAt = (position: number): string => {
    if (searchIn !== null && searchIn < columnCount)
      return cached.text(position, searchIn).trim().toLowerCase()
    return `${cached.text(position, 0, columnCount)}\n${cached.note(position).text}`.toLowerCase()
  }
  // Within one column an exact match wins, so that a search for "male" does not find "female".
  const isExactMatch: RowTest = (position) => textAt(position) === query
  if (searchIn !== null && allRows(cached.rowCount).some(isExactMatch)) return isExactMatch
  return (position) => textAt(position).includes(query)
}

async function mapWithCheckpoints<Value>(
  positions: Int32Array,
  work: Work,
  valueAt: (position: number) => Value
): Promise<Value[]> {
  const values: Value[] = []
  for (const position of positions) {
    values.push(valueAt(position))
    if (values.length % ROWS_BETWEEN_CHECKPOINTS === 0) await work.checkpoint()
  }
  return values
}

function sortableColumn(cells: Cell[], numeric: boolean): Column {
  if (numeric) {
    const values = Float64Array.from(cells, (cell) =>
      typeof cell === 'number' ? cell : parseNumber(cell ?? '')
    )
    return { name: '', type: 'number', values }
  }
  const texts = cells.map((cell) => String(cell ?? ''))
  const levels = [...new Set(texts)].filter((text) => text !== '')
  const codeOf = new Map(levels.map((level, code) => [level, code]))
  const codes = Int32Array.from(texts, (text) => codeOf.get(text) ?? MISSING)
  return { name: '', type: 'category', levels, codes }
}
