// The dialect for columns that have their natural types. It uses only what DuckDB, MariaDB, SQL Server, BigQuery and
// Snowflake all document.
//
// They share no lateral join, and no way to select all columns but some. So the query scores each distinct combination
// of the model's columns, called a key, and then joins the scores to the table's rows by that key.
import { MarginError } from '#core/errors'
import type { SourceColumn } from '#core/features/source-column'
import { chunked, columnList, type Dialect, enclose, type Layer, type NamedColumn } from './dialect'
import { reservedWords } from './reserved-words'

/** The key of a missing number or date, since NULL is not equal to itself in a join. */
const MISSING_KEY = '-1.2345e308'
/** Databases limit the depth of a query, to which each UNION adds. */
const VECTORS_IN_A_UNION = 100
const LONGEST_TEXT = 4000
/** The days from 1 March of the year 0 to 1970. A year that starts in March has its leap day last. */
const DAYS_TO_1970 = 719_468

/** A number with an exponent is a double. */
function number(value: number): string {
  const digits = String(value).includes('e') ? String(value) : `${value}e0`
  return value < 0 ? `(${digits})` : digits
}

/** A plain name needs no quotes, on which the databases disagree. */
export function isPlainName(name: string): boolean {
  return /^[A-Z_]\w*$/i.test(name) && !reservedWords.has(name.toLowerCase())
}

/** Where a backslash escapes, one before a quote would let the name run on, so a space is put between them. */
function identifier(name: string): string {
  return isPlainName(name) ? name : enclose(name.replace(/\\(?="|$)/g, '\\ '), '"')
}

/** This is one backslash, whether or not the database takes a backslash as an escape. */
const BACKSLASH = String.raw`substring('\\', 1, 1)`

function text(value: string): string {
  const parts = value.split('\\').map((part) => enclose(part, "'"))
  return parts.length === 1 ? parts[0] : `concat(${parts.join(`, ${BACKSLASH}, `)})`
}

/** Converts a date or a time to days since 1970, through its text, which is ISO 8601 in each database. */
function daysOf(column: string): string {
  const digitsAt = (start: number, count: number): string =>
    `CAST(nullif(substring(concat(${column}, ''), ${start}, ${count}), '') AS integer)`
  const month = digitsAt(6, 2)
  const isBeforeMarch = `floor((14 - ${month}) / 12e0)`
  const year = `(${digitsAt(1, 4)} - ${isBeforeMarch})`
  const leapDays = `floor(${year} / 4e0) - floor(${year} / 100e0) + floor(${year} / 400e0)`
  const daysBeforeMonth = `floor((153 * (${month} - 3 + 12 * ${isBeforeMarch}) + 2) / 5e0)`
  const day = `365 * ${year} + ${leapDays} + ${daysBeforeMonth} + ${digitsAt(9, 2)} - ${DAYS_TO_1970 + 1}`
  const [hours, minutes, seconds] = [12, 15, 18].map((start) => `coalesce(${digitsAt(start, 2)}, 0)`)
  return `((${day}) * 86400e0 + ${hours} * 3600 + ${minutes} * 60 + ${seconds}) / 86400e0`
}

function datePart(part: 'month' | 'year', days: string): string {
  const gregorianDay = `(${days} + ${DAYS_TO_1970})`
  const centuries = `floor((4 * ${gregorianDay} + 3) / 146097e0)`
  // Putting back the leap days that centuries skip gives a calendar with a leap day in every fourth year.
  const julianDay = `(${gregorianDay} + ceiling(${centuries} * 0.75e0))`
  const yearFromMarch = `floor((4 * ${julianDay} + 3) / 1461e0)`
  const monthFromMarch = `floor((5 * (${julianDay} - floor(365.25e0 * ${yearFromMarch})) + 2) / 153e0)`
  const isNextYear = `floor(${monthFromMarch} / 10e0)`
  return part === 'year'
    ? `(${yearFromMarch} + ${isNextYear})`
    : `(${monthFromMarch} + 3 - 12 * ${isNextYear})`
}

function refuseTextFunction(): never {
  throw new MarginError(
    'no-standard-sql',
    'A formula of this model measures or searches a text, or converts between text and numbers. Databases share no SQL for that. Choose SQLite, PostgreSQL or Spark, or score with “margin predict”.'
  )
}

function vectorTable(vectors: number[][]): string {
  const selectVector = (cells: number[], index: number): string =>
    `SELECT ${cells.map((cell, at) => (index === 0 ? `${number(cell)} AS z${at}` : number(cell))).join(', ')}`
  const parts = chunked(vectors, VECTORS_IN_A_UNION).map(
    (chunk) => `SELECT * FROM (\n  ${chunk.map(selectVector).join('\n  UNION ALL ')}\n) AS part`
  )
  return `(${parts.join('\nUNION ALL ')}) AS vectors`
}

function keyOf(source: SourceColumn): string {
  const column = `source.${identifier(source.name)}`
  if (source.type === 'category' || source.type === 'text') return `coalesce(concat(${column}, ''), '')`
  return `coalesce(${source.type === 'date' ? daysOf(column) : `${column} * 1e0`}, ${MISSING_KEY})`
}

/** Prints the layers as common table expressions, each of which passes the keys on. */
function chainLayers(layers: Layer[], keyNames: string): string[] {
  return layers.map(({ alias, columns, crossedWith }, index) => {
    const previous: Layer | undefined = layers[index - 1]
    // The rows are distinct already. Saying so stops a database from copying each expression to wherever it is used.
    const select = crossedWith || previous?.crossedWith ? 'SELECT' : 'SELECT DISTINCT'
    const previousAlias = previous?.alias ?? 'keyed'
    const lines = [
      `${select} ${keyNames},`,
      columnList(columns),
      `FROM margin_${previousAlias} AS ${previousAlias}`
    ]
    if (crossedWith) lines.push(`CROSS JOIN ${crossedWith}`)
    if (previous?.crossedWith) lines.push(`GROUP BY ${keyNames}`)
    return `margin_${alias} AS (${lines.join('\n')})`
  })
}

export function standardDialect(sources: SourceColumn[]): Dialect {
  const keys = sources.map((source, index): NamedColumn => [`margin_key${index}`, keyOf(source)])
  const cellByName = new Map(
    sources.map(({ name, type }, index) => {
      const [key] = keys[index]
      return [name, type === 'number' || type === 'date' ? `nullif(${key}, ${MISSING_KEY})` : key]
    })
  )
  return {
    parsers: null,
    raisesOutOfRange: false,
    cell: ({ name }) => cellByName.get(name) as string,
    identifier,
    text,
    number,
    asText: (cell) => cell,
    toDouble: (value) => `(${value} * 1e0)`,
    withValues: (_alias, values, body) => `(${body(...values.map((value) => `(${value})`))})`,
    truth: (condition, ifTrue, ifFalse) =>
      `WHEN ${condition} THEN ${ifTrue} WHEN NOT (${condition}) THEN ${ifFalse}`,
    // No name for the natural logarithm is shared. All have LOG with a base, but some take the base first.
    ln: (x) => `CASE WHEN log(2e0, 4e0) > 1 THEN log(exp(1e0), ${x}) ELSE log(${x}, exp(1e0)) END`,
    tanh: (x) => `(1 - 2 / (1 + exp(2 * greatest(-50e0, least(50e0, ${x})))))`,
    greatest: 'greatest',
    least: 'least',
    datePart,
    concatenate: (texts) => `concat(${[...texts, "''"].join(', ')})`,
    substring: (whole, start, count = String(LONGEST_TEXT)) => `substring(${whole}, ${start}, ${count})`,
    trimPadding: (whole) => `trim(${whole})`,
    length: refuseTextFunction,
    position: refuseTextFunction,
    trimEnd: refuseTextFunction,
    digits: refuseTextFunction,
    plainNumber: refuseTextFunction,
    forEachVector: (vectors, columns) => ({ alias: 'kernels', columns, crossedWith: vectorTable(vectors) }),
    vectorCell: (index) => `vectors.z${index}`,
    sumOverVectors: (expression) => `sum(${expression((name) => `kernels.${name}`)})`,
    select(table, layers, outputs) {
      const { alias } = layers[layers.length - 1]
      const definitions = [
        `margin_keyed AS (SELECT DISTINCT\n${columnList(keys)}\nFROM ${table} AS source)`,
        ...chainLayers(layers, keys.map(([name]) => name).join(', '))
      ]
      const isSameKey = keys.map(([name, key]) => `${alias}.${name} = ${key}`).join('\n  AND ')
      return [
        `WITH ${definitions.join(',\n')}`,
        `SELECT\n  source.*,\n${columnList(outputs)}\nFROM ${table} AS source`,
        `LEFT JOIN margin_${alias} AS ${alias}\n  ON ${isSameKey}`
      ].join('\n')
    }
  }
}
