// What differs between databases, and the pieces from which each dialect prints its query.
import type { CellParsers } from './cell-functions'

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

/** Every argument and every result is a piece of SQL, unless its type says otherwise. */
export interface Dialect {
  /**
   * Null if the query parses no text, so that numbers and dates must be stored as such ("natural types"). `cell` then
   * gives a number, days since 1970, or a text.
   */
  parsers: CellParsers | null
  /** True if a result outside the range of a double fails the query. */
  raisesOutOfRange: boolean
  cell(column: { name: string }): string
  identifier(name: string): string
  text(value: string): string
  /** Prints a literal that the database computes with in double precision. */
  number(value: number): string
  asText(cell: string): string
  /** Converts a value that is known to be a number. */
  toDouble(value: string): string
  /** Reads a stored number, or text such as -1.5e3. Anything else gives NULL. */
  plainNumber(cell: string): string
  /** Works like `let`: names each of `values`, and passes the names to `body`, which builds the result. */
  withValues(alias: string, values: string[], body: (...names: string[]) => string): string
  /** Prints what follows CASE, to choose by a condition. Neither arm applies if the condition is NULL. */
  truth(condition: string, ifTrue: string, ifFalse: string): string
  ln(x: string): string
  tanh(x: string): string
  /** `greatest` and `least` are the names of the functions that pick the largest and the smallest argument. */
  greatest: string
  least: string
  /** Takes a part of a date, which is given as whole days since 1970. */
  datePart(part: 'month' | 'year', days: string): string
  concatenate(texts: string[]): string
  /** Without a `count`, it takes the rest of the text. */
  substring(text: string, start: string, count?: string): string
  /** Removes spaces, and where the database can also tabs and line ends, from both ends of a text. */
  trimPadding(text: string): string
  length(text: string): string
  /** Finds where `part` first occurs in a text, counting from 1. It gives 0 if the part does not occur. */
  position(text: string, part: string): string
  /** Removes any of some characters from the end of a text. */
  trimEnd(text: string, characters: string): string
  /** Writes a number with at most 15 significant digits, and no trailing zeros. */
  digits(number: string): string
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
export function enclose(text: string, quote: string): string {
  return quote + text.replaceAll(quote, quote + quote).replaceAll('\0', '\ufffd') + quote
}

export function columnList(columns: NamedColumn[]): string {
  return columns.map(([name, expression]) => `  ${expression} AS ${name}`).join(',\n')
}
