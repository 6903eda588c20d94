// What the search for unusual rows adds to a fit: its γ, scores that a row has no say in, and the known cases.
import { valuesAt } from '../numeric/arrays'
import { takeMatrixRows } from '../numeric/matrix'
import { sampleRows, seededRandom } from '../numeric/random'
import type { FitSettings } from '../settings/settings'
import type { Engine, Problem } from '../svm/engine'
import type { Kernel } from '../svm/kernel'
import { allRows, MISSING, type Table } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { type FittedOutliers, type KnownCases, outlierClasses } from '../tasks/fitted-target'
import { metrics } from '../tasks/metrics'
import { USUAL_OUTLIER_SHARE } from '../tasks/outliers'
import { type ClassTarget, countByClass, type OutlierTarget } from '../tasks/target'
import { interpret, testPredictionsOf } from '../tasks/tasks'
import { unreported, type Work } from '../work'
import { type Model, type Predictor, tableRowOfVector } from './model'
import { predictRows } from './predict'

type Fitted = Predictor & Pick<Model, 'data'>

const TRIAL_ROWS = 2000
const MOST_HALVINGS = 12
const LEAST_LEVEL = 1 / 8

/**
 * The frontier lies where a row's mean likeness to the support vectors is ρ / Σλ. A clump of like rows that makes up
 * this share of the flagged ones reaches that alone, and passes for usual. So γ is halved until the share is an eighth.
 */
export async function widenedKernel(
  engine: Engine,
  problem: Problem,
  seed: number,
  work: Work
): Promise<Kernel> {
  const { formulation, matrix } = problem
  let { kernel } = problem
  if (formulation.kind !== 'one-class') return kernel
  const rows = sampleRows(
    allRows(matrix.rows).filter((row) => formulation.rowWeights?.[row] !== 0),
    TRIAL_ROWS,
    seededRandom(seed, 'gamma')
  )
  const rowWeights = formulation.rowWeights && valuesAt(formulation.rowWeights, rows)
  const trial = {
    ...problem,
    matrix: takeMatrixRows(matrix, rows),
    formulation: { ...formulation, rows: rows.length, rowWeights },
    timeLimitSeconds: null
  }
  for (let halvings = 0; halvings < MOST_HALVINGS && 'gamma' in kernel && !work.stopping; halvings++) {
    const [{ coefficients }] = (await engine.train({ ...trial, kernel }, unreported(work))).machines
    if (-1 / coefficients.reduce((sum, value) => sum + value, 0) >= LEAST_LEVEL) break
    kernel = { ...kernel, gamma: kernel.gamma / 2 }
  }
  return kernel
}

/** By table row: how much each support vector lowers its own score, which is λ k(x, x) / ρ with k(x, x) = 1. */
export function ownSupport(model: Fitted): Map<number, number> {
  const [{ vectors, coefficients }] = model.svm.machines
  return new Map(Array.from(vectors, (vector, at) => [tableRowOfVector(model, vector), -coefficients[at]]))
}

/** Scores rows of the model's own table as if each were new. */
async function scoresAsNew(model: Fitted, table: Table, rows: Int32Array, work: Work): Promise<Float64Array> {
  const predictions = await predictRows(model, table, rows, work)
  const own = ownSupport(model)
  const scores = (hasClasses(predictions) && predictions.scores) || new Float64Array(0)
  return scores.map((score, at) => score + (own.get(rows[at]) ?? 0))
}

/** The support vectors, which are the only training rows on or beyond the frontier: the most unusual first. */
async function rankedVectors(
  model: Fitted,
  table: Table,
  work: Work
): Promise<{ vector: number; row: number; score: number }[]> {
  const rows = model.svm.vectorRows.map((_, vector) => tableRowOfVector(model, vector))
  const scores = await scoresAsNew(model, table, rows, work)
  return Array.from(rows, (row, vector) => ({ vector, row, score: scores[vector] })).sort(
    (a, b) => b.score - a.score
  )
}

export async function flaggedVectors(
  model: Fitted,
  table: Table,
  work: Work
): ReturnType<typeof rankedVectors> {
  return (await rankedVectors(model, table, work)).filter(({ score }) => score > model.threshold)
}

/** The flagged rows as the second of two classes. */
export async function flaggedAsTarget(
  model: Fitted,
  table: Table,
  { name, rows }: OutlierTarget,
  work: Work
): Promise<ClassTarget> {
  const labels = new Int32Array(model.data.rowCount)
  for (const { row } of await flaggedVectors(model, table, work)) labels[row] = 1
  return { task: 'classify', name, rows, classes: outlierClasses, labels }
}

/** What the model finds among its own rows. */
export async function outliersFound(
  model: Fitted,
  table: Table,
  target: OutlierTarget,
  work: Work
): Promise<FittedOutliers> {
  const flagged = await flaggedAsTarget(model, table, target, work)
  const known = await judgeByKnownCases(model, table, target, flagged, work)
  return {
    task: target.task,
    name: target.name,
    flagged: countByClass(flagged, flagged.rows)[1],
    ...(known && { known })
  }
}

/**
 * Rows that lie on the frontier are flagged too, and with many columns or a large γ they are many. This gives the threshold
 * that flags only the share that was asked for. It is null if the usual one nearly does, or if the user has set one.
 */
export async function thresholdForShare(
  model: Fitted,
  table: Table,
  { nu, threshold: chosen }: FitSettings,
  work: Work
): Promise<number | null> {
  const asked = Math.ceil((nu ?? USUAL_OUTLIER_SHARE) * model.data.trainingRows.length)
  if (chosen !== null || model.svm.vectors.rows <= 1.5 * asked + 5) return null
  const ranked = await rankedVectors(model, table, work)
  const threshold = Number(((ranked[asked - 1].score + ranked[asked].score) / 2).toPrecision(6))
  return threshold > 0 ? threshold : null
}

async function judgeByKnownCases(
  model: Fitted,
  table: Table,
  target: OutlierTarget,
  flagged: ClassTarget,
  work: Work
): Promise<KnownCases | undefined> {
  if (!target.known) return undefined
  const { column, mark, labels } = target.known
  const rows = model.data.trainingRows.filter((row) => labels[row] !== MISSING)
  const scores = await scoresAsNew(model, table, rows, work)
  const tested = testPredictionsOf(
    { ...flagged, labels, weights: target.weights },
    rows,
    interpret(model, scores)
  )
  const cases = rows.filter((row) => labels[row] === 1)
  const flaggedAmong = (some: Int32Array): number => some.filter((row) => flagged.labels[row] === 1).length
  return {
    column,
    mark,
    rows: rows.length,
    cases: cases.length,
    flagged: flaggedAmong(rows),
    found: flaggedAmong(cases),
    rocAuc: metrics.rocAuc.of(tested),
    averagePrecision: metrics.averagePrecision.of(tested)
  }
}
