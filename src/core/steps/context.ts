// What every step is given and gives back, and the operations on columns that several steps share.
import { MarginError } from '../errors'
import type { AbsentLevel } from '../formulas/check-typed'
import { resolveName } from '../formulas/compile'
import { nameTakenError, withFormulas } from '../formulas/compute'
import { namesReadBy } from '../formulas/rename'
import type { Memo } from '../memo'
import { findNamed } from '../named'
import { quoted } from '../phrases'
import { ancestorsOf, outcomeColumns } from '../table/lineage'
import {
  arraysOf,
  type Column,
  columnsNamed,
  type Derivation,
  type Table,
  tableFormulas
} from '../table/table'
import { takeCells } from '../table/take-rows'
import type { Work } from '../work'

export interface StepContext {
  /** The other tables that a join can name. */
  tables: ReadonlyMap<string, Table>
  memo: Memo
  work: Work
  /** If true, a period's cutoff moves to the end of the rows, and no outcome is computed. */
  isForPrediction?: boolean
}

/** The days that a period covers, counted from 1970. Features use [from, cutoff), and outcomes use [cutoff, to). */
export interface PeriodNote {
  code: 'period'
  /** The first day of the features' rows. It is later than the step asks for if the rows start later. */
  from: number
  cutoff: number
  /** The end of the outcomes' rows. It is the cutoff itself in a prediction. */
  to: number
  /** The number of days by which the rows fall short of the step's history. */
  lackingDays: number
  undatedRows: number
}

/** Something about a step's result that the user should know. */
export type StepNote =
  | PeriodNote
  /** `examples` are some keys of the rows that found no match. */
  | { code: 'matched'; rows: number; of: number; examples: string[] }
  | { code: 'undefined'; rows: number }
  | ({ code: 'absent-level' } & AbsentLevel)
  | { code: 'rows-gone' | 'stale-corrections'; count: number }
  | { code: 'no-earlier-value'; column: string; rows: number }

export interface StepResult {
  table: Table
  notes?: StepNote[]
}

export class MissingColumnError extends MarginError {
  constructor(
    readonly column: string,
    /** The columns that there are instead. */
    readonly available: string[],
    /** The joined table that lacks the column, if it is not the step's own table. */
    readonly table?: string
  ) {
    super('unknown-column', `There is no column named ${quoted(column)}.`)
  }
}

export function badStep(message: string): MarginError {
  return new MarginError('bad-step', message)
}

/** A table with the name by which an error refers to it. The step's own table has none. */
export type NamedInput = Table & { name?: string }

const namesByColumns = new WeakMap<Column[], string[]>()

export function namesOf({ columns }: Table): string[] {
  const names = namesByColumns.get(columns) ?? columns.map(({ name }) => name)
  namesByColumns.set(columns, names)
  return names
}

/** Finds a column that a step names. As in a formula, its case and padding need not match. */
export function findColumn(table: Table, name: string): Column | undefined {
  return findNamed(table.columns, resolveName(name, namesOf(table)))
}

export function neededColumn(table: NamedInput, name: string): Column {
  const column = findColumn(table, name)
  if (!column) throw new MissingColumnError(name, namesOf(table), table.name)
  return column
}

/** Names the columns that a formula reads directly. Throws if the table lacks one. */
export function columnsOfFormula(table: NamedInput, text: string): string[] {
  return namesReadBy(text).map((name) => neededColumn(table, name).name)
}

/** Puts columns at the end of a table. */
export function withNewColumns(table: Table, added: Column[]): Table {
  const taken = new Set(namesOf(table))
  for (const { name } of added) {
    if (name.trim() === '') throw badStep('Each new column needs a name.')
    if (taken.has(name)) throw nameTakenError(name)
    taken.add(name)
  }
  return { rowCount: table.rowCount, columns: [...table.columns, ...added] }
}

/** Computes the table's formulas again, after the rows or cells that they read have changed. */
export function withFreshFormulas(table: Table, memo: Memo): Table {
  const formulas = tableFormulas(table.columns)
  if (formulas.length === 0) return table
  const fresh = withFormulas(table, formulas, memo)
  return { rowCount: table.rowCount, columns: columnsNamed(fresh, namesOf(table)) }
}

/** A memoised `takeCells`. The key leaves out the name and the lineage, so a renamed column reuses the arrays. */
export function pickCells(column: Column, rows: Int32Array, memo: Memo): Column {
  const { name, identifier, gaps, derived, computed, ...cells } = column
  const parameters = { ...cells, values: null, codes: null, levels: null }
  return {
    ...column,
    ...memo.get([...arraysOf(column), rows], parameters, () => takeCells({ ...cells, name }, rows)),
    name
  }
}

export function pickRows(table: Table, rows: Int32Array, memo: Memo): Table {
  if (rows.length === table.rowCount) return table
  const columns = table.columns.map((column) => (column.computed ? column : pickCells(column, rows, memo)))
  return withFreshFormulas({ rowCount: rows.length, columns }, memo)
}

/** Describes a new column that is made of these columns' values. */
export function derivationFrom({ columns }: Table, names: string[]): Derivation {
  const inputs = [...new Set([...names, ...ancestorsOf(columns, names)])]
  const isOutcome = outcomeColumns(columns).some((outcome) => inputs.includes(outcome))
  return isOutcome ? { inputs, isOutcome } : { inputs }
}

/** Returns only a column's cells and their notation, under a name, as the start of a column that a step makes. */
export function bareColumn(column: Column, name: string): Column {
  const { computed, derived, corrected, identifier, ...bare } = column
  return { ...bare, name }
}
