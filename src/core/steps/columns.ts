// The steps that add a formula, rename columns and remove them.
import { absentLevels } from '../formulas/check-typed'
import { computeFormula, nameTakenError } from '../formulas/compute'
import { withColumnRenamed } from '../formulas/rename'
import { findNamed, without } from '../named'
import { withoutRoundingError } from '../numeric/digits'
import type { Rename } from '../table/read-options'
import type { Column, Table } from '../table/table'
import {
  badStep,
  bareColumn,
  columnsOfFormula,
  derivationFrom,
  findColumn,
  namesOf,
  neededColumn,
  type StepContext,
  type StepNote,
  type StepResult,
  withNewColumns
} from './context'
import type { StepOf } from './step'

export function absentLevelNotes(text: string, table: Table): StepNote[] {
  return absentLevels(text, table).map((level) => ({ code: 'absent-level', ...level }))
}

export function addFormula(
  table: Table,
  { name, text }: StepOf<'formula'>,
  { memo }: StepContext
): StepResult {
  if (findNamed(table.columns, name)) throw nameTakenError(name)
  const column = computeFormula(table, { name, text }, columnsOfFormula(table, text), memo)
  const notes = absentLevelNotes(text, table)
  const rows = column.computed?.undefinedRows ?? 0
  if (rows > 0) notes.push({ code: 'undefined', rows })
  return { table: withNewColumns(table, [column]), notes }
}

function withRename(table: Table, rename: Rename): Table {
  const { from, to } = rename
  if (to !== from && findNamed(table.columns, to)) throw nameTakenError(to)
  const newName = (name: string): string => (name === from ? to : name)
  const columns = table.columns.map((column) => {
    const { name, computed, derived } = column
    const renamed = { ...column, name: newName(name) }
    if (derived) renamed.derived = { ...derived, inputs: derived.inputs.map(newName) }
    if (computed) {
      const text = withColumnRenamed(computed.text, rename, namesOf(table))
      renamed.computed = { ...computed, text, inputs: computed.inputs.map(newName) }
    }
    return renamed
  })
  return { rowCount: table.rowCount, columns }
}

export function renameColumns(table: Table, { renames }: StepOf<'rename'>): StepResult {
  let renamed = table
  for (const { from, to } of renames) {
    // Next month's file may use the new name already.
    if (!findColumn(renamed, from) && findNamed(renamed.columns, to)) continue
    renamed = withRename(renamed, { from: neededColumn(renamed, from).name, to })
  }
  return { table: renamed }
}

/** Rounds a column of numbers to the digits that a spreadsheet would keep. */
export function withRoundedValues(column: Column): Column {
  return column.type === 'number' ? { ...column, values: column.values.map(withoutRoundingError) } : column
}

/** Removes columns, and ignores any that the table lacks. A formula that read one becomes a column of plain values. */
export function removeColumns(table: Table, step: StepOf<'remove'>, { memo }: StepContext): StepResult {
  const removed = step.columns.flatMap((name) => findColumn(table, name)?.name ?? [])
  const kept = without(table.columns, removed)
  if (kept.length === 0) throw badStep('This would remove every column.')
  const columns = kept.map((column) => {
    const inputs = column.computed?.inputs ?? []
    if (without(inputs, removed).length === inputs.length) return column
    const rounded = memo.get([column], 'rounded', () => withRoundedValues(column))
    return { ...bareColumn(rounded, column.name), derived: derivationFrom(table, inputs) }
  })
  return { table: { rowCount: table.rowCount, columns } }
}
