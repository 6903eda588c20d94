// Reads a table's cell as a number or a date, as `predict` does. A cell in an unsupported form is NULL.
import type { ValueSource } from '#core/features/source-column'
import { dashes } from '#core/table/dashes'
import { BOOLEAN_SPELLINGS } from '#core/table/match-levels'
import { firstYearOf, acceptsBooleans } from '#core/table/value-parser'
import { lowerLimitSigns, upperLimitSigns } from '#core/table/limits'
import { MILLISECONDS_PER_DAY } from '#core/table/parse-date'
import type { DateParts } from './cell-functions'
import type { Dialect } from './dialect'
import { columnOf, lookUp, trimmedText } from './expressions'

/** The characters that may surround the digits. A minus or a bracket makes the number negative. */
const AFFIXES = ' \u00a0$€£¥%()-'
const CURRENCY_SIGNS = '$€£¥'
const LIMIT_SIGNS = [...lowerLimitSigns, ...upperLimitSigns]
/** The characters before the digits of a limit such as >= 70. */
const LIMIT_AFFIXES = [...LIMIT_SIGNS, '='].join('')
/** The thousands separators that go with a decimal comma. */
const CONTINENTAL_GROUP_SEPARATORS = ['.', ' ', '\u00a0', '\u202f']
/** A text of this length or more is not taken for a number. */
const TOO_LONG = 99

/** Reads a number, or a date as days since 1970. Sentinels such as −999 are not yet turned into NULL. */
export function readValue(sql: Dialect, source: ValueSource): string {
  const column = columnOf(sql, source)
  if (source.type === 'number') return readNumber(sql, source, column)
  return sql.dateAsDays(column, readDateText(sql, source, column))
}

/** Tries each way to read the cell in turn. */
function readNumber(sql: Dialect, source: ValueSource, column: string): string {
  const plain = sql.plainNumber(column)
  const decorated = readDecoratedNumber(sql, source, column)
  // With the decimal comma, the text 1.234 means 1234, but the stored number 1.234 does not.
  const readings =
    source.decimalMark === ','
      ? [`CASE WHEN ${sql.isText(column)} THEN ${decorated} END`, plain]
      : [plain, decorated]
  readings.push(readDashAsZero(sql, source, column))
  if (acceptsBooleans(source)) readings.push(readBoolean(sql, column))
  return `coalesce(${readings.join(', ')})`
}

/** Reads text such as $1,234.50, (12), 7% or >120. */
function readDecoratedNumber(
  sql: Dialect,
  { decimalMark, readsLimits }: ValueSource,
  column: string
): string {
  const cellText = readsLimits ? withoutLimitSign(sql, column) : trimmedText(sql, column)
  const bareText = sql.trim(cellText, sql.text(AFFIXES))
  const digitText = decimalMark === ',' ? withDecimalPoint(sql, bareText) : bareText
  return sql.withValues('cell', [cellText, digitText], (text, digits) => {
    const sign = `CASE WHEN ${text} LIKE '%-%' OR ${text} LIKE '%(%' THEN '-' ELSE '' END`
    const percentExponent = `CASE WHEN replace(${text}, '%', '') <> ${text} THEN 'e-2' ELSE '' END`
    const number = sql.toDouble(`${sign} || replace(${digits}, ',', '') || ${percentExponent}`)
    const bracketsMatch = `(${text} LIKE '%(%') = (${text} LIKE '%)%')`
    return `CASE WHEN length(${text}) < ${TOO_LONG} AND ${bracketsMatch} AND ${sql.isGrouped(digits)} THEN ${number} END`
  })
}

/** Rewrites 1.234,5 as 1,234.5. An underscore temporarily stands for the decimal separator. */
function withDecimalPoint(sql: Dialect, digits: string): string {
  const replace = (text: string, from: string, to: string): string =>
    `replace(${text}, ${sql.text(from)}, ${sql.text(to)})`
  let text = replace(digits, ',', '_')
  for (const separator of CONTINENTAL_GROUP_SEPARATORS) text = replace(text, separator, ',')
  return replace(text, '_', '.')
}

/** Returns a cell's text without any leading limit sign, such as > or <=. */
function withoutLimitSign(sql: Dialect, column: string): string {
  const signs = LIMIT_SIGNS.map((sign) => sql.text(sign)).join(', ')
  return sql.withValues('signed', [trimmedText(sql, column)], (text) => {
    const withoutSign = sql.trim(text, sql.text(LIMIT_AFFIXES))
    return `CASE WHEN substr(${text}, 1, 1) IN (${signs}) THEN ${withoutSign} ELSE ${text} END`
  })
}

/** A dash beside a currency sign is 0. So is a bare dash, if it stood for 0 in training. */
function readDashAsZero(sql: Dialect, { dash }: ValueSource, column: string): string {
  const text = trimmedText(sql, column)
  const dashList = dashes.map((glyph) => sql.text(glyph)).join(', ')
  const withoutCurrency = sql.trim(text, sql.text(`${CURRENCY_SIGNS} \u00a0`))
  const isDash = `${withoutCurrency} IN (${dashList})`
  const isZero = dash === 'zero' ? isDash : `${isDash} AND ${text} NOT IN (${dashList})`
  return `CASE WHEN ${isZero} THEN ${sql.number(0)} END`
}

/** Reads a word such as "true" or "f" as 1 or 0. */
function readBoolean(sql: Dialect, column: string): string {
  // The first spelling of each value is its digit, which has been read as a number already.
  const arms = BOOLEAN_SPELLINGS.flatMap((spellings, value) =>
    spellings.slice(1).map((word): [string, number] => [sql.text(word), value])
  )
  return lookUp(`lower(${trimmedText(sql, column)})`, arms, 'NULL')
}

function readDateText(sql: Dialect, source: ValueSource, column: string): string {
  const dayLength = sql.number(MILLISECONDS_PER_DAY)
  const daysSince1970 = (year: string, month: string, day: string, timeOfDay: string): string => {
    const isLeapYear = `${year} % 4 = 0 AND (${year} % 100 <> 0 OR ${year} % 400 = 0)`
    const lastDay = `CASE WHEN ${month} IN (4, 6, 9, 11) THEN 30 WHEN ${month} <> 2 THEN 31 WHEN ${isLeapYear} THEN 29 ELSE 28 END`
    const exists = `${year} >= 100 AND ${month} BETWEEN 1 AND 12 AND ${day} BETWEEN 1 AND ${lastDay}`
    const milliseconds = `(${sql.monthStart(year, month)} + ${day} - 1) * ${dayLength} + ${timeOfDay}`
    return `CASE WHEN ${exists} THEN (${milliseconds}) / ${dayLength} END`
  }
  return sql.withDateParts(withFirstDay(trimmedText(sql, column)), (parts) =>
    sql.withValues('parts', [...yearMonthDay(source, parts), parts.timeOfDay], daysSince1970)
  )
}

/** A month such as 2024-03 stands for its first day. */
function withFirstDay(text: string): string {
  const isMonth = `${text} LIKE '____-__' AND substr(${text}, 1, 4) NOT LIKE '%-%'`
  return `CASE WHEN ${isMonth} THEN ${text} || '-01' ELSE ${text} END`
}

/**
 * Returns the year, month and day. A date that starts with four digits is read as year, month, day. Any other date is
 * read in the order found in training, or is NULL if training found no order.
 */
function yearMonthDay(source: ValueSource, { digits }: DateParts): string[] {
  const { dateOrder } = source
  const pickDigits = (part: 'y' | 'm' | 'd'): string => {
    const inIsoOrder = digits['ymd'.indexOf(part)]
    const inTrainingOrder = dateOrder ? ` ELSE ${digits[dateOrder.indexOf(part)]}` : ''
    return `CASE WHEN length(${digits[0]}) = 4 THEN ${inIsoOrder}${inTrainingOrder} END`
  }
  const toInteger = (text: string): string => `CAST(${text} AS integer)`
  const upToTwoDigits = (text: string): string => `CASE WHEN length(${text}) <= 2 THEN ${toInteger(text)} END`
  const yearText = pickDigits('y')
  // A year of two digits falls in the hundred years from `firstYear` on.
  const firstYear = firstYearOf(source)
  const fromTwoDigits = `${firstYear} + (${toInteger(yearText)} + ${2000 - firstYear}) % 100`
  const year = `CASE length(${yearText}) WHEN 4 THEN ${toInteger(yearText)} WHEN 2 THEN ${fromTwoDigits} END`
  return [year, upToTwoDigits(pickDigits('m')), upToTwoDigits(pickDigits('d'))]
}
