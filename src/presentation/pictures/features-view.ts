import type { FeatureValue } from '#core/features/preparation'
import { levelNames } from '#core/features/source-column'
import { among } from '#core/named'
import { type Axis, laneAxis } from '#core/numeric/axis'
import { jitter } from '#core/numeric/hash'
import { counted, formatCount, listed } from '#core/phrases'
import { columnNamed, formatDate, isMissing } from '#core/table/table'
import { isRegression } from '#core/tasks/by-task'
import { classesOf, pairNamed } from '#core/view/decision'
import type { Detail, HeldFeature, Picture, PictureRequest, Slice } from '#core/view/picture'
import type { PlaneFrame } from '#core/view/plane-shapes'
import type { ScoredSample } from '#core/view/scored-sample'
import {
  type AxisFeature,
  featureNamed,
  heldFeature,
  heldParts,
  positionsOn,
  slicePlane,
  sliceRecord,
  squaredDistancesFromSlice
} from '#core/view/slice'
import { formatNumber } from '#presentation/numbers'
import { bandEdgesOf, fading, marksOf, rangeOf, rowWords } from './marks'

/** A picture of a plane, all but the shapes that are to be found in its frame. */
export interface PlaneView {
  picture: Omit<Picture, 'shapes'>
  frame: PlaneFrame
}

interface PlacedAxis {
  axis: Axis
  positions: Float64Array
  /** The true values, where the positions are spread. */
  exact?: Detail
}

const LANE_SPREAD = 0.36
/** A number with so few values, each so often, would pile its rows on top of each other. */
const PILED = { mostValues: 30, leastRowsEach: 30 }
const MOST_NAMED_HELD = 4

function spread({ rows }: ScoredSample, positions: Float64Array, side: number, step: number): Float64Array {
  return positions.map((position, at) => position + LANE_SPREAD * step * jitter(rows[at], side))
}

/** The least distance between a number's values, if they are piled; else 0. */
function pileStep({ drawn }: ScoredSample, positions: Float64Array): number {
  const values = Float64Array.from(new Set(positions.subarray(0, drawn))).sort()
  if (values.length < 2 || values.length > PILED.mostValues || drawn < PILED.leastRowsEach * values.length)
    return 0
  return Math.min(...values.subarray(1).map((value, at) => value - values[at]))
}

function featureAxis(sample: ScoredSample, feature: AxisFeature, side: number): PlacedAxis {
  const title = feature.name
  const values = positionsOn(sample, feature)
  if (feature.type === 'category')
    return { axis: laneAxis(title, levelNames(feature)), positions: spread(sample, values, side, 1) }
  const step = feature.type === 'number' ? pileStep(sample, values) : 0
  const positions = step > 0 ? spread(sample, values, side, step) : values
  return {
    axis: { title, range: rangeOf(sample, positions), dates: feature.type === 'date' },
    positions,
    exact: step > 0 ? { label: title, values } : undefined
  }
}

function targetAxis(sample: ScoredSample): PlacedAxis {
  const { model, actual } = sample
  const { fittedTarget } = model
  if (isRegression(fittedTarget))
    return { axis: { title: fittedTarget.name, range: rangeOf(sample, actual) }, positions: actual }
  return {
    axis: laneAxis(fittedTarget.name, classesOf(model)),
    positions: spread(
      sample,
      actual.map((label) => (label < 0 ? NaN : label)),
      1,
      1
    )
  }
}

function missingValueDetails({ table, rows }: ScoredSample, axes: AxisFeature[]): Detail[] {
  return axes.flatMap(({ name, type }) => {
    const column = columnNamed(table, name)
    const values = rows.map((row) => (isMissing(column, row) ? 0 : -1))
    return type !== 'category' && values.includes(0)
      ? [{ label: `Gap in ${name}`, values, names: ['drawn at the median'] }]
      : []
  })
}

function written(value: FeatureValue, dates = false): string {
  if (typeof value !== 'number') return value?.replace(/(?<=^.{40}).+/s, '…') ?? '(gap)'
  return dates ? formatDate(value, false) : formatNumber(value)
}

function sliceWords(held: HeldFeature[], { through, moved }: Slice): string {
  const spelt = (features: HeldFeature[]): string =>
    features.map(({ name, value, dates }) => `${name} = ${written(value, dates)}`).join(', ')
  const own = among(
    held,
    moved.map(([name]) => name)
  )
  const anchor =
    through.length === 0
      ? 'typical values'
      : through.length === 1
        ? `the values of row ${formatCount(through[0] + 1)}`
        : 'values typical of borderline rows'
  if (held.length <= MOST_NAMED_HELD)
    return `A slice at ${own.length > 0 ? '' : `${anchor}: `}${spelt(held)}.`
  const exceptions =
    own.length > MOST_NAMED_HELD
      ? ` but for ${formatCount(own.length)} that you moved`
      : own.length > 0
        ? ` but for ${spelt(own)}`
        : ''
  return `A slice with ${counted(held.length, 'other feature')} at ${anchor}${exceptions}.`
}

/** What the colours of a contour map mean. */
export function bandWords({ model }: ScoredSample): string {
  return `Colour is ${model.fittedTarget.name}: predicted in the bands, actual in the points.`
}

export function axisFeatures(sample: ScoredSample, { x, y }: PictureRequest): AxisFeature[] {
  return [...new Set([x, y ?? x])].map((name) => featureNamed(sample, name))
}

export function featuresView(sample: ScoredSample, request: PictureRequest): PlaneView {
  const { model } = sample
  const axes = axisFeatures(sample, request)
  const alongX = axes.length === 1
  const across = featureAxis(sample, axes[0], 0)
  const up = alongX ? targetAxis(sample) : featureAxis(sample, axes[1], 1)
  const record = sliceRecord(sample, request.slice)
  const held = model.preparation.features.flatMap((feature, at) =>
    axes.some((axis) => axis.name === feature.name) ? [] : [heldFeature(feature, record[at])]
  )

  const pair = pairNamed(model, request.pair)
  const bandEdges = classesOf(model).length === 0 && !alongX ? bandEdgesOf(sample) : []
  const positions = { x: across.positions, y: up.positions }
  const marks = marksOf(sample, positions, {
    pair,
    bandEdges,
    opacity: fading(sample, squaredDistancesFromSlice(sample, record, axes))
  })
  const exact = [across.exact, up.exact].filter((detail) => detail !== undefined)
  const viewport = request.viewport ?? { x: across.axis.range, y: up.axis.range }
  const unplaced = sample.rows.filter((_, at) => Number.isNaN(positions.x[at] + positions.y[at])).length
  const parts = heldParts(sample, record, axes)
  const sentences = [
    held.length > 0 && `${sliceWords(held, request.slice)} Rows fade with their distance from it.`,
    parts.length > 0 && `All along the dates, it is drawn for ${listed(parts)}.`,
    bandEdges.length > 0 && bandWords(sample),
    rowWords(sample, positions, viewport),
    exact.length > 0 && 'Equal values are spread a little.',
    unplaced > 0 && `Not drawn: ${counted(unplaced, 'row')} with a level that training never saw.`
  ]
  const x = across.axis
  const y = up.axis
  const title = `${model.fittedTarget.name} by ${axes.map(({ name }) => name).join(' and ')}`
  return {
    picture: {
      ...marks,
      title,
      caption: sentences.filter(Boolean).join(' '),
      x,
      y,
      held,
      details: [...exact, ...missingValueDetails(sample, axes), ...marks.details]
    },
    frame: { plane: slicePlane(sample, record, axes), x, y, alongX, viewport, pair, bandEdges }
  }
}
