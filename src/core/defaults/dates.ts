// What a column of dates is for: ordering the rows in time, and as a feature.
import { type DatePart, dateParts } from '../features/date-parts'
import { evaluatorFor } from '../features/expression'
import type { TransformKind } from '../features/transform'
import { valuesAt } from '../numeric/arrays'
import { meanAndDeviation, meanOf, medianOf } from '../numeric/statistics'
import { holdoutSplit, timesOf } from '../splits/split'
import { allRows, type DateColumn } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { countByClass, LEAST_CLASS_ROWS } from '../tasks/target'
import { anyWord, wordsOf } from './column-names'
import type { Evidence } from './evidence'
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
function fillsCalendar(column: DateColumn, rowCount: number): boolean {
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

/** True if the latest rows can be tested: the earlier ones have every class, and the latest more than one. */
function leavesClassesOnBothSides(column: DateColumn, { table, target }: Evidence): boolean {
  if (!hasClasses(target)) return true
  const split = { by: 'time', column: column.name } as const
  const { train, test } = holdoutSplit(table, target, { split, holdout: 0.2, seed: 0 })
  const earlier = countByClass(target, train)
  const latest = countByClass(target, test)
  const isLearnt = (count: number, label: number): boolean => count < LEAST_CLASS_ROWS || earlier[label] > 0
  return latest.every(isLearnt) && latest.filter((count) => count > 0).length > 1
}

function drifts(column: DateColumn, { series, rows }: Evidence): boolean {
  return groupEffects(series, groupsByBand(column, rows, BANDS)).evidence > CLEAR_EVIDENCE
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

/** The dates that say when each row happened, so that new rows will be later ones. */
export function findTimeAxis(evidence: Evidence): TimeAxis | null {
  const axes = evidence.table.columns.flatMap((column): TimeAxis[] => {
    if (column.type !== 'date' || column.computed) return []
    const sign = signOfSeries(column, evidence)
    if (!sign || !leavesClassesOnBothSides(column, evidence)) return []
    return [{ column: column.name, sign, drifts: sign === 'periods' || drifts(column, evidence) }]
  })
  return axes.find(({ sign }) => sign === 'order') ?? axes.at(0) ?? null
}

/** How many calendar days the latest rows cover, when this share of the rows is held out. */
export function heldOutDays({ column }: TimeAxis, { table, target }: Evidence, holdout: number): number {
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
