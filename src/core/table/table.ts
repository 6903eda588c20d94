import { MarginError } from '../errors'
import { among, findNamed } from '../named'
import { MILLISECONDS_PER_DAY } from '../numeric/calendar'
import { quotedList } from '../phrases'
import { type ClockPrecision, formatClock } from './clock'

export const columnTypes = ['number', 'category', 'date', 'text'] as const
export type ColumnType = (typeof columnTypes)[number]

/** The code for a missing value in a category or text column. Number and date columns use NaN. */
export const MISSING = -1

/** A column that is computed from others. */
export interface Formula {
  name: string
  /** The formula as the user wrote it. */
  text: string
}

/** The formula of a computed column, and facts about its result. */
export interface ComputedInfo {
  text: string
  /** Every column that the formula depends on, directly or through other formulas. */
  inputs: string[]
  /** The number of rows in which the result is missing although no input is, as after a division by zero. */
  undefinedRows: number
}

/** How a step made a column that is not a formula of its own row, as by summing many rows. */
export interface Derivation {
  /**
   * The columns whose values went into it, directly or not, whether or not the table still has them. Values from
   * earlier periods do not count.
   */
  inputs: string[]
  /** True if it comes from the rows after a cutoff. It can be a target, but never a feature. */
  isOutcome?: boolean
  /** Set only for a summary's key columns. True if it is the only key, so that each value has exactly one row. */
  isKey?: boolean
}

/** A cell that the user has corrected, and what it held before. */
export interface CorrectedCell {
  row: number
  old: Cell
  /** True if a model chose the row for labelling. Such rows are harder than the rest, so they are never test rows. */
  isChosenByModel?: boolean
}

interface NamedColumn {
  name: string
  /** True if the column identifies rows, like the index column that pandas and R write. */
  identifier?: boolean
  /** The chosen or detected missing-value markers, such as −999. A model also applies them to new rows. */
  gaps?: string[]
  /** How the file writes the column's numbers or dates, if notation.ts finds that rare. */
  rareNotation?: string
  computed?: ComputedInfo
  derived?: Derivation
  corrected?: CorrectedCell[]
}

export interface NumberColumn extends NamedColumn {
  type: 'number'
  values: Float64Array
  /** The decimal mark in the file. A model uses it to resolve ambiguous cells in new rows. */
  decimalMark?: '.' | ','
  /** What the column's dashes meant, if it had any. A model reads dashes in new rows in the same way. */
  dash?: 'zero' | 'missing'
  /** Set if the values are hours, which the file writes as times of day or lengths of time, such as 14:30. */
  clock?: ClockPrecision
}

export interface DateColumn extends NamedColumn {
  type: 'date'
  /** Days since 1970-01-01, with the time of day as the fraction. */
  values: Float64Array
  hasTime: boolean
  /** The date order in the file. A model uses it to resolve ambiguous cells in new rows. */
  dateOrder?: 'dmy' | 'mdy' | 'ymd'
  /** How a time with a zone is read, here and in a model's new rows. Absent means UTC. */
  timeZones?: 'local' | 'utc'
}

/** A dictionary-encoded column: each code is an index into `levels`. Categories repeat, and text is mostly distinct. */
export interface LevelColumn extends NamedColumn {
  type: 'category' | 'text'
  codes: Int32Array
  levels: string[]
}

export type ValueColumn = NumberColumn | DateColumn
export type Column = ValueColumn | LevelColumn

/**
 * A table never changes, and its columns' names are unique. Rows count from 0 in code, and from 1 wherever a user sees
 * them.
 */
export interface Table {
  rowCount: number
  columns: Column[]
}

/** A cell as it is shown: a date is ISO text, a time is text such as 14:30, and a missing value is null. */
export type Cell = number | string | null

export function hasLevels(column: Column): column is LevelColumn {
  return column.type === 'category' || column.type === 'text'
}

/** The arrays that hold a column's cells. Columns with the same arrays have the same cells. */
export function arraysOf(column: Column): object[] {
  return hasLevels(column) ? [column.codes, column.levels] : [column.values]
}

export function isMissing(column: Column, row: number): boolean {
  return hasLevels(column) ? column.codes[row] === MISSING : Number.isNaN(column.values[row])
}

export function countMissing(column: Column): number {
  const length = hasLevels(column) ? column.codes.length : column.values.length
  let count = 0
  for (let row = 0; row < length; row++) if (isMissing(column, row)) count++
  return count
}

/** Returns 2024-03-28, or 2024-03-28 09:30:00. Milliseconds are shown only if there are any. */
export function formatDate(days: number, withTime: boolean): string {
  const iso = new Date(Math.round(days * MILLISECONDS_PER_DAY)).toISOString()
  const [date, time] = iso.slice(0, -1).split('T')
  return withTime ? `${date} ${time.replace(/\.000$/, '')}` : date
}

export function cellAt(column: Column, row: number): Cell {
  if (isMissing(column, row)) return null
  if (hasLevels(column)) return column.levels[column.codes[row]]
  const value = column.values[row]
  if (column.type === 'date') return formatDate(value, column.hasTime)
  return column.clock ? formatClock(value, column.clock) : value
}

export function firstRows({ columns, rowCount }: Table, count: number): Cell[][] {
  return Array.from({ length: Math.min(count, rowCount) }, (_, row) =>
    columns.map((column) => cellAt(column, row))
  )
}

/** The maximum number of available names that an error message lists. */
export const MAX_NAMES_LISTED = 12

export function columnNamed(table: Table, name: string): Column {
  const column = findNamed(table.columns, name)
  if (column) return column
  const names = table.columns.map((candidate) => candidate.name)
  throw new MarginError(
    'unknown-column',
    `There is no column named “${name}”. The columns are ${quotedList(names, MAX_NAMES_LISTED)}.`
  )
}

export function columnsNamed(table: Table, names: string[]): Column[] {
  return names.map((name) => columnNamed(table, name))
}

export function allRows(rowCount: number): Int32Array {
  const rows = new Int32Array(rowCount)
  for (let row = 0; row < rowCount; row++) rows[row] = row
  return rows
}

export function tableFormulas(columns: Pick<Column, 'name' | 'computed'>[]): Formula[] {
  return columns.flatMap(({ name, computed }) => (computed ? [{ name, text: computed.text }] : []))
}

/** The formulas that are needed to compute the named columns. */
export function formulasFor({ columns }: Table, names: string[]): Formula[] {
  const inputs = among(columns, names).flatMap(({ name, computed }) =>
    computed ? [name, ...computed.inputs] : []
  )
  return among(tableFormulas(columns), inputs)
}
