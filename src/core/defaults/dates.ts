// What a column of dates is for: ordering the rows in time, and as a feature.
import { type DatePart, dateParts } from '../features/date-parts'
import { evaluatorFor } from '../features/expression'
import type { TransformKind } from '../features/transform'
import { valuesAt } from '../numeric/arrays'
import { meanAndDeviation, meanOf, medianOf, quantilesOf, sumOf } from '../numeric/statistics'
import { holdoutSplit, timesOf } from '../splits/split'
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
import type { Evidence } from './evidence'
import { holdsWholeNumbers } from './exclusion'
import {
  CLEAR_EVIDENCE,
  groupEffects,
  type Grouping,
  groupsByBand,
  groupsByKey,
  groupsByValue,
  groupSizes,
  withoutGroupMeans
} from './group-effects'

export interface TimeAxis {
  column: string
  /** What shows that the rows are a series in time. */
  sign: 'order' | 'calendar' | 'periods'
  /** The target clearly changes over time. */
  drifts: boolean
  /** The target follows a straight line in time, which carries on past the rows that it was drawn through. */
  hasSteadyTrend: boolean
}

const LEAST_ROWS = 60
const LEAST_TIMES = 12
const DAYS_IN_A_YEAR = 365.25
/** Irregular dates over a longer span are a trait of each row, such as a date of birth. */
const LONGEST_RECORD_DAYS = 25 * DAYS_IN_A_YEAR
const BIRTH_NAME = anyWord('birth(day|date)? born dob geburtsdatum geboren naissance nacimiento')
const TIME_NAME =
  /^((order|sales?|transaction|invoice) )?(date|datetime|timestamp|day|week|month|period|datum)$/
const BANDS = 16
const LEAST_YEARS = 8
/** A counter of periods has more values than the weeks of a year, so that it cannot be a part of a date. */
const LEAST_PERIODS = 54
/** On later rows, a steady trend has at most these shares of the squared errors of the earlier mean and of the last level. */
const ERROR_SHARE_OF_MEAN = 0.5
const ERROR_SHARE_OF_LAST_LEVEL = 0.8

/** True if the dates rise or fall down the file: throughout, roughly, or within each of some blocks, such as stores. */
function isInOrder(times: Float64Array): boolean {
  let rises = 0
  let falls = 0
  for (let at = 1; at < times.length; at++) {
    if (times[at] > times[at - 1]) rises++
    else if (times[at] < times[at - 1]) falls++
  }
  if (Math.min(rises, falls) <= 0.1 * (rises + falls)) return true
  // In random order, a step from one row to the next would be longer than the standard deviation.
  const steps = times.subarray(1).map((time, at) => Math.abs(time - times[at]))
  return meanOf(steps) < 0.2 * meanAndDeviation(times).deviation
}

/** True if the dates are evenly spaced, and each has the same number of rows. */
function fillsCalendar(column: ValueColumn, rowCount: number): boolean {
  const distinct = Float64Array.from(new Set(column.values))
    .filter((time) => !Number.isNaN(time))
    .sort()
  const steps = distinct.subarray(1).map((time, at) => time - distinct[at])
  const sizes = groupSizes(groupsByValue(column, allRows(rowCount)))
  const shareNearMedian = (values: Float64Array): number => {
    const median = medianOf(values)
    return values.filter((value) => Math.abs(value - median) <= 0.12 * median).length / values.length
  }
  // Working days leave one step in five longer than the rest.
  return shareNearMedian(steps) >= 0.75 && shareNearMedian(sizes) >= 0.8
}

/** True if the latest rows can be tested: they have more than one class, and mostly classes that the earlier rows have. */
function leavesClassesOnBothSides(column: ValueColumn, { table, target }: Evidence): boolean {
  if (!hasClasses(target)) return true
  const split = { by: 'time', column: column.name } as const
  const { train, test } = holdoutSplit(table, target, { split, holdout: 0.2, seed: 0 })
  const earlier = countByClass(target, train)
  const latest = countByClass(target, test)
  const learnt = latest.filter((_, label) => earlier[label] > 0)
  return sumOf(learnt) > test.length / 2 && latest.filter((count) => count > 0).length > 1
}

function drifts(column: ValueColumn, { series, rows }: Evidence): boolean {
  return groupEffects(series, groupsByBand(column, rows, BANDS)).evidence > CLEAR_EVIDENCE
}

/** Draws a line through the earlier training rows, and tries it on the later ones against two constants. */
function hasSteadyTrend(column: ValueColumn, { table, target }: Evidence, holdout: number): boolean {
  if (!isRegression(target)) return false
  const times = column.values
  const split = { by: 'time', column: column.name } as const
  const rows = holdoutSplit(table, target, { split, holdout, seed: 0 }).train.filter(
    (row) => !Number.isNaN(times[row])
  )
  const [recentStart, laterStart] = quantilesOf(valuesAt(times, rows), [0.55, 0.65])
  const earlier = rows.filter((row) => times[row] <= laterStart)
  const recent = earlier.filter((row) => times[row] >= recentStart)
  const later = rows.filter((row) => times[row] > laterStart)
  const meanIn = (some: Int32Array, of: (row: number) => number): number =>
    meanOf(Float64Array.from(some, of))

  const meanTime = meanIn(earlier, (row) => times[row])
  const meanValue = meanIn(earlier, (row) => target.values[row])
  const slope =
    meanIn(earlier, (row) => (times[row] - meanTime) * (target.values[row] - meanValue)) /
    meanIn(earlier, (row) => (times[row] - meanTime) ** 2)
  const lastLevel = meanIn(recent, (row) => target.values[row])
  const lineError = meanIn(
    later,
    (row) => (target.values[row] - meanValue - slope * (times[row] - meanTime)) ** 2
  )
  const errorOf = (constant: number): number => meanIn(later, (row) => (target.values[row] - constant) ** 2)
  return (
    lineError < ERROR_SHARE_OF_MEAN * errorOf(meanValue) &&
    lineError < ERROR_SHARE_OF_LAST_LEVEL * errorOf(lastLevel)
  )
}

/** True for a year, or for a month or a day that is written like 202403 or 20240328. */
function isWrittenTime(value: number): boolean {
  return /^(?:19|20)\d\d(?:(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])?)?$/.test(String(value))
}

/** Whole numbers are a time axis only if they look like times, run in order down the file, and the target drifts with them. */
function numbersAreTimes(column: NumberColumn, evidence: Evidence): boolean {
  const { values, name } = column
  const words = wordsOf(name)
  if (values.length < LEAST_ROWS || BIRTH_NAME.test(words)) return false
  const areWritten = values.every(isWrittenTime)
  const isCounter =
    !areWritten &&
    TIME_NAME.test(words) &&
    holdsWholeNumbers(column) &&
    values.every((value, row) => row === 0 || value >= values[row - 1])
  if (!areWritten && !isCounter) return false
  const { count } = groupsByValue(column, evidence.rows)
  return count >= (areWritten ? LEAST_YEARS : LEAST_PERIODS) && isInOrder(values) && drifts(column, evidence)
}

function signOfSeries(column: DateColumn, evidence: Evidence): TimeAxis['sign'] | null {
  const { table, series, rows } = evidence
  const words = wordsOf(column.name)
  const times = column.values.filter((time) => !Number.isNaN(time))
  if (BIRTH_NAME.test(words) || times.length < Math.max(LEAST_ROWS, 0.9 * table.rowCount)) return null
  if (groupsByValue(column, rows).count < LEAST_TIMES) return null

  const isShort = spanOf(times) <= LONGEST_RECORD_DAYS
  if (isShort && isInOrder(times)) return 'order'
  if (fillsCalendar(column, table.rowCount)) return 'calendar'
  if (!isShort) return null
  const byDay = groupEffects(series, groupsByKey(valuesAt(column.values, rows).map(Math.floor)))
  const hasOwnDays = byDay.jumpEvidence > CLEAR_EVIDENCE
  return hasOwnDays || (TIME_NAME.test(words) && drifts(column, evidence)) ? 'periods' : null
}

function spanOf(times: Float64Array): number {
  let first = Infinity
  let last = -Infinity
  for (const time of times) {
    if (time < first) first = time
    if (time > last) last = time
  }
  return last - first
}

function signOfTimes(column: Column, evidence: Evidence): TimeAxis['sign'] | null {
  if (column.computed || column.name === evidence.target.name) return null
  if (column.type === 'date') return signOfSeries(column, evidence)
  return column.type === 'number' && numbersAreTimes(column, evidence) ? 'order' : null
}

/** The column that says when each row happened, so that new rows will be later ones. Dates come before numbers. */
export function findTimeAxis(evidence: Evidence, holdout: number): TimeAxis | null {
  const { columns } = evidence.table
  const dates = columns.filter((column) => column.type === 'date')
  const numbers = columns.filter((column) => column.type === 'number')
  const axes = [...dates, ...numbers].flatMap((column) => {
    const sign = signOfTimes(column, evidence)
    return sign && leavesClassesOnBothSides(column, evidence) ? [{ column, sign }] : []
  })
  const axis = axes.find(({ sign }) => sign === 'order') ?? axes.at(0)
  if (!axis) return null
  const { column, sign } = axis
  return {
    column: column.name,
    sign,
    drifts: sign === 'periods' || drifts(column, evidence),
    hasSteadyTrend: hasSteadyTrend(column, evidence, holdout)
  }
}

/** How many calendar days the latest rows cover, when this share of the rows is held out. It is 0 if the times are numbers. */
export function heldOutDays({ column }: TimeAxis, { table, target }: Evidence, holdout: number): number {
  if (columnNamed(table, column).type !== 'date') return 0
  const { test } = holdoutSplit(table, target, { split: { by: 'time', column }, holdout, seed: 0 })
  return test.length > 0 ? spanOf(valuesAt(timesOf(table, column), test).map(Math.floor)) + 1 : 0
}

function groupsByPart(part: DatePart, column: DateColumn, rows: Int32Array): Grouping {
  const keys = new Float64Array(rows.length)
  evaluatorFor(dateParts[part].of({ op: 'value', source: column }), () => column)(rows, keys)
  return groupsByKey(keys)
}

/** The transforms of a date that clearly say something of the target. There may be none. */
export function tellingDateParts(column: DateColumn, evidence: Evidence): TransformKind[] {
  const { series, rows } = evidence
  const days = valuesAt(column.values, rows)
  // A slow drift would hide a weekly pattern, and pass for a yearly one.
  const withoutDrift = withoutGroupMeans(series, groupsByBand(column, rows, BANDS))
  const withoutYears = withoutGroupMeans(
    series,
    groupsByKey(days.map((day) => Math.floor(day / DAYS_IN_A_YEAR)))
  )
  const tells = (part: DatePart): boolean => {
    const left = part === 'month' ? withoutYears : withoutDrift
    return groupEffects(left, groupsByPart(part, column, rows)).evidence > CLEAR_EVIDENCE
  }
  const kinds: TransformKind[] = []
  if (drifts(column, evidence)) kinds.push('trend')
  if (tells('weekday')) kinds.push('weekday')
  if (spanOf(days) > 1.5 * DAYS_IN_A_YEAR && tells('month')) kinds.push('month')
  if (column.hasTime && tells('hour')) kinds.push('hour')
  return kinds
}
