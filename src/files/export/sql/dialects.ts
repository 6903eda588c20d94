// SQLite, PostgreSQL and Spark, whose queries take columns of any type. cell-functions.ts has how they parse a cell.
import type { SourceColumn } from '#core/features/source-column'
import type { SqlDialect } from '#presentation/model-formats'
import {
  type CellParsers,
  JULIAN_DAY_OF_1970,
  POSTGRESQL_FENCE,
  postgresqlCells,
  sparkCells,
  SQLITE_FENCE,
  sqliteCells
} from './cell-functions'
import {
  chunked,
  columnList,
  type Dialect,
  enclose,
  type Layer,
  MAX_ARGUMENTS,
  type NamedColumn
} from './dialect'
import { standardDialect } from './standard'

/** Prints the start of the query, to which each dialect joins the layers in its own way. */
function selectFromSource(table: string, outputs: NamedColumn[]): string {
  return `SELECT\n  source.*,\n${columnList(outputs)}\nFROM ${table} AS source`
}

/** Prints the layers as subqueries, with the first one innermost. */
function nestLayers(layers: Layer[]): string {
  let inner = ''
  for (const { alias, columns, crossedWith } of layers) {
    const lines = ['SELECT', columnList(columns)]
    if (inner) lines.push(`FROM ${inner}`)
    if (crossedWith) lines.push(`CROSS JOIN ${crossedWith}`)
    lines.push(POSTGRESQL_FENCE)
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

type SharedByAll = Pick<
  Dialect,
  | 'parsers'
  | 'raisesOutOfRange'
  | 'cell'
  | 'identifier'
  | 'truth'
  | 'ln'
  | 'tanh'
  | 'concatenate'
  | 'substring'
  | 'trimPadding'
  | 'length'
>

function sharedByAll(parsers: CellParsers, identifier: (name: string) => string): SharedByAll & CellParsers {
  return {
    ...parsers,
    parsers,
    raisesOutOfRange: false,
    identifier,
    cell: ({ name }) => `source.${identifier(name)}`,
    truth: (condition, ifTrue, ifFalse) =>
      `(${condition}) WHEN true THEN ${ifTrue} WHEN false THEN ${ifFalse}`,
    ln: (x) => `ln(${x})`,
    tanh: (x) => `tanh(${x})`,
    concatenate: (texts) => `(${texts.join(' || ')})`,
    substring: (...operands) => `substr(${operands.join(', ')})`,
    trimPadding: (text) => parsers.trim(text, parsers.padding),
    length: (text) => `length(${text})`
  }
}

/** Prints the layers as common table expressions. An old SQLite cannot parse them when they are nested deeply. */
function chainLayers(layers: Layer[]): string {
  const definitions = layers.map(({ alias, columns, crossedWith }, index) => {
    const lines = ['SELECT', columnList(columns)]
    if (index > 0) lines.push(`FROM ${layers[index - 1].alias}`)
    if (crossedWith) lines.push(`CROSS JOIN ${crossedWith}`)
    return `${alias} AS (${[...lines, SQLITE_FENCE].join('\n')})`
  })
  return `WITH ${definitions.join(',\n')}`
}

const sqlite: Dialect = {
  ...sharedByAll(sqliteCells, (name) => enclose(name, '"')),
  ...vectorsAsValues(decimal),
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
  // SQLite has no lateral join, but a table-valued function such as json_each may see the row. So the outputs are
  // packed into JSON, in chunks that one function call can take, and unpacked outside.
  select(table, layers, outputs) {
    const packedChunks = chunked(outputs, MAX_ARGUMENTS).map((chunk) => {
      const items = chunk.map(([, expression]) => `  ${expression}`)
      return `json_array(\n${items.join(',\n')})`
    })
    const packed = `${chainLayers(layers)}\nSELECT json_array(json_array(${packedChunks.join(', ')}))\nFROM ${layers[layers.length - 1].alias}`
    const unpacked = outputs.map(([name], index): NamedColumn => {
      const chunk = Math.floor(index / MAX_ARGUMENTS)
      return [name, `json_extract(scored.value, '$[${chunk}][${index % MAX_ARGUMENTS}]')`]
    })
    return `${selectFromSource(table, unpacked)}\nCROSS JOIN json_each((${packed})) AS scored`
  }
}

const postgresql: Dialect = {
  ...sharedByAll(postgresqlCells, (name) => enclose(name, '"')),
  raisesOutOfRange: true,
  // A bare literal has the slow type numeric, unless it is combined with a double. In VALUES, casting the first row is
  // enough.
  ...vectorsAsValues((value) => `CAST(${value} AS float8)`),
  // A backslash means the same under every setting only in an E'…' string.
  text: (value) =>
    value.includes('\\') ? 'E' + enclose(value.replaceAll('\\', '\\\\'), "'") : enclose(value, "'"),
  number: (value) => `(${value})::float8`,
  datePart: (part, operand) =>
    postgresqlCells.withValues('day', [operand], (days) => {
      const value = `CAST(extract(${part} FROM DATE '1970-01-01' + CAST(${days} AS integer)) AS float8)`
      return `CASE WHEN ${days} BETWEEN -2e6 AND 1e8 THEN ${value} END`
    }),
  position: (text, part) => `strpos(${text}, ${part})`,
  trimEnd: (text, characters) => `rtrim(${text}, ${characters})`,
  digits: (number) => `CAST(CAST(${number} AS numeric) AS text)`,
  greatest: 'greatest',
  least: 'least',
  select: (table, layers, outputs) =>
    `${selectFromSource(table, outputs)}\nCROSS JOIN LATERAL ${nestLayers(layers)}`
}

const sparkNumber = (value: number): string => `${value}D`

/**
 * Spark plans a subquery for each row poorly, so the support vectors are an array, and the layers are lateral views.
 */
const spark: Dialect = {
  ...sharedByAll(sparkCells, (name) => enclose(name, '`')),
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

export function dialectFor(name: SqlDialect, sources: SourceColumn[]): Dialect {
  return name === 'standard' ? standardDialect(sources) : { sqlite, postgresql, spark }[name]
}
