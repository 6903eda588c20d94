// Chooses transforms for a numeric column that has a mistyped value, a very long tail, or informative missing values.
import type { TransformKind } from '../features/transform'
import { smallUnit } from '../features/value-transforms'
import { valuesAt, withoutMissing } from '../numeric/arrays'
import { meanAndDeviation, meanOf, quantilesOf, sumOf } from '../numeric/statistics'
import type { NumberColumn } from '../table/table'
import { mistypedRows } from '../tasks/extreme-values'
import type { TrainingSample } from './training-sample'
import { CLEAR_Z_SCORE, groupEffects, groupsByKey, type Series } from './group-effects'

const MIN_ROWS = 60
const MIN_MISSING_ROWS = 10
/** A column has a very long tail if its middle 80% of values span at most this many standard deviations. */
const LONG_TAIL_SPAN = 1.5
/** The minimum ratio of the variance explained by the logarithm to the variance explained by the raw value. */
const MIN_LOG_GAIN = 1.5

/** The share of the target's variance that a straight line through these values explains. */
function explainedByLine(values: Float64Array, series: Series): number {
  const feature = meanAndDeviation(values)
  const shares = series.map((target) => {
    const { mean, deviation } = meanAndDeviation(target)
    const covariance = meanOf(values.map((value, at) => (value - feature.mean) * (target[at] - mean)))
    return (covariance / (feature.deviation * deviation)) ** 2 || 0
  })
  return meanOf(shares)
}

/** True if the values have a very long tail, and their logarithm predicts the target clearly better than they do. */
function needsLogarithm(values: Float64Array, series: Series): boolean {
  const present = withoutMissing(values)
  const [min, low, median, high] = quantilesOf(present, [0, 0.1, 0.5, 0.9])
  if (min < 0 || median === 0 || high - low > LONG_TAIL_SPAN * meanAndDeviation(present).deviation)
    return false
  const filled = values.map((value) => (Number.isNaN(value) ? median : value))
  const offset = min > 0 ? 0 : smallUnit(present)
  const logarithms = filled.map((value) => Math.log(value + offset))
  const shareByLogarithm = explainedByLine(logarithms, series)
  // A squared correlation times the number of rows is about the square of its z-score.
  const isClear = shareByLogarithm * values.length > CLEAR_Z_SCORE ** 2
  return isClear && shareByLogarithm > MIN_LOG_GAIN * explainedByLine(filled, series)
}

/** True if the target clearly differs between the rows that have a value and those that do not. */
function missingnessPredictsTarget(values: Float64Array, series: Series): boolean {
  if (!values.includes(NaN)) return false
  const isMissing = values.map((value) => (Number.isNaN(value) ? 1 : 0))
  const missingCount = sumOf(isMissing)
  if (Math.min(missingCount, values.length - missingCount) < MIN_MISSING_ROWS) return false
  return groupEffects(series, groupsByKey(isMissing)).zScore > CLEAR_Z_SCORE
}

/** The transforms that a number needs. Most need none. */
export function transformsForNumber(
  column: NumberColumn,
  { rows, targetSeries }: TrainingSample
): TransformKind[] {
  if (rows.length < MIN_ROWS) return []
  const values = valuesAt(column.values, rows)
  const indicator: TransformKind[] = missingnessPredictsTarget(values, targetSeries) ? ['gaps'] : []
  if (mistypedRows({ name: column.name, values: column.values, rows }).length > 0)
    return ['clip', ...indicator]
  if (needsLogarithm(values, targetSeries)) return ['log', ...indicator]
  // Listing any transform replaces the raw value, so 'value' must be listed along with the indicator.
  return indicator.length > 0 ? ['value', ...indicator] : []
}
