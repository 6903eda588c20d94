// Reads a table's cell as a number or a date, as `predict` does. A cell in an unsupported form is NULL.
import type { ValueSource } from '#core/features/source-column'
import { MILLISECONDS_PER_DAY } from '#core/numeric/calendar'
import { dashes } from '#core/table/dashes'
import { BOOLEAN_SPELLINGS } from '#core/table/match-levels'
import { firstYearOf, acceptsBooleans } from '#core/table/value-parser'
import { lowerLimitSigns, upperLimitSigns } from '#core/table/limits'
import { commonUnits, ENGLISH_MONTHS } from '#core/table/notation'
import { amPmShift, type CellParsers, type DateParts } from './cell-functions'
import type { Dialect } from './dialect'
import { lookUp, trimmedText } from './expressions'

type ParsingDialect = Dialect & CellParsers

/** The characters that may surround the digits, besides a unit. A minus or a bracket makes the number negative. */
const AFFIXES = ' \u00a0()-'
const CURRENCY_SIGNS = '$€£¥₹'
/** Besides the comma and the point, these may separate thousands. */
const GROUP_SEPARATORS = [' ', '\u00a0', '\u202f', "'"]
/** A space before and after each unit lets one search find a whole unit. */
const UNIT_LIST = `  ${commonUnits.join(' ')} `
const LIMIT_SIGNS = [...lowerLimitSigns, ...upperLimitSigns]
/** The characters before the digits of a limit such as >= 70. */
const LIMIT_AFFIXES = [...LIMIT_SIGNS, '='].join('')
/** A text of this length or more is not taken for a number. */
const TOO_LONG = 99

/** Reads a number, or a date as days since 1970. Sentinels such as −999 are not yet turned into NULL. */
export function readValue(dialect: Dialect, source: ValueSource): string {
  const column = dialect.cell(source)
  if (!dialect.parsers) return column
  const sql = { ...dialect, ...dialect.parsers }
  if (source.type === 'number') return readNumber(sql, source, column)
  return sql.dateAsDays(column, readDateText(sql, source, column), source.timeZones ?? 'utc')
}

/** Tries each way to read the cell in turn. */
function readNumber(sql: ParsingDialect, source: ValueSource, column: string): string {
  const plain = sql.plainNumber(column)
  const decorated = readDecoratedNumber(sql, source, column)
  // With the decimal comma, the text 1.234 means 1234, but the stored number 1.234 does not.
  const readings =
    source.decimalMark === ','
      ? [`CASE WHEN ${sql.isText(column)} THEN ${decorated} END`, plain]
      : [plain, decorated]
  if (source.clock) readings.push(readClock(sql, column))
  readings.push(readDashAsZero(sql, source, column))
  if (acceptsBooleans(source)) readings.push(readBoolean(sql, column))
  return `coalesce(${readings.join(', ')})`
}

/** Reads text such as $1,234.50, USD 12, (12), 7% or >120. */
function readDecoratedNumber(
  sql: ParsingDialect,
  { decimalMark, readsLimits }: ValueSource,
  column: string
): string {
  const cellText = readsLimits ? withoutLimitSign(sql, column) : trimmedText(sql, column)
  return sql.withValues('cell', [cellText], (text) => {
    const unit = sql.trim(text, sql.text(`0123456789.,${AFFIXES}${GROUP_SEPARATORS.join('')}`))
    // A dot after a unit, as in "kr. 12", is not a decimal point.
    const withoutUnit = `replace(replace(${text} || ' ', nullif(${unit}, '') || '. ', ''), ${unit}, '')`
    const bareText = sql.trim(`coalesce(${withoutUnit}, ${text})`, sql.text(AFFIXES))
    return sql.withValues('figure', [inEnglishNotation(sql, bareText, decimalMark)], (digits) => {
      const sign = `CASE WHEN ${text} LIKE '%-%' OR ${text} LIKE '%(%' THEN '-' ELSE '' END`
      const percentExponent = `CASE WHEN ${unit} = '%' THEN 'e-2' ELSE '' END`
      const number = sql.toDouble(`${sign} || replace(${digits}, ',', '') || ${percentExponent}`)
      const bracketsMatch = `(${text} LIKE '%(%') = (${text} LIKE '%)%')`
      const hasDigit = (part: string): string => `${sql.trim(part, sql.text(`.${AFFIXES}`))} <> ''`
      const beforeUnit = `substr(${text}, 1, abs(${sql.position(text, unit)} - 1))`
      const afterUnit = `substr(${text}, ${sql.position(text, unit)} + length(${unit}))`
      const knowsUnit = `${sql.position(sql.text(UNIT_LIST), `' ' || ${unit} || ' '`)} > 0`
      const splitsDigits = `(${unit} <> '' AND ${hasDigit(beforeUnit)} AND ${hasDigit(afterUnit)})`
      const conditions = [
        `length(${text}) < ${TOO_LONG}`,
        bracketsMatch,
        knowsUnit,
        `NOT ${splitsDigits}`,
        sql.isGrouped(digits)
      ]
      return `CASE WHEN ${conditions.join(' AND ')} THEN ${number} END`
    })
  })
}

/** Reads a time such as 2:30 PM, or a duration such as -26:00:00.5, as hours. */
function readClock(sql: ParsingDialect, column: string): string {
  return sql.withValues('written', [`upper(${trimmedText(sql, column)})`], (text) =>
    sql.withValues('clock', [sql.trim(text, "'-APM '")], (digits) => {
      const colon = sql.position(digits, "':'")
      const parts = [
        `substr(${digits}, 1, abs(${colon} - 1))`,
        `substr(${digits}, ${colon} + 1, 2)`,
        `'0' || substr(${digits}, ${colon} + 4)`
      ]
      return sql.withValues('units', parts.map(sql.plainNumber), (hours, minutes, seconds) => {
        const ending = `CASE WHEN ${text} LIKE '%AM' THEN 'AM' WHEN ${text} LIKE '%PM' THEN 'PM' END`
        const shift = `(${amPmShift(ending, `CAST(${sql.least}(${hours}, 24) AS integer)`)}) / 1000`
        const sign = `CASE WHEN ${text} LIKE '-%' THEN -1 ELSE 1 END`
        const total = `${sign} * ((${hours} * 60 + ${minutes}) * 60 + ${shift} + ${seconds}) / ${sql.number(3600)}`
        const hasShape = `(${digits} LIKE '_%:__' OR ${digits} LIKE '_%:__:__%')`
        return `CASE WHEN ${hasShape} AND ${minutes} < 60 AND ${seconds} < 60 THEN ${total} END`
      })
    })
  )
}

/** Rewrites 1.234,5 or 1 234.5 as 1,234.5. An underscore temporarily stands for a decimal comma. */
function inEnglishNotation(
  sql: ParsingDialect,
  digits: string,
  decimalMark: ValueSource['decimalMark']
): string {
  const replace = (text: string, from: string, to: string): string =>
    `replace(${text}, ${sql.text(from)}, ${sql.text(to)})`
  let text = decimalMark === ',' ? replace(replace(digits, ',', '_'), '.', ',') : digits
  for (const separator of GROUP_SEPARATORS) text = replace(text, separator, ',')
  return decimalMark === ',' ? replace(text, '_', '.') : text
}

/** Returns a cell's text without any leading limit sign, such as > or <=. */
function withoutLimitSign(sql: ParsingDialect, column: string): string {
  const signs = LIMIT_SIGNS.map((sign) => sql.text(sign)).join(', ')
  return sql.withValues('signed', [trimmedText(sql, column)], (text) => {
    const withoutSign = sql.trim(text, sql.text(LIMIT_AFFIXES))
    return `CASE WHEN substr(${text}, 1, 1) IN (${signs}) THEN ${withoutSign} ELSE ${text} END`
  })
}

/** A dash beside a currency sign is 0. So is a bare dash, if it stood for 0 in training. */
function readDashAsZero(sql: ParsingDialect, { dash }: ValueSource, column: string): string {
  const text = trimmedText(sql, column)
  const dashList = dashes.map((glyph) => sql.text(glyph)).join(', ')
  const withoutCurrency = sql.trim(text, sql.text(`${CURRENCY_SIGNS} \u00a0`))
  const isDash = `${withoutCurrency} IN (${dashList})`
  const isZero = dash === 'zero' ? isDash : `${isDash} AND ${text} NOT IN (${dashList})`
  return `CASE WHEN ${isZero} THEN ${sql.number(0)} END`
}

/** Reads a word such as "true" or "f" as 1 or 0. */
function readBoolean(sql: ParsingDialect, column: string): string {
  // The first spelling of each value is its digit, which has been read as a number already.
  const arms = BOOLEAN_SPELLINGS.flatMap((spellings, value) =>
    spellings.slice(1).map((word): [string, number] => [sql.text(word), value])
  )
  return lookUp(`lower(${trimmedText(sql, column)})`, arms, 'NULL')
}

function readDateText(sql: ParsingDialect, source: ValueSource, column: string): string {
  const dayLength = sql.number(MILLISECONDS_PER_DAY)
  const daysSince1970 = (year: string, month: string, day: string, timeOfDay: string): string => {
    const isLeapYear = `${year} % 4 = 0 AND (${year} % 100 <> 0 OR ${year} % 400 = 0)`
    const lastDay = `CASE WHEN ${month} IN (4, 6, 9, 11) THEN 30 WHEN ${month} <> 2 THEN 31 WHEN ${isLeapYear} THEN 29 ELSE 28 END`
    const exists = `${year} >= 100 AND ${month} BETWEEN 1 AND 12 AND ${day} BETWEEN 1 AND ${lastDay}`
    const milliseconds = `(${sql.monthStart(year, month)} + ${day} - 1) * ${dayLength} + ${timeOfDay}`
    return `CASE WHEN ${exists} THEN (${milliseconds}) / ${dayLength} END`
  }
  return sql.withDateParts(withoutMonthName(sql, source, trimmedText(sql, column)), (parts) => {
    const { timeOfDay, offset } = parts
    // Multiplying by 0 keeps the NULL of an offset that cannot be read.
    const time = `${timeOfDay} - (${offset}) * ${source.timeZones === 'local' ? 0 : 1}`
    return sql.withValues('parts', [...yearMonthDay(source, parts), time], daysSince1970)
  })
}

/** Expands a year of two digits, which falls in the hundred years from the source's first year on. */
function fullYear(source: ValueSource, twoDigits: string): string {
  const firstYear = firstYearOf(source)
  return `${firstYear} + (CAST(${twoDigits} AS integer) + ${2000 - firstYear}) % 100`
}

/** Rewrites 28-Mar-24 14:05 or March 28, 2024 with numbers only, and the year first. Other text stays as it is. */
function withoutMonthName(sql: ParsingDialect, source: ValueSource, cell: string): string {
  const stripped = (text: string): string => sql.trim(text, "'-/, '")
  return sql.withValues('written', [`upper(${cell})`], (text) => {
    const arms = ENGLISH_MONTHS.flatMap((name) => [...new Set([name, name.slice(0, 3)])]).map(
      (name) => `WHEN ${text} LIKE '%${name}%' THEN '${name}'`
    )
    return sql.withValues('named', [`CASE ${arms.join(' ')} END`], (name) => {
      const start = sql.position(text, name)
      const before = `substr(${text}, 1, ${start} - 1)`
      const after = stripped(`substr(${text}, ${start} + length(${name}))`)
      const day = stripped(`CASE WHEN ${start} = 1 THEN substr(${after}, 1, 2) ELSE ${before} END`)
      const yearAndTime = stripped(`substr(${after}, CASE WHEN ${start} = 1 THEN 3 ELSE 1 END)`)
      return sql.withValues('rest', [day, yearAndTime], (dayDigits, rest) => {
        const hasDigits = (count: number): string =>
          `length(${rest}) >= ${count} AND ${sql.trim(`substr(${rest}, 1, ${count})`, "'0123456789'")} = ''`
        const months = ENGLISH_MONTHS.map((month, index): [string, string] => [
          `'${month.slice(0, 3)}'`,
          `'-${index + 1}-'`
        ])
        const monthAndDay = `${lookUp(`substr(${name}, 1, 3)`, months, 'NULL')} || ${dayDigits}`
        const longYear = `substr(${rest}, 1, 4) || ${monthAndDay} || substr(${rest}, 5)`
        const shortYear = `${sql.asText(`(${fullYear(source, `substr(${rest}, 1, 2)`)})`)} || ${monthAndDay} || substr(${rest}, 3)`
        return `CASE WHEN ${name} IS NULL THEN ${withFirstDay(text)} WHEN ${hasDigits(4)} THEN ${longYear} WHEN ${hasDigits(2)} THEN ${shortYear} END`
      })
    })
  })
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
  const year = `CASE length(${yearText}) WHEN 4 THEN ${toInteger(yearText)} WHEN 2 THEN ${fullYear(source, yearText)} END`
  return [year, upToTwoDigits(pickDigits('m')), upToTwoDigits(pickDigits('d'))]
}
