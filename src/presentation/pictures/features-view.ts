// The Features view, which shows a slice of the model along two features, or along one feature and the target.
import { levelNames } from '#core/features/source-column'
import { type Axis, categoryAxis } from '#core/numeric/axis'
import { jitter } from '#core/numeric/hash'
import { counted, listed } from '#core/phrases'
import { columnNamed, isMissing } from '#core/table/table'
import { byTask, isRegression } from '#core/tasks/by-task'
import { classesOf, pairNamed } from '#core/view/decision'
import type { Detail, HeldFeature, Picture, PictureRequest } from '#core/view/picture'
import type { PlaneFrame } from '#core/view/plane-shapes'
import type { ScoredSample } from '#core/view/scored-sample'
import {
  type AxisFeature,
  axisFeatureNamed,
  heldDateParts,
  heldFeature,
  positionsOn,
  slicePlane,
  sliceRecord,
  squaredDistancesFromSlice
} from '#core/view/slice'
import { describeBands, describeDrawnRows, describeSlice } from './captions'
import { axisRange, chooseBandEdges, fadeByDistance } from './layout'
import { markRows } from './marks'

/** A picture of a plane without its shapes, and the frame that `planeShapes` needs to compute them. */
export interface PlaneView {
  picture: Omit<Picture, 'shapes'>
  frame: PlaneFrame
}

/** An axis, and where the sample's rows lie on it. */
interface AxisLayout {
  axis: Axis
  positions: Float64Array
  /** The original values of a numeric feature. Set only if its positions are jittered. */
  trueValues?: Detail
}

type Side = 'x' | 'y'

/** A row is jittered by up to this share of the step between two values. */
const JITTER_SHARE = 0.36
/**
 * A numeric feature is jittered if it has at most `maxValues` distinct values, with an average of at least
 * `minRowsEach` rows for each. Its points would otherwise overlap.
 */
const OVERLAP_LIMITS = { maxValues: 30, minRowsEach: 30 }

/**
 * Adds a small offset to each position. The offset depends only on the row and the axis, so points stay in place
 * between pictures.
 */
function addJitter({ rows }: ScoredSample, positions: Float64Array, side: Side, step = 1): Float64Array {
  const axisIndex = side === 'x' ? 0 : 1
  return positions.map((position, at) => position + JITTER_SHARE * step * jitter(rows[at], axisIndex))
}

/** Returns the smallest step between a numeric feature's values if the feature needs jitter, and otherwise null. */
function jitterStep({ sampledCount }: ScoredSample, positions: Float64Array): number | null {
  const values = Float64Array.from(new Set(positions.subarray(0, sampledCount))).sort()
  const hasFewValues = values.length >= 2 && values.length <= OVERLAP_LIMITS.maxValues
  if (!hasFewValues || sampledCount < OVERLAP_LIMITS.minRowsEach * values.length) return null
  return Math.min(...values.subarray(1).map((value, at) => value - values[at]))
}

function layOutFeature(sample: ScoredSample, feature: AxisFeature, side: Side): AxisLayout {
  const title = feature.name
  const values = positionsOn(sample, feature)
  if (feature.type === 'category')
    return { axis: categoryAxis(title, levelNames(feature)), positions: addJitter(sample, values, side) }
  const step = feature.type === 'number' ? jitterStep(sample, values) : null
  const positions = step === null ? values : addJitter(sample, values, side, step)
  return {
    axis: { title, range: axisRange(sample, positions), dates: feature.type === 'date' },
    positions,
    trueValues: step === null ? undefined : { label: title, values }
  }
}

function layOutTarget(sample: ScoredSample): AxisLayout {
  const { model, actual } = sample
  const title = model.fittedTarget.name
  function layOutClasses(): AxisLayout {
    // A class that did not occur in training has no position on the axis.
    const lanes = actual.map((label) => (label < 0 ? NaN : label))
    return { axis: categoryAxis(title, classesOf(model)), positions: addJitter(sample, lanes, 'y') }
  }
  return byTask(model.fittedTarget, {
    classify: layOutClasses,
    outliers: layOutClasses,
    regress: () => ({ axis: { title, range: axisRange(sample, actual) }, positions: actual })
  })
}

/** For each axis with missing values, returns a detail that identifies the rows drawn at the median. */
function missingValueDetails({ table, rows }: ScoredSample, axes: AxisFeature[]): Detail[] {
  const details: Detail[] = []
  for (const { name, type } of axes) {
    if (type === 'category') continue
    const column = columnNamed(table, name)
    // The values index `names`: 0 selects the only name, and −1 shows nothing.
    const values = rows.map((row) => (isMissing(column, row) ? 0 : -1))
    if (values.includes(0)) details.push({ label: `Missing ${name}`, values, names: ['drawn at the median'] })
  }
  return details
}

/** Returns the features on the axes. There is only one if the other axis is the target. */
export function axisFeatures(sample: ScoredSample, { x, y }: PictureRequest): AxisFeature[] {
  const names = y === null || y === x ? [x] : [x, y]
  return names.map((name) => axisFeatureNamed(sample, name))
}

export function featuresView(sample: ScoredSample, request: PictureRequest): PlaneView {
  const { model } = sample
  const axes = axisFeatures(sample, request)
  const alongX = axes.length === 1
  const horizontal = layOutFeature(sample, axes[0], 'x')
  const vertical = alongX ? layOutTarget(sample) : layOutFeature(sample, axes[1], 'y')
  const x = horizontal.axis
  const y = vertical.axis
  const positions = { x: horizontal.positions, y: vertical.positions }
  const viewport = request.viewport ?? { x: x.range, y: y.range }

  const record = sliceRecord(sample, request.slice)
  const held: HeldFeature[] = []
  for (const [index, feature] of model.preparation.features.entries()) {
    if (!axes.some((axis) => axis.name === feature.name)) held.push(heldFeature(feature, record[index]))
  }

  const pair = pairNamed(model, request.pair)
  const bandEdges = isRegression(model.fittedTarget) && !alongX ? chooseBandEdges(sample) : []
  const opacity = fadeByDistance(sample, squaredDistancesFromSlice(sample, record, axes))
  const marks = markRows(sample, positions, { pair, bandEdges, opacity })
  const trueValues = [horizontal.trueValues, vertical.trueValues].filter((detail) => detail !== undefined)
  const details = [...trueValues, ...missingValueDetails(sample, axes), ...marks.details]

  const dateParts = heldDateParts(sample, record, axes)
  const undrawnRowCount = sample.rows.filter((_, at) =>
    Number.isNaN(positions.x[at] + positions.y[at])
  ).length
  const sentences: string[] = []
  if (held.length > 0)
    sentences.push(describeSlice(held, request.slice), 'Rows fade with their distance from it.')
  if (dateParts.length > 0) sentences.push(`At every date, the model is drawn for ${listed(dateParts)}.`)
  if (bandEdges.length > 0) sentences.push(describeBands(sample))
  sentences.push(describeDrawnRows(sample, positions, viewport))
  if (trueValues.length > 0) sentences.push('Equal values are spread a little.')
  if (undrawnRowCount > 0)
    sentences.push(`Not drawn: ${counted(undrawnRowCount, 'row')} with a level that training never saw.`)

  const axisNames = axes.map(({ name }) => name).join(' and ')
  const title = `${model.fittedTarget.name} by ${axisNames}`
  return {
    picture: { ...marks, title, caption: sentences.join(' '), x, y, held, details },
    frame: { plane: slicePlane(sample, record, axes), x, y, alongX, viewport, pair, bandEdges }
  }
}
