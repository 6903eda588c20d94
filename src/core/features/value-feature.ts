import { MarginError } from '../errors'
import { quantilesOf } from '../numeric/statistics'
import { allRows, type Cell, formatDate, type ValueColumn } from '../table/table'
import { type DatePart, isDatePart } from './date-parts'
import { neverVaried } from './departure'
import { evaluatorFor } from './expression'
import type { Encoding, FeatureChoices, FeatureKind, Scaled } from './feature-kind'
import { scaleFor } from './scaling'
import type { ValueSource } from './source-column'
import {
  type FittedValueTransform,
  fitValueTransforms,
  valueEncodings,
  withMissingMark
} from './value-transforms'

/** A number or a date. The shift, scale and deviation are those of its value. */
export interface ValueFeature extends ValueSource, Scaled {
  start: number
  deviation: number
  /** Without any, its value is its one prepared column. */
  transforms?: FittedValueTransform[]
}

const TENTHS = Array.from({ length: 11 }, (_, tenth) => tenth / 10)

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

  // The scale is that of the column as the model sees it: with its gaps filled.
  const { shift, scale, deviation } = scaleFor(filled.fill(median, count), scaling)
  if (!Number.isFinite(deviation)) {
    throw new MarginError(
      'values-too-large',
      `The values of “${column.name}” are too large to compute with. Leave the column out, or divide it by a constant.`
    )
  }
  const written =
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
    ...written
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

/** Its prepared columns in runs: those that rise with its value, if any, and those of each part of a date. */
export function valueSpans(
  feature: ValueFeature
): { datePart: DatePart | null; start: number; end: number }[] {
  const spans: ReturnType<typeof valueSpans> = []
  let end = feature.start
  for (const transform of feature.transforms ?? [{ kind: 'value' }]) {
    const start = end
    for (const { names } of valueEncodings(feature, transform)) end += names.length
    if (isDatePart(transform.kind)) spans.push({ datePart: transform.kind, start, end })
    else if (spans.length === 0) spans.push({ datePart: null, start, end })
    else if (spans.at(-1)?.datePart === null) spans[0].end = end
  }
  return spans
}

/** The value in the training range at which these prepared columns, which all rise with it, add up to `sum`. */
function bisect({ deciles }: ValueFeature, rising: Encoding[], sum: number): number {
  const values = new Float64Array(1)
  const row = allRows(1)
  const evaluated = new Float64Array(1)
  const terms = rising.map(({ expression, shift, scale }) => {
    const evaluate = evaluatorFor(expression, (name) => ({ name, type: 'number', values }))
    return (): number => (evaluate(row, evaluated), (evaluated[0] - shift) / scale)
  })
  let low = deciles[0]
  let high = deciles[10]
  for (let halving = 0; halving < 64; halving++) {
    values[0] = (low + high) / 2
    if (terms.reduce((total, term) => total + term(), 0) < sum) low = values[0]
    else high = values[0]
  }
  return high
}

function decode(feature: ValueFeature, prepared: Float64Array): Cell {
  const { type, shift, scale, hasTime = false, deviation, transforms = [{ kind: 'value' }] } = feature
  if (transforms.at(-1)?.kind === 'gaps' && prepared.at(-1) === 1) return null
  // The columns that rise with the value come first.
  const rising = transforms
    .filter(({ kind }) => kind !== 'gaps')
    .flatMap((transform) => valueEncodings(feature, transform))
    .filter(({ oneHot }) => !oneHot)
  if (rising.length === 0) return null
  const total = prepared.subarray(0, rising.length).reduce((sum, own) => sum + own, 0)
  const exact = transforms[0].kind === 'value' ? shift + scale * prepared[0] : bisect(feature, rising, total)
  // Twelve digits shed the rounding of the trip through the scale; near 0 it is all that is left.
  const value = Math.abs(exact) < 1e-12 * deviation ? 0 : Number(exact.toPrecision(12))
  return type === 'date' ? formatDate(value, hasTime) : value
}

export const valueKind: FeatureKind<ValueFeature> = {
  fit,
  sources: (feature) => [feature],
  encodings,
  decode
}
