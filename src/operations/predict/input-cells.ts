// Turns the input's cells from text into numbers and dates, for the output formats that store those.
import { hasTimeOfDay } from '#core/numeric/calendar'
import { SPREADSHEET_DIGITS } from '#core/numeric/digits'
import type { Batch } from '#core/table/batch'
import { isMissingAmongValues } from '#core/table/missing-markers'
import { OrderTally } from '#core/table/order-tally'
import type { CellType } from '#core/table/output-formats'
import { scanDate } from '#core/table/parse-date'
import { NO_MARK, NumberCell, scanNumber } from '#core/table/parse-number'
import { type Cell, formatDate } from '#core/table/table'
import type { ValueParser } from '#core/table/value-parser'
import type { Scoring } from './scoring'

/**
 * What a format can store. A spreadsheet's CSV has "numbers" in its own notation. A workbook has "numbers and dates",
 * cell by cell. Parquet has "typed columns", in which every cell must have the column's type.
 */
export type CellStorage = 'text' | 'numbers' | 'numbers and dates' | 'typed columns'

const scanned = new NumberCell()

/**
 * True if the text can be stored as a number without loss. The text must have no unit, no leading
 * zero and at most 15 digits before the decimal mark, since it could be an identifier.
 */
function isPlainNumber(text: string): boolean {
  if (!scanNumber(text, scanned) || scanned.looksLikeCode || scanned.unit !== '' || /^\s*[+(]/.test(text))
    return false
  return Math.abs(scanned.value) < 10 ** SPREADSHEET_DIGITS
}

/** Finds the type that all of a column's cells have. */
class TypeSurvey {
  private filledCount = 0
  private hasOnlyNumbers = true
  private hasOnlyIntegers = true
  private hasOnlyDates = true
  private hasTime = false
  private readonly orders = new OrderTally()

  add(text: string): void {
    if ((!this.hasOnlyNumbers && !this.hasOnlyDates) || isMissingAmongValues(text.trim())) return
    this.filledCount++
    this.hasOnlyNumbers &&= isPlainNumber(text)
    this.hasOnlyIntegers &&=
      this.hasOnlyNumbers && scanned.mark === NO_MARK && Number.isInteger(scanned.value)
    const date = this.hasOnlyDates ? scanDate(text) : null
    // A stored date has no time zone, so a cell that has one stays text.
    this.hasOnlyDates = date !== null && !date.offset
    if (!date) return
    this.orders.add(date)
    this.hasTime ||= [date.dmy, date.mdy, date.ymd].some(hasTimeOfDay)
  }

  /** `knowsDateOrder` is true if the model settles whether the day or the month comes first. */
  type(knowsDateOrder: boolean): CellType {
    if (this.filledCount === 0) return 'text'
    if (this.hasOnlyNumbers) return this.hasOnlyIntegers ? 'integer' : 'number'
    const { orderDependentCount, provenOrder, mostReadable } = this.orders
    const hasClearOrder = knowsDateOrder || orderDependentCount === 0 || provenOrder !== undefined
    if (!this.hasOnlyDates || !hasClearOrder || mostReadable < this.filledCount) return 'text'
    return this.hasTime ? 'time' : 'day'
  }
}

/** Converts the cells of the input's columns, batch by batch. */
export class InputCells {
  private constructor(
    readonly types: CellType[],
    private readonly parsers: Map<number, ValueParser>,
    private readonly storage: CellStorage
  ) {}

  /** The columns' types are those that the cells of `batches` have. */
  static async survey(
    { sources, input }: Scoring,
    batches: AsyncIterable<Batch> | Batch[],
    storage: CellStorage
  ): Promise<InputCells> {
    const { records, matches } = input
    const surveys = records.names.map(() => new TypeSurvey())
    if (storage !== 'text')
      for await (const { rows } of batches)
        for (const row of rows) surveys.forEach((survey, column) => survey.add(row[column]))

    const sourceAt = new Map(sources.map((source, index) => [matches[index], source]))
    const parsers = new Map<number, ValueParser>()
    const types = surveys.map((survey, column): CellType => {
      const source = sourceAt.get(column)
      if (storage === 'text' || source?.type === 'category' || source?.type === 'text') return 'text'
      let type = survey.type(source?.type === 'date')
      if (source?.type === 'number' && storage !== 'typed columns') type = 'number'
      const expected = type === 'day' || type === 'time' ? 'date' : 'number'
      const isUnstorable = expected === 'date' && storage === 'numbers'
      if (type === 'text' || isUnstorable || (source && source.type !== expected)) return 'text'
      parsers.set(column, records.parser(column, source ?? { type: expected }))
      return type
    })
    return new InputCells(types, parsers, storage)
  }

  /** A date becomes ISO text. A cell that is not of its column's type keeps its text, unless the column is typed. */
  async convert(batch: Batch): Promise<Cell[][]> {
    if (this.parsers.size === 0) return batch.rows
    const rows: Cell[][] = batch.rows.map((row) => [...row])
    for (const [column, parser] of this.parsers) {
      const holdsDates = this.types[column] === 'day' || this.types[column] === 'time'
      const { values } = await parser.parse(batch)
      const isTyped = this.storage === 'typed columns'
      values.forEach((value, row) => {
        if (Number.isNaN(value)) {
          if (isTyped) rows[row][column] = null
        } else if (holdsDates) {
          rows[row][column] = formatDate(value, !Number.isInteger(value))
        } else if (isTyped || isPlainNumber(batch.rows[row][column])) {
          rows[row][column] = value
        }
      })
    }
    return rows
  }
}
