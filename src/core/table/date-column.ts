import type { Work } from '../work'
import { areFew, type TextCollector } from './collect'
import { chosenAsGap, isGapAmongValues } from './gaps'
import type { Built, FileHabits } from './habits'
import { CENTURY_PIVOT, OrderTally, scanDate } from './parse-date'
import { columnRemedy, type DateOrder, dateOrderWords, type ReadWarning } from './read-options'
import { type DateColumn, formatDate } from './table'
import { Occurrences } from './occurrences'
import { counted, quoted } from '../phrases'

/** Each distinct cell of a column, read in every order. */
export interface DateSurvey {
  tally: OrderTally
  days: Record<DateOrder, Float64Array>
  /** The cells that are not gaps. */
  filled: number
  shortYear?: string
  shifted?: string
}

/** Null as soon as it is plain that most of the column is not dates. */
export async function surveyDates(collector: TextCollector, work: Work): Promise<DateSurvey | null> {
  const { texts, counts, choices } = collector
  const chosen = choices.type === 'date'
  const blank = (): Float64Array => new Float64Array(texts.length).fill(NaN)
  const survey: DateSurvey = {
    tally: new OrderTally(),
    days: { dmy: blank(), mdy: blank(), ymd: blank() },
    filled: 0
  }
  let others = 0
  for (let code = 0; code < texts.length; code++) {
    if (code % 20_000 === 19_999) await work.checkpoint()
    const text = texts[code].trim()
    const cell = scanDate(text, chosen)
    if (cell ? chosenAsGap(text, choices) : isGapAmongValues(text, choices)) continue
    survey.filled += counts[code]
    if (!cell) {
      others += counts[code]
      if (!chosen && others > Math.max(1000, 0.06 * collector.length)) return null
      continue
    }
    survey.tally.add(cell, counts[code])
    survey.days.dmy[code] = cell.dmy
    survey.days.mdy[code] = cell.mdy
    survey.days.ymd[code] = cell.ymd
    if (cell.shortYear) survey.shortYear ??= text
    if (cell.shifted) survey.shifted ??= text
  }
  return chosen || others < survey.filled / 2 ? survey : null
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
  const order = chosen ?? survey.tally.clear ?? assumedOrder(collector.texts, habits)
  const days = survey.days[order]
  const values = new Float64Array(collector.length)
  for (let row = 0; row < values.length; row++) values[row] = days[collector.codes[row]]
  const hasTime = days.some((day) => !Number.isNaN(day) && !Number.isInteger(day))
  const warnings = [
    chosen ? null : orderWarning(collector, survey, order),
    unreadableWarning(collector, days, survey.tally.ordered > 0 ? order : null),
    survey.shortYear && {
      code: 'two-digit-years',
      message: `${quoted(name)} has years of two digits, as in ${quoted(survey.shortYear)}. They were read as ${1900 + CENTURY_PIVOT} to ${1999 + CENTURY_PIVOT}.`
    },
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

export function assumedOrder(texts: string[], habits: FileHabits): DateOrder {
  if (habits.dateOrder === 'dmy' || habits.dateOrder === 'mdy') return habits.dateOrder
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
    if (Number.isNaN(days[code]) && !isGapAmongValues(text.trim(), choices))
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
export function partlyDatesWarning({ choices: { name } }: TextCollector, { tally }: DateSurvey): ReadWarning {
  const { dmy, mdy } = tally.readable
  const orders: DateOrder[] = dmy === mdy && tally.ordered === 0 ? [] : ['dmy', 'mdy']
  return {
    code: 'partly-dates',
    message: `Most of ${quoted(name)} looks like dates, but no one order of day and month reads nearly all of it. Its cells were kept as they are.`,
    remedies: orders.length
      ? orders.map((dateOrder) =>
          columnRemedy(`Read as dates, ${dateOrderWords[dateOrder]}`, { name, type: 'date', dateOrder })
        )
      : [columnRemedy('Read as dates, with gaps for the rest', { name, type: 'date' })]
  }
}
