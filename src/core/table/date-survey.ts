// Tries to parse a column's cells as dates, in every order of day, month and year.
import type { Work } from '../work'
import { chosenAsMissing, isMissingAmongValues } from './missing-markers'
import { areFewEnoughForTypos } from './number-collector'
import { Occurrences } from './occurrences'
import { OrderTally } from './order-tally'
import { type DateCell, scanDate, scanDateLoosely, SERIAL } from './parse-date'
import { type DateOrder, dateOrders } from './read-options'
import { CELLS_BETWEEN_CHECKPOINTS, MisfitCounter, type TextCollector } from './text-collector'

/** Each distinct cell of a column, read in every order. The arrays are indexed by the cell's code. */
export interface DateSurvey {
  tally: OrderTally
  /** Days since 1970, or NaN where the cell is not a valid date in that order. */
  days: Record<DateOrder, Float64Array>
  /** How many cells are not missing. */
  filledCount: number
  /** 1 where the year has two digits, and otherwise 0. */
  shortYears: Uint8Array
  /** The cells that are not a valid date in any order. */
  nonDates: Occurrences
  /** Spreadsheet serial numbers, such as 45379, found among the dates. They count as dates. */
  serials: Occurrences
  /** The offset from UTC of each cell that names a time zone, by its code. */
  offsets: Map<number, number>
}

/** A number is treated as a spreadsheet serial date only if it is within this distance of the column's other dates. */
const MAX_SERIAL_DISTANCE_DAYS = 20 * 365

/** A few words such as “ongoing” may fill most of a column of dates. */
const MAX_WORDS_AMONG_DATES = 3

const MONTH = /^((?:19|20)\d\d)-(0[1-9]|1[0-2])$/

/** True if every cell is a month such as 2024-03. Seasons such as 2009-10 and 2010-11 are not months. */
function holdsMonths({ texts, choices }: TextCollector): boolean {
  const isMonthOrMissing = (text: string): boolean =>
    MONTH.test(text.trim()) || isMissingAmongValues(text.trim(), choices)
  return texts.every(isMonthOrMissing) && texts.some(isMonthButNoSeason)
}

function isMonthButNoSeason(text: string): boolean {
  const match = MONTH.exec(text.trim())
  if (!match) return false
  const [, year, month] = match
  return Number(month) !== (Number(year) + 1) % 100
}

/** Returns null as soon as most of the column is clearly not dates, unless the user chose the date type. */
export async function surveyDates(collector: TextCollector, work: Work): Promise<DateSurvey | null> {
  const { texts, counts, firstLines, choices } = collector
  const isChosen = choices.type === 'date'
  const scan = isChosen || holdsMonths(collector) ? scanDateLoosely : scanDate
  const survey = emptySurvey(texts.length)
  let earliest = Infinity
  let latest = -Infinity

  function record(code: number, cell: DateCell | null): void {
    if (!cell) {
      survey.nonDates.add(firstLines[code], texts[code].trim(), counts[code])
      return
    }
    survey.tally.add(cell, counts[code])
    for (const order of dateOrders) {
      const days = cell[order]
      survey.days[order][code] = days
      if (days < earliest) earliest = days
      if (days > latest) latest = days
    }
    if (cell.hasShortYear) survey.shortYears[code] = 1
    if (cell.offset !== null) survey.offsets.set(code, cell.offset)
  }

  const misfits = new MisfitCounter(collector)
  const serialCodes: number[] = []
  for (let code = 0; code < texts.length; code++) {
    if ((code + 1) % CELLS_BETWEEN_CHECKPOINTS === 0) await work.checkpoint()
    const text = texts[code].trim()
    const cell = scan(text)
    const isMissing = cell ? chosenAsMissing(text, choices) : isMissingAmongValues(text, choices)
    if (isMissing) continue
    survey.filledCount += counts[code]
    if (!cell && SERIAL.test(text)) {
      serialCodes.push(code)
      continue
    }
    if (!cell && !isChosen) {
      misfits.add(code)
      if (misfits.isMostOfColumn && misfits.distinct > MAX_WORDS_AMONG_DATES) return null
    }
    record(code, cell)
  }

  // Serial numbers are checked last, because they are compared with the range of the other dates.
  const from = earliest - MAX_SERIAL_DISTANCE_DAYS
  const to = latest + MAX_SERIAL_DISTANCE_DAYS
  for (const [index, code] of serialCodes.entries()) {
    if ((index + 1) % CELLS_BETWEEN_CHECKPOINTS === 0) await work.checkpoint()
    const cell = scanDateLoosely(texts[code])
    const isNearDates = cell !== null && cell.ymd >= from && cell.ymd <= to
    if (isNearDates) survey.serials.add(firstLines[code], texts[code].trim(), counts[code])
    record(code, isNearDates ? cell : null)
  }
  const isMostlyDates = survey.nonDates.count < survey.filledCount / 2
  const hasDatesAndWords =
    misfits.distinct <= MAX_WORDS_AMONG_DATES && texts.length > 2 * MAX_WORDS_AMONG_DATES && earliest < latest
  return isChosen || isMostlyDates || hasDatesAndWords ? survey : null
}

function emptySurvey(distinctCount: number): DateSurvey {
  const noDates = (): Float64Array => new Float64Array(distinctCount).fill(NaN)
  return {
    tally: new OrderTally(),
    days: { dmy: noDates(), mdy: noDates(), ymd: noDates() },
    filledCount: 0,
    shortYears: new Uint8Array(distinctCount),
    nonDates: new Occurrences(),
    serials: new Occurrences(),
    offsets: new Map()
  }
}

/** Whether the column gets the type "date": the user chose it, or one order parses all cells except a few typos. */
export function holdsDates({ choices }: TextCollector, { tally, filledCount }: DateSurvey): boolean {
  if (choices.type === 'date' || choices.dateOrder !== undefined) return true
  return areFewEnoughForTypos(filledCount - tally.mostReadable, tally.mostReadable)
}
