import type { SqlDialect } from '#presentation/model-formats'
import { type CellFunctions, postgresqlCells, sparkCells, sqliteCells } from './cell-functions'

export type Named = [name: string, expression: string]

/** One step of the computation for one row. It sees the step before it, under that one's alias. */
export interface Layer {
  alias: string
  columns: Named[]
  /** A table that the step before is crossed with. */
  crossedWith?: string
}

/** All that differs between databases. */
export interface Dialect extends CellFunctions {
  identifier(name: string): string
  text(value: string): string
  /** A literal that is computed with in double precision. */
  number(value: number): string
  /** Of whole days since 1970. */
  datePart(part: 'month' | 'year', days: string): string
  greatest: string
  least: string
  /** One of a support vector's numbers, within the columns given to `forEachVector`. */
  vectorCell(index: number): string
  forEachVector(vectors: number[][], columns: Named[]): Layer
  /** The sum over the layer above of an expression, which `column` lets name that layer's columns. */
  sumOverVectors(expression: (column: (name: string) => string) => string): string
  /** Every column of the table, called `source`, and then the outputs, which see the last layer. */
  select(table: string, layers: Layer[], outputs: Named[]): string
}

/** SQLite's oldest limit on a function's arguments is 127. */
export const MOST_ARGUMENTS = 100

export function chunked<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size)
  )
}

/** A statement cannot hold a NUL. */
function enclose(text: string, quote: string): string {
  return quote + text.replaceAll(quote, quote + quote).replaceAll('\0', '\ufffd') + quote
}

function list(columns: Named[]): string {
  return columns.map(([name, expression]) => `  ${expression} AS ${name}`).join(',\n')
}

/** `fence` keeps the planner from pasting a step's expressions into every place that uses them. */
function nested(layers: Layer[], fence: string): string {
  return layers.reduce((inner, { alias, columns, crossedWith }) => {
    const from = inner && `\nFROM ${inner}${crossedWith ? `\nCROSS JOIN ${crossedWith}` : ''}`
    return `(SELECT\n${list(columns)}${from}\n${fence}) AS ${alias}`
  }, '')
}

function decimal(value: number): string {
  return /[.e]/.test(String(value)) ? String(value) : `${value}.0`
}

function relational(
  firstRow: (value: number) => string
): Pick<Dialect, 'identifier' | 'vectorCell' | 'forEachVector' | 'sumOverVectors'> {
  return {
    identifier: (name) => enclose(name, '"'),
    vectorCell: (index) => `vectors.column${index + 1}`,
    forEachVector: (vectors, columns) => {
      const rows = vectors.map((row, index) => `  (${row.map(index === 0 ? firstRow : decimal).join(', ')})`)
      return { alias: 'kernels', columns, crossedWith: `(VALUES\n${rows.join(',\n')}\n) AS vectors` }
    },
    sumOverVectors: (expression) => `sum(${expression((name) => `kernels.${name}`)})`
  }
}

const sqlite: Dialect = {
  ...sqliteCells,
  ...relational(decimal),
  text: (value) => enclose(value, "'"),
  number: decimal,
  datePart: (part, days) =>
    `CAST(strftime('${part === 'month' ? '%m' : '%Y'}', ${days} + 2440587.5) AS real)`,
  greatest: 'max',
  least: 'min',
  // SQLite has no lateral join, but a table-valued function may see the row, and so hand over several values at once.
  select: (table, layers, outputs) => {
    const packed = chunked(outputs, MOST_ARGUMENTS).map(
      (chunk) => `json_array(\n${chunk.map(([, expression]) => `  ${expression}`).join(',\n')})`
    )
    const unpacked = outputs.map(([name], index): Named => [
      name,
      `json_extract(scored.value, '$[${Math.floor(index / MOST_ARGUMENTS)}][${index % MOST_ARGUMENTS}]')`
    ])
    return `SELECT\n  source.*,\n${list(unpacked)}\nFROM ${table} AS source\nCROSS JOIN json_each((SELECT json_array(json_array(${packed.join(', ')}))\nFROM ${nested(layers, 'LIMIT -1 OFFSET 0')})) AS scored`
  }
}

const postgresql: Dialect = {
  ...postgresqlCells,
  // A bare literal is a slow exact decimal, unless it meets a double: in VALUES, the one in the first row.
  ...relational((value) => `CAST(${value} AS float8)`),
  text: (value) =>
    value.includes('\\') ? `E${enclose(value.replaceAll('\\', '\\\\'), "'")}` : enclose(value, "'"),
  number: (value) => `(${value})::float8`,
  datePart: (part, days) =>
    `CAST(extract(${part} FROM DATE '1970-01-01' + CAST(${days} AS integer)) AS float8)`,
  greatest: 'greatest',
  least: 'least',
  select: (table, layers, outputs) =>
    `SELECT\n  source.*,\n${list(outputs)}\nFROM ${table} AS source\nCROSS JOIN LATERAL ${nested(layers, 'OFFSET 0')}`
}

const sparkNumber = (value: number): string => `${value}D`

/** Spark plans a subquery for each row poorly, so the support vectors are an array and the steps lateral views. */
const spark: Dialect = {
  ...sparkCells,
  identifier: (name) => enclose(name, '`'),
  // Spark fills in ${variables} before it parses, even within quotes.
  text: (value) =>
    `'${value.replace(/[\\']/g, '\\$&').replace(/[$\0]/g, (sign) => (sign === '$' ? '\\u0024' : '\\u0000'))}'`,
  number: sparkNumber,
  datePart: (part, days) => `${part}(date_add(DATE '1970-01-01', CAST(${days} AS int)))`,
  greatest: 'greatest',
  least: 'least',
  vectorCell: (index) => `vector[${index}]`,
  forEachVector: (vectors, columns) => {
    const rows = vectors.map((row) => `  array(${row.map(sparkNumber).join(', ')})`)
    return {
      alias: 'kernels',
      columns: [['terms', `transform(array(\n${rows.join(',\n')}\n), vector -> struct(\n${list(columns)}))`]]
    }
  },
  sumOverVectors: (expression) =>
    `aggregate(kernels.terms, 0D, (total, term) -> total + ${expression((name) => `term.${name}`)})`,
  select: (table, layers, outputs) => {
    const views = layers.map(
      ({ alias, columns }) => `LATERAL VIEW inline(array(struct(\n${list(columns)}\n))) ${alias}`
    )
    return `SELECT\n  source.*,\n${list(outputs)}\nFROM ${table} AS source\n${views.join('\n')}`
  }
}

export const dialects: Record<SqlDialect, Dialect> = { sqlite, postgresql, spark }
