// The transforms of a number or a date: what each learns from the training values, and its prepared columns.
import { meanAndDeviation, quantilesOf } from '../numeric/statistics'
import { formatDate } from '../table/table'
import { type DatePart, dateParts } from './date-parts'
import { type Departure, valueDeparture } from './departure'
import { binary, type Expression, unary } from './expression'
import { type Encoding, type Scaled, type Scaling, UNSCALED } from './feature-kind'
import { knotPlaces, midRanks, type Ties, tiesOf } from './knots'
import { CLIP_LIMIT, unaryOperators } from './operators'
import { scaleFor } from './scaling'
import type { ValueSource } from './source-column'
import type { Transform } from './transform'

export type FittedValueTransform =
  | { kind: 'value' | 'gaps' | DatePart }
  /** ln(x), from `floor` up. */
  | ({ kind: 'log'; floor: number } & Scaled)
  /** For a column with zeros or negative values: ±ln(1 + |x| / unit). */
  | ({ kind: 'signedLog'; unit: number } & Scaled)
  | ({ kind: 'clip'; mean: number; deviation: number } & Scaled)
  | ({ kind: 'rank'; knots: number[]; ranks: number[] } & Scaled)
  | { kind: 'ramps'; knots: number[] }
  | Departure

/** A column's training values, which are not all the same. */
interface TrainingValues {
  source: ValueSource
  /** Without the gaps, in any order. */
  present: Float64Array
  /** With the median in each gap. */
  filled: Float64Array
  scaling: Scaling
}

/** A new value's logarithm stops this many times below the least in training, so that a 0 has one too. */
const LOG_REACH = 10
/** The share at each end that does not count in full in the mean and deviation which clipping goes by. */
const WINSORISED = 0.01

/** The size of a small value other than 0: 1 for counts. It is added to a 0 so that it has a logarithm. */
export function smallUnit(values: Float64Array): number {
  const sizes = values.filter((value) => value !== 0).map(Math.abs)
  return sizes.length > 0 ? quantilesOf(sizes, [0.1])[0] : 1
}

function fitLog({ source, present, filled, scaling }: TrainingValues): FittedValueTransform {
  if (source.deciles[0] > 0) {
    const { shift, scale } = scaleFor(filled.map(Math.log), scaling)
    return { kind: 'log', floor: source.deciles[0] / LOG_REACH, shift, scale }
  }
  const unit = smallUnit(present)
  const logs = filled.map((value) => unaryOperators.signedLog(value / unit))
  const { shift, scale } = scaleFor(logs, scaling)
  return { kind: 'signedLog', unit, shift, scale }
}

/** One wild value must not set the deviation, or all the others would be squeezed together. */
function fitClip({ filled, scaling }: TrainingValues): FittedValueTransform {
  const share = filled.length < 20 ? 0 : Math.ceil(WINSORISED * (filled.length - 1)) / (filled.length - 1)
  const [low, high] = quantilesOf(filled.slice(), [share, 1 - share])
  const tamed = filled.map((value) => Math.max(low, Math.min(high, value)))
  const { mean, deviation } = meanAndDeviation(scaleFor(tamed, 'none').deviation > 0 ? tamed : filled)
  const scaled = scaling === 'minmax' ? { shift: -CLIP_LIMIT, scale: 2 * CLIP_LIMIT } : UNSCALED
  return { kind: 'clip', mean, deviation, ...scaled }
}

/** The mean and deviation of evenly spread ranks. */
const EVEN_RANKS: Scaled = { shift: 0.5, scale: Math.sqrt(1 / 12) }

/** Leaves out what these rows give no ground for, such as a mark for gaps where there are none. */
export function fitValueTransforms(
  transforms: Transform[],
  training: TrainingValues,
  varies: boolean
): FittedValueTransform[] {
  const { source, present, scaling } = training
  let known: Ties | undefined
  const ties = (): Ties => (known ??= tiesOf(present.toSorted()))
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
        return { kind: 'rank', ...midRanks(ties()), ...(scaling === 'standard' ? EVEN_RANKS : UNSCALED) }
      case 'ramps':
        return {
          kind: 'ramps',
          knots: knotPlaces(ties(), transform.knots).map((place) => ties().values[place])
        }
      case 'weekday':
      case 'month':
      case 'hour':
        return transform.kind !== 'hour' || source.hasTime ? { kind: transform.kind } : null
      default:
        return null
    }
  }
  const fitted = varies ? transforms.flatMap((transform) => fitOne(transform) ?? []) : []
  if (fitted.length === 0) fitted.push({ kind: 'value' })
  return withMissingMark(fitted, transforms, source)
}

/** Adds the mark for missing values, if it was asked for and the training rows have any. */
export function withMissingMark(
  fitted: FittedValueTransform[],
  transforms: Transform[],
  source: ValueSource
): FittedValueTransform[] {
  const marksGaps = source.gapShare > 0 && transforms.some(({ kind }) => kind === 'gaps')
  return marksGaps ? [...fitted, { kind: 'gaps' }] : fitted
}

export function valueEncodings(feature: ValueSource & Scaled, transform: FittedValueTransform): Encoding[] {
  const { name, type, median } = feature
  const value: Expression = { op: 'value', source: feature }
  const filled: Expression = { op: 'fillGaps', operands: [value], value: median }
  const line = (x: number[], y: number[]): Expression => ({ op: 'interpolate', operands: [filled], x, y })
  const one = (title: string, expression: Expression, { shift, scale }: Scaled = UNSCALED): Encoding[] => [
    { names: [title], expression, shift, scale, oneHot: false }
  ]
  const written = (knot: number): string =>
    type === 'date' ? formatDate(knot, false) : String(Number(knot.toPrecision(6)))
  switch (transform.kind) {
    case 'value':
      return one(name, filled, feature)
    case 'departure':
      return valueDeparture(feature, filled)
    case 'gaps':
      return one(`${name} is a gap`, unary('isGap', value))
    case 'log':
      return one(`ln(${name})`, unary('ln', binary('max', filled, transform.floor)), transform)
    case 'signedLog':
      return one(
        `${feature.deciles[0] < 0 ? '±' : ''}ln(1 + ${feature.deciles[0] < 0 ? `|${name}|` : name}${transform.unit === 1 ? '' : ` / ${written(transform.unit)}`})`,
        unary('signedLog', binary('divide', filled, transform.unit)),
        transform
      )
    case 'clip': {
      const score = binary('divide', binary('subtract', filled, transform.mean), transform.deviation)
      return one(`${name}, clipped score`, unary('softClip', score), transform)
    }
    case 'rank':
      return one(`${name}, rank`, line(transform.knots, transform.ranks), transform)
    case 'ramps':
      return transform.knots.slice(1).flatMap((to, at) => {
        const from = transform.knots[at]
        return one(`${name} from ${written(from)} to ${written(to)}`, line([from, to], [0, 1]))
      })
    default: {
      const { names, of } = dateParts[transform.kind]
      return [
        { names: names.map((part) => `${name} = ${part}`), expression: of(filled), ...UNSCALED, oneHot: true }
      ]
    }
  }
}
