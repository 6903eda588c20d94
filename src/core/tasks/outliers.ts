// The one-class SVM (Schölkopf and others 2001).
import { MarginError } from '../errors'
import { counted } from '../phrases'
import { allRows, cellAt, type Column, MISSING, isMissing } from '../table/table'
import { twoClasses } from './class-rule'
import { classTarget, indexOfClass } from './class-target'
import { outlierClasses } from './fitted-target'
import { trainingWeights } from './row-weights'
import type { OutlierTarget } from './target'
import type { Learner } from './task'

export const USUAL_OUTLIER_SHARE = 0.05

export function outlierTarget(rowCount: number, known: OutlierTarget['known']): OutlierTarget {
  return { task: 'outliers', name: 'Unusual rows', rows: allRows(rowCount), known }
}

/** Two classes, of which the positive one marks a case; one class of several; or one value among blanks. */
function knownCases(
  column: Column,
  rows: Int32Array,
  positive: string | null,
  rowCount: number
): OutlierTarget['known'] {
  const first = cellAt(column, rows[0])
  if (rows.length < rowCount && rows.every((row) => cellAt(column, row) === first))
    return {
      column: column.name,
      mark: String(first),
      labels: allRows(rowCount).map((row) => Number(!isMissing(column, row)))
    }
  const { classes, labels } = classTarget(column, rows, positive)
  if (classes.length > 2 && positive === null)
    throw new MarginError(
      'bad-target',
      `“${column.name}” has ${counted(classes.length, 'value')}, so it does not say which rows are known cases. Choose a column of two, such as yes and no.`,
      { remedies: [{ label: 'Do without known cases', change: { target: '', task: 'outliers' } }] }
    )
  const marked = positive === null ? 1 : indexOfClass(column.name, classes, positive)
  return {
    column: column.name,
    mark: classes[marked],
    labels: labels.map((label) => (label === MISSING ? MISSING : Number(label === marked)))
  }
}

export const outliers: Learner<'outliers', 'classify'> = {
  readTarget(column, rows, positive) {
    const { length } = 'codes' in column ? column.codes : column.values
    return outlierTarget(length, knownCases(column, rows, positive, length))
  },
  canTrainOn: () => true,
  formulate: (target, rows, { nu }) => ({
    fittedTarget: { task: 'outliers', name: target.name, flagged: 0 },
    formulation: {
      kind: 'one-class',
      rows: rows.length,
      nu: nu ?? USUAL_OUTLIER_SHARE,
      rowWeights: trainingWeights(target, rows)
    }
  }),
  predict: (_fitted, rule, scores) => twoClasses({ classes: outlierClasses }, rule, scores),
  usualGoal: 'rocAuc'
}
