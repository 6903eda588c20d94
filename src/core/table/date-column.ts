// Builds a date column from a `DateSurvey`. Chooses the order of day and month, and the century of two-digit years.
import { counted, quoted } from '../phrases'
import { likeliestFirstYear, moveToHundredYears, yearOfDate } from './century'
import type { FileConventions } from './conventions'
import type { DateSurvey } from './date-survey'
import type { InferredColumn } from './inferred-column'
import { isMissingAmongValues } from './missing-markers'
import { Occurrences } from './occurrences'
import { rareDateNotation } from './notation'
import { inUtc } from './parse-date'
import { columnRemedy, type DateOrder, dateOrderWords, type ReadWarning } from './read-options'
import { type DateColumn, formatDate } from './table'
import type { TextCollector } from './text-collector'

export function buildDateColumn(
  collector: TextCollector,
  survey: DateSurvey,
  conventions: FileConventions
): InferredColumn<DateColumn> {
  const { texts, codes, choices } = collector
  const { name } = choices
  const { tally } = survey
  const order = choices.dateOrder ?? tally.provenOrder ?? assumedOrder(texts, conventions, tally.monthlyOrder)
  settleCentury(collector, survey, order)

  const days = survey.days[order]
  const timeZones = choices.timeZones ?? (namesOnlyUtc(survey) ? 'utc' : 'local')
  if (timeZones === 'utc') for (const [code, offset] of survey.offsets) days[code] = inUtc(days[code], offset)
  const values = new Float64Array(collector.length)
  for (let row = 0; row < values.length; row++) values[row] = days[codes[row]]
  const hasTime = days.some((day) => !Number.isNaN(day) && !Number.isInteger(day))
  const dateOrder = tally.orderDependentCount > 0 ? order : undefined
  const rareText = texts.find((text, code) => !Number.isNaN(days[code]) && rareDateNotation(text))
  const rareNotation = rareText && rareDateNotation(rareText)

  const warnings = [
    orderWarning(collector, survey, order),
    unreadableWarning(collector, days, dateOrder),
    centuryWarning(collector, survey, order),
    serialsWarning(name, survey),
    timeZoneWarning(collector, survey)
  ]
  return {
    column: {
      name,
      type: 'date',
      values,
      hasTime,
      dateOrder,
      timeZones,
      ...(rareNotation && { rareNotation })
    },
    warnings: warnings.filter((warning) => warning !== null)
  }
}

/**
 * The default order when the cells do not determine one. Slashes suggest month first, unless the file looks European.
 */
export function assumedOrder(
  texts: string[],
  conventions: Omit<FileConventions, 'usesNA'>,
  monthlyOrder?: DateOrder
): DateOrder {
  if (conventions.dateOrder === 'dmy' || conventions.dateOrder === 'mdy') return conventions.dateOrder
  if (monthlyOrder) return monthlyOrder
  const hasSlashes = texts.some((text) => /\d\/\d/.test(text))
  const looksEuropean = conventions.usesSemicolons || conventions.decimalMark === ','
  return hasSlashes && !looksEuropean ? 'mdy' : 'dmy'
}

/** Returns the index of the first distinct cell that is a date with a two-digit year, or −1. */
function firstShortYear({ days, shortYears }: DateSurvey, order: DateOrder): number {
  return shortYears.findIndex((isShort, code) => isShort === 1 && !Number.isNaN(days[order][code]))
}

/** The distinct years of the dates whose year was written with `digits` digits. */
function yearsWithDigits({ days, shortYears }: DateSurvey, order: DateOrder, digits: 2 | 4): number[] {
  const wanted = digits === 2 ? 1 : 0
  const dates = days[order].filter((day, code) => shortYears[code] === wanted && !Number.isNaN(day))
  const distinctDays = new Set(dates.map(Math.floor))
  return [...new Set(Array.from(distinctDays, yearOfDate))]
}

/** Moves the dates with two-digit years to the chosen century. Modifies `survey.days` for every order. */
function settleCentury({ choices }: TextCollector, survey: DateSurvey, order: DateOrder): void {
  if (firstShortYear(survey, order) < 0) return
  const firstYear =
    choices.firstYear ??
    likeliestFirstYear(choices.name, yearsWithDigits(survey, order, 2), yearsWithDigits(survey, order, 4))
  for (const days of Object.values(survey.days))
    for (let code = 0; code < days.length; code++)
      if (survey.shortYears[code]) days[code] = moveToHundredYears(days[code], firstYear)
}

function centuryWarning(collector: TextCollector, survey: DateSurvey, order: DateOrder): ReadWarning | null {
  const { name, firstYear } = collector.choices
  const example = firstShortYear(survey, order)
  if (example < 0 || firstYear) return null
  const years = yearsWithDigits(survey, order, 2)
  const earliest = Math.min(...years)
  const latest = Math.max(...years)
  const span = latest > earliest ? `${earliest} to ${latest}` : earliest
  const otherCenturies = [1900, 2000].filter((century) => earliest < century || latest >= century + 100)
  return {
    code: 'two-digit-years',
    message: `${quoted(name)} has two-digit years, as in ${quoted(collector.texts[example].trim())}. They were read as ${span}.`,
    remedies: otherCenturies.map((century) =>
      columnRemedy(`Read all in the ${century}s`, { name, firstYear: century })
    )
  }
}

function orderWarning(collector: TextCollector, survey: DateSurvey, order: DateOrder): ReadWarning | null {
  const { texts, choices } = collector
  const { name } = choices
  const { tally, days } = survey
  if (choices.dateOrder || tally.orderDependentCount === 0) return null
  // If a cell is invalid in either order, the difference is NaN and the cell is ignored.
  const firstDifference = (other: DateOrder): number =>
    days[other].findIndex((day, code) => Math.abs(day - days[order][code]) > 0)
  const otherOrders = tally.bestOrders.filter((other) => other !== order && firstDifference(other) >= 0)
  if (otherOrders.length === 0) return null
  const code = firstDifference(otherOrders[0])
  const example = `${quoted(texts[code].trim())} is ${formatDate(days[order][code], false)}`
  return {
    code: 'ambiguous-dates',
    message: `The dates in ${quoted(name)} can be read in more than one order. They were read ${dateOrderWords[order]}, so ${example}.`,
    remedies: otherOrders.map((dateOrder) =>
      columnRemedy(`Read ${dateOrderWords[dateOrder]}`, { name, dateOrder })
    )
  }
}

function unreadableWarning(
  collector: TextCollector,
  days: Float64Array,
  order?: DateOrder
): ReadWarning | null {
  const { texts, counts, firstLines, choices } = collector
  const { name } = choices
  const unreadable = new Occurrences()
  texts.forEach((text, code) => {
    if (Number.isNaN(days[code]) && !isMissingAmongValues(text.trim(), choices))
      unreadable.add(firstLines[code], text.trim(), counts[code])
  })
  if (unreadable.count === 0) return null
  const asDate = order ? `as a date (${dateOrderWords[order]})` : 'as a date'
  const verb = unreadable.count === 1 ? 'is' : 'are'
  return {
    code: 'unreadable-dates',
    message: `In ${quoted(name)}, ${counted(unreadable.count, 'cell')} could not be read ${asDate} and ${verb} now missing: ${unreadable.cellList}.`,
    remedies: [columnRemedy('Read the column as text', { name, type: 'text' })]
  }
}

function serialsWarning(name: string, { serials }: DateSurvey): ReadWarning | null {
  if (serials.count === 0) return null
  const reading =
    serials.count === 1
      ? 'was read as a date that lost its format'
      : 'were read as dates that lost their format'
  return {
    code: 'serial-dates',
    message: `In ${quoted(name)}, ${counted(serials.count, 'number')} among the dates ${reading} in a spreadsheet: ${serials.cellList}.`,
    remedies: [columnRemedy('Read the column as text', { name, type: 'text' })]
  }
}

/** True if some cells name a time zone, and it is always UTC. New rows from another zone are then converted to it. */
function namesOnlyUtc({ offsets }: DateSurvey): boolean {
  return offsets.size > 0 && [...offsets.values()].every((offset) => offset === 0)
}

function timeZoneWarning({ texts, choices }: TextCollector, { offsets }: DateSurvey): ReadWarning | null {
  const { name } = choices
  const example = [...offsets.keys()].find((code) => offsets.get(code) !== 0)
  if (example === undefined || choices.timeZones) return null
  return {
    code: 'time-zones',
    message:
      `${quoted(name)} has times with a time zone, as in ${quoted(texts[example].trim())}. ` +
      'They were kept as local times, and not converted to UTC.',
    remedies: [columnRemedy('Convert to UTC', { name, timeZones: 'utc' })]
  }
}

/** The warning for a column that is mostly dates, but has too many other cells for them to be typos. */
export function partlyDatesWarning(name: string, { tally, nonDates, filledCount }: DateSurvey): ReadWarning {
  const inOtherOrders = filledCount - tally.mostReadable - nonDates.count
  if (nonDates.count >= inOtherOrders)
    return {
      code: 'partly-dates',
      message: `${quoted(name)} mixes dates and text, so its cells were kept as they are: ${nonDates.cellList}.`,
      remedies: [columnRemedy('Read as dates, and the rest as missing', { name, type: 'date' })]
    }
  return {
    code: 'partly-dates',
    message: `${quoted(name)} seems to mix dates that have the day first with dates that have the month first. Its cells were kept as they are.`,
    remedies: (['dmy', 'mdy'] as const).map((dateOrder) =>
      columnRemedy(`Read as dates, ${dateOrderWords[dateOrder]}`, { name, type: 'date', dateOrder })
    )
  }
}
