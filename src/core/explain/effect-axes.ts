// The values at which a feature's effect is measured. Each stands for a group of training rows, and is one row's own.
import { type DatePart, dateParts } from '../features/date-parts'
import { evaluatorFor } from '../features/expression'
import { type Feature, featureWidth } from '../features/preparation'
import { levelNames, levelOffset } from '../features/source-column'
import { valueSpans, type ValueFeature } from '../features/value-feature'
import { type Column, hasLevels, type ValueColumn } from '../table/table'

export interface EffectAxis {
  /** Of a date, where the axis is not its trend. */
  datePart: DatePart | null
  /** The prepared columns that move along it. */
  start: number
  end: number
  /** Numbers ascend. `row` is a table row that has the value. */
  points: { value: number | string; row: number }[]
  /** For each of the rows, the point that stands for it, or −1. */
  groups: Int32Array
}

type Points = Pick<EffectAxis, 'points' | 'groups'>

const LEAST_POINTS = 8
const MOST_POINTS = 20
const ROWS_PER_POINT = 40
const MOST_LEVELS = 12

/** Groups of about equal size, each at its median. Equal values stay together. */
function valuePoints({ values }: ValueColumn, rows: Int32Array): Points {
  const order = Int32Array.from(rows.keys())
    .filter((at) => !Number.isNaN(values[rows[at]]))
    .sort((a, b) => values[rows[a]] - values[rows[b]])
  const sorted = Float64Array.from(order, (at) => values[rows[at]])
  const wanted = Math.max(LEAST_POINTS, Math.min(MOST_POINTS, Math.floor(order.length / ROWS_PER_POINT)))
  const isFew = new Set(sorted).size <= wanted
  const points = [] as Points['points']
  const groups = new Int32Array(rows.length).fill(-1)
  for (let first = 0, end = 0; first < order.length; first = end) {
    end += isFew ? 1 : Math.ceil((order.length - first) / (wanted - points.length))
    // A long run of one value begins a group of its own, and does not swallow the values before it.
    const run = sorted.indexOf(sorted[end - 1], first)
    if (run > first && sorted[2 * end - first] === sorted[run] && points.length < wanted - 1) end = run
    while (sorted[end] === sorted[end - 1]) end++
    for (let at = first; at < end; at++) groups[order[at]] = points.length
    const middle = (first + end - 1) >> 1
    points.push({ value: sorted[middle], row: rows[order[middle]] })
  }
  return { points, groups }
}

/** The commonest of these names that the rows have, in their own order. */
function namedPoints(names: string[], places: ArrayLike<number>, rows: Int32Array, most: number): Points {
  const having = Map.groupBy(rows, (_, at) => places[at])
  const count = (place: number): number => having.get(place)?.length ?? 0
  const kept = [...names.keys()]
    .filter((place) => count(place) > 0)
    .sort((a, b) => count(b) - count(a))
    .slice(0, most)
    .sort((a, b) => a - b)
  return {
    points: kept.map((place) => ({ value: names[place], row: having.get(place)?.[0] ?? 0 })),
    groups: rows.map((_, at) => kept.indexOf(places[at]))
  }
}

function partPoints(feature: ValueFeature, part: DatePart, column: Column, rows: Int32Array): Points {
  const { names, of } = dateParts[part]
  const places = new Float64Array(rows.length)
  evaluatorFor(of({ op: 'value', source: feature }), () => column)(rows, places)
  return namedPoints(names, places, rows, Infinity)
}

/** One for a number or a category, one for each part of a date, and none for free text. */
export function effectAxes(feature: Feature, column: Column, rows: Int32Array): EffectAxis[] {
  if (feature.type === 'text') return []
  if (feature.type !== 'category')
    return hasLevels(column)
      ? []
      : valueSpans(feature).map((span) => ({
          ...span,
          ...(span.datePart ? partPoints(feature, span.datePart, column, rows) : valuePoints(column, rows))
        }))
  if (!hasLevels(column)) return []
  const places = rows.map((row) => levelOffset(feature, column.levels[column.codes[row]] ?? null))
  const span = { datePart: null, start: feature.start, end: feature.start + featureWidth(feature) }
  return [{ ...span, ...namedPoints(levelNames(feature), places, rows, MOST_LEVELS) }]
}
