// Finds the column, if any, that records when each row happened. With such a column, a model will be applied to later
// rows.
import { valuesAt } from '../numeric/arrays'
import { meanAndDeviation, meanOf, medianOf, quantilesOf, sumOf } from '../numeric/statistics'
import { holdoutSplit, type Split, timesOf } from '../splits/split'
import {
  allRows,
  type Column,
  columnNamed,
  type DateColumn,
  type NumberColumn,
  type ValueColumn
} from '../table/table'
import { hasClasses, isRegression } from '../tasks/by-task'
import { countByClass } from '../tasks/target'
import { anyWord, wordsOf } from './column-names'
import { DAYS_IN_A_YEAR, spanOf, targetDrifts } from './date-transforms'
import type { TrainingSample } from './training-sample'
import { holdsWholeNumbers } from './exclusion'
import { CLEAR_Z_SCORE, groupEffects, groupsByKey, groupsByValue } from './group-effects'

export interface TimeAxis {
  column: string
  /**
   * The evidence that the rows are a time series: the file is sorted by time ('order'), the dates are evenly spaced
   * ('calendar'), or the target differs between periods ('periods').
   */
  sign: 'order' | 'calendar' | 'periods'
  /** True if the target clearly changes over time. */
  drifts: boolean
  /** True if the target follows a linear trend that, fitted to the earlier rows, also predicts the later rows. */
  hasSteadyTrend: boolean
}

const BIRTH_NAME = anyWord('birth(day|date)? born dob geburtsdatum geboren naissance nacimiento')
const TIME_NAME =
  /^((order|sales?|transaction|invoice) )?(date|datetime|timestamp|day|week|month|period|datum)$/
/** Matches a year, month or day written as a number, such as 2024, 202403 or 20240328. */
const WRITTEN_TIME = /^(?:19|20)\d\d(?:(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])?)?$/

const MIN_ROWS = 60
const MIN_DATED_SHARE = 0.9
const MIN_DISTINCT_DATES = 12
const MIN_WRITTEN_TIMES = 8
/**
 * The minimum distinct values of a period counter. It exceeds the weeks in a year, to rule out week, month and day
 * numbers.
 */
const MIN_PERIODS = 54
/**
 * Irregular dates that span more than this are treated as an attribute, such as a date of birth, and not as a time
 * axis.
 */
const LONGEST_RECORD_DAYS = 25 * DAYS_IN_A_YEAR

/** Times are in order if at most this share of the steps from row to row go the wrong way. */
const MAX_REVERSALS = 0.1
/**
 * Times are roughly in order if the mean step is under this many standard deviations. In random order it is more than
 * 1.
 */
const MAX_MEAN_STEP = 0.2
/** In a regular calendar, steps and group sizes differ from their medians by at most this share. */
const CALENDAR_TOLERANCE = 0.12
/** The minimum share of regular steps. It is below 0.8 because, with working days, one step in five spans a weekend. */
const MIN_REGULAR_STEPS = 0.75
const MIN_REGULAR_SIZES = 0.8
/** The holdout share that `leavesClassesOnBothSides` uses, regardless of the user's setting. */
const TRIAL_HOLDOUT = 0.2

/**
 * Two quantiles of time. The trend is fitted to the rows up to the second. The mean target between the two is the
 * "last level".
 */
const TREND_QUANTILES = [0.55, 0.65]
/**
 * A trend is steady if, on the later rows, its squared error is below these shares of the errors of two constant
 * predictions: the mean of the earlier rows, and the last level.
 */
const ERROR_SHARE_OF_MEAN = 0.5
const ERROR_SHARE_OF_LAST_LEVEL = 0.8

function splitByTime(column: string, { table, target }: TrainingSample, holdout: number): Split {
  return holdoutSplit(table, target, { split: { by: 'time', column }, holdout, seed: 0 })
}

/**
 * True if the file is sorted by time in either direction: exactly, roughly, or within blocks of rows such as stores.
 */
function isInOrder(times: Float64Array): boolean {
  let rises = 0
  let falls = 0
  for (let at = 1; at < times.length; at++) {
    if (times[at] > times[at - 1]) rises++
    else if (times[at] < times[at - 1]) falls++
  }
  if (Math.min(rises, falls) <= MAX_REVERSALS * (rises + falls)) return true
  const steps = times.subarray(1).map((time, at) => Math.abs(time - times[at]))
  return meanOf(steps) < MAX_MEAN_STEP * meanAndDeviation(times).deviation
}

function shareNearMedian(values: Float64Array): number {
  const median = medianOf(values)
  return (
    values.filter((value) => Math.abs(value - median) <= CALENDAR_TOLERANCE * median).length / values.length
  )
}

/** True if most dates are evenly spaced, and most have about the same number of rows. */
function fillsCalendar(column: ValueColumn, rowCount: number): boolean {
  const distinct = Float64Array.from(new Set(column.values))
    .filter((time) => !Number.isNaN(time))
    .sort()
  const steps = distinct.subarray(1).map((time, at) => time - distinct[at])
  const { sizes } = groupsByValue(column, allRows(rowCount))
  return shareNearMedian(steps) >= MIN_REGULAR_STEPS && shareNearMedian(sizes) >= MIN_REGULAR_SIZES
}

/**
 * True if a split by time gives a usable test set: it has several classes, and most of its rows have a class seen in
 * training.
 */
function leavesClassesOnBothSides(column: ValueColumn, sample: TrainingSample): boolean {
  const { target } = sample
  if (!hasClasses(target)) return true
  const { train, test } = splitByTime(column.name, sample, TRIAL_HOLDOUT)
  const earlierCounts = countByClass(target, train)
  const latestCounts = countByClass(target, test)
  const rowsOfKnownClasses = sumOf(latestCounts.filter((_, label) => earlierCounts[label] > 0))
  return rowsOfKnownClasses > test.length / 2 && latestCounts.filter((count) => count > 0).length > 1
}

/**
 * Fits a least-squares line to the earlier training rows, and tests whether it beats two constant predictions on the
 * later ones.
 */
function hasSteadyTrend(column: ValueColumn, sample: TrainingSample, holdout: number): boolean {
  const { target } = sample
  if (!isRegression(target)) return false
  const times = column.values
  const { values } = target
  const rows = splitByTime(column.name, sample, holdout).train.filter((row) => !Number.isNaN(times[row]))
  const [recentStart, laterStart] = quantilesOf(valuesAt(times, rows), TREND_QUANTILES)
  const earlier = rows.filter((row) => times[row] <= laterStart)
  const recent = earlier.filter((row) => times[row] >= recentStart)
  const later = rows.filter((row) => times[row] > laterStart)
  const meanOver = (group: Int32Array, valueAt: (row: number) => number): number =>
    meanOf(Float64Array.from(group, valueAt))

  const meanTime = meanOf(valuesAt(times, earlier))
  const meanValue = meanOf(valuesAt(values, earlier))
  const covariance = meanOver(earlier, (row) => (times[row] - meanTime) * (values[row] - meanValue))
  const slope = covariance / meanOver(earlier, (row) => (times[row] - meanTime) ** 2)
  const lastLevel = meanOf(valuesAt(values, recent))

  const laterErrorOf = (predict: (row: number) => number): number =>
    meanOver(later, (row) => (values[row] - predict(row)) ** 2)
  const lineError = laterErrorOf((row) => meanValue + slope * (times[row] - meanTime))
  return (
    lineError < ERROR_SHARE_OF_MEAN * laterErrorOf(() => meanValue) &&
    lineError < ERROR_SHARE_OF_LAST_LEVEL * laterErrorOf(() => lastLevel)
  )
}

function isPeriodCounter(column: NumberColumn): boolean {
  const { values, name } = column
  if (!TIME_NAME.test(wordsOf(name)) || !holdsWholeNumbers(column)) return false
  return values.every((value, row) => row === 0 || value >= values[row - 1])
}

/**
 * Whole numbers are a time axis only if they look like times, run in order down the file, and the target drifts with
 * them.
 */
function numbersAreTimes(column: NumberColumn, sample: TrainingSample): boolean {
  const { values, name } = column
  if (values.length < MIN_ROWS || BIRTH_NAME.test(wordsOf(name))) return false
  const areWrittenTimes = values.every((value) => WRITTEN_TIME.test(String(value)))
  if (!areWrittenTimes && !isPeriodCounter(column)) return false
  const minDistinct = areWrittenTimes ? MIN_WRITTEN_TIMES : MIN_PERIODS
  if (groupsByValue(column, sample.rows).count < minDistinct) return false
  return isInOrder(values) && targetDrifts(column, sample)
}

function findEvidenceInDates(column: DateColumn, sample: TrainingSample): TimeAxis['sign'] | null {
  const { table, targetSeries, rows } = sample
  const name = wordsOf(column.name)
  const times = column.values.filter((time) => !Number.isNaN(time))
  if (BIRTH_NAME.test(name) || times.length < Math.max(MIN_ROWS, MIN_DATED_SHARE * table.rowCount))
    return null
  if (groupsByValue(column, rows).count < MIN_DISTINCT_DATES) return null

  const hasShortSpan = spanOf(times) <= LONGEST_RECORD_DAYS
  if (hasShortSpan && isInOrder(times)) return 'order'
  if (fillsCalendar(column, table.rowCount)) return 'calendar'
  if (!hasShortSpan) return null
  const days = groupsByKey(valuesAt(column.values, rows).map(Math.floor))
  const differsByDay = groupEffects(targetSeries, days).jumpZScore > CLEAR_Z_SCORE
  return differsByDay || (TIME_NAME.test(name) && targetDrifts(column, sample)) ? 'periods' : null
}

function findEvidence(column: Column, sample: TrainingSample): TimeAxis['sign'] | null {
  if (column.computed || column.name === sample.target.name) return null
  if (column.type === 'date') return findEvidenceInDates(column, sample)
  return column.type === 'number' && numbersAreTimes(column, sample) ? 'order' : null
}

/** Returns the time axis, or null. Prefers a column by which the file is sorted, and then prefers dates to numbers. */
export function findTimeAxis(sample: TrainingSample, holdout: number): TimeAxis | null {
  const { columns } = sample.table
  const dates = columns.filter((column) => column.type === 'date')
  const numbers = columns.filter((column) => column.type === 'number')
  const axes = [...dates, ...numbers].flatMap((column) => {
    const sign = findEvidence(column, sample)
    return sign && leavesClassesOnBothSides(column, sample) ? [{ column, sign }] : []
  })
  const axis = axes.find(({ sign }) => sign === 'order') ?? axes.at(0)
  if (!axis) return null
  const { column, sign } = axis
  return {
    column: column.name,
    sign,
    drifts: sign === 'periods' || targetDrifts(column, sample),
    hasSteadyTrend: hasSteadyTrend(column, sample, holdout)
  }
}

/**
 * Returns the number of calendar days that the held-out rows of a split by time cover, or 0 if the time column is
 * numeric.
 */
export function countHeldOutDays({ column }: TimeAxis, sample: TrainingSample, holdout: number): number {
  if (columnNamed(sample.table, column).type !== 'date') return 0
  const { test } = splitByTime(column, sample, holdout)
  if (test.length === 0) return 0
  const days = valuesAt(timesOf(sample.table, column), test).map(Math.floor)
  return spanOf(days) + 1
}
