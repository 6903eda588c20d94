// The steps that keep some rows, and leave out the others.
import { computeTree } from '../formulas/compute'
import { FormulaError } from '../formulas/formula-error'
import { parseFormula } from '../formulas/parse'
import { groupRows } from '../table/group-rows'
import { allRows, arraysOf, type Table } from '../table/table'
import { NO_ROW } from '../table/take-rows'
import { absentLevelNotes } from './columns'
import { columnsOfFormula, neededColumn, pickRows, type StepContext, type StepResult } from './context'
import { findRows } from './row-references'
import type { StepOf } from './step'

/** Keeps or leaves out the rows where the condition is true. A missing condition counts as false. */
export function filterRows(
  table: Table,
  { condition, keep }: StepOf<'where'>,
  { memo }: StepContext
): StepResult {
  // This call only checks the names: it throws a `MissingColumnError` for an unknown column.
  columnsOfFormula(table, condition)
  const tree = parseFormula(condition)
  const { column } = computeTree(table, tree, memo)
  if (column.type !== 'number')
    throw new FormulaError('This must be a condition, such as [age] >= 18 or [plan] = "monthly".', tree)
  const { values } = column
  const holds = (row: number): boolean => values[row] !== 0 && !Number.isNaN(values[row])
  const rows = memo.get([values], keep, () => allRows(table.rowCount).filter((row) => holds(row) === keep))
  return { table: pickRows(table, rows, memo), notes: absentLevelNotes(condition, table) }
}

export function selectRows(table: Table, step: StepOf<'selection'>, { memo }: StepContext): StepResult {
  const arrays = step.rows.columns.flatMap((name) => arraysOf(neededColumn(table, name)))
  const { rows, count } = memo.get(arrays, step, () => {
    const found = findRows(table, step.rows).filter((row) => row !== NO_ROW)
    const isSelected = new Uint8Array(table.rowCount)
    for (const row of found) isSelected[row] = 1
    return {
      rows: allRows(table.rowCount).filter((row) => (isSelected[row] === 1) === step.keep),
      count: step.rows.hashes.length - found.length
    }
  })
  return { table: pickRows(table, rows, memo), notes: count > 0 ? [{ code: 'rows-gone', count }] : [] }
}

export function removeDuplicates(table: Table, step: StepOf<'distinct'>, { memo }: StepContext): StepResult {
  const columns =
    step.columns.length > 0
      ? step.columns.map((name) => neededColumn(table, name))
      : table.columns.filter(({ computed }) => !computed)
  const rows = memo.get(
    columns.flatMap(arraysOf),
    'distinct',
    () => groupRows(columns, table.rowCount).firstRows
  )
  return { table: pickRows(table, rows, memo) }
}
