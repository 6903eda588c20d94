// Chooses the rows that a model's pictures show, and scores them once for all the views.
import { concatenate } from '../numeric/arrays'
import { type Matrix, matrixBytes, sliceMatrixRows } from '../numeric/matrix'
import type { Model } from '../pipeline/model'
import { flaggedAsTarget, selfSupportByRow } from '../pipeline/outliers'
import { encodeFittedTableRows } from '../pipeline/training'
import { holdoutSplit, stratifiedSample } from '../splits/split'
import { scoreMatrix } from '../svm/simd/scoring'
import type { Table } from '../table/table'
import { byTask, findsOutliers } from '../tasks/by-task'
import type { ClassTarget, NumberTarget, Target } from '../tasks/target'
import { readTarget } from '../tasks/tasks'
import type { Work } from '../work'
import { classesOf, outcomesOf } from './decision'
import { maxPoints } from './picture'

/** A model with the table that it was fitted on. */
export interface ModelWithTable {
  model: Model
  table: Table
}

/** The rows that a model's pictures show, with their scores and predictions. */
export interface ScoredSample extends ModelWithTable {
  /** For a model of unusual rows, the target's classes say which rows are flagged. */
  target: ClassTarget | NumberTarget
  /** For a model of unusual rows, 1 for each table row that is a known case, and otherwise 0. */
  knownCases?: Int32Array
  rows: Int32Array
  /**
   * The first `sampledCount` of `rows` are the fit's rows, or a seeded sample of them. The rest come from
   * `addRowsToSample`.
   */
  sampledCount: number
  matrix: Matrix
  /** Each row's score in each machine, row by row. */
  scores: Float64Array
  /**
   * Each row's target value, or its index among the model's classes. The index is −1 for a class that the model lacks.
   */
  actual: Float64Array
  predicted: Int32Array | Float64Array
  /** Each table row's `Role`. */
  roles: Uint8Array
}

export const Role = { unused: 0, training: 1, heldOut: 2 }

/** Returns the rows' target values, or their indexes among the model's classes. */
export function actualValues(
  model: Model,
  target: ClassTarget | NumberTarget,
  rows: Int32Array
): Float64Array {
  return byTask(target, {
    classify({ classes, labels }) {
      const modelLabels = classes.map((name) => classesOf(model).indexOf(name))
      return Float64Array.from(rows, (row) => modelLabels[labels[row]])
    },
    regress: ({ values }) => Float64Array.from(rows, (row) => values[row])
  })
}

export async function scoreSample({ model, table }: ModelWithTable, work: Work): Promise<ScoredSample> {
  const { settings, data } = model
  const tableTarget = readTarget(table, settings)
  // A refitted model has learnt from the held-out rows too, but they are still the ones that it was evaluated on.
  const holdoutRows = settings.refit ? holdoutSplit(table, tableTarget, settings).test : data.holdoutRows
  const roles = new Uint8Array(table.rowCount)
  for (const row of data.trainingRows) roles[row] = Role.training
  for (const row of holdoutRows) roles[row] = Role.heldOut

  const target = await byTask<Target, ScoredSample['target'] | Promise<ClassTarget>>(tableTarget, {
    classify: (classTarget) => classTarget,
    regress: (numberTarget) => numberTarget,
    outliers: (outlierTarget) => flaggedAsTarget(model, table, outlierTarget, work)
  })
  const knownCases = findsOutliers(tableTarget) ? tableTarget.known?.labels : undefined
  const usedRows = target.rows.filter((row) => roles[row] !== Role.unused)
  const rows = stratifiedSample(target, usedRows, maxPoints(model.svm.machines.length), settings.seed)
  return scoreRows({ model, table, target, knownCases, rows, sampledCount: rows.length, roles }, work)
}

/**
 * Encodes, scores and predicts a sample's rows. `earlierScores` has the scores of the first rows, which are not scored
 * again.
 */
async function scoreRows(
  sample: Omit<ScoredSample, 'matrix' | 'scores' | 'actual' | 'predicted'>,
  work: Work,
  earlierScores: Float64Array = new Float64Array()
): Promise<ScoredSample> {
  const { model, table, target, rows } = sample
  const matrix = encodeFittedTableRows(model, table, target, rows)
  const firstNewRow = earlierScores.length / model.svm.machines.length
  const newScores = await scoreMatrix(model.svm, sliceMatrixRows(matrix, firstNewRow, Infinity), work)
  if (findsOutliers(model.fittedTarget)) {
    // A training row is scored as if it were new, without the contribution of its own support vector.
    const selfSupport = selfSupportByRow(model)
    for (let at = 0; at < newScores.length; at++)
      newScores[at] += selfSupport.get(rows[firstNewRow + at]) ?? 0
  }
  const scores = concatenate([earlierScores, newScores], Float64Array)
  return {
    ...sample,
    matrix,
    scores,
    actual: actualValues(model, target, rows),
    predicted: outcomesOf(model, scores)
  }
}

/** Estimates a sample's memory. Each table row takes a byte for its role, and up to eight for its target. */
export function sampleBytes({ matrix, scores, roles }: ScoredSample): number {
  return matrixBytes(matrix) + scores.byteLength + 9 * roles.length
}

/** Adds table rows to the sample. Skips rows that are already in it, and rows that the fit did not use. */
export async function addRowsToSample(
  sample: ScoredSample,
  rows: number[],
  work: Work
): Promise<ScoredSample> {
  if (rows.length === 0) return sample
  const present = new Set(sample.rows)
  const added = Int32Array.from(new Set(rows)).filter(
    (row) => sample.roles[row] > Role.unused && !present.has(row)
  )
  if (added.length === 0) return sample
  return scoreRows({ ...sample, rows: Int32Array.of(...sample.rows, ...added) }, work, sample.scores)
}
