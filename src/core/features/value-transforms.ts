// The transforms of a number or a date: what each learns from the training values, and its prepared columns.
import { meanAndDeviation, quantilesOf } from '../numeric/statistics'
import { formatDate } from '../table/table'
import { type DatePart, dateParts } from './date-parts'
import { type Departure, valueDeparture } from './departure'
import { binary, type Expression, unary } from './expression'
import { type Encoding, type ShiftAndScale, type Scaling, UNSCALED } from './feature-kind'
import { chooseKnots, countValues, midRanks, type ValueCounts } from './knots'
import { CLIP_LIMIT, unaryOperators } from './operators'
import { scaleFor } from './scaling'
import type { ValueSource } from './source-column'
import type { Transform } from './transform'

export type FittedValueTransform =
  | { kind: 'value' | 'gaps' | DatePart }
  /** ln(max(x, floor)). */
  | ({ kind: 'log'; floor: number } & ShiftAndScale)
  /** ±ln(1 + |x| / unit), the logarithm for a column with zeros or negative values. */
  | ({ kind: 'signedLog'; unit: number } & ShiftAndScale)
  | ({ kind: 'clip'; mean: number; deviation: number } & ShiftAndScale)
  | ({ kind: 'rank'; knots: number[]; ranks: number[] } & ShiftAndScale)
  | { kind: 'ramps'; knots: number[] }
  | Departure

/** A column's training values. */
interface TrainingValues {
  source: ValueSource
  /** The values that are not missing, in any order. */
  present: Float64Array
  /** All the values, with the median in place of each missing value. */
  filled: Float64Array
  scaling: Scaling
}

/** A new value is raised to at least a tenth of the training minimum, so that even 0 has a logarithm. */
const LOG_FLOOR_DIVISOR = 10
/** The share of values at each end that is winsorised before `fitClip` computes the mean and deviation. */
const WINSORISED_SHARE = 0.01
const MIN_ROWS_TO_WINSORISE = 20

/**
 * Returns a typical small magnitude: the first decile of the non-zero absolute values, such as 1 for counts. It serves
 * as the offset or unit of a logarithm when there are zeros.
 */
export function smallUnit(values: Float64Array): number {
  const sizes = values.filter((value) => value !== 0).map(Math.abs)
  return sizes.length > 0 ? quantilesOf(sizes, [0.1])[0] : 1
}

function fitLog({ source, present, filled, scaling }: TrainingValues): FittedValueTransform {
  if (source.deciles[0] > 0) {
    const { shift, scale } = scaleFor(filled.map(Math.log), scaling)
    return { kind: 'log', floor: source.deciles[0] / LOG_FLOOR_DIVISOR, shift, scale }
  }
  const unit = smallUnit(present)
  const logs = filled.map((value) => unaryOperators.signedLog(value / unit))
  const { shift, scale } = scaleFor(logs, scaling)
  return { kind: 'signedLog', unit, shift, scale }
}

/**
 * Fits the clipping on winsorised values. Otherwise one outlier could inflate the deviation and squeeze the other
 * values together.
 */
function fitClip({ filled, scaling }: TrainingValues): FittedValueTransform {
  const lastIndex = filled.length - 1
  const share =
    filled.length < MIN_ROWS_TO_WINSORISE ? 0 : Math.ceil(WINSORISED_SHARE * lastIndex) / lastIndex
  const [low, high] = quantilesOf(filled.slice(), [share, 1 - share])
  const winsorised = filled.map((value) => Math.max(low, Math.min(high, value)))
  const stillVaries = scaleFor(winsorised, 'none').deviation > 0
  const { mean, deviation } = meanAndDeviation(stillVaries ? winsorised : filled)
  const scaled = scaling === 'minmax' ? { shift: -CLIP_LIMIT, scale: 2 * CLIP_LIMIT } : UNSCALED
  return { kind: 'clip', mean, deviation, ...scaled }
}

/** The mean and standard deviation of ranks that are uniform between 0 and 1. */
const EVEN_RANKS: ShiftAndScale = { shift: 0.5, scale: Math.sqrt(1 / 12) }

/**
 * Fits each transform. Skips transforms that would carry no information, such as the hour of dates that have no time.
 */
export function fitValueTransforms(
  transforms: Transform[],
  training: TrainingValues,
  varies: boolean
): FittedValueTransform[] {
  const { source, present, scaling } = training
  // Sorting is slow, so it is done only on demand, and only once.
  let cachedCounts: ValueCounts | undefined
  const valueCounts = (): ValueCounts => {
    cachedCounts ??= countValues(present.toSorted())
    return cachedCounts
  }
  const fitOne = (transform: Transform): FittedValueTransform | null => {
    switch (transform.kind) {
      case 'value':
      case 'trend':
        return { kind: 'value' }
      case 'log':
        return fitLog(training)
      case 'clip':
        return fitClip(training)
      case 'rank':
        return {
          kind: 'rank',
          ...midRanks(valueCounts()),
          ...(scaling === 'standard' ? EVEN_RANKS : UNSCALED)
        }
      case 'ramps': {
        const indexes = chooseKnots(valueCounts(), transform.knots)
        return { kind: 'ramps', knots: indexes.map((index) => valueCounts().values[index]) }
      }
      case 'weekday':
      case 'month':
        return { kind: transform.kind }
      case 'hour':
        return source.hasTime ? { kind: 'hour' } : null
      default:
        return null
    }
  }
  const fitted = varies ? transforms.flatMap((transform) => fitOne(transform) ?? []) : []
  if (fitted.length === 0) fitted.push({ kind: 'value' })
  return withMissingIndicator(fitted, transforms, source)
}

/**
 * Adds the 0/1 missing-value indicator (the "gaps" transform), if it was requested and some training value is missing.
 */
export function withMissingIndicator(
  fitted: FittedValueTransform[],
  transforms: Transform[],
  source: ValueSource
): FittedValueTransform[] {
  const needsIndicator = source.gapShare > 0 && transforms.some(({ kind }) => kind === 'gaps')
  return needsIndicator ? [...fitted, { kind: 'gaps' }] : fitted
}

/** Writes a number briefly, for the name of a prepared column. */
function formatInName(value: number): string {
  return String(Number(value.toPrecision(6)))
}

/** Names the signed logarithm, as in "ln(1 + visits)" or "±ln(1 + |profit| / 50)". */
function signedLogName({ name, deciles }: ValueSource, unit: number): string {
  const divisor = unit === 1 ? '' : ` / ${formatInName(unit)}`
  const hasNegatives = deciles[0] < 0
  return hasNegatives ? `±ln(1 + |${name}|${divisor})` : `ln(1 + ${name}${divisor})`
}

/** Builds the encodings of one transform. Their names appear in JSON that users' programs read, and must not change. */
export function valueEncodings(
  feature: ValueSource & ShiftAndScale,
  transform: FittedValueTransform
): Encoding[] {
  const { name, type, median } = feature
  const value: Expression = { op: 'value', source: feature }
  const filled: Expression = { op: 'fillMissing', operands: [value], value: median }
  const interpolate = (x: number[], y: number[]): Expression => ({
    op: 'interpolate',
    operands: [filled],
    x,
    y
  })
  const oneColumn = (
    title: string,
    expression: Expression,
    { shift, scale }: ShiftAndScale = UNSCALED
  ): Encoding[] => [{ names: [title], expression, shift, scale, oneHot: false }]
  switch (transform.kind) {
    case 'value':
      return oneColumn(name, filled, feature)
    case 'departure':
      return valueDeparture(feature, filled)
    case 'gaps':
      return oneColumn(`${name} is missing`, unary('isMissing', value))
    case 'log':
      return oneColumn(`ln(${name})`, unary('ln', binary('max', filled, transform.floor)), transform)
    case 'signedLog': {
      const inUnits = binary('divide', filled, transform.unit)
      return oneColumn(signedLogName(feature, transform.unit), unary('signedLog', inUnits), transform)
    }
    case 'clip': {
      const zScore = binary('divide', binary('subtract', filled, transform.mean), transform.deviation)
      return oneColumn(`${name}, clipped score`, unary('softClip', zScore), transform)
    }
    case 'rank':
      return oneColumn(`${name}, rank`, interpolate(transform.knots, transform.ranks), transform)
    case 'ramps': {
      const formatKnot = (knot: number): string =>
        type === 'date' ? formatDate(knot, false) : formatInName(knot)
      return transform.knots.slice(1).flatMap((to, piece) => {
        const from = transform.knots[piece]
        return oneColumn(
          `${name} from ${formatKnot(from)} to ${formatKnot(to)}`,
          interpolate([from, to], [0, 1])
        )
      })
    }
    case 'weekday':
    case 'month':
    case 'hour': {
      const part = dateParts[transform.kind]
      const names = part.names.map((partName) => `${name} = ${partName}`)
      return [{ names, expression: part.indexOfDate(filled), ...UNSCALED, oneHot: true }]
    }
  }
}
