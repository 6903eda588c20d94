// The support vectors as a table: what the fit says of each, then its own record.
import { z } from 'zod'
import type { UnusualRow } from '#core/explain/unusual'
import type { VectorScores } from '#core/explain/vector-scores'
import { listRows } from '#core/explore/list-rows'
import { sortRows } from '#core/explore/sort-rows'
import { tabulate } from '#core/numeric/arrays'
import { tableRowOfVector } from '#core/pipeline/model'
import { nameGiver } from '#core/predict/name-giver'
import { isOnBasis, kktCases } from '#core/svm/svm'
import {
  allRows,
  type Cell,
  cellAt,
  type Column,
  columnNamed,
  hasLevels,
  type NumberColumn
} from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { findsOutliers, hasClasses, isRegression } from '#core/tasks/by-task'
import { valueOf } from '#core/tasks/fitted-target'
import { readTarget } from '#core/tasks/tasks'
import { classesOf, machineOf, pairNamed } from '#core/view/decision'
import { tubeOf } from '#core/view/plane-shapes'
import type { Fitted } from '#core/view/scored-sample'
import type { Work } from '#core/work'
import { kktCaseNames } from '#presentation/model'
import { describeReasons } from './reasons'

export const vectorQuerySchema = z.object({
  kktCase: z.enum(kktCases).nullable(),
  className: z.string().nullable(),
  search: z.string().max(1000),
  /** Null puts the largest slack first. */
  sort: z.object({ column: z.number().int().min(0), descending: z.boolean() }).nullable()
})
export type VectorQuery = z.infer<typeof vectorQuerySchema>

/** One line for each support vector. */
export interface VectorTable extends Fitted {
  /** Each line's row in the table. */
  rows: Int32Array
  /** By line. The first is the target. */
  measures: Column[]
  /** The table's other columns, by row. */
  record: Column[]
  cases: Int32Array
  slack: Float64Array
}

export interface VectorListing {
  /** `largest` is the size of a measure's numbers. It is null for text, and for the user's own columns. */
  columns: { label: string; numeric: boolean; largest: number | null }[]
  /** The lines that match, in order, and their rows. */
  lines: Int32Array
  rows: Int32Array
  total: number
  /** The rows deepest on the wrong side, or furthest outside the tube; the worst first. */
  suspects: number[]
  /** Of the table that the rows are counted in. */
  rowCount: number
}

const MOST_SUSPECTS = 5
const CELLS_PER_BATCH = 100_000

const numbers = (name: string, values: Float64Array): NumberColumn => ({ name, type: 'number', values })

/** Each place's yᵢ. On a basis, a coefficient can have either sign in either class. */
function signsOf({ model, table }: Fitted, { vectors, machines, places }: VectorScores): Float64Array {
  const { svm } = model
  const target = isOnBasis(svm) ? readTarget(table, model.settings) : null
  return tabulate(vectors.length, (at) => {
    const { pair, coefficients } = svm.machines[machines[at]]
    if (!pair || !target || !hasClasses(target)) return Math.sign(coefficients[places[at]])
    const own = target.classes[target.labels[tableRowOfVector(model, vectors[at])]]
    return own === classesOf(model)[pair[1]] ? 1 : -1
  })
}

/** The places in one machine or, with none, each vector's worst. */
function chosenScores(
  { vectors, machines, scores }: VectorScores,
  signs: Float64Array,
  machine: number | null
): number[] {
  const margin = (at: number): number => signs[at] * scores[at]
  const chosen: number[] = []
  for (let at = 0; at < vectors.length; at++) {
    if (machine !== null && machines[at] !== machine) continue
    const last = chosen.length - 1
    if (last < 0 || vectors[chosen[last]] !== vectors[at]) chosen.push(at)
    else if (margin(at) < margin(chosen[last])) chosen[last] = at
  }
  return chosen
}

export function vectorTable(
  fitted: Fitted,
  vectorScores: VectorScores,
  pairNames: [string, string] | null
): VectorTable {
  const { model, table } = fitted
  const { fittedTarget, svm } = model
  const classes = classesOf(model)
  const pair = pairNamed(model, pairNames)
  const signs = signsOf(fitted, vectorScores)
  const chosen = chosenScores(vectorScores, signs, pair && machineOf(classes.length, ...pair))
  const machines = chosen.map((at) => svm.machines[vectorScores.machines[at]])
  const coefficients = Float64Array.from(
    chosen,
    (at, line) => machines[line].coefficients[vectorScores.places[at]]
  )
  const scores = Float64Array.from(chosen, (at) => vectorScores.scores[at])
  const rows = Int32Array.from(chosen, (at) => tableRowOfVector(model, vectorScores.vectors[at]))
  const cases = Int32Array.from(chosen, (at, line) => machines[line].cases[vectorScores.places[at]])
  const caseColumn: Column = {
    name: 'KKT case',
    type: 'category',
    codes: cases,
    levels: kktCases.map((name) => kktCaseNames(fittedTarget.task)[name])
  }
  const target = columnNamed(table, fittedTarget.name)
  const shared = { ...fitted, rows, cases, record: table.columns.filter((column) => column !== target) }

  if (isRegression(fittedTarget) && !hasLevels(target)) {
    const actual = Float64Array.from(rows, (row) => target.values[row])
    const predicted = scores.map((score) => valueOf(fittedTarget, score))
    const residuals = actual.map((value, line) => value - predicted[line])
    const tube = tubeOf(model, fittedTarget)
    const slack = residuals.map((residual, line) =>
      Math.max(0, Math.abs(residual) - tube(predicted[line])[Number(residual > 0)])
    )
    const measures = [
      numbers(fittedTarget.name, actual),
      numbers(isOnBasis(svm) ? 'β' : 'λ − λ*', coefficients),
      numbers('Predicted', predicted),
      numbers('Slack', slack),
      numbers('Residual', residuals),
      caseColumn
    ]
    return { ...shared, slack, measures }
  }
  const side = (name: string, own: boolean): Column => {
    const codes = Int32Array.from(
      machines,
      (machine, line) => machine.pair?.[Number(signs[chosen[line]] > 0 === own)] ?? 0
    )
    return { name, type: 'category', codes, levels: classes }
  }
  const margins = scores.map((score, line) => signs[chosen[line]] * score)
  const slack = margins.map((margin) => Math.max(0, 1 - margin))
  const measures = [
    side(fittedTarget.name, true),
    ...(classes.length > 2 ? [side('Against', false)] : []),
    isOnBasis(svm) ? numbers('β', coefficients) : numbers('λ', coefficients.map(Math.abs)),
    numbers('Score', scores),
    numbers('Slack', slack),
    numbers(
      'Distance',
      margins.map((margin, line) => margin / machines[line].certificate.weightNorm)
    ),
    caseColumn
  ]
  return { ...shared, slack, measures }
}

/** One class's support vectors are its flagged rows. `ranked` has the most unusual first. */
export function unusualTable(fitted: Fitted, ranked: UnusualRow[]): VectorTable {
  const { table, model } = fitted
  const scores = Float64Array.from(ranked, ({ score }) => score)
  const why = ranked.map(({ reasons }) => describeReasons(reasons))
  const measures: Column[] = [
    numbers(
      'Rank',
      scores.map((_, line) => line + 1)
    ),
    numbers('Score', scores),
    { name: 'Why', type: 'text', levels: why, codes: allRows(why.length) }
  ]
  const isKnown = ({ name }: Column): number => Number(name === model.settings.target)
  const record = table.columns.toSorted((a, b) => isKnown(b) - isKnown(a))
  const rows = Int32Array.from(ranked, ({ row }) => row)
  return { ...fitted, rows, measures, record, cases: new Int32Array(rows.length), slack: scores }
}

function orderOf(
  { measures, record, rows, slack, table }: VectorTable,
  sort: VectorQuery['sort']
): Int32Array {
  const { column, descending } = sort ?? { column: Infinity, descending: true }
  const own = record[column - measures.length]
  const sorted = own
    ? takeRows({ ...table, columns: [own] }, rows).columns[0]
    : (measures[column] ?? numbers('', slack))
  return sortRows(sorted, descending)
}

export async function listVectors(
  vectors: VectorTable,
  { kktCase, className, search, sort }: VectorQuery,
  work: Work
): Promise<VectorListing> {
  const { table, rows, cases, measures, record, slack } = vectors
  const found = search.trim() ? new Set(await listRows(table, { search, filters: [] }, rows, work)) : null
  const lines = orderOf(vectors, sort).filter(
    (line) =>
      (kktCase === null || kktCases[cases[line]] === kktCase) &&
      (className === null || cellAt(measures[0], line) === className) &&
      (found?.has(rows[line]) ?? true)
  )
  const wrong = allRows(rows.length).filter((line) => kktCases[cases[line]] === 'wrong')
  return {
    columns: [...measures, ...record].map((column, at) => ({
      label: column.name,
      numeric: column.type === 'number',
      largest:
        column.type === 'number' && at > 0 && at < measures.length
          ? column.values.reduce((most, value) => Math.max(most, Math.abs(value)), 0)
          : null
    })),
    lines,
    rows: lines.map((line) => rows[line]),
    total: rows.length,
    suspects: Array.from(
      wrong.sort((a, b) => slack[b] - slack[a]).subarray(0, MOST_SUSPECTS),
      (line) => rows[line]
    ),
    rowCount: table.rowCount
  }
}

/** A line's cells, from `firstColumn` and before `endColumn`. */
export function vectorCells(
  { measures, record, rows }: VectorTable,
  line: number,
  firstColumn = 0,
  endColumn = Infinity
): Cell[] {
  const [from, before] = [firstColumn, endColumn].map((column) => Math.max(0, column - measures.length))
  return [
    ...measures.slice(firstColumn, endColumn).map((column) => cellAt(column, line)),
    ...record.slice(from, before).map((column) => cellAt(column, rows[line]))
  ]
}

const exportedNames = new Map([
  ['λ', 'lambda'],
  ['λ − λ*', 'lambda'],
  ['β', 'beta'],
  ['KKT case', 'kkt_case']
])

/** The header, then the lines in batches. Rows count from 1, and no added column takes a name of the user's. */
export async function* exportedVectors(
  vectors: VectorTable,
  lines: Int32Array,
  work: Work
): AsyncGenerator<Cell[][]> {
  const { table, measures, record, rows } = vectors
  const free = nameGiver(table.columns.map(({ name }) => name))
  const added = measures.slice(1).map(({ name }) => free(exportedNames.get(name) ?? name.toLowerCase()))
  const leading = findsOutliers(vectors.model.fittedTarget) ? free('rank') : measures[0].name
  yield [[free('row'), leading, ...added, ...record.map(({ name }) => name)]]
  const batch = Math.ceil(CELLS_PER_BATCH / (measures.length + record.length))
  for (let first = 0; first < lines.length; first += batch) {
    work.report({ message: 'Writing the support vectors', fraction: first / lines.length })
    await work.checkpoint()
    yield Array.from(lines.subarray(first, first + batch), (line) => [
      rows[line] + 1,
      ...vectorCells(vectors, line)
    ])
  }
}
