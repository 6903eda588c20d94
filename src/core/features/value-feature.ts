// Fits and encodes a feature that is a number or a date.
import { MarginError } from '../errors'
import { quantilesOf, sumOf } from '../numeric/statistics'
import { allRows, type Cell, formatDate, type ValueColumn } from '../table/table'
import { type DatePart, isDatePart } from './date-parts'
import { neverVaried } from './departure'
import { evaluatorFor } from './evaluate'
import type { Encoding, FeatureChoices, FeatureKind, ShiftAndScale } from './feature-kind'
import { scaleFor } from './scaling'
import type { ValueSource } from './source-column'
import {
  type FittedValueTransform,
  fitValueTransforms,
  valueEncodings,
  withMissingIndicator
} from './value-transforms'

/** A number or date feature. `shift`, `scale` and `deviation` describe the untransformed value. */
export interface ValueFeature extends ValueSource, ShiftAndScale {
  start: number
  deviation: number
  /** Without transforms, the value is the feature's one prepared column. */
  transforms?: FittedValueTransform[]
}

const TENTHS = Array.from({ length: 11 }, (_, tenth) => tenth / 10)
const BISECTION_STEPS = 64

/** Copies the rows' values, without the missing ones, to the start of `into`. Returns their number. */
function copyPresent(values: Float64Array, rows: Int32Array, into: Float64Array): number {
  let count = 0
  for (let at = 0; at < rows.length; at++)
    if (!Number.isNaN(values[rows[at]])) into[count++] = values[rows[at]]
  return count
}

function fit(
  column: ValueColumn,
  rows: Int32Array,
  start: number,
  { scaling, transforms, marksDepartures }: FeatureChoices
): ValueFeature {
  const filled = new Float64Array(rows.length)
  const count = copyPresent(column.values, rows, filled)
  const present = filled.subarray(0, count)
  const deciles = quantilesOf(count > 0 ? present : Float64Array.of(0), TENTHS)
  const median = deciles[5]

  // The scale is computed after missing values are replaced by the median, since the model sees the column that way.
  const { shift, scale, deviation } = scaleFor(filled.fill(median, count), scaling)
  if (!Number.isFinite(deviation)) {
    throw new MarginError(
      'values-too-large',
      `The values of “${column.name}” are too large to compute with. Leave the column out, or divide it by a constant.`
    )
  }
  const cellFormat =
    column.type === 'date'
      ? { dateOrder: column.dateOrder, hasTime: column.hasTime, timeZones: column.timeZones }
      : { decimalMark: column.decimalMark, dash: column.dash, clock: column.clock, readsLimits: true }
  const source: ValueFeature = {
    name: column.name,
    type: column.type,
    start,
    ...(column.gaps && { gaps: column.gaps }),
    ...(column.rareNotation && { rareNotation: column.rareNotation }),
    median,
    shift,
    scale,
    deciles,
    deviation,
    gapShare: 1 - count / rows.length,
    ...cellFormat
  }
  if (marksDepartures && neverVaried(source))
    return { ...source, transforms: withMissingIndicator([{ kind: 'departure' }], transforms, source) }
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

/** A range of a feature's prepared columns, from `start` up to but not including `end`. */
interface ValueSpan {
  /** The date part that the columns encode, or null if they encode the value itself. */
  datePart: DatePart | null
  start: number
  end: number
}

/**
 * Splits a feature's prepared columns into one span for its value, if that is encoded, and one span for each date part.
 */
export function valueSpans(feature: ValueFeature): ValueSpan[] {
  const spans: ValueSpan[] = []
  let end = feature.start
  for (const transform of feature.transforms ?? [{ kind: 'value' }]) {
    const start = end
    for (const { names } of valueEncodings(feature, transform)) end += names.length
    // The transforms of the value come first, and share one span. A missing-value indicator that follows a date part
    // belongs to no span.
    if (isDatePart(transform.kind)) spans.push({ datePart: transform.kind, start, end })
    else if (spans.length === 0) spans.push({ datePart: null, start, end })
    else if (spans.at(-1)?.datePart === null) spans[0].end = end
  }
  return spans
}

/**
 * Finds the value in the training range at which the `rising` columns add up to `wantedSum`, by bisection. Each of
 * those columns must increase with the value.
 */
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
  // Rounding to 12 digits removes the error from scaling and unscaling. A result very close to 0 is only such error.
  const value = Math.abs(unrounded) < 1e-12 * deviation ? 0 : Number(unrounded.toPrecision(12))
  return type === 'date' ? formatDate(value, hasTime) : value
}

export const valueKind: FeatureKind<ValueFeature> = {
  fit,
  sources: (feature) => [feature],
  encodings,
  decode
}
