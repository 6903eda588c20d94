import { MarginError } from '../errors'
import { quantilesOf, sumOf } from '../numeric/statistics'
import { allRows, type Cell, formatDate, type ValueColumn } from '../table/table'
import { type DatePart, isDatePart } from './date-parts'
import { neverVaried } from './departure'
import { evaluatorFor } from './expression'
import type { Encoding, FeatureChoices, FeatureKind, ShiftAndScale } from './feature-kind'
import { scaleFor } from './scaling'
import type { ValueSource } from './source-column'
import {
  type FittedValueTransform,
  fitValueTransforms,
  valueEncodings,
  withMissingMark
} from './value-transforms'

/** A number or a date. The shift, scale and deviation are those of its value. */
export interface ValueFeature extends ValueSource, ShiftAndScale {
  start: number
  deviation: number
  /** Without transforms, the value is the feature's one prepared column. */
  transforms?: FittedValueTransform[]
}

const TENTHS = Array.from({ length: 11 }, (_, tenth) => tenth / 10)
const BISECTION_STEPS = 64

function fit(
  column: ValueColumn,
  rows: Int32Array,
  start: number,
  { scaling, transforms, marksDepartures }: FeatureChoices
): ValueFeature {
  const filled = new Float64Array(rows.length)
  let count = 0
  for (let index = 0; index < rows.length; index++) {
    const value = column.values[rows[index]]
    if (!Number.isNaN(value)) filled[count++] = value
  }
  const present = filled.subarray(0, count)
  const deciles = quantilesOf(count > 0 ? present : Float64Array.of(0), TENTHS)
  const median = deciles[5]

  // The scale is that of the column as the model sees it: with the median for each missing value.
  const { shift, scale, deviation } = scaleFor(filled.fill(median, count), scaling)
  if (!Number.isFinite(deviation)) {
    throw new MarginError(
      'values-too-large',
      `The values of “${column.name}” are too large to compute with. Leave the column out, or divide it by a constant.`
    )
  }
  const cellFormat =
    column.type === 'date'
      ? { dateOrder: column.dateOrder, hasTime: column.hasTime }
      : { decimalMark: column.decimalMark, dash: column.dash, readsLimits: true }
  const source: ValueFeature = {
    name: column.name,
    type: column.type,
    start,
    ...(column.gaps && { gaps: column.gaps }),
    median,
    shift,
    scale,
    deciles,
    deviation,
    gapShare: 1 - count / rows.length,
    ...cellFormat
  }
  if (marksDepartures && neverVaried(source))
    return { ...source, transforms: withMissingMark([{ kind: 'departure' }], transforms, source) }
  if (transforms.length === 0) return source
  return {
    ...source,
    transforms: fitValueTransforms(transforms, { source, present, filled, scaling }, deviation > 0)
  }
}

function encodings(feature: ValueFeature): Encoding[] {
  return (feature.transforms ?? [{ kind: 'value' }]).flatMap((transform) =>
    valueEncodings(feature, transform)
  )
}

/** A run of a feature's prepared columns, from `start` up to `end`. */
interface ValueSpan {
  /** The columns encode this part of a date or, for null, the value itself. */
  datePart: DatePart | null
  start: number
  end: number
}

/** Splits a feature's prepared columns into those that encode its value, if any, and those of each part of a date. */
export function valueSpans(feature: ValueFeature): ValueSpan[] {
  const spans: ValueSpan[] = []
  let end = feature.start
  for (const transform of feature.transforms ?? [{ kind: 'value' }]) {
    const start = end
    for (const { names } of valueEncodings(feature, transform)) end += names.length
    // The transforms of the value come first, and share one span. A mark for missing values after a date's parts has none.
    if (isDatePart(transform.kind)) spans.push({ datePart: transform.kind, start, end })
    else if (spans.length === 0) spans.push({ datePart: null, start, end })
    else if (spans.at(-1)?.datePart === null) spans[0].end = end
  }
  return spans
}

/** Finds by bisection the value, among those of training, at which some columns that rise with it add up to `wantedSum`. */
function solveForValue({ deciles }: ValueFeature, rising: Encoding[], wantedSum: number): number {
  const values = new Float64Array(1)
  const row = allRows(1)
  const evaluated = new Float64Array(1)
  const evaluators = rising.map(({ expression }) =>
    evaluatorFor(expression, (name) => ({ name, type: 'number', values }))
  )
  const sumAt = (value: number): number => {
    values[0] = value
    let sum = 0
    for (let index = 0; index < rising.length; index++) {
      evaluators[index](row, evaluated)
      sum += (evaluated[0] - rising[index].shift) / rising[index].scale
    }
    return sum
  }
  let low = deciles[0]
  let high = deciles[10]
  for (let step = 0; step < BISECTION_STEPS; step++) {
    const middle = (low + high) / 2
    if (sumAt(middle) < wantedSum) low = middle
    else high = middle
  }
  return high
}

function decode(feature: ValueFeature, prepared: Float64Array): Cell {
  const { type, shift, scale, hasTime = false, deviation, transforms = [{ kind: 'value' }] } = feature
  const isMarkedMissing = transforms.at(-1)?.kind === 'gaps' && prepared.at(-1) === 1
  if (isMarkedMissing) return null
  // The columns that rise with the value come first.
  const rising = transforms
    .filter(({ kind }) => kind !== 'gaps')
    .flatMap((transform) => valueEncodings(feature, transform))
    .filter(({ oneHot }) => !oneHot)
  if (rising.length === 0) return null
  const unrounded =
    transforms[0].kind === 'value'
      ? shift + scale * prepared[0]
      : solveForValue(feature, rising, sumOf(prepared.subarray(0, rising.length)))
  // Twelve digits drop the rounding error of scaling and unscaling. Near 0, that error is all there is.
  const value = Math.abs(unrounded) < 1e-12 * deviation ? 0 : Number(unrounded.toPrecision(12))
  return type === 'date' ? formatDate(value, hasTime) : value
}

export const valueKind: FeatureKind<ValueFeature> = {
  fit,
  sources: (feature) => [feature],
  encodings,
  decode
}
