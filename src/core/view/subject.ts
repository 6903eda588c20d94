import { encodeRows } from '../features/encode'
import { joined } from '../numeric/arrays'
import type { Matrix } from '../numeric/matrix'
import type { Model } from '../pipeline/model'
import { stratifiedSample } from '../splits/split'
import { scoreMatrix } from '../svm/simd/decide'
import type { Table } from '../table/table'
import type { Target } from '../tasks/target'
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
export interface Subject extends Fitted {
  target: Target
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
export function actualOf(model: Model, target: Target, rows: Int32Array): Float64Array {
  if (target.task === 'regress') return Float64Array.from(rows, (row) => target.values[row])
  const places = target.classes.map((name) => classesOf(model).indexOf(name))
  return Float64Array.from(rows, (row) => places[target.labels[row]])
}

export async function subjectOf({ model, table }: Fitted, work: Work): Promise<Subject> {
  const { trainingRows, holdoutRows } = model.data
  const roles = new Uint8Array(table.rowCount)
  for (const row of trainingRows) roles[row] = Role.training
  for (const row of holdoutRows) roles[row] = Role.heldOut
  const target = readTarget(table, model.settings)
  const size = mostPoints(model.svm.machines.length)
  const rows = stratifiedSample(
    target,
    target.rows.filter((row) => roles[row] !== Role.unused),
    size,
    model.settings.seed
  )
  const matrix = encodeRows(model.preparation, table, rows)
  const scores = await scoreMatrix(model.svm, matrix, work)
  const fittedTargets = { actual: actualOf(model, target, rows), predicted: outcomesOf(model, scores) }
  return { model, table, target, rows, drawn: rows.length, matrix, scores, roles, ...fittedTargets }
}

export function subjectBytes({ matrix, scores, roles }: Subject): number {
  return matrix.values.byteLength + scores.byteLength + 9 * roles.length
}

/** Adds those of the fit's rows that the sample lacks. */
export async function withRows(subject: Subject, wanted: number[], work: Work): Promise<Subject> {
  const { model, table, target, roles, matrix } = subject
  const known = new Set(wanted.length > 0 ? subject.rows : [])
  const added = Int32Array.from(new Set(wanted)).filter((row) => roles[row] > Role.unused && !known.has(row))
  if (added.length === 0) return subject
  const more = encodeRows(model.preparation, table, added)
  const rows = Int32Array.from([...subject.rows, ...added])
  const scores = joined<Float64Array>(
    [subject.scores, await scoreMatrix(model.svm, more, work)],
    Float64Array
  )
  const fittedTargets = { actual: actualOf(model, target, rows), predicted: outcomesOf(model, scores) }
  return {
    ...subject,
    rows,
    matrix: {
      ...matrix,
      rows: rows.length,
      values: joined<Float64Array>([matrix.values, more.values], Float64Array)
    },
    scores,
    ...fittedTargets
  }
}
