// The SQL with which each database parses a cell as text, a number or a date, whatever the column's type. None of it
// raises an error: a cell that cannot be parsed gives NULL.
import { MILLISECONDS_PER_DAY } from '#core/numeric/calendar'
import type { ZoneReading } from '#core/table/read-options'

/** The parts of a date's text, as SQL expressions. */
export interface DateParts {
  /** The three runs of digits, in the order in which they are written. */
  digits: [string, string, string]
  /** Milliseconds from midnight, by the clock as it is written. */
  timeOfDay: string
  /** How many milliseconds that clock is ahead of UTC. */
  offset: string
}

/** Every argument and every result is a piece of SQL. */
export interface CellParsers {
  asText(column: string): string
  /**
   * Returns a date cell as days since 1970. `daysOfText` is the SQL that parses the cell's text. PostgreSQL converts
   * its native date types directly instead, because their text depends on the connection's date style. For a time with
   * a zone, its local clock is that of the connection.
   */
  dateAsDays(column: string, daysOfText: string, timeZones: ZoneReading): string
  isText(column: string): string
  trim(text: string, characters: string): string
  /** A string of the characters to trim: a space, a tab, both line endings and a no-break space. */
  padding: string
  /** Works like `let`: computes each of `values` once, and passes their names to `body`, which builds the result. */
  withValues(alias: string, values: string[], body: (...names: string[]) => string): string
  /** Converts a text that is known to be a number. */
  toDouble(text: string): string
  /** Reads a stored number, or text such as -1.5e3. */
  plainNumber(column: string): string
  /** Tests whether a text is written like 1,234.5 or 1234.5. */
  isGrouped(text: string): string
  /**
   * Parses a text such as 2024-03-28T14:05:00+01:00 or 3/28/24 2:05 PM, and passes its parts to `body`. Other text
   * gives NULL.
   */
  withDateParts(text: string, body: (parts: DateParts) => string): string
  /** Counts the days from 1970 to the start of a month. */
  monthStart(year: string, month: string): string
}

/** Optimisation fences: they stop the query planner from inlining a subquery's expressions wherever they are used. */
export const SQLITE_FENCE = 'LIMIT -1 OFFSET 0'
export const POSTGRESQL_FENCE = 'OFFSET 0'

/** SQLite counts days as Julian day numbers. */
export const JULIAN_DAY_OF_1970 = 2440587.5
const JULIAN_DAY_OF_2000 = 2451544.5

const HOUR = MILLISECONDS_PER_DAY / 24
const MINUTE = HOUR / 60

const defineValues = (values: string[]): string => values.map((value, at) => `${value} AS v${at}`).join(', ')
const namesOfValues = (alias: string, values: string[]): string[] => values.map((_, at) => `${alias}.v${at}`)

function withValuesInSubquery(fence: string): CellParsers['withValues'] {
  return (alias, values, body) => {
    const result = body(...namesOfValues(alias, values))
    return `(SELECT ${result} FROM (SELECT ${defineValues(values)} ${fence}) AS ${alias})`
  }
}

/** Returns the milliseconds that AM or PM adds to an hour, such as −12 hours for 12 AM and 12 hours for 2 PM. */
export function amPmShift(suffix: string, hour: string): string {
  return `CASE ${suffix} WHEN 'AM' THEN ${hour} % 12 - ${hour} WHEN 'PM' THEN ${hour} % 12 + 12 - ${hour} ELSE 0 END * ${HOUR}`
}

// SQLite

const sqliteWithValues = withValuesInSubquery(SQLITE_FENCE)

/** Returns the milliseconds from midnight in UTC, for a time such as 2:05 or 14:05+01. */
function sqliteUtcTime(time: string): string {
  const leadingZero = `iif(${time} GLOB '?:*', '0', '')`
  const offsetMinutes = `iif(${time} GLOB '*[-+]??', ':00', '')`
  const days = `julianday('2000-01-01 ' || ${leadingZero} || ${time} || ${offsetMinutes}) - ${JULIAN_DAY_OF_2000}`
  return `round((${days}) * ${MILLISECONDS_PER_DAY})`
}

/** `time` looks like 2:05 or 14:05+01, and `ending` may end in AM or PM. */
function sqliteTimeParts(time: string, ending: string): Omit<DateParts, 'digits'> {
  const zone = `ltrim(${time}, '0123456789:.')`
  const clock = sqliteUtcTime(`substr(${time}, 1, length(${time}) - length(${zone}))`)
  const shift = amPmShift(`upper(substr(${ending}, -2))`, `CAST(${time} AS integer)`)
  return { timeOfDay: `${clock} + ${shift}`, offset: `${clock} - ${sqliteUtcTime(time)}` }
}

/**
 * SQLite has no regular expressions, so this removes one run of digits after another. For "3/28/24 2:05 PM", what is
 * left after each run is "/28/24 2:05 PM", "/24 2:05 PM" and " 2:05 PM".
 */
function sqliteDateParts(text: string, body: (parts: DateParts) => string): string {
  const skipDigits = (rest: string): string => `ltrim(${rest}, '0123456789')`
  const skipSeparator = (rest: string): string => `substr(${rest}, 2)`
  const digitsBetween = (rest: string, nextRest: string): string =>
    `substr(${rest}, 2, length(${rest}) - length(${nextRest}) - 1)`

  return sqliteWithValues('cell', [text], (cell) => {
    const afterFirst = skipDigits(cell)
    const afterSecond = skipDigits(skipSeparator(afterFirst))
    const afterThird = skipDigits(skipSeparator(afterSecond))
    const bareTime = `rtrim(upper(ltrim(${afterThird}, 'T, ')), 'APM ')`
    return sqliteWithValues(
      'rests',
      [afterFirst, afterSecond, afterThird, bareTime],
      (rest1, rest2, rest3, time) => {
        const firstDigits = `substr(${cell}, 1, length(${cell}) - length(${rest1}))`
        const result = body({
          digits: [firstDigits, digitsBetween(rest1, rest2), digitsBetween(rest2, rest3)],
          ...sqliteTimeParts(time, rest3)
        })
        const separatorsMatch = `${rest1} GLOB '[-/.]*' AND substr(${rest1}, 1, 1) = substr(${rest2}, 1, 1)`
        const endsOrHasTime = `(${rest3} = '' OR ${rest3} GLOB '[T ][0-9]*' OR ${rest3} GLOB ', [0-9]*')`
        return `CASE WHEN ${separatorsMatch} AND ${endsOrHasTime} THEN ${result} END`
      }
    )
  })
}

export const sqliteCells: CellParsers = {
  asText: (column) => `CAST(${column} AS text)`,
  dateAsDays: (_column, daysOfText) => daysOfText,
  isText: (column) => `typeof(${column}) = 'text'`,
  trim: (text, characters) => `trim(${text}, ${characters})`,
  padding: 'char(32, 9, 10, 13, 160)',
  withValues: sqliteWithValues,
  toDouble: (text) => `CAST(${text} AS real)`,
  plainNumber(column) {
    const number = `CAST(${column} AS real)`
    // A cast alone would read the text 'NA' as 0. The literal 9e999 is infinity.
    return `CASE WHEN ${column} = CAST(${column} AS numeric) AND abs(${number}) < 9e999 THEN ${number} END`
  },
  isGrouped(text) {
    const endsInDigit = `${text} GLOB '*[0-9]'`
    const hasOnlyDigitsAndSeparators = `${text} NOT GLOB '*[^0-9,.]*'`
    const hasNoSeparatorAfterPoint = `${text} NOT GLOB '*.*[,.]*'`
    // The commas are correctly placed if SQLite's own formatting of the integer part gives the same text.
    const groupsOfThree = `${text} NOT GLOB '0*' AND ${text} || '.' GLOB printf('%,d.*', replace(${text}, ',', ''))`
    const commasAreInPlace = `(${text} NOT GLOB '*,*' OR ${groupsOfThree})`
    return [endsInDigit, hasOnlyDigitsAndSeparators, hasNoSeparatorAfterPoint, commasAreInPlace].join(' AND ')
  },
  withDateParts: sqliteDateParts,
  monthStart: (year, month) => `julianday(printf('%04d-%02d-01', ${year}, ${month})) - ${JULIAN_DAY_OF_1970}`
}

// The regular expressions that PostgreSQL and Spark share

const PLAIN_NUMBER = '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,3})? *$'
const GROUPED_NUMBER = '^([0-9]*[.]?[0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+([.][0-9]+)?)$'
const CALENDAR_DAY = '([0-9]{1,4})([-/.])([0-9]{1,2})[-/.]([0-9]{1,4})'
const TIME_OF_DAY = '([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:[.][0-9]+)?))? ?([AP]M)?'
const TIME_ZONE = '(?:Z|([-+])([01][0-9]):?([0-5][0-9])?)?'
const DATE = `^${CALENDAR_DAY}(?:(?:T|,? +)${TIME_OF_DAY}${TIME_ZONE})?$`
/** The groups that `DATE` captures, in order. */
const DATE_GROUPS = [
  'first',
  'separator',
  'second',
  'third',
  'hours',
  'minutes',
  'seconds',
  'amPm',
  'zoneSign',
  'zoneHours',
  'zoneMinutes'
] as const

type DateGroup = (typeof DATE_GROUPS)[number]

/** `groupAt` gives what a group of `DATE` captured, or NULL. It counts the groups from 0. */
function partsOfMatch(groupAt: (index: number) => string, toDouble: (text: string) => string): DateParts {
  const group = (name: DateGroup): string => groupAt(DATE_GROUPS.indexOf(name))
  const number = (name: DateGroup): string => toDouble(`coalesce(${group(name)}, '0')`)
  const zoneSign = `CASE ${group('zoneSign')} WHEN '-' THEN -1 ELSE 1 END`
  const zoneOffset = `(${number('zoneHours')} * 60 + ${number('zoneMinutes')}) * ${zoneSign}`
  const minutes = `${number('hours')} * 60 + ${number('minutes')}`
  const shift = amPmShift(group('amPm'), `CAST(${group('hours')} AS integer)`)
  return {
    digits: [group('first'), group('second'), group('third')],
    timeOfDay: `(${minutes}) * ${MINUTE} + round(${number('seconds')} * 1000) + ${shift}`,
    offset: `${zoneOffset} * ${MINUTE}`
  }
}

// PostgreSQL

const postgresqlWithValues = withValuesInSubquery(POSTGRESQL_FENCE)
const postgresqlDouble = (text: string): string => `CAST(${text} AS float8)`
const postgresqlText = (column: string): string => `CAST(${column} AS text)`

const hasType = (column: string, types: string): string =>
  `pg_typeof(${column}) = ANY ('{${types}}'::regtype[])`
const finiteOrNull = (value: string): string =>
  `nullif(nullif(nullif(${value}, 'NaN'), 'Infinity'), '-Infinity')`

/**
 * Converts a native date to days since 1970. It goes through JSON, which uses ISO 8601 whatever the connection's date
 * style.
 */
function storedDays(column: string, type: 'timestamp' | 'timestamptz'): string {
  const isoText = `(to_jsonb(${column}) #>> '{}')`
  const seconds = postgresqlDouble(`extract(epoch FROM CAST(${isoText} AS ${type}))`)
  return finiteOrNull(`${seconds} / ${MILLISECONDS_PER_DAY / 1000}`)
}

/**
 * Casts go through text, which is valid for a column of any type. Native numbers and dates skip the slow regular
 * expressions.
 */
export const postgresqlCells: CellParsers = {
  asText: postgresqlText,
  dateAsDays(column, daysOfText, timeZones) {
    const withoutZone = `WHEN ${hasType(column, 'date,timestamp')} THEN ${storedDays(column, 'timestamp')}`
    const zonedDays = storedDays(column, timeZones === 'local' ? 'timestamp' : 'timestamptz')
    const withZone = `WHEN ${hasType(column, 'timestamptz')} THEN ${zonedDays}`
    return `CASE ${withoutZone} ${withZone} ELSE ${daysOfText} END`
  },
  isText: (column) => hasType(column, 'text,varchar,bpchar'),
  trim: (text, characters) => `btrim(${text}, ${characters})`,
  padding: String.raw`E' \t\n\r\u00a0'`,
  withValues: postgresqlWithValues,
  toDouble: postgresqlDouble,
  plainNumber(column) {
    const text = postgresqlText(column)
    const isDouble = hasType(column, 'float8,float4,int8,int4,int2')
    // A decimal can lie outside the range of a double, where the cast would fail.
    const size = `abs(CAST(${text} AS numeric))`
    const inRange = `CASE WHEN ${size} < 1e-307 THEN 0 WHEN ${size} < 1.79e308 THEN ${postgresqlDouble(text)} END`
    return `CASE WHEN ${isDouble} THEN ${finiteOrNull(postgresqlDouble(text))} WHEN ${text} ~ '${PLAIN_NUMBER}' THEN ${inRange} END`
  },
  isGrouped: (text) => `${text} ~ '${GROUPED_NUMBER}'`,
  withDateParts: (text, body) =>
    postgresqlWithValues('found', [`regexp_match(upper(${text}), '${DATE}')`], (groups) =>
      body(partsOfMatch((index) => `${groups}[${index + 1}]`, postgresqlDouble))
    ),
  monthStart: (year, month) => `make_date(${year}, ${month}, 1) - DATE '1970-01-01'`
}

// Spark

/** Puts the values in an array of one struct, and applies the body to it as a lambda. */
const sparkWithValues: CellParsers['withValues'] = (alias, values, body) => {
  const result = body(...namesOfValues(alias, values))
  return `transform(array(struct(${defineValues(values)})), ${alias} -> ${result})[0]`
}
const sparkDouble = (text: string): string => `try_cast(${text} AS double)`
const sparkText = (column: string): string => `CAST(${column} AS string)`

export const sparkCells: CellParsers = {
  asText: sparkText,
  dateAsDays: (_column, daysOfText) => daysOfText,
  isText: (column) => `typeof(${column}) RLIKE 'string|char'`,
  trim: (text, characters) => `btrim(${text}, ${characters})`,
  padding: String.raw`' \t\n\r\u00a0'`,
  withValues: sparkWithValues,
  toDouble: sparkDouble,
  plainNumber(column) {
    const text = sparkText(column)
    return `CASE WHEN ${text} RLIKE '${PLAIN_NUMBER}' THEN ${sparkDouble(text)} END`
  },
  isGrouped: (text) => `${text} RLIKE '${GROUPED_NUMBER}'`,
  withDateParts(text, body) {
    // To get all the groups from one match, the text is replaced by them with bars between, and then split at the bars.
    const replacement = DATE_GROUPS.map((_, index) => `$${index + 1}`).join('|')
    const split = `split(regexp_replace(upper(${text}), '${DATE}', '${replacement}'), '[|]')`
    return sparkWithValues(
      'found',
      [`CASE WHEN upper(${text}) RLIKE '${DATE}' THEN ${split} END`],
      (groups) => body(partsOfMatch((index) => `nullif(${groups}[${index}], '')`, sparkDouble))
    )
  },
  monthStart: (year, month) => `datediff(make_date(${year}, ${month}, 1), DATE '1970-01-01')`
}
