// Builds a column of hours from cells such as 14:30, which are times of day or lengths of time.
import { quoted } from '../phrases'
import type { Work } from '../work'
import { parseClock } from './clock'
import type { InferredColumn } from './inferred-column'
import { isMissingAmongValues } from './missing-markers'
import { rareClockNotation } from './notation'
import { areFewEnoughForTypos } from './number-collector'
import { unreadableNumbersWarning } from './number-column'
import { Occurrences } from './occurrences'
import { columnRemedy, type ReadWarning } from './read-options'
import type { NumberColumn } from './table'
import { CELLS_BETWEEN_CHECKPOINTS, MisfitCounter, type TextCollector } from './text-collector'

/** Each distinct cell of a column, read as hours. */
export interface ClockSurvey {
  /** Indexed by the cell's code. NaN where the cell is missing or unreadable. */
  hours: Float64Array
  unreadable: Occurrences
}

const SHOWS_SECONDS = /:\d\d:/

/**
 * Parses each distinct cell as a time. Returns null unless all but a few typos are times or, if the user set the
 * column's type to number, at least half of the filled cells are.
 */
export async function surveyClocks(collector: TextCollector, work: Work): Promise<ClockSurvey | null> {
  const { texts, counts, firstLines, choices } = collector
  const hours = new Float64Array(texts.length).fill(NaN)
  const unreadable = new Occurrences()
  const misfits = new MisfitCounter(collector)
  let clockCount = 0
  for (let code = 0; code < texts.length; code++) {
    if ((code + 1) % CELLS_BETWEEN_CHECKPOINTS === 0) await work.checkpoint()
    const text = texts[code].trim()
    if (isMissingAmongValues(text, choices)) continue
    hours[code] = parseClock(text)
    if (!Number.isNaN(hours[code])) {
      clockCount += counts[code]
      continue
    }
    unreadable.add(firstLines[code], text, counts[code])
    misfits.add(code)
    if (misfits.isMostOfColumn) return null
  }
  const holdsClocks =
    choices.type === 'number'
      ? clockCount >= unreadable.count
      : areFewEnoughForTypos(unreadable.count, clockCount)
  return clockCount > 0 && holdsClocks ? { hours, unreadable } : null
}

export function buildClockColumn(
  { texts, codes, length, choices }: TextCollector,
  { hours, unreadable }: ClockSurvey
): InferredColumn<NumberColumn> {
  const { name } = choices
  const values = new Float64Array(length)
  for (let row = 0; row < length; row++) values[row] = hours[codes[row]]
  const clocks = texts.filter((_, code) => !Number.isNaN(hours[code]))
  const clock = clocks.some((text) => SHOWS_SECONDS.test(text)) ? 'seconds' : 'minutes'
  const rareText = clocks.find(rareClockNotation)
  const rareNotation = rareText && rareClockNotation(rareText)

  const warnings: ReadWarning[] = []
  if (unreadable.count > 0) warnings.push(unreadableNumbersWarning(name, unreadable))
  if (!choices.type) warnings.push(clockWarning(name, clocks[0].trim()))
  return { column: { name, type: 'number', values, clock, ...(rareNotation && { rareNotation }) }, warnings }
}

function clockWarning(name: string, example: string): ReadWarning {
  const hours = Number(parseClock(example).toPrecision(4))
  return {
    code: 'clock-times',
    message: `${quoted(name)} holds times of day or durations. Models and formulas count them in hours, so ${quoted(example)} is ${hours}.`,
    remedies: [columnRemedy('Read the column as categories', { name, type: 'category' })]
  }
}
