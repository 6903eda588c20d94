// Parses a column of new rows as the type that a model expects (number or date), without type detection.
import { quoted } from '../phrases'
import { type Batch, cellText, type FileCell } from './batch'
import { firstYearAround, moveToHundredYears } from './century'
import { type FormatHints, unanimous } from './conventions'
import { type ClockPrecision, parseClock } from './clock'
import { isDash } from './dashes'
import { assumedOrder } from './date-column'
import { BOOLEAN_SPELLINGS } from './match-levels'
import { scanLimit, withoutLimitSign } from './limits'
import { chosenAsMissing, isMissingAmongValues } from './missing-markers'
import { OrderTally } from './order-tally'
import { type DateCell, inUtc, scanDate, scanDateLoosely, SCANNED_FIRST_YEAR } from './parse-date'
import {
  AMBIGUOUS_COMMA,
  AMBIGUOUS_POINT,
  applyDecimalMark,
  COMMA,
  contradicts,
  majorityMark,
  MARK_KINDS,
  NumberCell,
  otherMark,
  parseNumber,
  POINT,
  scanNumber
} from './parse-number'
import {
  type AppliedChoices,
  columnRemedy,
  type DashMeaning,
  type DateOrder,
  dateOrders,
  dateOrderWords,
  type DecimalMark,
  type ReadWarning,
  type ZoneReading
} from './read-options'
import { formatDate } from './table'

/** A column's type in the model, and its notation in the training file. */
export interface ExpectedType {
  type: 'number' | 'date'
  decimalMark?: DecimalMark
  dateOrder?: DateOrder
  timeZones?: ZoneReading
  clock?: ClockPrecision
  /** The markers that were missing values in training, such as −999. */
  gaps?: string[]
  dash?: DashMeaning
  /** Whether a cell such as >120 is the number 120. */
  readsLimits?: boolean
  /** The deciles of the training values, from their minimum to their maximum. */
  deciles?: number[]
}

export interface ParsedValues {
  /** A missing or unreadable cell is NaN. */
  values: Float64Array
  /** The batch indexes of the rows whose cell is neither a valid value nor missing. */
  unreadable: number[]
}

export interface ValueParser {
  parse(batch: Batch): Promise<ParsedValues>
  warnings(): ReadWarning[]
}

const STARTS_AS_NUMERIC_DATE = /^\s*\d\d?([-/.]) ?\d\d?\1/

/** The evidence about the decimal mark and the date order in each column of a whole file. */
export class NotationSurvey {
  /** For each column, the number of cells with each kind of decimal mark. */
  readonly markCounts: Int32Array[]
  readonly tallies: OrderTally[]

  constructor(
    width: number,
    readonly hints: FormatHints
  ) {
    this.markCounts = Array.from({ length: width }, () => new Int32Array(MARK_KINDS))
    this.tallies = Array.from({ length: width }, () => new OrderTally())
  }

  add({ rows, storedRows = rows }: Batch): void {
    const cell = new NumberCell()
    for (const row of storedRows)
      row.forEach((text, column) => {
        if (typeof text === 'number') return
        const date = STARTS_AS_NUMERIC_DATE.test(text) ? scanDate(text) : null
        if (date) this.tallies[column].add(date)
        else if (scanNumber(text, cell)) this.markCounts[column][cell.mark]++
      })
  }
}

interface ParserRequest {
  column: number
  expected: ExpectedType
  choices: AppliedChoices
  /** Reads the whole file, so it is called only if the column's cells so far are ambiguous. */
  surveyFile(): Promise<NotationSurvey>
}

/** The number of agreeing cells that determines a column's notation without reading the rest of the file. */
const CONVINCING_CELLS = 20

/**
 * Creates the parser for one column. An ambiguous cell is resolved by the first of these that applies: the user's
 * choice, the other cells of the column, the rest of the file, the notation of the training file.
 */
export function createValueParser(request: ParserRequest): ValueParser {
  const { expected, choices } = request
  const gaps = [...(choices.gaps ?? []), ...(expected.gaps ?? [])]
  const withTrainingMarkers = { ...request, choices: { ...choices, gaps } }
  return expected.type === 'number' ? numberParser(withTrainingMarkers) : dateParser(withTrainingMarkers)
}

/** Returns the decimal mark that puts the cell within the range of the training values, if exactly one does. */
function markWithinTrainingValues(text: string, { deciles = [] }: ExpectedType): DecimalMark | undefined {
  function fits(mark: DecimalMark): boolean {
    const value = parseNumber(text, mark)
    return value >= deciles[0] && value <= deciles[deciles.length - 1]
  }
  if (fits('.') === fits(',')) return undefined
  return fits('.') ? '.' : ','
}

/** The decimal mark that the file's format and its other columns suggest for a cell with this ambiguous mark. */
function markOfFile({ markCounts, hints }: NotationSurvey, markKind: number): DecimalMark | undefined {
  const hasPoint = markKind === AMBIGUOUS_POINT
  const markOfColumns = unanimous(markCounts.map(majorityMark))
  if (markOfColumns) return markOfColumns
  return hasPoint && hints.impliesDecimalPoint ? '.' : undefined
}

/** A column that ranged from 0 to 1 in training may be written as False and True in new rows. */
export function acceptsBooleans({ deciles }: Pick<ExpectedType, 'deciles'>): boolean {
  return deciles?.[0] === 0 && deciles.at(-1) === 1
}

function numberParser({ column, expected, choices, surveyFile }: ParserRequest): ValueParser {
  const { name, decimalMark: chosenMark } = choices
  const missingValues = new Set(choices.gaps?.map((marker) => parseNumber(marker)))
  const booleans = acceptsBooleans(expected) ? BOOLEAN_SPELLINGS : []
  const isDashZero = (choices.dash ?? expected.dash) === 'zero'
  const cell = new NumberCell()
  const markCounts = new Int32Array(MARK_KINDS)
  const warnings: ReadWarning[] = []
  let decimalMark = chosenMark

  /** Parses a number, a time, a dash that means 0, or a limit into `cell`. Returns false for other text. */
  function scan(content: FileCell): boolean {
    if (scanNumber(content, cell)) return true
    const text = cellText(content)
    if (chosenAsMissing(text.trim(), choices)) return false
    const hours = expected.clock ? parseClock(text) : NaN
    if (!Number.isNaN(hours)) return scanNumber(hours, cell)
    if (isDashZero && isDash(text.trim())) return scanNumber(0, cell)
    return expected.readsLimits === true && scanLimit(text, cell) !== null
  }

  async function settleMark(example: string, markKind: number): Promise<DecimalMark> {
    if (markCounts[COMMA] === 0 && markCounts[POINT] >= CONVINCING_CELLS) return '.'
    if (markCounts[POINT] === 0 && markCounts[COMMA] >= CONVINCING_CELLS) return ','
    const survey = await surveyFile()
    const columnMark = majorityMark(survey.markCounts[column])
    if (columnMark) return columnMark

    const fileMark = markOfFile(survey, markKind)
    if (fileMark && fileMark === expected.decimalMark) return fileMark
    const lastResort = survey.hints.usesSemicolons ? ',' : '.'
    const mark = fileMark ?? markWithinTrainingValues(example, expected) ?? expected.decimalMark ?? lastResort
    const reason =
      fileMark || !expected.decimalMark ? 'as the rest of this file suggests' : 'as in the training data'
    const other = otherMark(mark)
    warnings.push({
      code: 'ambiguous-number',
      message: `In ${quoted(name)}, ${quoted(example)} was read as ${parseNumber(example, mark)}, ${reason}.`,
      remedies: [columnRemedy(`Read it as ${parseNumber(example, other)}`, { name, decimalMark: other })]
    })
    return mark
  }

  async function parse({ rows, storedRows = rows }: Batch): Promise<ParsedValues> {
    const values = new Float64Array(rows.length).fill(NaN)
    const unreadable: number[] = []
    const ambiguous: { index: number; mark: number }[] = []
    for (let index = 0; index < rows.length; index++) {
      const text = rows[index][column]
      const isNumber = scan(storedRows[index][column])
      if (!isNumber || (chosenMark && contradicts(chosenMark, cell.mark))) {
        if (isMissingAmongValues(text.trim(), choices)) continue
        const zeroOrOne = booleans.findIndex((spellings) => spellings.includes(text.trim().toLowerCase()))
        if (zeroOrOne < 0) unreadable.push(index)
        else values[index] = zeroOrOne
      } else if (missingValues.size === 0 || !missingValues.has(cell.value)) {
        values[index] = cell.value
        markCounts[cell.mark]++
        if (cell.mark === AMBIGUOUS_POINT || cell.mark === AMBIGUOUS_COMMA)
          ambiguous.push({ index, mark: cell.mark })
      }
    }
    for (const { index, mark } of ambiguous) {
      decimalMark ??= await settleMark(withoutLimitSign(rows[index][column]).trim(), mark)
      const value = applyDecimalMark(decimalMark, values[index], mark)
      values[index] = missingValues.has(value) ? NaN : value
    }
    return { values, unreadable }
  }
  return { parse, warnings: () => warnings }
}

/** The default first year of the 100-year window for two-digit years. */
export function firstYearOf({ deciles }: Pick<ExpectedType, 'deciles'>): number {
  return deciles ? firstYearAround(deciles[0], deciles[deciles.length - 1]) : SCANNED_FIRST_YEAR
}

function dateParser({ column, expected, choices, surveyFile }: ParserRequest): ValueParser {
  const { name } = choices
  const tally = new OrderTally()
  const warnings: ReadWarning[] = []
  const firstYear = choices.firstYear ?? firstYearOf(expected)
  const keepsLocalClock = (choices.timeZones ?? expected.timeZones) === 'local'
  let dateOrder = choices.dateOrder

  async function settleOrder(example: string, cell: DateCell): Promise<DateOrder> {
    const [most, runnerUp] = Object.values(tally.readable).sort((one, other) => other - one)
    if (most - runnerUp >= CONVINCING_CELLS) return tally.bestOrders[0]
    const { tallies, hints } = await surveyFile()
    const { bestOrders, monthlyOrder } = tallies[column].orderDependentCount > 0 ? tallies[column] : tally
    if (bestOrders.length === 1) return bestOrders[0]

    const otherColumns = tallies.filter((_, other) => other !== column)
    const fileOrder = unanimous(otherColumns.map(({ provenOrder }) => provenOrder))
    const preferences = [fileOrder, expected.dateOrder, assumedOrder([example], hints, monthlyOrder)]
    const order =
      preferences.find((candidate) => candidate && bestOrders.includes(candidate)) ?? bestOrders[0]
    if (order === fileOrder && order === expected.dateOrder) return order

    let message = `The dates in ${quoted(name)} were read ${dateOrderWords[order]}`
    if (order === expected.dateOrder) message += ', as in the training data'
    if (!Number.isNaN(cell[order])) message += `, so ${quoted(example)} is ${formatDate(cell[order], false)}`
    const remedies = bestOrders
      .filter((other) => other !== order)
      .map((other) => columnRemedy(`Read ${dateOrderWords[other]}`, { name, dateOrder: other }))
    warnings.push({ code: 'ambiguous-dates', message: `${message}.`, remedies })
    return order
  }

  async function parse({ rows }: Batch): Promise<ParsedValues> {
    const texts = rows.map((row) => row[column].trim())
    const cells = texts.map((text) => (chosenAsMissing(text, choices) ? null : scanDateLoosely(text)))
    for (const cell of cells) if (cell) tally.add(cell)
    const values = new Float64Array(rows.length).fill(NaN)
    const unreadable: number[] = []
    for (const [index, cell] of cells.entries()) {
      if (cell) {
        if (cell.dependsOnOrder) dateOrder ??= await settleOrder(texts[index], cell)
        // If no order has been chosen yet, this cell has the same value in every order.
        const days = cell[dateOrder ?? dateOrders[0]]
        const localDays = cell.hasShortYear ? moveToHundredYears(days, firstYear) : days
        values[index] = keepsLocalClock ? localDays : inUtc(localDays, cell.offset)
      }
      if (Number.isNaN(values[index]) && !isMissingAmongValues(texts[index], choices)) unreadable.push(index)
    }
    return { values, unreadable }
  }
  return { parse, warnings: () => warnings }
}
