// A table's cell as a number or a date, as `predict` reads it. A cell in any other form is NULL, never another value.
import type { ValueSource } from '#core/features/source-column'
import { dashes } from '#core/table/dashes'
import { TRUTHS } from '#core/table/given-levels'
import { firstYearOf, takesTruths } from '#core/table/given-type'
import { lowerLimitSigns, upperLimitSigns } from '#core/table/limits'
import { DAY } from '#core/table/parse-date'
import type { DateParts } from './cell-functions'
import type { Dialect } from './dialect'
import { columnOf, lookUp, trimmed } from './expressions'

/** What may stand around the digits. A minus or a bracket makes the number negative. */
const AFFIXES = ' \u00a0$€£¥%()-'
const CURRENCY_SIGNS = '$€£¥'
/** What stands before the digits of a limit such as >= 70. */
const LIMIT_AFFIXES = [...lowerLimitSigns, ...upperLimitSigns, '='].join('')
/** These group thousands where the comma is the decimal mark. */
const CONTINENTAL_GROUPS = ['.', ' ', '\u00a0', '\u202f']

function withDecimalPoint(sql: Dialect, digits: string): string {
  const swaps = [[',', '_'], ...CONTINENTAL_GROUPS.map((mark) => [mark, ',']), ['_', '.']]
  return swaps.reduce((text, [from, to]) => `replace(${text}, ${sql.text(from)}, ${sql.text(to)})`, digits)
}

/** The text of a cell, less the sign of a limit at its start. */
function withoutLimitSign(sql: Dialect, column: string): string {
  const signs = [...lowerLimitSigns, ...upperLimitSigns].map((sign) => sql.text(sign)).join(', ')
  return sql.bind(
    'signed',
    [trimmed(sql, sql.asText(column))],
    (text) =>
      `CASE WHEN substr(${text}, 1, 1) IN (${signs}) THEN ${sql.trim(text, sql.text(LIMIT_AFFIXES))} ELSE ${text} END`
  )
}

/** 0 for a dash beside a currency sign, and for a bare dash if it stood for 0 in training. */
function nilAmount(sql: Dialect, { dash }: ValueSource, column: string): string {
  const text = trimmed(sql, sql.asText(column))
  const list = dashes.map((mark) => sql.text(mark)).join(', ')
  const isNil = `${sql.trim(text, sql.text(`${CURRENCY_SIGNS} \u00a0`))} IN (${list})`
  const test = dash === 'zero' ? isNil : `${isNil} AND ${text} NOT IN (${list})`
  return `CASE WHEN ${test} THEN ${sql.number(0)} END`
}

/** Text such as $1,234.50, (12), 7% or >120. */
function decoratedNumber(sql: Dialect, { decimalMark, readsLimits }: ValueSource, column: string): string {
  const text = readsLimits ? withoutLimitSign(sql, column) : trimmed(sql, sql.asText(column))
  const bare = sql.trim(text, sql.text(AFFIXES))
  return sql.bind('cell', [text, decimalMark === ',' ? withDecimalPoint(sql, bare) : bare], (all, digits) => {
    const sign = `CASE WHEN ${all} LIKE '%-%' OR ${all} LIKE '%(%' THEN '-' ELSE '' END`
    const shift = `CASE WHEN replace(${all}, '%', '') <> ${all} THEN 'e-2' ELSE '' END`
    return `CASE WHEN length(${all}) < 99 AND (${all} LIKE '%(%') = (${all} LIKE '%)%') AND ${sql.isGrouped(digits)} THEN ${sql.toDouble(`${sign} || replace(${digits}, ',', '') || ${shift}`)} END`
  })
}

function numberOf(sql: Dialect, source: ValueSource, column: string): string {
  const plain = sql.plainNumber(column)
  const decorated = decoratedNumber(sql, source, column)
  // With the decimal comma, the text 1.234 is thousands, and the stored 1.234 is not.
  const ways =
    source.decimalMark === ','
      ? [`CASE WHEN ${sql.isText(column)} THEN ${decorated} END`, plain]
      : [plain, decorated]
  ways.push(nilAmount(sql, source, column))
  if (takesTruths(source)) {
    const arms = TRUTHS.flatMap((words, value) =>
      words.slice(1).map((word): [string, number] => [sql.text(word), value])
    )
    ways.push(lookUp(`lower(${trimmed(sql, sql.asText(column))})`, arms, 'NULL'))
  }
  return `coalesce(${ways.join(', ')})`
}

/** A year of four digits may always come first. Else the order is that of training, if that had one. */
function yearMonthDay(source: ValueSource, { digits }: DateParts): string[] {
  const { dateOrder } = source
  const [first, second, third] = digits
  const whole = (text: string): string => `CAST(${text} AS integer)`
  const short = (text: string): string => `CASE WHEN length(${text}) <= 2 THEN ${whole(text)} END`
  const pick = (iso: string, part: 'y' | 'm' | 'd'): string => {
    const own = dateOrder ? ` ELSE ${digits[dateOrder.indexOf(part)]}` : ''
    return `CASE WHEN length(${first}) = 4 THEN ${iso}${own} END`
  }
  const year = pick(first, 'y')
  const firstYear = firstYearOf(source)
  return [
    `CASE length(${year}) WHEN 4 THEN ${whole(year)} WHEN 2 THEN ${firstYear} + (${whole(year)} + ${2000 - firstYear}) % 100 END`,
    short(pick(second, 'm')),
    short(pick(third, 'd'))
  ]
}

/** A month such as 2024-03 stands for its first day. */
function withDay(text: string): string {
  const isMonth = `${text} LIKE '____-__' AND substr(${text}, 1, 4) NOT LIKE '%-%'`
  return `CASE WHEN ${isMonth} THEN ${text} || '-01' ELSE ${text} END`
}

function daysOf(sql: Dialect, source: ValueSource, column: string): string {
  return sql.withDateParts(withDay(trimmed(sql, sql.asText(column))), (parts) =>
    sql.bind('parts', [...yearMonthDay(source, parts), parts.clock], (year, month, day, clock) => {
      const leap = `${year} % 4 = 0 AND (${year} % 100 <> 0 OR ${year} % 400 = 0)`
      const last = `CASE WHEN ${month} IN (4, 6, 9, 11) THEN 30 WHEN ${month} <> 2 THEN 31 WHEN ${leap} THEN 29 ELSE 28 END`
      const length = sql.number(DAY)
      const days = `((${sql.monthStart(year, month)} + ${day} - 1) * ${length} + ${clock}) / ${length}`
      return `CASE WHEN ${year} >= 100 AND ${month} BETWEEN 1 AND 12 AND ${day} BETWEEN 1 AND ${last} THEN ${days} END`
    })
  )
}

/** A number, or days since 1970. The user's own gap markers are still values here. */
export function readValue(sql: Dialect, source: ValueSource): string {
  const column = columnOf(sql, source)
  return source.type === 'date'
    ? sql.storedDaysOr(column, daysOf(sql, source, column))
    : numberOf(sql, source, column)
}
