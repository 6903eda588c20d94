// All that differs between SQLite, PostgreSQL and Spark. The parsing of cells is in cell-functions.ts.
import type { SqlDialect } from '#presentation/model-formats'
import {
  type CellFunctions,
  JULIAN_DAY_OF_1970,
  POSTGRESQL_FENCE,
  postgresqlCells,
  sparkCells,
  SQLITE_FENCE,
  sqliteCells
} from './cell-functions'

export type NamedColumn = [name: string, expression: string]

/**
 * One step of the computation for one row. It can read only the source table and the previous layer, by that layer's
 * alias.
 */
export interface Layer {
  alias: string
  columns: NamedColumn[]
  /** A table to cross join with the previous layer. */
  crossedWith?: string
}

/** The query's outputs, and any further layers that they need. */
export interface OutputLayers {
  layers: Layer[]
  outputs: string[]
}

export interface Dialect extends CellFunctions {
  identifier(name: string): string
  text(value: string): string
  /** Prints a literal that the database computes with in double precision. */
  number(value: number): string
  /** Takes a part of a date, which is given as whole days since 1970. */
  datePart(part: 'month' | 'year', days: string): string
  /** Finds where `part` first occurs in a text, counting from 1. It gives 0 if the part does not occur. */
  position(text: string, part: string): string
  /** Removes any of some characters from the end of a text. */
  trimEnd(text: string, characters: string): string
  /** Writes a number with at most 15 significant digits, and no trailing zeros. */
  digits(number: string): string
  /** `greatest` and `least` are the names of the functions that pick the largest and the smallest argument. */
  greatest: string
  least: string
  /** Makes a layer that computes the columns once for each support vector. */
  forEachVector(vectors: number[][], columns: NamedColumn[]): Layer
  /** Names one of a support vector's cells, within the columns that are given to `forEachVector`. */
  vectorCell(index: number): string
  /** Sums an expression over the layer of `forEachVector`. The expression names that layer's columns with `column`. */
  sumOverVectors(expression: (column: (name: string) => string) => string): string
  /** Selects every column of the table, whose alias is `source`, and then the outputs, which see the last layer. */
  select(table: string, layers: Layer[], outputs: NamedColumn[]): string
}

/** SQLite's oldest limit on a function's arguments is 127. */
export const MAX_ARGUMENTS = 100
/** PostgreSQL allows a query 1,664 columns. */
export const MAX_COLUMNS = 1600

export function chunked<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size)
  )
}

/** Quotes a text, and doubles the quotes within it. A NUL is replaced, since a statement cannot hold one. */
function enclose(text: string, quote: string): string {
  return quote + text.replaceAll(quote, quote + quote).replaceAll('\0', '\ufffd') + quote
}

function columnList(columns: NamedColumn[]): string {
  return columns.map(([name, expression]) => `  ${expression} AS ${name}`).join(',\n')
}

/** Prints the start of the query, to which each dialect joins the layers in its own way. */
function selectFromSource(table: string, outputs: NamedColumn[]): string {
  return `SELECT\n  source.*,\n${columnList(outputs)}\nFROM ${table} AS source`
}

/** Prints the layers as subqueries, with the first one innermost. */
function nestLayers(layers: Layer[], fence: string): string {
  let inner = ''
  for (const { alias, columns, crossedWith } of layers) {
    const lines = ['SELECT', columnList(columns)]
    if (inner) lines.push(`FROM ${inner}`)
    if (crossedWith) lines.push(`CROSS JOIN ${crossedWith}`)
    lines.push(fence)
    inner = `(${lines.join('\n')}) AS ${alias}`
  }
  return inner
}

/** Prints a number so that it is not taken for an integer. */
function decimal(value: number): string {
  return /[.e]/.test(String(value)) ? String(value) : `${value}.0`
}

/**
 * Holds the support vectors in a VALUES table. The first row determines the column types, so it has its own printer.
 */
function vectorsAsValues(
  printInFirstRow: (value: number) => string
): Pick<Dialect, 'vectorCell' | 'forEachVector' | 'sumOverVectors'> {
  return {
    vectorCell: (index) => `vectors.column${index + 1}`,
    forEachVector(vectors, columns) {
      const rows = vectors.map((cells, index) => {
        const print = index === 0 ? printInFirstRow : decimal
        return `  (${cells.map(print).join(', ')})`
      })
      return { alias: 'kernels', columns, crossedWith: `(VALUES\n${rows.join(',\n')}\n) AS vectors` }
    },
    sumOverVectors(expression) {
      const term = expression((name) => `kernels.${name}`)
      return `sum(${term})`
    }
  }
}

const sqlite: Dialect = {
  ...sqliteCells,
  ...vectorsAsValues(decimal),
  identifier: (name) => enclose(name, '"'),
  text: (value) => enclose(value, "'"),
  number: decimal,
  datePart(part, days) {
    const format = part === 'month' ? '%m' : '%Y'
    return `CAST(strftime('${format}', ${days} + ${JULIAN_DAY_OF_1970}) AS real)`
  },
  position: (text, part) => `instr(${text}, ${part})`,
  trimEnd: (text, characters) => `rtrim(${text}, ${characters})`,
  // printf would write NULL as 0. Adding 0 turns −0 into 0.
  digits: (number) =>
    sqliteCells.withValues(
      'figure',
      [number],
      (x) => `CASE WHEN ${x} NOT NULL THEN printf('%.15g', ${x} + 0.0) END`
    ),
  greatest: 'max',
  least: 'min',
  // SQLite has no lateral join, but a table-valued function such as json_each may see the row. So the outputs are packed
  // into JSON, in chunks that one function call can take, and unpacked outside.
  select(table, layers, outputs) {
    const packedChunks = chunked(outputs, MAX_ARGUMENTS).map((chunk) => {
      const items = chunk.map(([, expression]) => `  ${expression}`)
      return `json_array(\n${items.join(',\n')})`
    })
    const packed = `SELECT json_array(json_array(${packedChunks.join(', ')}))\nFROM ${nestLayers(layers, SQLITE_FENCE)}`
    const unpacked = outputs.map(([name], index): NamedColumn => {
      const chunk = Math.floor(index / MAX_ARGUMENTS)
      return [name, `json_extract(scored.value, '$[${chunk}][${index % MAX_ARGUMENTS}]')`]
    })
    return `${selectFromSource(table, unpacked)}\nCROSS JOIN json_each((${packed})) AS scored`
  }
}

const postgresql: Dialect = {
  ...postgresqlCells,
  // A bare literal has the slow type numeric, unless it is combined with a double. In VALUES, casting the first row is
  // enough.
  ...vectorsAsValues((value) => `CAST(${value} AS float8)`),
  identifier: (name) => enclose(name, '"'),
  // A backslash means the same under every setting only in an E'…' string.
  text: (value) =>
    value.includes('\\') ? 'E' + enclose(value.replaceAll('\\', '\\\\'), "'") : enclose(value, "'"),
  number: (value) => `(${value})::float8`,
  datePart: (part, days) =>
    `CAST(extract(${part} FROM DATE '1970-01-01' + CAST(${days} AS integer)) AS float8)`,
  position: (text, part) => `strpos(${text}, ${part})`,
  trimEnd: (text, characters) => `rtrim(${text}, ${characters})`,
  digits: (number) => `CAST(CAST(${number} AS numeric) AS text)`,
  greatest: 'greatest',
  least: 'least',
  select: (table, layers, outputs) =>
    `${selectFromSource(table, outputs)}\nCROSS JOIN LATERAL ${nestLayers(layers, POSTGRESQL_FENCE)}`
}

const sparkNumber = (value: number): string => `${value}D`

/** Spark plans a subquery for each row poorly, so the support vectors are an array, and the layers are lateral views. */
const spark: Dialect = {
  ...sparkCells,
  identifier: (name) => enclose(name, '`'),
  text(value) {
    // Spark fills in ${variables} before it parses, even within quotes, so a dollar sign is escaped too.
    const escaped = value.replace(/[\\']/g, '\\$&').replaceAll('$', '\\u0024').replaceAll('\0', '\\u0000')
    return `'${escaped}'`
  },
  number: sparkNumber,
  datePart: (part, days) => `${part}(date_add(DATE '1970-01-01', CAST(${days} AS int)))`,
  position: (text, part) => `instr(${text}, ${part})`,
  trimEnd: (text, characters) => `trim(TRAILING ${characters} FROM ${text})`,
  digits: (number) =>
    `nullif(regexp_replace(format_string('%.15g', ${number} + 0D), '([.][0-9]*[1-9])0+$|[.]0+$', '$1'), 'null')`,
  greatest: 'greatest',
  least: 'least',
  vectorCell: (index) => `vector[${index}]`,
  forEachVector(vectors, columns) {
    const rows = vectors.map((cells) => `  array(${cells.map(sparkNumber).join(', ')})`)
    const terms = `transform(array(\n${rows.join(',\n')}\n), vector -> struct(\n${columnList(columns)}))`
    return { alias: 'kernels', columns: [['terms', terms]] }
  },
  sumOverVectors(expression) {
    const term = expression((name) => `term.${name}`)
    return `aggregate(kernels.terms, 0D, (total, term) -> total + ${term})`
  },
  select(table, layers, outputs) {
    const views = layers.map(
      ({ alias, columns }) => `LATERAL VIEW inline(array(struct(\n${columnList(columns)}\n))) ${alias}`
    )
    return [selectFromSource(table, outputs), ...views].join('\n')
  }
}

export const dialects: Record<SqlDialect, Dialect> = { sqlite, postgresql, spark }
