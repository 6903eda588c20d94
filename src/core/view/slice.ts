import { MarginError } from '../errors'
import type { CategoryFeature } from '../features/category-feature'
import { dateParts } from '../features/date-parts'
import { axisEncoder, encodeRecords } from '../features/encode'
import { blocksOf, type Feature, type FeatureValue, featureWidth } from '../features/preparation'
import { levelOffset } from '../features/source-column'
import { findNamed } from '../named'
import { distancesFrom, matrixRow, wholeRow } from '../numeric/matrix'
import { quantile } from '../numeric/statistics'
import { type Column, columnNamed, hasLevels } from '../table/table'
import type { HeldFeature, Slice } from './picture'
import { type Plane, planeThrough } from './plane'
import type { Fitted, ScoredSample } from './scored-sample'

/** Free text has no order, and too many values for a lane each. */
export type AxisFeature = Exclude<Feature, { type: 'text' }>

/** A date's weekday, month and hour turn over faster than a grid could show, so only the rest moves along its axis. */
function withoutParts(feature: AxisFeature): AxisFeature {
  if (feature.type !== 'date' || !feature.transforms) return feature
  // Those that rise with the date come first, and so keep their places among the prepared columns.
  return {
    ...feature,
    transforms: feature.transforms.filter(({ kind }) => !(kind in dateParts) && kind !== 'gaps')
  }
}

/** The parts that stay as in `record` along the axes of dates: "Monday", "November". */
export function heldParts(
  { model: { preparation } }: Fitted,
  record: FeatureValue[],
  axes: Feature[]
): string[] {
  const dates = preparation.features.filter(
    ({ name, type }) => type === 'date' && axes.some((axis) => axis.name === name)
  )
  const row = dates.length > 0 ? encodeRecords(preparation, [record]).values : []
  return dates.flatMap((feature) =>
    blocksOf(feature)
      .flatMap(({ names, start, oneHot }) => names.filter((_, offset) => oneHot && row[start + offset] === 1))
      .map((name) => name.slice(`${feature.name} = `.length))
  )
}

/** As an axis. */
export function featureNamed({ model }: Fitted, name: string): AxisFeature {
  const feature = findNamed(model.preparation.features, name)
  if (!feature)
    throw new MarginError('unknown-column', `The model does not use “${name}”. Choose one of its features.`)
  if (feature.type === 'text')
    throw new MarginError('bad-view', `“${name}” is free text, and cannot be an axis. Choose another view.`)
  return withoutParts(feature)
}

export function valueAt(column: Column, row: number): FeatureValue {
  if (hasLevels(column)) return column.levels[column.codes[row]] ?? null
  return Number.isNaN(column.values[row]) ? null : column.values[row]
}

function commonestLevel({ shares, levels, pooled }: CategoryFeature): string | null {
  const commonest = shares.indexOf(Math.max(...shares))
  return commonest < levels.length ? levels[commonest] : pooled[0]
}

/** The median, or the commonest level. Only a single row has a text of its own.  */
function middleOf(feature: Feature, values: FeatureValue[]): FeatureValue {
  if (feature.type === 'text') return values.length === 1 ? values[0] : null
  if (feature.type !== 'category') {
    const sorted = Float64Array.from(values.filter((value) => typeof value === 'number')).sort()
    return sorted.length > 0 ? quantile(sorted, 0.5) : feature.median
  }
  if (values.length === 0) return commonestLevel(feature)
  return [...Map.groupBy(values, (value) => value)].reduce((most, entry) =>
    entry[1].length > most[1].length ? entry : most
  )[0]
}

/** A value for every feature, in their order. */
export function sliceRecord({ model, table }: Fitted, { through, moved }: Slice): FeatureValue[] {
  const chosen = new Map(moved)
  const rows = through.filter((row) => row < table.rowCount)
  return model.preparation.features.map((feature) => {
    const own = chosen.get(feature.name)
    if (own !== undefined && (own === null || (typeof own === 'number') === 'deciles' in feature)) return own
    const column = columnNamed(table, feature.name)
    return middleOf(
      feature,
      rows.map((row) => valueAt(column, row))
    )
  })
}

export function heldFeature(feature: Feature, value: FeatureValue): HeldFeature {
  const { name } = feature
  if (feature.type === 'text') return { name, value, text: true }
  if (feature.type === 'category')
    return { name, value, levels: [...feature.levels, ...feature.pooled.slice(0, 1)] }
  return { name, value, range: [feature.deciles[0], feature.deciles[10]], dates: feature.type === 'date' }
}

/** Rows on a feature's axis, as the model reads them: a gap at the median, a level at its lane, an unseen level nowhere. */
export function positionsOn({ table, rows }: ScoredSample, feature: AxisFeature): Float64Array {
  const column = columnNamed(table, feature.name)
  return Float64Array.from(rows, (row) => {
    const value = valueAt(column, row)
    if (feature.type !== 'category') return typeof value === 'number' ? value : feature.median
    const lane = levelOffset(feature, value === null ? null : String(value))
    return lane < 0 ? NaN : lane
  })
}

function columnsOf(axes: Feature[]): number[] {
  return axes.flatMap((feature) =>
    Array.from({ length: featureWidth(feature) }, (_, offset) => feature.start + offset)
  )
}

/** Many slices pass through one record, and preparing 20,000 features is slow. */
const prepared = new WeakMap<FeatureValue[], Float64Array>()

function originOf({ model }: Fitted, record: FeatureValue[], axes: Feature[]): Float64Array {
  const whole = prepared.get(record) ?? wholeRow(encodeRecords(model.preparation, [record]), 0)
  prepared.set(record, whole)
  const origin = whole.slice()
  for (const column of columnsOf(axes)) origin[column] = 0
  return origin
}

/** The model as one or two features move, and the others stay as in `record`. */
export function slicePlane(fitted: Fitted, record: FeatureValue[], axes: Feature[]): Plane {
  const [across, up] = axes.map(axisEncoder)
  const width = featureWidth(axes[0])
  return planeThrough(fitted.model.svm, originOf(fitted, record, axes), columnsOf(axes), (x, y, into, at) => {
    across(x, into, at)
    up?.(y, into, at + width)
  })
}

/** In prepared units. */
export function squaredDistancesFromSlice(
  sample: ScoredSample,
  record: FeatureValue[],
  axes: Feature[]
): Float64Array {
  const nearest = originOf(sample, record, axes)
  const moving = columnsOf(axes)
  const distanceOf = distancesFrom(sample.matrix, nearest)
  return Float64Array.from(sample.rows, (_, at) => {
    const row = matrixRow(sample.matrix, at)
    for (const column of moving) nearest[column] = row[column]
    return distanceOf(at)
  })
}
