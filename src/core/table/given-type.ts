import { quoted } from '../phrases'
import type { Batch } from './batch'
import { firstYearAround, fromFirstYear } from './century'
import { isDash } from './dashes'
import { assumedOrder } from './date-column'
import { chosenAsMissing, isMissingAmongValues } from './missing-markers'
import { TRUTHS } from './given-levels'
import { type FileForm, unanimous } from './habits'
import { scanLimit, withoutLimitSign } from './limits'
import { type DateCell, OrderTally, scanDate, SCANNED_FIRST_YEAR } from './parse-date'
import {
  clearMark,
  COMMA,
  contradicts,
  NumberCell,
  parseNumber,
  POINT,
  scanNumber,
  UNSURE_POINT,
  valueUnder
} from './parse-number'
import {
  type AppliedChoices,
  columnRemedy,
  type DashMeaning,
  type DateOrder,
  dateOrders,
  dateOrderWords,
  type DecimalMark,
  type ReadWarning
} from './read-options'
import { formatDate } from './table'

/** A column's type as a model knows it, and how the training file wrote it. */
export interface GivenType {
  type: 'number' | 'date'
  decimalMark?: DecimalMark
  dateOrder?: DateOrder
  /** The markers that were missing values in training, such as −999. */
  gaps?: string[]
  dash?: DashMeaning
  /** Whether a cell such as >120 is the number 120. */
  readsLimits?: boolean
  /** Of the training values, from the least to the greatest. */
  deciles?: number[]
}

export interface ParsedValues {
  /** NaN for a gap, and for an unreadable cell. */
  values: Float64Array
  /** The rows, by their index in the batch, whose cell is neither a value nor a gap. */
  unreadable: number[]
}

export interface ValueParser {
  parse(batch: Batch): Promise<ParsedValues>
  warnings(): ReadWarning[]
}

/** What every column of a whole file shows about its decimal mark and its order of dates. */
export class DialectSurvey {
  readonly marks: Int32Array[]
  readonly orders: OrderTally[]

  constructor(
    width: number,
    readonly form: FileForm
  ) {
    this.marks = Array.from({ length: width }, () => new Int32Array(5))
    this.orders = Array.from({ length: width }, () => new OrderTally())
  }

  add({ rows }: Batch): void {
    const cell = new NumberCell()
    for (const row of rows)
      row.forEach((text, column) => {
        const date = /^\s*\d\d?([-/.]) ?\d\d?\1/.test(text) && scanDate(text)
        if (date) this.orders[column].add(date)
        else if (scanNumber(text, cell)) this.marks[column][cell.mark]++
      })
  }
}

/** This many cells that agree, with none against, settle a column without a look at the rest of the file. */
const CONVINCING = 20

/**
 * A cell that can be read in two ways is settled by the user's choice, else by its own column, else
 * by the rest of its file, and only then by the habit of the training file.
 */
export function valueParser(
  column: number,
  given: GivenType,
  choices: AppliedChoices,
  survey: () => Promise<DialectSurvey>
): ValueParser {
  const all = { ...choices, gaps: [...(choices.gaps ?? []), ...(given.gaps ?? [])] }
  return given.type === 'number'
    ? numberParser(column, given, all, survey)
    : dateParser(column, given, all, survey)
}

/** The one mark, if only one does, under which a cell lies among the training values. */
function markWithinRange(text: string, { deciles = [] }: GivenType): DecimalMark | undefined {
  const fits = (mark: DecimalMark): boolean =>
    parseNumber(text, mark) >= deciles[0] && parseNumber(text, mark) <= deciles[deciles.length - 1]
  return fits('.') === fits(',') ? undefined : fits('.') ? '.' : ','
}

/** A column that ran from 0 to 1 in training may come as False and True. */
export function takesTruths({ deciles }: Pick<GivenType, 'deciles'>): boolean {
  return deciles?.[0] === 0 && deciles.at(-1) === 1
}

function numberParser(
  column: number,
  given: GivenType,
  choices: AppliedChoices,
  survey: () => Promise<DialectSurvey>
): ValueParser {
  const { name, decimalMark: chosen } = choices
  const gapValues = new Set(choices.gaps?.map((gap) => parseNumber(gap)))
  const cell = new NumberCell()
  const counts = new Int32Array(5)
  const warnings: ReadWarning[] = []
  const truths = takesTruths(given) ? TRUTHS : []
  const readsLimits = given.readsLimits
  const isDashZero = (choices.dash ?? given.dash) === 'zero'
  let settled = chosen

  function scan(text: string): boolean {
    if (scanNumber(text, cell)) return true
    if (chosenAsMissing(text.trim(), choices)) return false
    if (isDashZero && isDash(text.trim())) return scanNumber(0, cell)
    return !!readsLimits && scanLimit(text, cell) !== null
  }

  async function settle(example: string, point: boolean): Promise<DecimalMark> {
    if (Math.min(counts[POINT], counts[COMMA]) === 0 && counts[POINT] + counts[COMMA] >= CONVINCING)
      return counts[POINT] > 0 ? '.' : ','
    const { marks, form } = await survey()
    const own = clearMark(marks[column])
    if (own) return own
    const elsewhere = point && form.storesNumbers ? '.' : unanimous(marks.map(clearMark))
    const usual = elsewhere ?? (point && form.writesPoints ? '.' : undefined)
    const mark =
      usual ?? markWithinRange(example, given) ?? given.decimalMark ?? (form.continental ? ',' : '.')
    const other = mark === '.' ? ',' : '.'
    if (usual === undefined || usual !== given.decimalMark)
      warnings.push({
        code: 'ambiguous-number',
        message: `In ${quoted(name)}, ${quoted(example)} was read as ${parseNumber(example, mark)}, ${usual || !given.decimalMark ? 'as the rest of this file suggests' : 'as in the training data'}.`,
        remedies: [columnRemedy(`Read it as ${parseNumber(example, other)}`, { name, decimalMark: other })]
      })
    return mark
  }

  async function parse({ rows }: Batch): Promise<ParsedValues> {
    const values = new Float64Array(rows.length).fill(NaN)
    const unreadable: number[] = []
    const unsure: { index: number; mark: number }[] = []
    for (let index = 0; index < rows.length; index++) {
      const text = rows[index][column]
      if (!scan(text) || (chosen && contradicts(chosen, cell.mark))) {
        if (isMissingAmongValues(text.trim(), choices)) continue
        const truth = truths.findIndex((words) => words.includes(text.trim().toLowerCase()))
        if (truth < 0) unreadable.push(index)
        else values[index] = truth
      } else if (gapValues.size === 0 || !gapValues.has(cell.value)) {
        values[index] = cell.value
        counts[cell.mark]++
        if (cell.mark >= UNSURE_POINT) unsure.push({ index, mark: cell.mark })
      }
    }
    for (const { index, mark } of unsure) {
      settled ??= await settle(withoutLimitSign(rows[index][column]).trim(), mark === UNSURE_POINT)
      const value = valueUnder(settled, values[index], mark)
      values[index] = gapValues.has(value) ? NaN : value
    }
    return { values, unreadable }
  }
  return { parse, warnings: () => warnings }
}

/** The first of the hundred years in which a year of two digits lies, unless the user chooses. */
export function firstYearOf({ deciles }: Pick<GivenType, 'deciles'>): number {
  return deciles ? firstYearAround(deciles[0], deciles[deciles.length - 1]) : SCANNED_FIRST_YEAR
}

function dateParser(
  column: number,
  given: GivenType,
  choices: AppliedChoices,
  survey: () => Promise<DialectSurvey>
): ValueParser {
  const { name } = choices
  const tally = new OrderTally()
  const warnings: ReadWarning[] = []
  const firstYear = choices.firstYear ?? firstYearOf(given)
  let settled = choices.dateOrder

  async function settle(example: string, cell: DateCell): Promise<DateOrder> {
    const [most, next] = Object.values(tally.readable).sort((one, other) => other - one)
    if (most - next >= CONVINCING) return tally.best[0]
    const { orders, form } = await survey()
    const { best, monthly } = orders[column].ordered > 0 ? orders[column] : tally
    if (best.length === 1) return best[0]
    const elsewhere = unanimous(orders.filter((_, other) => other !== column).map(({ clear }) => clear))
    const preferred = [
      elsewhere,
      given.dateOrder,
      assumedOrder([example], { ...form, usesNA: false }, monthly)
    ]
    const order = preferred.find((candidate) => candidate && best.includes(candidate)) ?? best[0]
    if (order !== elsewhere || order !== given.dateOrder)
      warnings.push({
        code: 'ambiguous-dates',
        message: `The dates in ${quoted(name)} were read ${dateOrderWords[order]}${order === given.dateOrder ? ', as in the training data' : ''}${Number.isNaN(cell[order]) ? '' : `, so ${quoted(example)} is ${formatDate(cell[order], false)}`}.`,
        remedies: best
          .filter((other) => other !== order)
          .map((dateOrder) => columnRemedy(`Read ${dateOrderWords[dateOrder]}`, { name, dateOrder }))
      })
    return order
  }

  async function parse({ rows }: Batch): Promise<ParsedValues> {
    const texts = rows.map((row) => row[column].trim())
    const cells = texts.map((text) => (chosenAsMissing(text, choices) ? null : scanDate(text, true)))
    for (const cell of cells) if (cell) tally.add(cell)
    const values = new Float64Array(rows.length).fill(NaN)
    const unreadable: number[] = []
    for (const [index, cell] of cells.entries()) {
      if (cell?.ordered) settled ??= await settle(texts[index], cell)
      if (cell) values[index] = cell[settled ?? dateOrders[0]]
      if (cell?.shortYear) values[index] = fromFirstYear(values[index], firstYear)
      if (Number.isNaN(values[index]) && !isMissingAmongValues(texts[index], choices)) unreadable.push(index)
    }
    return { values, unreadable }
  }
  return { parse, warnings: () => warnings }
}
