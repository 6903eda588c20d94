import { MarginError } from '../errors'
import { meanAndDeviation, quantilesOf } from '../numeric/statistics'
import { type Cell, formatDate, type ValueColumn } from '../table/table'
import type { Expression } from './expression'
import type { Encoding, FeatureKind, Scaling } from './feature-kind'
import type { ValueSource } from './source-column'

/** A number or a date, in one prepared column. */
export interface ValueFeature extends ValueSource {
  start: number
  shift: number
  scale: number
  deviation: number
}

const TENTHS = Array.from({ length: 11 }, (_, tenth) => tenth / 10)

function fit(column: ValueColumn, rows: Int32Array, start: number, scaling: Scaling): ValueFeature {
  const values = new Float64Array(rows.length)
  let present = 0
  for (let index = 0; index < rows.length; index++) {
    const value = column.values[rows[index]]
    if (!Number.isNaN(value)) values[present++] = value
  }
  const deciles = quantilesOf(present > 0 ? values.subarray(0, present) : Float64Array.of(0), TENTHS)
  const [lowest, median, highest] = [deciles[0], deciles[5], deciles[10]]

  // The scale is that of the column as the model sees it: with its gaps filled.
  const { mean, deviation } = meanAndDeviation(values.fill(median, present))
  if (!Number.isFinite(deviation)) {
    throw new MarginError(
      'values-too-large',
      `The values of “${column.name}” are too large to compute with. Leave the column out, or divide it by a constant.`
    )
  }
  const [shift, spread] =
    scaling === 'standard' ? [mean, deviation] : scaling === 'minmax' ? [lowest, highest - lowest] : [0, 1]
  const written =
    column.type === 'date'
      ? { dateOrder: column.dateOrder, hasTime: column.hasTime }
      : { decimalMark: column.decimalMark }
  return {
    name: column.name,
    type: column.type,
    start,
    ...(column.gaps && { gaps: column.gaps }),
    median,
    shift,
    scale: spread || 1,
    deciles,
    deviation,
    gapShare: 1 - present / rows.length,
    ...written
  }
}

function encodings(feature: ValueFeature): Encoding[] {
  const { name, median, shift, scale } = feature
  const expression: Expression = { op: 'fillGaps', operand: { op: 'value', source: feature }, value: median }
  return [{ names: [name], expression, shift, scale, oneHot: false }]
}

function decode({ type, shift, scale, hasTime = false }: ValueFeature, [prepared]: Float64Array): Cell {
  const sum = shift + scale * prepared
  // Twelve digits shed the rounding of the trip through the scale; near 0 it is all that is left.
  const value = Math.abs(sum) < 1e-12 * Math.abs(scale * prepared) ? 0 : Number(sum.toPrecision(12))
  return type === 'date' ? formatDate(value, hasTime) : value
}

export const valueKind: FeatureKind<ValueFeature> = {
  fit,
  sources: (feature) => [feature],
  encodings,
  decode
}
