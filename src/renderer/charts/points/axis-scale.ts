import type { Scale, ScaleOptions } from 'chart.js'
import type { Axis, Range } from '#core/numeric/axis'
import { shortened } from '#core/phrases'
import { DAY } from '#core/table/parse-date'
import { withAlpha } from '#presentation/colours'
import { formatNumber } from '#presentation/numbers'
import { axisTitle } from '../chart-setup'
import { theme } from '../theme'

const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000]
const MOST_DATE_TICKS = 8
const LONGEST_LEVEL = 24

function isoOf(days: number): string {
  return (new Date(Math.round(days * DAY)).toJSON() ?? '').replace('T', ' ')
}

/** A position on an axis, in the user's terms. */
export function axisValue(axis: Axis, value: number): string {
  if (axis.levels) return axis.levels[Math.round(value)] ?? ''
  return axis.dates ? isoOf(value).slice(0, Number.isInteger(value) ? 10 : 16) : formatNumber(value, 6)
}

/** The first days of evenly spaced months or years, or null where the span is too short for them. */
function monthStarts([from, to]: Range): number[] | null {
  const step = MONTH_STEPS.find((months) => (to - from) / (30.4 * months) <= MOST_DATE_TICKS)
  if (to - from < 90 || !step) return null
  const start = new Date(from * DAY)
  const first = Math.floor((start.getUTCFullYear() * 12 + start.getUTCMonth()) / step) * step
  return Array.from(
    { length: MOST_DATE_TICKS + 2 },
    (_, index) => Date.UTC(1970, first + index * step - 1970 * 12) / DAY
  ).filter((day) => day >= from && day <= to)
}

function tickValues(axis: Axis, range: Range): number[] | null {
  if (axis.levels) return [...axis.levels.keys()].filter((lane) => lane >= range[0] && lane <= range[1])
  return axis.dates ? monthStarts(range) : null
}

function tickText(axis: Axis, [from, to]: Range, value: number): string {
  if (axis.levels) return shortened(axisValue(axis, value), LONGEST_LEVEL)
  if (axis.dates) return isoOf(value).slice(0, to - from >= 90 ? 7 : to - from > 10 ? 10 : 16)
  const digits = Math.ceil(Math.log10(Math.max(Math.abs(from), Math.abs(to)) / (to - from))) + 4
  return formatNumber(value, Math.min(15, Math.max(5, digits)))
}

/** A linear chart.js scale over `range` that speaks of numbers, dates or levels as the axis does. */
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
      callback: (value) => tickText(axis, range, Number(value))
    },
    afterBuildTicks: (scale: Scale) => {
      if (values) scale.ticks = values.map((value) => ({ value }))
    }
  }
}
