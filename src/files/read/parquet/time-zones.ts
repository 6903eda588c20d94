// Finds a time zone's offset from UTC, which changes with the seasons.

export interface ZoneOffset {
  milliseconds: number
  /** As in +01:00. */
  text: string
}

const MILLISECONDS_PER_MINUTE = 60_000
/** Clocks change only on a quarter of an hour, so one slow look-up serves every time within that. */
const QUARTER_HOUR = 15 * MILLISECONDS_PER_MINUTE
const WEEK = 7 * 96 * QUARTER_HOUR

/** Makes a function from milliseconds since 1970 to the zone's offset. Returns null for UTC, or an unknown zone. */
export function offsetFinder(timeZone: string): ((time: number) => ZoneOffset) | null {
  let format: Intl.DateTimeFormat
  try {
    format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
  } catch {
    return null
  }
  if (format.resolvedOptions().timeZone === 'UTC') return null

  const offsetByTime = new Map<number, ZoneOffset>()
  function offsetAt(time: number): ZoneOffset {
    let offset = offsetByTime.get(time)
    if (!offset) {
      const [text = '+00:00', sign, hours = '0', minutes = '0'] =
        /([-+])(\d\d):(\d\d)/.exec(format.format(time)) ?? []
      const size = (60 * Number(hours) + Number(minutes)) * MILLISECONDS_PER_MINUTE
      offset = { text, milliseconds: sign === '-' ? -size : size }
      offsetByTime.set(time, offset)
    }
    return offset
  }

  return (time) => {
    const weekStart = Math.floor(time / WEEK) * WEEK
    const isSteadyWeek = offsetAt(weekStart).text === offsetAt(weekStart + WEEK).text
    return offsetAt(isSteadyWeek ? weekStart : Math.floor(time / QUARTER_HOUR) * QUARTER_HOUR)
  }
}
