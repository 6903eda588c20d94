// How each database takes a cell apart, whatever its column's type. Nothing here fails on a cell: what it cannot read is NULL.
import { DAY } from '#core/table/parse-date'

/** The three runs of digits in a date as text, and the milliseconds from midnight in UTC. */
export interface DateParts {
  digits: [string, string, string]
  clock: string
}

export interface CellFunctions {
  asText(column: string): string
  /** The days since 1970 of a stored date, where its text might not be as in ISO 8601. */
  storedDaysOr(column: string, ofText: string): string
  isText(column: string): string
  trim(text: string, characters: string): string
  /** A space, a tab, the ends of a line and a no-break space. */
  padding: string
  /** Names some values for the body, so that each is written and computed once. */
  bind(alias: string, values: string[], body: (...names: string[]) => string): string
  /** Of a text that is known to be a number. */
  toDouble(text: string): string
  /** A stored number, or text such as -1.5e3. */
  plainNumber(column: string): string
  /** Whether a text is as 1,234.5 or 1234.5. */
  isGrouped(text: string): string
  /** The body's value for a text such as 2024-03-28T14:05:00+01:00 or 3/28/24 2:05 PM, and else NULL. */
  withDateParts(text: string, body: (parts: DateParts) => string): string
  /** The days from 1970 to the start of a month. */
  monthStart(year: string, month: string): string
}

const HOUR = DAY / 24

function subquery(fence: string): CellFunctions['bind'] {
  return (alias, values, body) =>
    `(SELECT ${body(...values.map((_, at) => `${alias}.v${at}`))} FROM (SELECT ${values.map((value, at) => `${value} AS v${at}`).join(', ')} ${fence}) AS ${alias})`
}

/** What 12 AM and 2 PM add to their hours. */
const halfDay = (half: string, hour: string): string =>
  `CASE ${half} WHEN 'AM' THEN ${hour} % 12 - ${hour} WHEN 'PM' THEN ${hour} % 12 + 12 - ${hour} ELSE 0 END * ${HOUR}`

const sqliteBind = subquery('LIMIT -1 OFFSET 0')

/** SQLite has no regular expressions, so it peels off one run of digits after another. */
function sqliteDateParts(text: string, body: (parts: DateParts) => string): string {
  const afterDigits = (rest: string): string => `ltrim(${rest}, '0123456789')`
  const first = afterDigits('cell.v0')
  const second = afterDigits(`substr(${first}, 2)`)
  const third = afterDigits(`substr(${second}, 2)`)
  return sqliteBind('cell', [text], (all) =>
    sqliteBind(
      'rests',
      [first, second, third, `rtrim(upper(ltrim(${third}, 'T, ')), 'APM ')`],
      (a, b, c, time) => {
        const between = (from: string, to: string): string =>
          `substr(${from}, 2, length(${from}) - length(${to}) - 1)`
        const full = `iif(${time} GLOB '?:*', '0', '') || ${time} || iif(${time} GLOB '*[-+]??', ':00', '')`
        const clock = `round((julianday('2000-01-01 ' || ${full}) - 2451544.5) * ${DAY}) + ${halfDay(`upper(substr(${c}, -2))`, `CAST(${time} AS integer)`)}`
        const digits: DateParts['digits'] = [
          `substr(${all}, 1, length(${all}) - length(${a}))`,
          between(a, b),
          between(b, c)
        ]
        const parted = `(${c} = '' OR ${c} GLOB '[T ][0-9]*' OR ${c} GLOB ', [0-9]*')`
        return `CASE WHEN ${a} GLOB '[-/.]*' AND substr(${a}, 1, 1) = substr(${b}, 1, 1) AND ${parted} THEN ${body({ digits, clock })} END`
      }
    )
  )
}

export const sqliteCells: CellFunctions = {
  asText: (column) => `CAST(${column} AS text)`,
  storedDaysOr: (_, ofText) => ofText,
  isText: (column) => `typeof(${column}) = 'text'`,
  trim: (text, characters) => `trim(${text}, ${characters})`,
  padding: 'char(32, 9, 10, 13, 160)',
  bind: sqliteBind,
  toDouble: (text) => `CAST(${text} AS real)`,
  // A cast alone would read the text 'NA' as 0.
  plainNumber: (column) =>
    `CASE WHEN ${column} = CAST(${column} AS numeric) AND abs(CAST(${column} AS real)) < 9e999 THEN CAST(${column} AS real) END`,
  isGrouped: (text) =>
    `${text} GLOB '*[0-9]' AND ${text} NOT GLOB '*[^0-9,.]*' AND ${text} NOT GLOB '*.*[,.]*' AND (${text} NOT GLOB '*,*' OR ${text} NOT GLOB '0*' AND ${text} || '.' GLOB printf('%,d.*', replace(${text}, ',', '')))`,
  withDateParts: sqliteDateParts,
  monthStart: (year, month) => `julianday(printf('%04d-%02d-01', ${year}, ${month})) - 2440587.5`
}

/** PostgreSQL fails on an exponent beyond those of a double. */
const PLAIN = '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-2]?[0-9]{1,2}|[eE]-3[01][0-9])? *$'
const GROUPED = '^([0-9]*[.]?[0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+([.][0-9]+)?)$'
const DATE_GROUPS = 11
const DATE =
  '^([0-9]{1,4})([-/.])([0-9]{1,2})[-/.]([0-9]{1,4})' +
  '(?:(?:T|,? +)([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:[.][0-9]+)?))? ?([AP]M)?(?:Z|([-+])([01][0-9]):?([0-5][0-9])?)?)?$'

/** `group` gives one of those of `DATE`, or NULL. */
function matchedDate(group: (number: number) => string, toDouble: (text: string) => string): DateParts {
  const part = (number: number): string => toDouble(`coalesce(${group(number)}, '0')`)
  const offset = `(${part(10)} * 60 + ${part(11)}) * CASE ${group(9)} WHEN '-' THEN -1 ELSE 1 END`
  return {
    digits: [group(1), group(3), group(4)],
    clock: `(${part(5)} * 60 + ${part(6)} - ${offset}) * 60000 + round(${part(7)} * 1000) + ${halfDay(group(8), `CAST(${group(5)} AS integer)`)}`
  }
}

const postgresqlBind = subquery('OFFSET 0')
const postgresqlDouble = (text: string): string => `CAST(${text} AS float8)`

const isOfType = (column: string, types: string): string =>
  `pg_typeof(${column}) = ANY ('{${types}}'::regtype[])`
const finite = (value: string): string => `nullif(nullif(nullif(${value}, 'NaN'), 'Infinity'), '-Infinity')`
const isoText = (column: string): string => `(to_jsonb(${column}) #>> '{}')`
const epochDays = (column: string, type: string): string =>
  finite(`${postgresqlDouble(`extract(epoch FROM CAST(${isoText(column)} AS ${type}))`)} / 86400`)

/** A cast through text compiles for a column of any type. Stored values skip the regular expressions, which are slow. */
export const postgresqlCells: CellFunctions = {
  asText: (column) => `CAST(${column} AS text)`,
  storedDaysOr: (column, ofText) =>
    `CASE WHEN ${isOfType(column, 'date,timestamp')} THEN ${epochDays(column, 'timestamp')} WHEN ${isOfType(column, 'timestamptz')} THEN ${epochDays(column, 'timestamptz')} ELSE ${ofText} END`,
  isText: (column) => isOfType(column, 'text,varchar,bpchar'),
  trim: (text, characters) => `btrim(${text}, ${characters})`,
  padding: String.raw`E' \t\n\r\u00a0'`,
  bind: postgresqlBind,
  toDouble: postgresqlDouble,
  plainNumber: (column) =>
    `CASE WHEN ${isOfType(column, 'float8,float4,int8,int4,int2,numeric')} OR CAST(${column} AS text) ~ '${PLAIN}' THEN ${finite(postgresqlDouble(`CAST(${column} AS text)`))} END`,
  isGrouped: (text) => `${text} ~ '${GROUPED}'`,
  withDateParts: (text, body) =>
    postgresqlBind('found', [`regexp_match(upper(${text}), '${DATE}')`], (groups) =>
      body(matchedDate((number) => `${groups}[${number}]`, postgresqlDouble))
    ),
  monthStart: (year, month) => `make_date(${year}, ${month}, 1) - DATE '1970-01-01'`
}

const sparkBind: CellFunctions['bind'] = (alias, values, body) =>
  `transform(array(struct(${values.map((value, at) => `${value} AS v${at}`).join(', ')})), ${alias} -> ${body(...values.map((_, at) => `${alias}.v${at}`))})[0]`
const sparkDouble = (text: string): string => `try_cast(${text} AS double)`

export const sparkCells: CellFunctions = {
  asText: (column) => `CAST(${column} AS string)`,
  storedDaysOr: (_, ofText) => ofText,
  isText: (column) => `typeof(${column}) RLIKE 'string|char'`,
  trim: (text, characters) => `btrim(${text}, ${characters})`,
  padding: String.raw`' \t\n\r\u00a0'`,
  bind: sparkBind,
  toDouble: sparkDouble,
  plainNumber: (column) =>
    `CASE WHEN CAST(${column} AS string) RLIKE '${PLAIN}' THEN ${sparkDouble(`CAST(${column} AS string)`)} END`,
  isGrouped: (text) => `${text} RLIKE '${GROUPED}'`,
  withDateParts: (text, body) => {
    const joined = Array.from({ length: DATE_GROUPS }, (_, at) => `$${at + 1}`).join('|')
    const groups = `CASE WHEN upper(${text}) RLIKE '${DATE}' THEN split(regexp_replace(upper(${text}), '${DATE}', '${joined}'), '[|]') END`
    return sparkBind('found', [groups], (found) =>
      body(matchedDate((number) => `nullif(${found}[${number - 1}], '')`, sparkDouble))
    )
  },
  monthStart: (year, month) => `datediff(make_date(${year}, ${month}, 1), DATE '1970-01-01')`
}
