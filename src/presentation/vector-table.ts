// The support vectors as a table: each has the values computed by the fit, followed by its row of the data.
// A "line" is a row of this table, and a "row" is one of the data. An "entry" is one support vector in one machine,
// as `VectorScores` lists them.
import type { UnusualRow } from '#core/explain/unusual'
import type { VectorScores } from '#core/explain/vector-scores'
import { tabulate } from '#core/numeric/arrays'
import { tableRowOfVector } from '#core/pipeline/model'
import { isOnBasis, kktCases, type Machine } from '#core/svm/svm'
import { allRows, type Column, columnNamed, hasLevels, type NumberColumn } from '#core/table/table'
import { hasClasses, isRegression } from '#core/tasks/by-task'
import { type FittedTarget, valuesFromScores } from '#core/tasks/fitted-target'
import { readTarget } from '#core/tasks/tasks'
import { classesOf, machineIndexOf, pairNamed } from '#core/view/decision'
import { tubeOf } from '#core/view/tube'
import type { ModelWithTable } from '#core/view/scored-sample'
import { kktCaseNames } from './model'
import { describeReasons } from './reasons'

/** A table with one line for each support vector. */
export interface VectorTable extends ModelWithTable {
  /** Each line's row in the data. */
  rows: Int32Array
  /** The columns computed from the fit, indexed by line. The first is the target, or the rank of an unusual row. */
  fitColumns: Column[]
  /** The data's other columns, indexed by row. */
  dataColumns: Column[]
  /** Each line's KKT case, as an index into `kktCases`. */
  cases: Int32Array
  slack: Float64Array
}

/** The fit's values for each line. */
interface LineValues {
  machines: Machine[]
  coefficients: Float64Array
  scores: Float64Array
  signs: Float64Array
}

type FitColumns = Pick<VectorTable, 'fitColumns' | 'slack'>

export function numberColumn(name: string, values: Float64Array): NumberColumn {
  return { name, type: 'number', values }
}

/**
 * Returns each entry's label yᵢ = ±1. It equals the coefficient's sign, except in a fit on a basis, where it is read
 * from the data.
 */
function entrySigns(
  { model, table }: ModelWithTable,
  { vectors, machines, places }: VectorScores
): Float64Array {
  const { svm } = model
  const target = isOnBasis(svm) ? readTarget(table, model.settings) : null
  return tabulate(vectors.length, (entry) => {
    const { pair, coefficients } = svm.machines[machines[entry]]
    if (!pair || !hasClasses(target)) return Math.sign(coefficients[places[entry]])
    const className = target.classes[target.labels[tableRowOfVector(model, vectors[entry])]]
    return className === classesOf(model)[pair[1]] ? 1 : -1
  })
}

/** Returns the entries of one machine. If `machine` is null, returns each vector's entry with the smallest margin. */
function chooseEntries(
  { vectors, machines, scores }: VectorScores,
  signs: Float64Array,
  machine: number | null
): number[] {
  const margin = (entry: number): number => signs[entry] * scores[entry]
  const chosen: number[] = []
  for (let entry = 0; entry < vectors.length; entry++) {
    if (machine !== null && machines[entry] !== machine) continue
    // The entries of one vector are consecutive.
    const last = chosen.length - 1
    if (last < 0 || vectors[chosen[last]] !== vectors[entry]) chosen.push(entry)
    else if (margin(entry) < margin(chosen[last])) chosen[last] = entry
  }
  return chosen
}

function regressionColumns(
  { model }: ModelWithTable,
  fittedTarget: FittedTarget & { task: 'regress' },
  actual: Float64Array,
  { scores, coefficients }: LineValues
): FitColumns {
  const predicted = valuesFromScores(fittedTarget, scores)
  const residuals = actual.map((value, line) => value - predicted[line])
  const tubeAt = tubeOf(model, fittedTarget)
  const slack = residuals.map((residual, line) => {
    const [widthBelow, widthAbove] = tubeAt(predicted[line])
    return Math.max(0, Math.abs(residual) - (residual > 0 ? widthAbove : widthBelow))
  })
  const fitColumns = [
    numberColumn(fittedTarget.name, actual),
    numberColumn(isOnBasis(model.svm) ? 'β' : 'λ − λ*', coefficients),
    numberColumn('Predicted', predicted),
    numberColumn('Slack', slack),
    numberColumn('Residual', residuals)
  ]
  return { fitColumns, slack }
}

function classColumns(
  { model }: ModelWithTable,
  { machines, coefficients, scores, signs }: LineValues
): FitColumns {
  const classes = classesOf(model)
  /** A machine's pair of classes has the negative one first. */
  function classColumn(name: string, takesPositive: (sign: number) => boolean): Column {
    const codes = Int32Array.from(
      machines,
      ({ pair }, line) => pair?.[takesPositive(signs[line]) ? 1 : 0] ?? 0
    )
    return { name, type: 'category', codes, levels: classes }
  }
  const margins = scores.map((score, line) => signs[line] * score)
  const slack = margins.map((margin) => Math.max(0, 1 - margin))
  const distances = margins.map((margin, line) => margin / machines[line].certificate.weightNorm)

  const fitColumns = [classColumn(model.fittedTarget.name, (sign) => sign > 0)]
  if (classes.length > 2) fitColumns.push(classColumn('Against', (sign) => sign <= 0))
  fitColumns.push(
    isOnBasis(model.svm) ? numberColumn('β', coefficients) : numberColumn('λ', coefficients.map(Math.abs)),
    numberColumn('Score', scores),
    numberColumn('Slack', slack),
    numberColumn('Distance', distances)
  )
  return { fitColumns, slack }
}

/** Builds the table. If `pairNames` is set, only the machine for that pair of classes is listed. */
export function vectorTable(
  fitted: ModelWithTable,
  vectorScores: VectorScores,
  pairNames: [string, string] | null
): VectorTable {
  const { model, table } = fitted
  const { fittedTarget, svm } = model
  const pair = pairNamed(model, pairNames)
  const signs = entrySigns(fitted, vectorScores)
  const entries = chooseEntries(vectorScores, signs, pair && machineIndexOf(classesOf(model).length, ...pair))

  const { places } = vectorScores
  const machines = entries.map((entry) => svm.machines[vectorScores.machines[entry]])
  const rows = Int32Array.from(entries, (entry) => tableRowOfVector(model, vectorScores.vectors[entry]))
  const cases = Int32Array.from(entries, (entry, line) => machines[line].cases[places[entry]])
  const lineValues: LineValues = {
    machines,
    coefficients: Float64Array.from(entries, (entry, line) => machines[line].coefficients[places[entry]]),
    scores: Float64Array.from(entries, (entry) => vectorScores.scores[entry]),
    signs: Float64Array.from(entries, (entry) => signs[entry])
  }

  const target = columnNamed(table, fittedTarget.name)
  let columns: FitColumns
  if (isRegression(fittedTarget) && !hasLevels(target)) {
    const actual = Float64Array.from(rows, (row) => target.values[row])
    columns = regressionColumns(fitted, fittedTarget, actual, lineValues)
  } else {
    columns = classColumns(fitted, lineValues)
  }
  const caseNames = kktCases.map((kktCase) => kktCaseNames(fittedTarget.task)[kktCase])
  columns.fitColumns.push({ name: 'KKT case', type: 'category', codes: cases, levels: caseNames })
  return {
    ...fitted,
    ...columns,
    rows,
    cases,
    dataColumns: table.columns.filter((column) => column !== target)
  }
}

/** A one-class model lists its flagged rows in place of its support vectors. `ranked` has the most unusual first. */
export function unusualTable(fitted: ModelWithTable, ranked: UnusualRow[]): VectorTable {
  const { table, model } = fitted
  const rows = Int32Array.from(ranked, ({ row }) => row)
  const scores = Float64Array.from(ranked, ({ score }) => score)
  const ranks = scores.map((_, line) => line + 1)
  const reasons = ranked.map((unusual) => describeReasons(unusual.reasons))
  const fitColumns: Column[] = [
    numberColumn('Rank', ranks),
    numberColumn('Score', scores),
    { name: 'Why', type: 'text', levels: reasons, codes: allRows(reasons.length) }
  ]
  // The column that marks the known cases, if there is one, comes first.
  const marksKnownCases = ({ name }: Column): boolean => name === model.settings.target
  const dataColumns = [
    ...table.columns.filter(marksKnownCases),
    ...table.columns.filter((column) => !marksKnownCases(column))
  ]
  return { ...fitted, rows, fitColumns, dataColumns, cases: new Int32Array(rows.length), slack: scores }
}
