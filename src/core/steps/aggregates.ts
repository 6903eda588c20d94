// The functions that turn a column's cells in many rows into one value for each group. All pass over missing values.
import { sortKeysOf } from '../explore/sort-rows'
import { hasTimeOfDay } from '../numeric/calendar'
import { withoutRoundingError } from '../numeric/digits'
import { quantile } from '../numeric/statistics'
import { groupByColumn, groupValues, intersectGroups } from '../table/group-rows'
import { type Column, type ColumnType, isMissing, type ValueColumn } from '../table/table'
import { NO_ROW, takeCells } from '../table/take-rows'

/** The group of a row that belongs to none. */
export const NO_GROUP = -1

/** The groups of rows that an aggregate, such as a sum, is taken over. */
export interface MeasuredGroups {
  groupOfRow: Int32Array
  groupCount: number
  /** Each row's time, which orders the rows for FIRST and LAST. If it is null, the table's order is used. */
  times: Float64Array | null
}

interface Aggregate {
  /** A description of the result, for the editor. */
  help: string
  types: ColumnType[]
  compute(column: Column, grouping: MeasuredGroups): Column
}

const numbers = (values: Float64Array): Column => ({ name: '', type: 'number', values })

export function countRows({ groupOfRow, groupCount }: MeasuredGroups): Float64Array {
  const counts = new Float64Array(groupCount)
  for (let row = 0; row < groupOfRow.length; row++)
    if (groupOfRow[row] !== NO_GROUP) counts[groupOfRow[row]]++
  return counts
}

function countValues(column: Column, { groupOfRow, groupCount }: MeasuredGroups): Float64Array {
  const counts = new Float64Array(groupCount)
  for (let row = 0; row < groupOfRow.length; row++)
    if (groupOfRow[row] !== NO_GROUP && !isMissing(column, row)) counts[groupOfRow[row]]++
  return counts
}

/** The numbers that `addUp` keeps for each group. They lie side by side, since the groups are visited at random. */
const SUM = 0
const LOST = 1
const COUNT = 2
const SKIPPED = 3
const TALLY_SIZE = 4

/**
 * Sums each group's values, with Kahan's compensation for what rounding loses. `finish` gets the sum, the number of
 * values and the number of missing ones.
 */
function addUp(
  values: Float64Array,
  { groupOfRow, groupCount }: MeasuredGroups,
  finish: (sum: number, count: number, missingCount: number) => number
): Float64Array {
  const tallies = new Float64Array(TALLY_SIZE * groupCount)
  for (let row = 0; row < groupOfRow.length; row++) {
    if (groupOfRow[row] === NO_GROUP) continue
    const tally = TALLY_SIZE * groupOfRow[row]
    if (Number.isNaN(values[row])) {
      tallies[tally + SKIPPED]++
      continue
    }
    const term = values[row] - tallies[tally + LOST]
    const sum = tallies[tally + SUM] + term
    tallies[tally + LOST] = sum - tallies[tally + SUM] - term
    tallies[tally + SUM] = sum
    tallies[tally + COUNT]++
  }
  const results = new Float64Array(groupCount)
  for (let group = 0; group < groupCount; group++) {
    const tally = TALLY_SIZE * group
    const result = finish(tallies[tally + SUM], tallies[tally + COUNT], tallies[tally + SKIPPED])
    results[group] = Number.isFinite(result) ? withoutRoundingError(result) : NaN
  }
  return results
}

function medians(column: ValueColumn, grouping: MeasuredGroups): Float64Array {
  const { groupOfRow, groupCount } = grouping
  // The values are laid out group by group, so that each group's can be sorted in place.
  const starts = new Int32Array(groupCount + 1)
  countValues(column, grouping).forEach((count, group) => (starts[group + 1] = starts[group] + count))
  const next = starts.slice()
  const grouped = new Float64Array(starts[groupCount])
  for (let row = 0; row < groupOfRow.length; row++)
    if (groupOfRow[row] !== NO_GROUP && !Number.isNaN(column.values[row]))
      grouped[next[groupOfRow[row]]++] = column.values[row]
  return new Float64Array(groupCount).map((_, group) => {
    const sorted = grouped.subarray(starts[group], starts[group + 1]).sort()
    return sorted.length > 0 ? withoutRoundingError(quantile(sorted, 0.5)) : NaN
  })
}

/** A mean or a median of dates is a date too, and may fall within a day. */
function withValues(column: ValueColumn, values: Float64Array): Column {
  if (column.type === 'number') return numbers(values)
  return { name: '', type: 'date', values, hasTime: values.some(hasTimeOfDay) }
}

/**
 * Takes, for each group, the cell of the row whose rank is highest once it is multiplied by `sign`. Of equal rows, a
 * positive sign takes the last and a negative one the first. A row without a rank loses to any other.
 */
function takeByRank(
  column: Column,
  grouping: MeasuredGroups,
  ranks: Float64Array | null,
  sign: 1 | -1
): Column {
  const { groupOfRow, groupCount } = grouping
  const bestRows = new Int32Array(groupCount).fill(NO_ROW)
  const bestRanks = new Float64Array(groupCount).fill(-Infinity)
  const rowCount = groupOfRow.length
  for (let at = 0; at < rowCount; at++) {
    const row = sign > 0 ? at : rowCount - 1 - at
    const group = groupOfRow[row]
    if (group === NO_GROUP || isMissing(column, row)) continue
    const rank = ranks === null || Number.isNaN(ranks[row]) ? -Infinity : sign * ranks[row]
    if (rank < bestRanks[group]) continue
    bestRanks[group] = rank
    bestRows[group] = row
  }
  return takeCells(column, bestRows)
}

/** Groups the rows that have the same group and the same cell. */
function pairsOf(column: Column, { groupOfRow }: MeasuredGroups): ReturnType<typeof intersectGroups> {
  return intersectGroups(groupValues(Float64Array.from(groupOfRow)), groupByColumn(column))
}

function countDistinct(column: Column, grouping: MeasuredGroups): Float64Array {
  const { groupOfRow, groupCount } = grouping
  const counts = new Float64Array(groupCount)
  for (const row of pairsOf(column, grouping).firstRows)
    if (groupOfRow[row] !== NO_GROUP && !isMissing(column, row)) counts[groupOfRow[row]]++
  return counts
}

/** Of equally common values, this takes the one that comes first. */
function commonest(column: Column, grouping: MeasuredGroups): Column {
  const { groupOfRow: pairOfRow, firstRows } = pairsOf(column, grouping)
  const sizes = countRows({ groupOfRow: pairOfRow, groupCount: firstRows.length, times: null })
  const rarities = Float64Array.from(pairOfRow, (pair) => -sizes[pair])
  return takeByRank(column, grouping, rarities, -1)
}

const ANY_TYPE: ColumnType[] = ['number', 'date', 'category', 'text']

export const aggregates = {
  COUNT: {
    help: 'the number of rows or, for a column, of its values',
    types: ANY_TYPE,
    compute: (column, grouping) => numbers(countValues(column, grouping))
  },
  DISTINCT: {
    help: 'the number of different values',
    types: ANY_TYPE,
    compute: (column, grouping) => numbers(countDistinct(column, grouping))
  },
  SUM: {
    help: 'the sum',
    types: ['number'],
    compute(column, grouping) {
      // The sum of an empty group is 0. The sum of a group whose values are all missing is missing.
      const finish = (sum: number, count: number, missingCount: number): number =>
        count === 0 && missingCount > 0 ? NaN : sum
      return numbers(addUp((column as ValueColumn).values, grouping, finish))
    }
  },
  AVERAGE: {
    help: 'the mean',
    types: ['number', 'date'],
    compute(column, grouping) {
      const means = addUp((column as ValueColumn).values, grouping, (sum, count) => sum / count)
      return withValues(column as ValueColumn, means)
    }
  },
  MEDIAN: {
    help: 'the median',
    types: ['number', 'date'],
    compute: (column, grouping) => withValues(column as ValueColumn, medians(column as ValueColumn, grouping))
  },
  MIN: {
    help: 'the smallest or earliest value',
    types: ANY_TYPE,
    compute: (column, grouping) => takeByRank(column, grouping, sortKeysOf(column), -1)
  },
  MAX: {
    help: 'the largest or latest value',
    types: ANY_TYPE,
    compute: (column, grouping) => takeByRank(column, grouping, sortKeysOf(column), 1)
  },
  FIRST: {
    help: 'the value in the first row',
    types: ANY_TYPE,
    compute: (column, grouping) => takeByRank(column, grouping, grouping.times, -1)
  },
  LAST: {
    help: 'the value in the latest row',
    types: ANY_TYPE,
    compute: (column, grouping) => takeByRank(column, grouping, grouping.times, 1)
  },
  MODE: { help: 'the commonest value', types: ANY_TYPE, compute: commonest }
} satisfies Record<string, Aggregate>

export type AggregateName = keyof typeof aggregates

export const isAggregate = (name: string): name is AggregateName => Object.hasOwn(aggregates, name)
