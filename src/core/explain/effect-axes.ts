// Chooses the values at which a feature's effect is measured. Each value represents a group of training rows, and
// comes from a row in that group.
import { type DatePart, dateParts } from '../features/date-parts'
import { evaluatorFor } from '../features/evaluate'
import { type Feature, featureWidth } from '../features/preparation'
import { levelNames, levelOffset } from '../features/source-column'
import { valueSpans, type ValueFeature } from '../features/value-feature'
import { type Column, hasLevels, type ValueColumn } from '../table/table'

export interface EffectAxis {
  /** The part of a date that the axis runs over. It is null for a date's trend, and for any other feature. */
  datePart: DatePart | null
  /** The prepared columns from `start` up to `end` change along the axis. */
  start: number
  end: number
  /** Numbers are in ascending order. `row` is a table row that has the value. */
  points: { value: number | string; row: number }[]
  /** For each of the rows, the index of the point that stands for it, or −1 if none does. */
  groups: Int32Array
}

type Grouping = Pick<EffectAxis, 'points' | 'groups'>

const MIN_POINTS = 8
const MAX_POINTS = 20
const ROWS_PER_POINT = 40
const MAX_LEVELS = 12

/**
 * Returns the end index of the group that starts at `first`, when the remaining values must form `groupsLeft` groups.
 */
function endOfGroup(sorted: Float64Array, first: number, groupsLeft: number): number {
  const size = Math.ceil((sorted.length - first) / groupsLeft)
  const lastValue = sorted[first + size - 1]
  // A long run of equal values starts a new group, so that it is not merged with the smaller values before it.
  const runStart = sorted.indexOf(lastValue, first)
  const isLongRun = sorted[first + 2 * size] === lastValue
  if (runStart > first && isLongRun && groupsLeft > 1) return runStart
  return endOfRun(sorted, first + size - 1)
}

/** Returns the index after the last value that equals `sorted[index]`. */
function endOfRun(sorted: Float64Array, index: number): number {
  let end = index + 1
  while (end < sorted.length && sorted[end] === sorted[index]) end++
  return end
}

/** Cuts the rows into groups of about equal size, each with its median as its point. Equal values stay together. */
function groupByValue({ values }: ValueColumn, rows: Int32Array): Grouping {
  const order = Int32Array.from(rows.keys())
    .filter((at) => !Number.isNaN(values[rows[at]]))
    .sort((a, b) => values[rows[a]] - values[rows[b]])
  const sorted = Float64Array.from(order, (at) => values[rows[at]])
  const pointCount = Math.max(MIN_POINTS, Math.min(MAX_POINTS, Math.floor(order.length / ROWS_PER_POINT)))
  const hasFewValues = new Set(sorted).size <= pointCount

  const points: Grouping['points'] = []
  const groups = new Int32Array(rows.length).fill(-1)
  let first = 0
  while (first < order.length) {
    const end = hasFewValues ? endOfRun(sorted, first) : endOfGroup(sorted, first, pointCount - points.length)
    for (let at = first; at < end; at++) groups[order[at]] = points.length
    const middle = Math.floor((first + end - 1) / 2)
    points.push({ value: sorted[middle], row: rows[order[middle]] })
    first = end
  }
  return { points, groups }
}

/**
 * Groups the rows by their `codes`, which are indexes of `names`. The commonest names are kept, in their original
 * order.
 */
function groupByName(
  names: string[],
  codes: ArrayLike<number>,
  rows: Int32Array,
  maxPoints: number
): Grouping {
  const rowsByCode = Map.groupBy(rows, (_, at) => codes[at])
  const count = (code: number): number => rowsByCode.get(code)?.length ?? 0
  const keptCodes = [...names.keys()]
    .filter((code) => count(code) > 0)
    .sort((a, b) => count(b) - count(a))
    .slice(0, maxPoints)
    .sort((a, b) => a - b)
  return {
    points: keptCodes.map((code) => ({ value: names[code], row: rowsByCode.get(code)?.[0] ?? 0 })),
    groups: rows.map((_, at) => keptCodes.indexOf(codes[at]))
  }
}

function groupByDatePart(
  feature: ValueFeature,
  datePart: DatePart,
  column: Column,
  rows: Int32Array
): Grouping {
  const part = dateParts[datePart]
  const evaluate = evaluatorFor(part.indexOfDate({ op: 'value', source: feature }), () => column)
  const codes = new Float64Array(rows.length)
  evaluate(rows, codes)
  return groupByName(part.names, codes, rows, Infinity)
}

/** Returns one axis for a number or a category, one for each part of a date, and none for free text. */
export function effectAxes(feature: Feature, column: Column, rows: Int32Array): EffectAxis[] {
  if (feature.type === 'text') return []
  if (feature.type === 'category') {
    if (!hasLevels(column)) return []
    const codes = rows.map((row) => levelOffset(feature, column.levels[column.codes[row]] ?? null))
    const grouping = groupByName(levelNames(feature), codes, rows, MAX_LEVELS)
    return [{ datePart: null, start: feature.start, end: feature.start + featureWidth(feature), ...grouping }]
  }
  if (hasLevels(column)) return []
  return valueSpans(feature).map((span) => {
    const grouping = span.datePart
      ? groupByDatePart(feature, span.datePart, column, rows)
      : groupByValue(column, rows)
    return { ...span, ...grouping }
  })
}
