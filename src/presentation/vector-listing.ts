// Searches, sorts and exports the table of support vectors.
import { z } from 'zod'
import { listRows } from '#core/explore/list-rows'
import { sortRows } from '#core/explore/sort-rows'
import { uniqueNamer } from '#core/predict/unique-names'
import { kktCases } from '#core/svm/svm'
import { cellTypeOf, type OutputRows } from '#core/table/output-formats'
import { allRows, type Cell, cellAt, type Column } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { needsTarget } from '#core/tasks/by-task'
import type { Work } from '#core/work'
import { numberColumn, type VectorTable } from './vector-table'

const MAX_SUSPECTS = 5
const CELLS_PER_BATCH = 100_000

export const vectorQuerySchema = z.object({
  kktCase: z.enum(kktCases).nullable(),
  className: z.string().nullable(),
  search: z.string().max(1000),
  /** Null sorts by slack, the largest first. */
  sort: z.object({ column: z.number().int().min(0), descending: z.boolean() }).nullable()
})
export type VectorQuery = z.infer<typeof vectorQuerySchema>

export interface VectorListing {
  /** `largest` is the maximum absolute value in a column computed from the fit. Null for text and for data columns. */
  columns: { label: string; numeric: boolean; largest: number | null }[]
  /** The matching lines of the vector table, in order. `rows` has the data row of each line. */
  lines: Int32Array
  rows: Int32Array
  total: number
  /** The data rows that are furthest on the wrong side of the boundary, or outside the tube. The worst comes first. */
  suspects: number[]
  /** The number of rows in the model's data. */
  rowCount: number
}

function sortLines(vectors: VectorTable, sort: VectorQuery['sort']): Int32Array {
  const { fitColumns, dataColumns, rows, slack, table } = vectors
  const slackColumn = numberColumn('', slack)
  if (!sort) return sortRows(slackColumn, true)
  const dataColumn = dataColumns[sort.column - fitColumns.length]
  if (!dataColumn) return sortRows(fitColumns[sort.column] ?? slackColumn, sort.descending)
  const [byLine] = takeRows({ ...table, columns: [dataColumn] }, rows).columns
  return sortRows(byLine, sort.descending)
}

function maxAbsoluteValue(column: Column): number | null {
  if (column.type !== 'number') return null
  return column.values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0)
}

export async function listVectors(
  vectors: VectorTable,
  { kktCase, className, search, sort }: VectorQuery,
  work: Work
): Promise<VectorListing> {
  const { table, rows, cases, fitColumns, dataColumns, slack } = vectors
  const targetColumn = fitColumns[0]
  const foundRows = search.trim() ? new Set(await listRows(table, { search, filters: [] }, rows, work)) : null
  const lines = sortLines(vectors, sort).filter(
    (line) =>
      (kktCase === null || kktCases[cases[line]] === kktCase) &&
      (className === null || cellAt(targetColumn, line) === className) &&
      (foundRows === null || foundRows.has(rows[line]))
  )
  const wrongLines = allRows(rows.length).filter((line) => kktCases[cases[line]] === 'wrong')
  wrongLines.sort((a, b) => slack[b] - slack[a])
  return {
    columns: [...fitColumns, ...dataColumns].map((column, at) => {
      const isUsersColumn = column === targetColumn || at >= fitColumns.length
      return {
        label: column.name,
        numeric: column.type === 'number',
        largest: isUsersColumn ? null : maxAbsoluteValue(column)
      }
    }),
    lines,
    rows: lines.map((line) => rows[line]),
    total: rows.length,
    suspects: Array.from(wrongLines.subarray(0, MAX_SUSPECTS), (line) => rows[line]),
    rowCount: table.rowCount
  }
}

/** Returns a line's cells, from `firstColumn` up to but not including `endColumn`. */
export function vectorCells(
  { fitColumns, dataColumns, rows }: VectorTable,
  line: number,
  firstColumn = 0,
  endColumn = Infinity
): Cell[] {
  const firstDataColumn = Math.max(0, firstColumn - fitColumns.length)
  const endDataColumn = Math.max(0, endColumn - fitColumns.length)
  return [
    ...fitColumns.slice(firstColumn, endColumn).map((column) => cellAt(column, line)),
    ...dataColumns.slice(firstDataColumn, endDataColumn).map((column) => cellAt(column, rows[line]))
  ]
}

const exportedNames = new Map([
  ['λ', 'lambda'],
  ['λ − λ*', 'lambda'],
  ['β', 'beta'],
  ['KKT case', 'kkt_case']
])

/**
 * Yields the header, then the lines in batches. Row numbers start at 1. An added column is renamed if the data has a
 * column of the same name.
 */
export function exportedVectors(vectors: VectorTable, lines: Int32Array, work: Work): OutputRows {
  const { model, table, fitColumns, dataColumns, rows } = vectors
  const freeName = uniqueNamer(table.columns.map(({ name }) => name))
  const addedNames = fitColumns
    .slice(1)
    .map(({ name }) => freeName(exportedNames.get(name) ?? name.toLowerCase()))
  const firstName = needsTarget(model.fittedTarget) ? fitColumns[0].name : freeName('rank')

  async function* batches(): AsyncGenerator<Cell[][]> {
    const batchLines = Math.ceil(CELLS_PER_BATCH / (fitColumns.length + dataColumns.length))
    for (let first = 0; first < lines.length; first += batchLines) {
      work.report({ message: 'Writing the support vectors', fraction: first / lines.length })
      await work.checkpoint()
      const batch = lines.subarray(first, first + batchLines)
      yield Array.from(batch, (line) => [rows[line] + 1, ...vectorCells(vectors, line)])
    }
  }
  return {
    names: [freeName('row'), firstName, ...addedNames, ...dataColumns.map(({ name }) => name)],
    types: ['integer', ...[...fitColumns, ...dataColumns].map(cellTypeOf)],
    batches: batches()
  }
}
