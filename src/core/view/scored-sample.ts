import { joined } from '../numeric/arrays'
import { type Matrix, matrixBytes, matrixRows } from '../numeric/matrix'
import type { Model } from '../pipeline/model'
import { flaggedAsTarget, ownSupport } from '../pipeline/outliers'
import { encodeOwnRows } from '../pipeline/training'
import { holdoutSplit, stratifiedSample } from '../splits/split'
import { scoreMatrix } from '../svm/simd/decide'
import type { Table } from '../table/table'
import { byTask, findsOutliers } from '../tasks/by-task'
import type { ClassTarget, NumberTarget } from '../tasks/target'
import { readTarget } from '../tasks/tasks'
import type { Work } from '../work'
import { classesOf, outcomesOf } from './decision'
import { mostPoints } from './picture'

/** A model with the table that it was fitted on. */
export interface Fitted {
  model: Model
  table: Table
}

/** The rows that a model's pictures show, with what the model makes of each. */
export interface ScoredSample extends Fitted {
  /** For unusual rows, which of them are flagged. */
  target: ClassTarget | NumberTarget
  /** Unusual rows: by table row, 1 for a known case. */
  known?: Int32Array
  rows: Int32Array
  /** The first this many are the fit's rows, or a seeded sample of them. Any others were asked for. */
  drawn: number
  matrix: Matrix
  /** Rows × machines. */
  scores: Float64Array
  /** A place among the model's classes, −1 if it has none; or the target's value. */
  actual: Float64Array
  predicted: Int32Array | Float64Array
  /** By table row. */
  roles: Uint8Array
}

export const Role = { unused: 0, training: 1, heldOut: 2 }

/** The rows' own classes, as places among the model's, or their values. */
export function actualOf(model: Model, target: ClassTarget | NumberTarget, rows: Int32Array): Float64Array {
  return byTask(target, {
    classify({ classes, labels }) {
      const places = classes.map((name) => classesOf(model).indexOf(name))
      return Float64Array.from(rows, (row) => places[labels[row]])
    },
    regress: ({ values }) => Float64Array.from(rows, (row) => values[row])
  })
}

export async function scoredSample({ model, table }: Fitted, work: Work): Promise<ScoredSample> {
  const { settings, data } = model
  const read = readTarget(table, settings)
  // A refitted model has learnt from the held-out rows too, but they are still the ones that its score is from.
  const holdoutRows = settings.refit ? holdoutSplit(table, read, settings).test : data.holdoutRows
  const roles = new Uint8Array(table.rowCount)
  for (const row of data.trainingRows) roles[row] = Role.training
  for (const row of holdoutRows) roles[row] = Role.heldOut
  const [target, known] = findsOutliers(read)
    ? [await flaggedAsTarget(model, table, read, work), read.known?.labels]
    : [read]
  const used = target.rows.filter((row) => roles[row] !== Role.unused)
  const rows = stratifiedSample(target, used, mostPoints(model.svm.machines.length), model.settings.seed)
  return scored({ model, table, target, known, rows, drawn: rows.length, roles }, work)
}

async function scored(
  chosen: Omit<ScoredSample, 'matrix' | 'scores' | 'actual' | 'predicted'>,
  work: Work,
  known: Float64Array = new Float64Array()
): Promise<ScoredSample> {
  const { model, table, target, rows } = chosen
  const matrix = encodeOwnRows(model, table, target, rows)
  const rest = matrixRows(matrix, known.length / model.svm.machines.length, Infinity)
  const own = findsOutliers(model.fittedTarget) ? ownSupport(model) : null
  const added = (await scoreMatrix(model.svm, rest, work)).map(
    (score, at) => score + (own?.get(rows[known.length + at]) ?? 0)
  )
  const scores = joined([known, added], Float64Array)
  return {
    ...chosen,
    matrix,
    scores,
    actual: actualOf(model, target, rows),
    predicted: outcomesOf(model, scores)
  }
}

export function sampleBytes({ matrix, scores, roles }: ScoredSample): number {
  return matrixBytes(matrix) + scores.byteLength + 9 * roles.length
}

/** Adds those of the fit's rows that the sample lacks. */
export async function withRows(sample: ScoredSample, wanted: number[], work: Work): Promise<ScoredSample> {
  const { roles } = sample
  const known = new Set(wanted.length > 0 ? sample.rows : [])
  const added = Int32Array.from(new Set(wanted)).filter((row) => roles[row] > Role.unused && !known.has(row))
  if (added.length === 0) return sample
  return scored({ ...sample, rows: Int32Array.of(...sample.rows, ...added) }, work, sample.scores)
}
