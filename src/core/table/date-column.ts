import type { Work } from '../work'
import { fromFirstYear, likeliestFirstYear, yearAt } from './century'
import { areFew, OtherCells, type TextCollector } from './collect'
import { chosenAsMissing, isMissingAmongValues } from './missing-markers'
import type { Built, FileHabits } from './habits'
import { type DateCell, OrderTally, scanDate, SERIAL } from './parse-date'
import { columnRemedy, type DateOrder, dateOrders, dateOrderWords, type ReadWarning } from './read-options'
import { type DateColumn, formatDate } from './table'
import { Occurrences } from './occurrences'
import { counted, quoted } from '../phrases'

/** Each distinct cell of a column, read in every order. */
export interface DateSurvey {
  tally: OrderTally
  days: Record<DateOrder, Float64Array>
  /** The cells that are not gaps. */
  filled: number
  /** 1 for each distinct cell whose year has two digits. */
  shortYears: Uint8Array
  /** The cells that are a date in no order. */
  others: Occurrences
  /** A spreadsheet's serial numbers among the dates. They count as dates. */
  serials: Occurrences
  shifted?: string
}

/** A number is a date that lost its format only if it lies within so many days of the column's dates. */
const SERIAL_REACH = 20 * 365

const MONTH = /^((?:19|20)\d\d)-(0[1-9]|1[0-2])$/

/** True if every cell is a month such as 2024-03. Seasons such as 2009-10 and 2010-11 are not months. */
function holdsMonths({ texts, choices }: TextCollector): boolean {
  const isMissing = (text: string): boolean => isMissingAmongValues(text.trim(), choices)
  if (!texts.every((text) => MONTH.test(text.trim()) || isMissing(text))) return false
  return texts.some((text) => {
    const match = MONTH.exec(text.trim())
    return match !== null && Number(match[2]) !== (Number(match[1]) + 1) % 100
  })
}

/** Null as soon as it is plain that most of the column is not dates. */
export async function surveyDates(collector: TextCollector, work: Work): Promise<DateSurvey | null> {
  const { texts, counts, firstLines, choices } = collector
  const chosen = choices.type === 'date'
  const isLoose = chosen || holdsMonths(collector)
  const blank = (): Float64Array => new Float64Array(texts.length).fill(NaN)
  const survey: DateSurvey = {
    tally: new OrderTally(),
    days: { dmy: blank(), mdy: blank(), ymd: blank() },
    filled: 0,
    shortYears: new Uint8Array(texts.length),
    others: new Occurrences(),
    serials: new Occurrences()
  }
  const others = new OtherCells(collector)
  const serials: number[] = []
  let first = Infinity
  let last = -Infinity
  function take(code: number, cell: DateCell | null): void {
    if (!cell) return survey.others.add(firstLines[code], texts[code].trim(), counts[code])
    survey.tally.add(cell, counts[code])
    for (const order of dateOrders) {
      const days = (survey.days[order][code] = cell[order])
      if (days < first) first = days
      if (days > last) last = days
    }
    survey.shortYears[code] = Number(cell.shortYear)
    if (cell.shifted) survey.shifted ??= texts[code].trim()
  }
  for (let code = 0; code < texts.length; code++) {
    if (code % 20_000 === 19_999) await work.checkpoint()
    const text = texts[code].trim()
    const cell = scanDate(text, isLoose)
    if (cell ? chosenAsMissing(text, choices) : isMissingAmongValues(text, choices)) continue
    survey.filled += counts[code]
    if (!cell && SERIAL.test(text)) serials.push(code)
    else if (!cell && others.prevailWith(code) && !chosen) return null
    else take(code, cell)
  }
  const from = first - SERIAL_REACH
  const to = last + SERIAL_REACH
  for (const [index, code] of serials.entries()) {
    if (index % 20_000 === 19_999) await work.checkpoint()
    const cell = scanDate(texts[code], true)
    const fits = cell !== null && cell.ymd >= from && cell.ymd <= to
    if (fits) survey.serials.add(firstLines[code], texts[code].trim(), counts[code])
    take(code, fits ? cell : null)
  }
  return chosen || survey.others.count < survey.filled / 2 ? survey : null
}

export function holdsDates({ choices }: TextCollector, { tally, filled }: DateSurvey): boolean {
  const readable = tally.readable[tally.best[0]]
  return choices.type === 'date' || choices.dateOrder !== undefined || areFew(filled - readable, readable)
}

export function buildDateColumn(
  collector: TextCollector,
  survey: DateSurvey,
  habits: FileHabits
): Built<DateColumn> {
  const { name, dateOrder: chosen } = collector.choices
  const monthly = survey.tally.monthly
  const order = chosen ?? survey.tally.clear ?? assumedOrder(collector.texts, habits, monthly)
  const days = survey.days[order]
  const centuryWarning = settleCentury(collector, survey, order)
  const values = new Float64Array(collector.length)
  for (let row = 0; row < values.length; row++) values[row] = days[collector.codes[row]]
  const hasTime = days.some((day) => !Number.isNaN(day) && !Number.isInteger(day))
  const warnings = [
    chosen ? null : orderWarning(collector, survey, order),
    unreadableWarning(collector, days, survey.tally.ordered > 0 ? order : null),
    centuryWarning,
    ...survey.serials.warning(
      'serial-dates',
      `In ${quoted(name)}, ${counted(survey.serials.count, 'number')} among the dates ${survey.serials.count === 1 ? 'was read as a date that lost its' : 'were read as dates that lost their'} format in a spreadsheet: ${survey.serials.cells}.`,
      columnRemedy('Read the column as text', { name, type: 'text' })
    ),
    survey.shifted && {
      code: 'time-zones',
      message: `${quoted(name)} has times with a time zone, as in ${quoted(survey.shifted)}. They were converted to UTC.`
    }
  ]
  return {
    column: { name, type: 'date', values, hasTime, dateOrder: survey.tally.ordered > 0 ? order : undefined },
    warnings: warnings.filter((warning): warning is ReadWarning => Boolean(warning))
  }
}

/** Moves the years of two digits to their century, in every order. */
function settleCentury(
  { texts, choices }: TextCollector,
  { days, shortYears }: DateSurvey,
  order: DateOrder
): ReadWarning | null {
  const example = shortYears.findIndex((short, code) => short === 1 && !Number.isNaN(days[order][code]))
  if (example < 0) return null
  const yearsOf = (short: number): number[] => {
    const dates = days[order].filter((day, code) => shortYears[code] === short && !Number.isNaN(day))
    return [...new Set(Array.from(new Set(dates.map(Math.floor)), yearAt))]
  }
  const { name } = choices
  const firstYear = choices.firstYear ?? likeliestFirstYear(name, yearsOf(1), yearsOf(0))
  for (const all of Object.values(days))
    all.forEach((day, code) => shortYears[code] && (all[code] = fromFirstYear(day, firstYear)))
  if (choices.firstYear) return null
  const years = yearsOf(1)
  const first = Math.min(...years)
  const last = Math.max(...years)
  const centuries = [1900, 2000].filter((century) => first < century || last >= century + 100)
  return {
    code: 'two-digit-years',
    message: `${quoted(name)} has years of two digits, as in ${quoted(texts[example].trim())}. They were read as ${first}${last > first ? ` to ${last}` : ''}.`,
    remedies: centuries.map((century) =>
      columnRemedy(`Read all in the ${century}s`, { name, firstYear: century })
    )
  }
}

export function assumedOrder(texts: string[], habits: FileHabits, monthly?: DateOrder): DateOrder {
  if (habits.dateOrder === 'dmy' || habits.dateOrder === 'mdy') return habits.dateOrder
  if (monthly) return monthly
  const slashes = texts.some((text) => /\d\/\d/.test(text))
  return slashes && !habits.continental && habits.decimalMark !== ',' ? 'mdy' : 'dmy'
}

function orderWarning(
  { texts, choices: { name } }: TextCollector,
  { tally, days }: DateSurvey,
  order: DateOrder
): ReadWarning | null {
  const differs = (other: DateOrder, code: number): boolean =>
    Math.abs(days[other][code] - days[order][code]) > 0
  const others = tally.best.filter(
    (other) => other !== order && tally.ordered > 0 && texts.some((_, code) => differs(other, code))
  )
  if (others.length === 0) return null
  const code = texts.findIndex((_, candidate) => differs(others[0], candidate))
  return {
    code: 'ambiguous-dates',
    message: `The dates in ${quoted(name)} can be read in more than one order. They were read ${dateOrderWords[order]}, so ${quoted(texts[code].trim())} is ${formatDate(days[order][code], false)}.`,
    remedies: others.map((other) => columnRemedy(`Read ${dateOrderWords[other]}`, { name, dateOrder: other }))
  }
}

function unreadableWarning(
  collector: TextCollector,
  days: Float64Array,
  order: DateOrder | null
): ReadWarning | null {
  const { texts, counts, firstLines, choices } = collector
  const unreadable = new Occurrences()
  texts.forEach((text, code) => {
    if (Number.isNaN(days[code]) && !isMissingAmongValues(text.trim(), choices))
      unreadable.add(firstLines[code], text.trim(), counts[code])
  })
  if (unreadable.count === 0) return null
  return {
    code: 'unreadable-dates',
    message: `In ${quoted(choices.name)}, ${counted(unreadable.count, 'cell')} could not be read as a date${order ? `, ${dateOrderWords[order]},` : ''} and became ${unreadable.count === 1 ? 'a gap' : 'gaps'}: ${unreadable.cells}.`,
    remedies: [columnRemedy('Read the column as text', { name: choices.name, type: 'text' })]
  }
}

/** For a column that is mostly dates, but with too many exceptions to call them typos. */
export function partlyDatesWarning(
  { choices: { name } }: TextCollector,
  { tally, others, filled }: DateSurvey
): ReadWarning {
  // The cells that are no dates outnumber those that only another order would read.
  if (2 * others.count >= filled - tally.readable[tally.best[0]])
    return {
      code: 'partly-dates',
      message: `${quoted(name)} mixes dates and text, so its cells were kept as they are: ${others.cells}.`,
      remedies: [columnRemedy('Read as dates, with gaps for the rest', { name, type: 'date' })]
    }
  return {
    code: 'partly-dates',
    message: `Most of ${quoted(name)} looks like dates, but no one order of day and month reads nearly all of it. Its cells were kept as they are.`,
    remedies: (['dmy', 'mdy'] as const).map((dateOrder) =>
      columnRemedy(`Read as dates, ${dateOrderWords[dateOrder]}`, { name, type: 'date', dateOrder })
    )
  }
}
