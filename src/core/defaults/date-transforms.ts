// Chooses the parts of a date that predict the target: its trend, weekday, month or hour.
import { type DatePart, dateParts } from '../features/date-parts'
import { evaluatorFor } from '../features/evaluate'
import type { TransformKind } from '../features/transform'
import { valuesAt } from '../numeric/arrays'
import type { DateColumn, ValueColumn } from '../table/table'
import type { TrainingSample } from './training-sample'
import {
  CLEAR_Z_SCORE,
  groupEffects,
  type SampleGroups,
  groupsByBand,
  groupsByKey,
  type Series,
  withoutGroupMeans
} from './group-effects'

export const DAYS_IN_A_YEAR = 365.25
/** The number of periods into which the rows are divided to test for a drift. */
const PERIOD_COUNT = 16
/** The minimum span for using the month. Over a shorter span, a yearly pattern looks the same as a drift. */
const MIN_DAYS_FOR_MONTHS = 1.5 * DAYS_IN_A_YEAR

/** Returns the latest time minus the earliest, ignoring missing values. */
export function spanOf(times: Float64Array): number {
  let first = Infinity
  let last = -Infinity
  for (const time of times) {
    if (time < first) first = time
    if (time > last) last = time
  }
  return last - first
}

/** True if the target clearly differs between earlier and later periods. */
export function targetDrifts(column: ValueColumn, { targetSeries, rows }: TrainingSample): boolean {
  return groupEffects(targetSeries, groupsByBand(column, rows, PERIOD_COUNT)).zScore > CLEAR_Z_SCORE
}

function groupsByPart(part: DatePart, column: DateColumn, rows: Int32Array): SampleGroups {
  const evaluate = evaluatorFor(dateParts[part].indexOfDate({ op: 'value', source: column }), () => column)
  const keys = new Float64Array(rows.length)
  evaluate(rows, keys)
  return groupsByKey(keys)
}

/** Returns the date transforms that clearly predict the target. The list may be empty. */
export function transformsForDate(column: DateColumn, sample: TrainingSample): TransformKind[] {
  const { targetSeries, rows } = sample
  const days = valuesAt(column.values, rows)
  const years = days.map((day) => Math.floor(day / DAYS_IN_A_YEAR))
  // Remove any slow drift first. It would hide a weekly pattern, and could be mistaken for a yearly one.
  const withinPeriods = withoutGroupMeans(targetSeries, groupsByBand(column, rows, PERIOD_COUNT))
  const withinYears = withoutGroupMeans(targetSeries, groupsByKey(years))
  const explains = (part: DatePart, residuals: Series): boolean =>
    groupEffects(residuals, groupsByPart(part, column, rows)).zScore > CLEAR_Z_SCORE

  const kinds: TransformKind[] = []
  if (targetDrifts(column, sample)) kinds.push('trend')
  if (explains('weekday', withinPeriods)) kinds.push('weekday')
  if (spanOf(days) > MIN_DAYS_FOR_MONTHS && explains('month', withinYears)) kinds.push('month')
  if (column.hasTime && explains('hour', withinPeriods)) kinds.push('hour')
  return kinds
}
