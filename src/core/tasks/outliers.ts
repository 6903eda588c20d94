// Finding unusual rows with the one-class SVM (Schölkopf and others 2001).
import { MarginError } from '../errors'
import { counted } from '../phrases'
import { allRows, cellAt, type Column, hasLevels, isMissing, MISSING } from '../table/table'
import { twoClassDecision } from './class-rule'
import { indexOfClass, readClassTarget } from './class-target'
import { outlierClasses } from './fitted-target'
import { trainingWeights } from './row-weights'
import type { OutlierTarget } from './target'
import type { Learner } from './task'

export const DEFAULT_OUTLIER_SHARE = 0.05

export const outliers: Learner<'outliers'> = {
  readTarget(column, rows, positive) {
    const rowCount = hasLevels(column) ? column.codes.length : column.values.length
    return outlierTarget(rowCount, readKnownCases(column, rows, positive, rowCount))
  },
  canTrainOn: () => true,
  formulate: (target, rows, { nu }) => ({
    fittedTarget: { task: 'outliers', name: target.name, flagged: 0 },
    formulation: {
      kind: 'one-class',
      rows: rows.length,
      nu: nu ?? DEFAULT_OUTLIER_SHARE,
      rowWeights: trainingWeights(target, rows)
    }
  }),
  responses: () => [],
  marksDepartures: true,
  decision: (_fitted, rule) => twoClassDecision(outlierClasses, rule),
  usualGoal: 'rocAuc'
}

export function outlierTarget(rowCount: number, known: OutlierTarget['known']): OutlierTarget {
  return { task: 'outliers', name: 'Unusual rows', rows: allRows(rowCount), known }
}

/**
 * Reads a column that identifies known cases. `rows` lists the rows in which it is not missing.
 *
 * If the column has one value and is otherwise blank, that value identifies a case. Otherwise the class that the user
 * named does, or by default the positive one of two classes.
 */
function readKnownCases(
  column: Column,
  rows: Int32Array,
  positive: string | null,
  rowCount: number
): OutlierTarget['known'] {
  const firstValue = cellAt(column, rows[0])
  const isOneValueAmongBlanks =
    rows.length < rowCount && rows.every((row) => cellAt(column, row) === firstValue)
  if (isOneValueAmongBlanks) {
    const labels = allRows(rowCount).map((row) => (isMissing(column, row) ? 0 : 1))
    return { column: column.name, mark: String(firstValue), labels }
  }
  const { classes, labels } = readClassTarget(column, rows, positive)
  if (classes.length > 2 && positive === null)
    throw new MarginError(
      'bad-target',
      `“${column.name}” has ${counted(classes.length, 'value')}, so it does not say which rows are known cases. Choose a column with two values, such as yes and no.`,
      { remedies: [{ label: 'Do without known cases', change: { target: '', task: 'outliers' } }] }
    )
  const caseLabel = positive === null ? 1 : indexOfClass(column.name, classes, positive)
  const caseLabels = labels.map((label) => {
    if (label === MISSING) return MISSING
    return label === caseLabel ? 1 : 0
  })
  return { column: column.name, mark: classes[caseLabel], labels: caseLabels }
}
