// Builds a number column from a `NumberCollector`. Chooses one decimal mark, and warns about unusual cells.
import { counted, listed, quoted } from '../phrases'
import type { FileConventions } from './conventions'
import type { InferredColumn } from './inferred-column'
import type { NumberCollector } from './number-collector'
import type { Occurrences } from './occurrences'
import { scanDateLoosely } from './parse-date'
import {
  AMBIGUOUS_POINT,
  ambiguousKind,
  applyDecimalMark,
  COMMA,
  majorityMark,
  otherMark,
  parseNumber,
  POINT
} from './parse-number'
import { settlePlaceholders } from './placeholders'
import { columnRemedy, type DecimalMark, type ReadWarning } from './read-options'
import { formatDate, type NumberColumn } from './table'

/** Reuses the collector's `values` array, so the collector cannot be used afterwards. */
export function buildNumberColumn(
  collector: NumberCollector,
  conventions: FileConventions
): InferredColumn<NumberColumn> {
  collector.resize(collector.length)
  const { values, marks, markCounts, choices, rareNotation } = collector
  const decimalMark = choices.decimalMark ?? detectDecimalMark(markCounts, conventions)
  const hasThousandsMarks = markCounts[ambiguousKind(otherMark(decimalMark))] > 0
  if (hasThousandsMarks)
    for (let row = 0; row < values.length; row++)
      values[row] = applyDecimalMark(decimalMark, values[row], marks[row])

  const { remembered, markers } = settlePlaceholders(collector)
  const hasTypos = collector.unreadable.count > 0 && collector.missingWords.length === 0
  const warnings = [
    decimalMarkWarning(collector, decimalMark, conventions),
    hasTypos ? unreadableNumbersWarning(choices.name, collector.unreadable) : null,
    infiniteWarning(collector),
    unitsWarning(collector),
    possibleDatesWarning(collector)
  ]
  return {
    column: {
      name: choices.name,
      type: 'number',
      values,
      decimalMark,
      ...remembered,
      ...(rareNotation && { rareNotation })
    },
    warnings: warnings.filter((warning) => warning !== null),
    markers
  }
}

function detectDecimalMark(markCounts: Int32Array, conventions: FileConventions): DecimalMark {
  const hasAmbiguousPoints = markCounts[AMBIGUOUS_POINT] > 0
  const shownByCells = majorityMark(markCounts) ?? conventions.decimalMark
  if (shownByCells) return shownByCells
  if (hasAmbiguousPoints && conventions.impliesDecimalPoint) return '.'
  return conventions.usesSemicolons ? ',' : '.'
}

function decimalMarkWarning(
  { markCounts, markExamples, choices }: NumberCollector,
  mark: DecimalMark,
  conventions: FileConventions
): ReadWarning | null {
  const { name } = choices
  if (choices.decimalMark) return null
  if (markCounts[POINT] > 0 && markCounts[COMMA] > 0) {
    const { text, line } = markExamples[mark === '.' ? COMMA : POINT]
    const label = `Read cells with a decimal ${mark === '.' ? 'comma' : 'point'} as missing`
    return {
      code: 'mixed-decimal-marks',
      message: `${quoted(name)} mixes decimal points and decimal commas. Each cell was read by its own mark, so ${quoted(text)} (line ${line}) is ${parseNumber(text, mark)}.`,
      remedies: [columnRemedy(label, { name, decimalMark: mark })]
    }
  }

  const other = otherMark(mark)
  const readAsThousands = markExamples[ambiguousKind(other)]
  const example = readAsThousands ?? markExamples[ambiguousKind(mark)]
  const columnMark = majorityMark(markCounts)
  if (!example || columnMark === mark) return null
  const suitsFile = conventions.decimalMark === mark || (mark === '.' && conventions.impliesDecimalPoint)
  if (suitsFile && !readAsThousands && !columnMark) return null

  const value = parseNumber(example.text, mark)
  const otherValue = parseNumber(example.text, other)
  return {
    code: 'ambiguous-number',
    message: `In ${quoted(name)}, ${quoted(example.text)} could be ${value} or ${otherValue}. It was read as ${value}, and the rest of the column in the same way.`,
    remedies: [columnRemedy(`Read it as ${otherValue}`, { name, decimalMark: other })]
  }
}

export function unreadableNumbersWarning(name: string, unreadable: Occurrences): ReadWarning {
  const verb = unreadable.count === 1 ? 'is' : 'are'
  return {
    code: 'unreadable-numbers',
    message: `In ${quoted(name)}, ${counted(unreadable.count, 'cell')} could not be read as a number and ${verb} now missing: ${unreadable.cellList}.`,
    remedies: [columnRemedy('Read the column as categories', { name, type: 'category' })]
  }
}

function infiniteWarning({ infinite, choices }: NumberCollector): ReadWarning | null {
  if (infinite.count === 0) return null
  const { name } = choices
  return {
    code: 'infinite-numbers',
    message: `In ${quoted(name)}, infinite values were read as missing: ${infinite.cellList}.`,
    remedies: [columnRemedy('Read the column as text', { name, type: 'text' })]
  }
}

const MAX_UNITS_NAMED = 8

function unitsWarning({ units, numberCount, values, choices }: NumberCollector): ReadWarning | null {
  const { name } = choices
  const code = 'mixed-units'
  const remedies = [columnRemedy('Read the column as text', { name, type: 'text' })]
  const percentageCount = units.get('%') ?? 0
  if (percentageCount > 0) {
    // A zero is the same with a percent sign or without.
    const zeroCount = values.filter((value) => value === 0).length
    const message = `In ${quoted(name)}, only ${percentageCount} of ${counted(numberCount, 'value')} have a percent sign. Those were divided by 100 and the others were not.`
    if (percentageCount + zeroCount < numberCount) return { code, message, remedies }
  }
  if (units.size < 2) return null
  const unitList = listed([...units.keys()].slice(0, MAX_UNITS_NAMED), units.size)
  const message = `${quoted(name)} mixes amounts in ${unitList}. They were read as they stand, with no conversion.`
  return { code, message, remedies }
}

const DATE_LIKE_NAME = /dat(?:e|um)|fecha|day|dob|birth|born|since|start|(?:\b|_)(?:end|dt|at|on)$|ed$/i
/** The spreadsheet serial numbers of days in 1927 and 2064. */
const PLAUSIBLE_SERIALS = { min: 10_000, max: 60_000 }
/** The serial numbers of 1990-01-01 and 2036-01-01. Other data rarely stays in this range, except for round numbers. */
const RECENT_SERIALS = { min: 32_874, max: 49_675 }
const MIN_UNNAMED_SERIALS = 3

function allPresent(values: Float64Array, test: (value: number) => boolean): boolean {
  return values.every((value) => Number.isNaN(value) || test(value))
}

/** Whether the numbers look like dates that a spreadsheet saved as serial numbers, such as 45379. */
function lookLikeSerials({ values, numberCount, choices }: NumberCollector): boolean {
  if (DATE_LIKE_NAME.test(choices.name))
    return allPresent(values, (value) => value > PLAUSIBLE_SERIALS.min && value < PLAUSIBLE_SERIALS.max)
  return (
    numberCount >= MIN_UNNAMED_SERIALS &&
    allPresent(values, (value) => value >= RECENT_SERIALS.min && value < RECENT_SERIALS.max) &&
    !allPresent(values, (value) => value % 10 === 0)
  )
}

/** Whether a number reads as a date such as 20240328 or 20240328140500, from 1900 to 2099. */
function looksLikeCompactDate(number: number): boolean {
  const value = number < 1e11 ? number : Number(String(number).slice(0, 8))
  if (value <= 1900_00_00 || value >= 2100_00_00) return false
  const monthAndDay = value % 10_000
  const day = value % 100
  return monthAndDay > 1_00 && monthAndDay < 12_32 && day >= 1 && day <= 31
}

function possibleDatesWarning(collector: NumberCollector): ReadWarning | null {
  const { values, numberCount, units } = collector
  const { name, type } = collector.choices
  if (type || numberCount === 0 || units.size > 0) return null
  if (!lookLikeSerials(collector) && !allPresent(values, looksLikeCompactDate)) return null
  const example = values.find((value) => !Number.isNaN(value))
  const date = scanDateLoosely(String(example))
  if (!date) return null
  return {
    code: 'possible-dates',
    message: `${quoted(name)} was read as numbers, but may hold dates: ${example} would be ${formatDate(date.ymd, !Number.isInteger(date.ymd))}.`,
    remedies: [columnRemedy('Read as dates', { name, type: 'date' })]
  }
}
