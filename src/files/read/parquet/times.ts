// Converts Parquet's dates, timestamps, times, durations and periods to the text that a CSV file would hold.
import type { SchemaElement } from 'hyparquet'
import { isInCalendar, MILLISECONDS_PER_DAY } from '#core/numeric/calendar'
import { formatClock } from '#core/table/clock'
import { formatDate } from '#core/table/table'
import { logicalTypeOf, type PhysicalValue, type ToCell } from './field'
import { periodRule } from './periods'
import { offsetFinder } from './time-zones'
import type { FieldMeaning } from './writer-notes'

const TICKS_PER_MILLISECOND = { MILLIS: 1n, MICROS: 1000n, NANOS: 1_000_000n }

function ticksPerMillisecond({ logical_type: logical, converted_type: converted }: SchemaElement): bigint {
  if (logical && 'unit' in logical) return TICKS_PER_MILLISECOND[logical.unit]
  return TICKS_PER_MILLISECOND[converted?.endsWith('MICROS') ? 'MICROS' : 'MILLIS']
}

/** Returns null if the field holds none of these. */
export function timeConversion(element: SchemaElement, meaning: FieldMeaning): ToCell | null {
  const ticks = ticksPerMillisecond(element)
  if (element.type === 'INT96') return timestampConversion(int96Milliseconds, meaning)
  switch (logicalTypeOf(element)) {
    case 'DATE':
      return (value) => dateText(Number(value), false)
    case 'TIMESTAMP':
      return timestampConversion((value) => Number(BigInt(value as bigint) / ticks), meaning)
    case 'TIME':
      // Some writers store durations as times, which then run past a day.
      return durationConversion(1000n * ticks)
  }
  if (element.type !== 'INT64') return null
  if (meaning.ticksPerSecond) return durationConversion(meaning.ticksPerSecond)
  const period = meaning.period ? periodRule(meaning.period) : null
  return period && ((value) => dateText(period.startOf(Number(value)), period.hasTime))
}

/** pandas writes the lowest 64-bit integer for a missing time. */
const NOT_A_TIME = -(2n ** 63n)

function durationConversion(ticksPerSecond: bigint): ToCell {
  const ticksPerHour = 3600 * Number(ticksPerSecond)
  return (value) => (value === NOT_A_TIME ? '' : formatClock(Number(value) / ticksPerHour, 'seconds'))
}

/** A timestamp with a zone is written by that zone's clock, followed by its offset from UTC. */
function timestampConversion(
  millisecondsOf: (value: PhysicalValue) => number,
  { timeZone }: FieldMeaning
): ToCell {
  const findOffset = timeZone ? offsetFinder(timeZone) : null
  return (value) => {
    const time = millisecondsOf(value)
    if (!findOffset || !isInCalendar(time / MILLISECONDS_PER_DAY))
      return dateText(time / MILLISECONDS_PER_DAY, true)
    const offset = findOffset(time)
    return dateText((time + offset.milliseconds) / MILLISECONDS_PER_DAY, true) + offset.text
  }
}

const JULIAN_DAY_OF_1970 = 2_440_588

/** Impala and Spark write a timestamp as a Julian day in the high 32 bits, and nanoseconds in the low 64. */
function int96Milliseconds(value: PhysicalValue): number {
  const julianDay = Number((value as bigint) >> 64n)
  const timeOfDay = Number(BigInt.asIntN(64, value as bigint) / TICKS_PER_MILLISECOND.NANOS)
  return (julianDay - JULIAN_DAY_OF_1970) * MILLISECONDS_PER_DAY + timeOfDay
}

function dateText(days: number, withTime: boolean): string {
  return isInCalendar(days) ? formatDate(days, withTime) : `day ${Math.floor(days)} from 1970`
}
