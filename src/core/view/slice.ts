// A slice shows a model along one or two features, while each of the others is held at one value.
import { MarginError } from '../errors'
import type { CategoryFeature } from '../features/category-feature'
import { dateParts } from '../features/date-parts'
import { axisEncoder, encodeRecords } from '../features/encode'
import { blocksOf, type Feature, type FeatureValue, featureWidth } from '../features/preparation'
import { levelOffset } from '../features/source-column'
import { findNamed } from '../named'
import { squaredDistancesFrom, matrixRow, wholeRow } from '../numeric/matrix'
import { quantile } from '../numeric/statistics'
import { type Column, columnNamed, hasLevels } from '../table/table'
import type { HeldFeature, Slice } from './picture'
import { type Plane, planeThrough } from './plane'
import type { ModelWithTable, ScoredSample } from './scored-sample'

/** A feature that can be an axis. Free text cannot, because it has no order and too many distinct values. */
export type AxisFeature = Exclude<Feature, { type: 'text' }>

/**
 * Keeps only a date's trend. Its weekday, month and hour change too quickly for a grid to show, so they stay fixed
 * along the axis.
 */
function withoutDateParts(feature: AxisFeature): AxisFeature {
  if (feature.type !== 'date' || !feature.transforms) return feature
  // The transforms that rise with the date come first, so they keep their positions among the prepared columns.
  return {
    ...feature,
    transforms: feature.transforms.filter(({ kind }) => !(kind in dateParts) && kind !== 'gaps')
  }
}

/** Names the parts of `record`'s dates that stay fixed along a date's axis, such as "Monday" and "November". */
export function heldDateParts({ model }: ModelWithTable, record: FeatureValue[], axes: Feature[]): string[] {
  const { preparation } = model
  const dates = preparation.features.filter(
    ({ name, type }) => type === 'date' && axes.some((axis) => axis.name === name)
  )
  if (dates.length === 0) return []
  const cells = encodeRecords(preparation, [record]).values
  const parts: string[] = []
  for (const feature of dates) {
    for (const { names, start, oneHot } of blocksOf(feature)) {
      if (!oneHot) continue
      // The columns have names such as "day = Monday".
      const columnName = names.find((_, offset) => cells[start + offset] === 1)
      if (columnName) parts.push(columnName.slice(`${feature.name} = `.length))
    }
  }
  return parts
}

/** Finds a feature by name, for use as an axis. A date keeps only its trend. */
export function axisFeatureNamed({ model }: ModelWithTable, name: string): AxisFeature {
  const feature = findNamed(model.preparation.features, name)
  if (!feature)
    throw new MarginError('unknown-column', `The model does not use “${name}”. Choose one of its features.`)
  if (feature.type === 'text')
    throw new MarginError('bad-view', `“${name}” is free text, and cannot be an axis. Choose another view.`)
  return withoutDateParts(feature)
}

/** Returns a cell as a feature's value, which is null if it is missing. */
export function featureValueAt(column: Column, row: number): FeatureValue {
  if (hasLevels(column)) return column.levels[column.codes[row]] ?? null
  return Number.isNaN(column.values[row]) ? null : column.values[row]
}

function commonestLevel({ shares, levels, pooled }: CategoryFeature): string | null {
  const commonest = shares.indexOf(Math.max(...shares))
  return commonest < levels.length ? levels[commonest] : pooled[0]
}

/**
 * Returns the median or the commonest of `values`. If `values` is empty, uses the training rows. A text is returned
 * only if there is exactly one value.
 */
function typicalValue(feature: Feature, values: FeatureValue[]): FeatureValue {
  if (feature.type === 'text') return values.length === 1 ? values[0] : null
  if (feature.type === 'category') {
    if (values.length === 0) return commonestLevel(feature)
    const groups = [...Map.groupBy(values, (value) => value).values()]
    const largestGroup = groups.reduce((largest, group) => (group.length > largest.length ? group : largest))
    return largestGroup[0]
  }
  const sorted = Float64Array.from(values.filter((value) => typeof value === 'number')).sort()
  return sorted.length > 0 ? quantile(sorted, 0.5) : feature.median
}

/** A remembered value may be of the wrong type, if its column's type has changed since. */
function suitsFeature(value: FeatureValue, feature: Feature): boolean {
  if (value === null) return true
  const isNumeric = feature.type === 'number' || feature.type === 'date'
  return typeof value === (isNumeric ? 'number' : 'string')
}

/** Returns the value at which a slice holds each feature, in the features' order. */
export function sliceRecord({ model, table }: ModelWithTable, { through, moved }: Slice): FeatureValue[] {
  const movedValues = new Map(moved)
  const rows = through.filter((row) => row < table.rowCount)
  return model.preparation.features.map((feature) => {
    const movedValue = movedValues.get(feature.name)
    if (movedValue !== undefined && suitsFeature(movedValue, feature)) return movedValue
    const column = columnNamed(table, feature.name)
    const values = rows.map((row) => featureValueAt(column, row))
    return typicalValue(feature, values)
  })
}

export function heldFeature(feature: Feature, value: FeatureValue): HeldFeature {
  const { name } = feature
  if (feature.type === 'text') return { name, value, text: true }
  if (feature.type === 'category')
    return { name, value, levels: [...feature.levels, ...feature.pooled.slice(0, 1)] }
  return { name, value, range: [feature.deciles[0], feature.deciles[10]], dates: feature.type === 'date' }
}

/**
 * Places the rows on a feature's axis as the model reads them. A missing number lies at the median, and an unseen level
 * is NaN.
 */
export function positionsOn({ table, rows }: ScoredSample, feature: AxisFeature): Float64Array {
  const column = columnNamed(table, feature.name)
  return Float64Array.from(rows, (row) => {
    const value = featureValueAt(column, row)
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

/** A cache of encoded records. Many slices pass through the same record, and encoding 20,000 features is slow. */
const preparedRecords = new WeakMap<FeatureValue[], Float64Array>()

/** Returns the prepared record, with zeros in the columns of the axes. */
function originOf({ model }: ModelWithTable, record: FeatureValue[], axes: Feature[]): Float64Array {
  const prepared = preparedRecords.get(record) ?? wholeRow(encodeRecords(model.preparation, [record]), 0)
  preparedRecords.set(record, prepared)
  const origin = prepared.slice()
  for (const column of columnsOf(axes)) origin[column] = 0
  return origin
}

/** Returns the plane on which one or two features move, and the others stay as in `record`. */
export function slicePlane(fitted: ModelWithTable, record: FeatureValue[], axes: Feature[]): Plane {
  const [encodeX, encodeY] = axes.map(axisEncoder)
  const xWidth = featureWidth(axes[0])
  return planeThrough(
    fitted.model.svm,
    originOf(fitted, record, axes),
    columnsOf(axes),
    (x, y, into, start) => {
      encodeX(x, into, start)
      encodeY?.(y, into, start + xWidth)
    }
  )
}

/** Returns each row's squared distance from the slice, in prepared units. */
export function squaredDistancesFromSlice(
  sample: ScoredSample,
  record: FeatureValue[],
  axes: Feature[]
): Float64Array {
  const nearest = originOf(sample, record, axes)
  const axisColumns = columnsOf(axes)
  const squaredDistanceOf = squaredDistancesFrom(sample.matrix, nearest)
  return Float64Array.from(sample.rows, (_, at) => {
    const row = matrixRow(sample.matrix, at)
    // The nearest point of the slice has the row's own values on the axes.
    for (const column of axisColumns) nearest[column] = row[column]
    return squaredDistanceOf(at)
  })
}
