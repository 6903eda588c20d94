// The extra steps of outlier detection: choosing γ, scoring training rows as if they were new, and checking known
// cases.
import { valuesAt } from '../numeric/arrays'
import { takeMatrixRows } from '../numeric/matrix'
import { sampleRows, seededRandom } from '../numeric/random'
import { sumOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import type { Engine, Problem } from '../svm/engine'
import type { Kernel } from '../svm/kernel'
import { allRows, MISSING, type Table } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { type FittedOutliers, type KnownCases, outlierClasses } from '../tasks/fitted-target'
import { metrics } from '../tasks/metrics'
import { DEFAULT_OUTLIER_SHARE } from '../tasks/outliers'
import { type ClassTarget, countByClass, type OutlierTarget } from '../tasks/target'
import { predictFromScores, testPredictionsOf } from '../tasks/tasks'
import { unreported, type Work } from '../work'
import { type PredictorWithData, tableRowOfVector } from './model'
import { predictRows } from './predict'

const TRIAL_ROWS = 2000
const MAX_HALVINGS = 12
const MIN_FRONTIER_LEVEL = 1 / 8
const THRESHOLD_DIGITS = 6

interface RankedVector {
  vector: number
  row: number
  score: number
}

/**
 * Lowers γ for a one-class problem. Returns the kernel of any other problem unchanged.
 *
 * The frontier (the decision boundary) lies where a row's weighted mean kernel value with the support vectors equals ρ
 * / Σλ, the "frontier level". If a tight cluster of outliers makes up that share of the flagged rows, it reaches the
 * level by itself and is wrongly classed as usual. So γ is halved, in trial fits on a sample, until the level is at
 * least ⅛.
 */
export async function widenOutlierKernel(
  engine: Engine,
  problem: Problem,
  seed: number,
  work: Work
): Promise<Kernel> {
  const { formulation, matrix } = problem
  let { kernel } = problem
  if (formulation.kind !== 'one-class') return kernel
  const weightedRows = allRows(matrix.rows).filter((row) => formulation.rowWeights?.[row] !== 0)
  const rows = sampleRows(weightedRows, TRIAL_ROWS, seededRandom(seed, 'gamma'))
  const rowWeights = formulation.rowWeights && valuesAt(formulation.rowWeights, rows)
  const trial = {
    ...problem,
    matrix: takeMatrixRows(matrix, rows),
    formulation: { ...formulation, rows: rows.length, rowWeights },
    timeLimitSeconds: null
  }
  for (let halvings = 0; halvings < MAX_HALVINGS && 'gamma' in kernel && !work.stopping; halvings++) {
    const svm = await engine.train({ ...trial, kernel }, unreported(work))
    // Each coefficient is −λ / ρ.
    const frontierLevel = -1 / sumOf(svm.machines[0].coefficients)
    if (frontierLevel >= MIN_FRONTIER_LEVEL) break
    kernel = { ...kernel, gamma: kernel.gamma / 2 }
  }
  return kernel
}

/** Maps each support vector's table row to how much it lowers its own score: λ k(x, x) / ρ, where k(x, x) = 1. */
export function selfSupportByRow(model: PredictorWithData): Map<number, number> {
  const { vectors, coefficients } = model.svm.machines[0]
  return new Map(Array.from(vectors, (vector, at) => [tableRowOfVector(model, vector), -coefficients[at]]))
}

/** Scores rows of the model's own table as if each were new, so that no row makes itself look usual. */
async function scoreAsNew(
  model: PredictorWithData,
  table: Table,
  rows: Int32Array,
  work: Work
): Promise<Float64Array> {
  const predictions = await predictRows(model, table, rows, work)
  if (!hasClasses(predictions) || !predictions.scores) return new Float64Array(0)
  const supportByRow = selfSupportByRow(model)
  return predictions.scores.map((score, at) => score + (supportByRow.get(rows[at]) ?? 0))
}

/** Ranks the support vectors, the most unusual first. They are the only training rows on or beyond the frontier. */
async function rankVectors(model: PredictorWithData, table: Table, work: Work): Promise<RankedVector[]> {
  const rows = model.svm.vectorRows.map((_, vector) => tableRowOfVector(model, vector))
  const scores = await scoreAsNew(model, table, rows, work)
  const vectors = Array.from(rows, (row, vector) => ({ vector, row, score: scores[vector] }))
  return vectors.sort((a, b) => b.score - a.score)
}

export async function flaggedVectors(
  model: PredictorWithData,
  table: Table,
  work: Work
): Promise<RankedVector[]> {
  const ranked = await rankVectors(model, table, work)
  return ranked.filter(({ score }) => score > model.threshold)
}

/** Makes a two-class target whose positive class is the flagged rows. */
export async function flaggedAsTarget(
  model: PredictorWithData,
  table: Table,
  { name, rows }: OutlierTarget,
  work: Work
): Promise<ClassTarget> {
  const labels = new Int32Array(model.data.rowCount)
  for (const { row } of await flaggedVectors(model, table, work)) labels[row] = 1
  return { task: 'classify', name, rows, classes: outlierClasses, labels }
}

/**
 * Finds a threshold that flags only the requested share of rows. The default threshold also flags rows on the frontier,
 * which are numerous with many columns or a large γ. Returns null if the default is close enough, or if the user set a
 * threshold.
 */
export async function thresholdForShare(
  model: PredictorWithData,
  table: Table,
  settings: FitSettings,
  work: Work
): Promise<number | null> {
  const wantedCount = Math.ceil((settings.nu ?? DEFAULT_OUTLIER_SHARE) * model.data.trainingRows.length)
  const toleratedCount = 1.5 * wantedCount + 5
  if (settings.threshold !== null || model.svm.vectors.rows <= toleratedCount) return null
  const ranked = await rankVectors(model, table, work)
  const midpoint = (ranked[wantedCount - 1].score + ranked[wantedCount].score) / 2
  const threshold = Number(midpoint.toPrecision(THRESHOLD_DIGITS))
  return threshold > 0 ? threshold : null
}

/** Counts the training rows that the model flags, and compares them with the known cases if there are any. */
export async function summariseOutliers(
  model: PredictorWithData,
  table: Table,
  target: OutlierTarget,
  work: Work
): Promise<FittedOutliers> {
  const flagged = await flaggedAsTarget(model, table, target, work)
  const summary = { task: target.task, name: target.name, flagged: countByClass(flagged, flagged.rows)[1] }
  if (!target.known) return summary

  const { column, mark, labels } = target.known
  const rows = model.data.trainingRows.filter((row) => labels[row] !== MISSING)
  const caseRows = rows.filter((row) => labels[row] === 1)
  const scores = await scoreAsNew(model, table, rows, work)
  const knownAsTarget = { ...flagged, labels, weights: target.weights }
  const tested = testPredictionsOf(knownAsTarget, rows, predictFromScores(model, scores))
  const known: KnownCases = {
    column,
    mark,
    rows: rows.length,
    cases: caseRows.length,
    flagged: countByClass(flagged, rows)[1],
    found: countByClass(flagged, caseRows)[1],
    rocAuc: metrics.rocAuc.compute(tested),
    averagePrecision: metrics.averagePrecision.compute(tested)
  }
  return { ...summary, known }
}
