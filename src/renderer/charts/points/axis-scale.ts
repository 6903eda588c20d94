// Builds the chart.js scale for an axis of numbers, dates or levels.
import type { Scale, ScaleOptions } from 'chart.js'
import type { Axis, Range } from '#core/numeric/axis'
import { MILLISECONDS_PER_DAY } from '#core/numeric/calendar'
import { withAlpha } from '#presentation/colours'
import { formatNumber } from '#presentation/numbers'
import { axisTitle } from '../chart-setup'
import { nameTicks } from '../labels'
import { theme } from '../theme'

/** The numbers of months that can lie between two ticks. */
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000]
const DAYS_PER_MONTH = 30.4
const MAX_DATE_TICKS = 8
/** A date axis that spans at least this many days has ticks at months. */
const MIN_DAYS_FOR_MONTHS = 90
/** A date axis that spans at most this many days shows the time of day in its ticks. */
const MAX_DAYS_FOR_TIMES = 10
/** How many characters of "2024-03-28 14:05" each precision keeps. */
const ISO_LENGTHS = { month: 7, day: 10, minute: 16 }

function formatIsoDate(days: number, precision: keyof typeof ISO_LENGTHS): string {
  // `toJSON` gives null for a date that is out of range.
  const iso = new Date(Math.round(days * MILLISECONDS_PER_DAY)).toJSON() ?? ''
  return iso.replace('T', ' ').slice(0, ISO_LENGTHS[precision])
}

/** Writes a position on an axis as the level, date or number that it stands for. */
export function axisValue(axis: Axis, value: number): string {
  if (axis.levels) return axis.levels[Math.round(value)] ?? ''
  if (axis.dates) return formatIsoDate(value, Number.isInteger(value) ? 'day' : 'minute')
  return formatNumber(value, 6)
}

/** Returns the first days of evenly spaced months or years, or null if the span does not suit them. */
function monthStarts([from, to]: Range): number[] | null {
  const step = MONTH_STEPS.find((months) => (to - from) / (DAYS_PER_MONTH * months) <= MAX_DATE_TICKS)
  if (to - from < MIN_DAYS_FOR_MONTHS || !step) return null
  const start = new Date(from * MILLISECONDS_PER_DAY)
  // Months are counted from the year 0, so that a step of ten years falls on the decades.
  const firstMonth = Math.floor((start.getUTCFullYear() * 12 + start.getUTCMonth()) / step) * step
  const dayOfTick = (index: number): number =>
    Date.UTC(1970, firstMonth + index * step - 1970 * 12) / MILLISECONDS_PER_DAY
  const days = Array.from({ length: MAX_DATE_TICKS + 2 }, (_, index) => dayOfTick(index))
  return days.filter((day) => day >= from && day <= to)
}

/** Returns null where chart.js should choose the ticks. */
function tickValues(axis: Axis, range: Range): number[] | null {
  if (axis.levels) return [...axis.levels.keys()].filter((lane) => lane >= range[0] && lane <= range[1])
  return axis.dates ? monthStarts(range) : null
}

function tickText(axis: Axis, [from, to]: Range, value: number): string {
  const span = to - from
  if (axis.dates) {
    if (span >= MIN_DAYS_FOR_MONTHS) return formatIsoDate(value, 'month')
    return formatIsoDate(value, span > MAX_DAYS_FOR_TIMES ? 'day' : 'minute')
  }
  // A narrow span far from zero needs more digits to tell its ticks apart.
  const digits = Math.ceil(Math.log10(Math.max(Math.abs(from), Math.abs(to)) / span)) + 4
  return formatNumber(value, Math.min(15, Math.max(5, digits)))
}

/** Returns a linear chart.js scale over `range`, whose ticks are the axis's numbers, dates or levels. */
export function axisScale(axis: Axis, range: Range): ScaleOptions<'linear'> & { type: 'linear' } {
  const values = tickValues(axis, range)
  return {
    type: 'linear',
    min: range[0],
    max: range[1],
    title: { ...axisTitle(axis.title).title, padding: 2 },
    border: { display: false },
    grid: { color: withAlpha(theme.value.text, axis.levels ? 0 : 0.07), drawTicks: false },
    ticks: {
      includeBounds: false,
      padding: 7,
      maxRotation: axis.levels ? 40 : 0,
      maxTicksLimit: values ? undefined : 10,
      autoSkipPadding: axis.levels ? 0 : 12,
      callback: axis.levels ? nameTicks(axis.levels) : (value) => tickText(axis, range, Number(value))
    },
    afterBuildTicks: (scale: Scale) => {
      if (values) scale.ticks = values.map((value) => ({ value }))
    }
  }
}
