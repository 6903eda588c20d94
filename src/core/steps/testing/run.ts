import { type Memo, noMemo } from '../../memo'
import { allRows, cellAt, type Column, type Table } from '../../table/table'
import { unattended } from '../../work'
import type { StepContext } from '../context'
import { runSteps } from '../run'
import type { Step } from '../step'

export function contextOf(tables: Record<string, Table> = {}, memo: Memo = noMemo): StepContext {
  return { tables: new Map(Object.entries(tables)), memo, work: unattended }
}

export async function tableAfter(
  table: Table,
  steps: Step[],
  tables?: Record<string, Table>
): Promise<Table> {
  return (await runSteps(table, steps, contextOf(tables))).table
}

/** Returns each column's cells, by the column's name. */
export function cellsByName({ columns, rowCount }: Table) {
  return Object.fromEntries(
    columns.map((column) => [column.name, Array.from(allRows(rowCount), (row) => cellAt(column, row))])
  )
}

export function withDates(table: Table, name: string, days: (string | null)[]): Table {
  const values = Float64Array.from(days, (day) => (day ? Date.parse(day) / 86_400_000 : NaN))
  const column: Column = { name, type: 'date', hasTime: false, values }
  return { ...table, columns: [...table.columns, column] }
}
