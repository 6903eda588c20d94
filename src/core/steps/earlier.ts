// The step that adds lagged values and moving averages from earlier periods, and rows for the periods to forecast.
import { orderOf } from '../explore/sort-rows'
import type { Memo } from '../memo'
import { among } from '../named'
import { withoutRoundingError } from '../numeric/digits'
import { quoted } from '../phrases'
import { groupByColumn, groupRows, type Groups, intersectGroups } from '../table/group-rows'
import {
  allRows,
  arraysOf,
  type Column,
  countMissing,
  hasLevels,
  isMissing,
  type Table,
  type ValueColumn
} from '../table/table'
import { NO_ROW, takeCells } from '../table/take-rows'
import {
  badStep,
  bareColumn,
  derivationFrom,
  neededColumn,
  pickCells,
  type StepContext,
  type StepNote,
  type StepResult,
  withFreshFormulas,
  withNewColumns
} from './context'
import { calendars, unitsFor } from './periods'
import type { EarlierValue, PeriodUnit, StepOf } from './step'
import { timesIn } from './summarise'

const MAX_ADDED_ROWS = 1_000_000

/** The rows that have a time, sorted by group and then by time. Each array is indexed by position in that order. */
export interface Timeline {
  rows: Int32Array
  groups: Int32Array
  periods: Float64Array
}

export function timelineOf(
  times: Float64Array,
  { groupOfRow, firstRows }: Groups,
  unit: PeriodUnit
): Timeline {
  const byTime = orderOf(times).filter((row) => !Number.isNaN(times[row]))
  const next = new Int32Array(firstRows.length + 1)
  for (const row of byTime) next[groupOfRow[row] + 1]++
  for (let group = 1; group < next.length; group++) next[group] += next[group - 1]
  const rows = new Int32Array(byTime.length)
  for (const row of byTime) rows[next[groupOfRow[row]]++] = row

  const periods = new Float64Array(rows.length)
  for (let at = 0; at < rows.length; at++) {
    if (unit !== 'row') periods[at] = calendars[unit].periodOf(times[rows[at]])
    else if (at > 0) periods[at] = periods[at - 1] + (times[rows[at]] === times[rows[at - 1]] ? 0 : 1)
  }
  return { rows, groups: rows.map((row) => groupOfRow[row]), periods }
}

/**
 * Calls `visit` once for each period of each group. `own` is the span of positions in that period, and `earlier` the
 * span in its window. A span excludes its end.
 */
function forEachWindow(
  { groups, periods }: Timeline,
  { back, window }: EarlierValue,
  visit: (own: [number, number], earlier: [number, number]) => void
): void {
  let windowStart = 0
  let windowEnd = 0
  for (let start = 0, end = 0; start < groups.length; start = end) {
    while (end < groups.length && groups[end] === groups[start] && periods[end] === periods[start]) end++
    if (groups[windowStart] !== groups[start]) windowStart = start
    windowEnd = Math.max(windowEnd, windowStart)
    const latest = periods[start] - back
    while (periods[windowEnd] <= latest) windowEnd++
    while (periods[windowStart] <= latest - window) windowStart++
    visit([start, end], [windowStart, windowEnd])
  }
}

function earlierMeans({ values }: ValueColumn, timeline: Timeline, wanted: EarlierValue): Float64Array {
  const { rows } = timeline
  const inOrder = Float64Array.from(rows, (row) => values[row])
  const means = new Float64Array(values.length).fill(NaN)
  forEachWindow(timeline, wanted, (own, [start, end]) => {
    let sum = 0
    let count = 0
    for (let at = start; at < end; at++) {
      if (Number.isNaN(inOrder[at])) continue
      sum += inOrder[at]
      count++
    }
    const mean = count === 1 ? sum : withoutRoundingError(sum / count)
    for (let at = own[0]; at < own[1]; at++) means[rows[at]] = mean
  })
  return means
}

function latestEarlierCells(
  column: Column,
  timeline: Timeline,
  wanted: EarlierValue,
  rowCount: number
): Column {
  const { rows } = timeline
  const earlierRows = new Int32Array(rowCount).fill(NO_ROW)
  forEachWindow(timeline, wanted, (own, [start, end]) => {
    const latest = rows.subarray(start, end).findLast((row) => !isMissing(column, row)) ?? NO_ROW
    for (let at = own[0]; at < own[1]; at++) earlierRows[rows[at]] = latest
  })
  return takeCells(column, earlierRows)
}

/** Numbers are averaged over the window. Any other column gives its latest value there. */
function earlierColumn(column: Column, timeline: Timeline, wanted: EarlierValue, rowCount: number): Column {
  if (column.type !== 'number') return latestEarlierCells(bareColumn(column, ''), timeline, wanted, rowCount)
  return { name: '', type: 'number', values: earlierMeans(column, timeline, wanted) }
}

/** True if the column never changes within a group, like a shop's region. Then it is known for later periods too. */
function isFixedByGroup(column: Column, groups: Groups): boolean {
  const groupCount = groups.firstRows.length
  const hasRepeats = groupCount < groups.groupOfRow.length
  return hasRepeats && intersectGroups(groups, groupByColumn(column)).firstRows.length === groupCount
}

function withNextPeriods(table: Table, step: StepOf<'earlier'>, groups: Groups, memo: Memo): Table {
  const { unit, ahead } = step
  const time = neededColumn(table, step.time) as ValueColumn
  const keys = step.groups.map((name) => neededColumn(table, name))
  if (unit === 'row') throw badStep('Rows for the next periods need a period such as a day or a month.')
  const formula = [time, ...keys].find(({ computed }) => computed)
  if (formula)
    throw badStep(`${quoted(formula.name)} is a formula, so it cannot be filled in for the next periods.`)
  const groupCount = groups.firstRows.length
  if (ahead * groupCount > MAX_ADDED_ROWS)
    throw badStep('This would add over a million rows. Add fewer periods.')

  const rowCount = table.rowCount + ahead * groupCount
  const extended = (fill: (added: number) => number): Int32Array =>
    allRows(rowCount).map((row) => (row < table.rowCount ? row : fill(row - table.rowCount)))
  const { carried, blank } = memo.get([groups], ahead, () => ({
    carried: extended((added) => groups.firstRows[added % groupCount]),
    blank: extended(() => NO_ROW)
  }))
  const times = memo.get([time.values, blank], unit, () => {
    const last = time.values.reduce((latest, value) => (value > latest ? value : latest), -Infinity)
    const periodOfRow = (row: number): number => 1 + Math.floor((row - table.rowCount) / groupCount)
    return Float64Array.from(blank, (source, row) =>
      source === NO_ROW ? calendars[unit].later(last, periodOfRow(row)) : time.values[source]
    )
  })
  const lagged = step.values.map(({ column }) => neededColumn(table, column))
  const columns = table.columns.map((column) => {
    if (column.computed) return column
    if (column === time) return { ...time, values: times }
    const isKnown =
      keys.includes(column) ||
      (among([column], lagged).length === 0 &&
        memo.get([...arraysOf(column), groups], 'fixed', () => isFixedByGroup(column, groups)))
    return pickCells(column, isKnown ? carried : blank, memo)
  })
  return withFreshFormulas({ rowCount, columns }, memo)
}

function groupsFor(table: Table, step: StepOf<'earlier'>, memo: Memo): Groups {
  const keys = step.groups.map((name) => neededColumn(table, name))
  return memo.get(keys.flatMap(arraysOf), ['groups', table.rowCount], () => groupRows(keys, table.rowCount))
}

export async function addEarlierValues(
  input: Table,
  step: StepOf<'earlier'>,
  { memo, work }: StepContext
): Promise<StepResult> {
  const time = neededColumn(input, step.time)
  if (hasLevels(time) || countMissing(time) === input.rowCount)
    throw badStep(`${quoted(time.name)} holds no dates or numbers, so it cannot put the rows in order.`)
  if (!unitsFor(time.type).includes(step.unit))
    throw badStep(
      `${quoted(time.name)} holds ${time.type}s, so that kind of period does not apply. Choose another.`
    )
  const table = step.ahead > 0 ? withNextPeriods(input, step, groupsFor(input, step, memo), memo) : input
  const times = timesIn(table, step.time)
  const groups = groupsFor(table, step, memo)
  const timeline = memo.get([times, groups], step.unit, () => timelineOf(times, groups, step.unit))

  const added: Column[] = []
  const notes: StepNote[] = []
  for (const wanted of step.values) {
    const source = neededColumn(table, wanted.column)
    const column = memo.get([...arraysOf(source), timeline], [source.type, wanted.back, wanted.window], () =>
      earlierColumn(source, timeline, wanted, table.rowCount)
    )
    // A lagged value is known in advance, so `inputs` is empty: a lag of the target does not count as leakage.
    added.push({
      ...column,
      name: wanted.name,
      derived: { ...derivationFrom(table, [source.name]), inputs: [] }
    })
    const rows = countMissing(column)
    if (rows > 0) notes.push({ code: 'no-earlier-value', column: wanted.name, rows })
    await work.checkpoint()
  }
  return { table: withNewColumns(table, added), notes }
}
