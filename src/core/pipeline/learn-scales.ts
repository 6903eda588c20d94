// Learns a scale for each prepared column. A radial kernel weights all columns equally, so irrelevant columns can hide
// the useful ones.
//
// Each round fits a machine, and measures the root mean square of the score's slope along each column. This corresponds
// to the diagonal of the average gradient outer product (Radhakrishnan and others, 2024). Each scale then moves halfway
// towards that value on a logarithmic scale. Full steps would overfit a small table.
import { valuesAt } from '../numeric/arrays'
import { type Matrix, takeMatrixRows } from '../numeric/matrix'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanAndDeviation, quantilesOf, sumOf } from '../numeric/statistics'
import { settingsAffecting, type FitSettings, pickSettings, settingsKey } from '../settings/settings'
import type { Problem } from '../svm/engine'
import { dot } from '../svm/linear'
import { estimateSeconds } from '../svm/parallel/estimate'
import { allRows } from '../table/table'
import { stage, type Work } from '../work'
import { squaredSlopes, variances } from './sensitivity'
import { type FitContext, prepareTraining, type Training } from './training'

const MAX_ROWS = 6000
/** γ times the columns' total variance. It is fixed, so that one set of scales serves every kernel, C and γ. */
const RELATIVE_GAMMA = 0.3
/** ε as a share of the target's standard deviation. */
const RELATIVE_EPSILON = 0.1
const MIN_SCALE = 1e-3
const SCALE_DIGITS = 4

type SampledProblem = Pick<Problem, 'matrix' | 'formulation' | 'cost'>

/** Samples about `MAX_ROWS` rows of the matrix, with each class in proportion. */
function sampleMatrixRows({ matrix, formulation }: Training, seed: number): Int32Array {
  const labels = 'labels' in formulation ? formulation.labels : null
  const random = seededRandom(seed, 'scales')
  const rowsByClass = [...Map.groupBy(allRows(matrix.rows), (row) => labels?.[row]).values()]
  const share = MAX_ROWS / matrix.rows
  const sampled = rowsByClass.flatMap((rows) => [
    ...sampleRows(Int32Array.from(rows), Math.ceil(share * rows.length), random)
  ])
  return Int32Array.from(sampled).sort()
}

/** Builds the problem that each round solves: a plain SVM on a sample of the rows. */
function sampleProblem(training: Training, seed: number): SampledProblem {
  const { formulation } = training
  const rows = sampleMatrixRows(training, seed)
  const matrix = takeMatrixRows(training.matrix, rows)
  const rowWeights = formulation.rowWeights && valuesAt(formulation.rowWeights, rows)
  if ('labels' in formulation) {
    const { classWeights } = formulation
    const labels = rows.map((row) => formulation.labels[row])
    return { matrix, cost: 1, formulation: { kind: 'c-classification', labels, classWeights, rowWeights } }
  }
  // The targets are winsorised, so that extreme values do not dominate the slopes.
  const rawTargets = valuesAt('targets' in formulation ? formulation.targets : [], rows)
  const [low, high] = quantilesOf(rawTargets.slice(), [0.01, 0.99])
  const targets = rawTargets.map((value) => Math.max(low, Math.min(high, value)))
  const deviation = meanAndDeviation(targets).deviation || 1
  const epsilon = RELATIVE_EPSILON * deviation
  return {
    matrix,
    cost: deviation,
    formulation: { kind: 'epsilon-regression', targets, epsilon, rowWeights }
  }
}

function solverOptions(totalVariance: number): Omit<Problem, keyof SampledProblem> {
  return {
    kernel: { kind: 'rbf', gamma: RELATIVE_GAMMA / totalVariance },
    solver: 'dual',
    tolerance: 0.01,
    timeLimitSeconds: null
  }
}

function scaleColumns(matrix: Matrix, scales: Float64Array): Matrix {
  const { rows, columns } = matrix
  const values = new Float64Array(matrix.values.length)
  for (let row = 0; row < rows; row++) {
    const first = row * columns
    for (let column = 0; column < columns; column++)
      values[first + column] = matrix.values[first + column] * scales[column]
  }
  return { ...matrix, values, oneHotBlocks: [] }
}

/** Divides the scales by one factor, so that the columns keep their total variance, and γ keeps its meaning. */
function normaliseScales(scales: Float64Array, columnVariances: Float64Array): Float64Array {
  const squaredScales = scales.map((scale) => scale * scale)
  const norm = Math.sqrt(dot(squaredScales, columnVariances) / sumOf(columnVariances))
  if (!(norm > 0)) return scales.map(() => 1)
  return scales.map((scale) => Math.max(MIN_SCALE, Number((scale / norm).toPrecision(SCALE_DIGITS))))
}

/** Estimates how long all the rounds take. In each, the slopes cost about as much as the fit. */
export function estimateScalesSeconds(training: Training, { scaleRounds, seed }: FitSettings): number {
  if (scaleRounds === 0) return 0
  return 2 * scaleRounds * estimateSeconds({ ...sampleProblem(training, seed), ...solverOptions(1) })
}

/** Caches the scales after each round, by rows and settings, because a search fits the same folds many times. */
const roundsByRows = new WeakMap<Int32Array, Map<string, Float64Array[]>>()

/** Learns a scale for each prepared column from these rows. Returns null if `scaleRounds` is 0 or no column varies. */
export async function learnScales(
  { table, target, engine }: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<number[] | null> {
  const roundCount = settings.scaleRounds
  if (roundCount === 0) return null
  const cache = roundsByRows.get(rows) ?? new Map<string, Float64Array[]>()
  const relevantSettings = pickSettings(settings, [
    ...settingsAffecting('features', 'holdout'),
    'positive',
    'weightBy'
  ])
  const cacheKey = settingsKey(relevantSettings, ['scaleRounds'])
  const rounds = [...(cache.get(cacheKey) ?? [])]
  if (rounds.length >= roundCount) return [...rounds[roundCount - 1]]

  const training = prepareTraining(table, target, rows, { ...settings, classWeights: 'balanced' })
  const problem = sampleProblem(training, settings.seed)
  const columnVariances = variances(problem.matrix)
  const totalVariance = sumOf(columnVariances)
  if (!(totalVariance > 0)) return null
  while (rounds.length < roundCount) {
    const previous = rounds.at(-1)
    const matrix = previous ? scaleColumns(problem.matrix, previous) : problem.matrix
    const svm = await engine.train(
      { ...problem, ...solverOptions(totalVariance), matrix },
      stage(work, 0, 0, 'Learning the columns’ scales')
    )
    // Multiplying by the slope (the square root of `square`) would be a full step. The fourth root gives half a step.
    const scales = squaredSlopes(svm, matrix).map(
      (square, column) => (previous?.[column] ?? 1) * square ** 0.25
    )
    rounds.push(normaliseScales(scales, columnVariances))
    await work.checkpoint()
  }
  if (!work.stopping) {
    cache.set(cacheKey, rounds)
    roundsByRows.set(rows, cache)
  }
  return [...rounds[roundCount - 1]]
}
