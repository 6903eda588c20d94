/*
 * A radial kernel lets every column count alike, so noise drowns out what matters. Each round fits a machine, and moves
 * every column's scale halfway, geometrically, towards the root mean square of the score's slope along it: the diagonal of
 * the average gradient outer product (Radhakrishnan and others, 2024). Whole steps follow the noise of a small table.
 */
import { tabulate } from '../numeric/arrays'
import { type Matrix, takeMatrixRows } from '../numeric/matrix'
import { sampleRows, seededRandom } from '../numeric/random'
import { meanAndDeviation, quantilesOf, sumOf } from '../numeric/statistics'
import { affecting, type FitSettings, pickSettings, settingsKey } from '../settings/settings'
import type { Formulation, Problem } from '../svm/engine'
import { dot } from '../svm/linear'
import { estimateSeconds } from '../svm/parallel/estimate'
import { allRows } from '../table/table'
import { stage, type Work } from '../work'
import { squaredSlopes, variances } from './sensitivity'
import { type FitContext, prepareTraining, type Training } from './training'

const MOST_ROWS = 6000
/** γ times the columns' total variance. The rounds use fixed settings, so that one set of scales serves every kernel, C and γ. */
const REACH = 0.3
const LEAST_SCALE = 1e-3

/** Some of the rows, with no outlier in a numeric target. */
function problemOf(
  { matrix, formulation }: Training,
  seed: number
): Pick<Problem, 'matrix' | 'formulation' | 'cost'> {
  const labels = 'labels' in formulation ? formulation.labels : null
  const random = seededRandom(seed, 'scales')
  const byClass = [...Map.groupBy(allRows(matrix.rows), (row) => labels?.[row]).values()]
  const share = MOST_ROWS / matrix.rows
  const rows = Int32Array.from(
    byClass.flatMap((own) => [...sampleRows(Int32Array.from(own), Math.ceil(share * own.length), random)])
  ).sort()
  const take = (values: ArrayLike<number>): Float64Array => tabulate(rows.length, (at) => values[rows[at]])
  const shared = {
    matrix: takeMatrixRows(matrix, rows),
    rowWeights: formulation.rowWeights && take(formulation.rowWeights)
  }
  const own = (cost: number, sampled: Formulation): ReturnType<typeof problemOf> => ({
    matrix: shared.matrix,
    cost,
    formulation: { ...sampled, rowWeights: shared.rowWeights }
  })
  if ('labels' in formulation)
    return own(1, {
      kind: 'c-classification',
      labels: Int32Array.from(take(formulation.labels)),
      classWeights: formulation.classWeights
    })
  const targets = take('targets' in formulation ? formulation.targets : [])
  const [low, high] = quantilesOf(targets.slice(), [0.01, 0.99])
  const tamed = targets.map((value) => Math.max(low, Math.min(high, value)))
  const spread = meanAndDeviation(tamed).deviation || 1
  return own(spread, { kind: 'epsilon-regression', targets: tamed, epsilon: 0.1 * spread })
}

function multiplied(matrix: Matrix, scales: Float64Array): Matrix {
  const values = new Float64Array(matrix.values.length)
  for (let cell = 0; cell < values.length;)
    for (let column = 0; column < matrix.columns; column++, cell++)
      values[cell] = matrix.values[cell] * scales[column]
  return { ...matrix, values, oneHotBlocks: [] }
}

/** Roughly how long all the rounds take. The slopes cost about as much as the fit. */
export function scalesSeconds(training: Training, { scaleRounds, seed }: FitSettings): number {
  if (scaleRounds === 0) return 0
  return 2 * scaleRounds * estimateSeconds({ ...problemOf(training, seed), ...solverOptions(1) })
}

function solverOptions(variance: number): Omit<Problem, keyof ReturnType<typeof problemOf>> {
  return {
    kernel: { kind: 'rbf', gamma: REACH / variance },
    solver: 'dual',
    tolerance: 0.01,
    timeLimitSeconds: null
  }
}

/** The scales after each round so far. A search returns to the same folds again and again. */
const learnt = new WeakMap<Int32Array, Map<string, Float64Array[]>>()

/** One for each prepared column, from these rows alone. They keep the columns' total variance, and so the meaning of γ. Null if none are wanted. */
export async function learnScales(
  { table, target, engine }: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<number[] | null> {
  const wanted = settings.scaleRounds
  if (wanted === 0) return null
  const known = learnt.get(rows) ?? new Map<string, Float64Array[]>()
  const key = settingsKey(
    pickSettings(settings, [...affecting('features', 'holdout'), 'positive', 'weightBy']),
    ['scaleRounds']
  )
  const rounds = [...(known.get(key) ?? [])]
  if (rounds.length < wanted) {
    const { matrix, ...problem } = problemOf(
      prepareTraining(table, target, rows, { ...settings, classWeights: 'balanced' }),
      settings.seed
    )
    const spreads = variances(matrix)
    const total = sumOf(spreads)
    if (!(total > 0)) return null
    while (rounds.length < wanted) {
      const before = rounds.at(-1)
      const scaled = before ? multiplied(matrix, before) : matrix
      const svm = await engine.train(
        { ...problem, ...solverOptions(total), matrix: scaled },
        stage(work, 0, 0, 'Learning the columns’ scales')
      )
      const moved = squaredSlopes(svm, scaled).map(
        (square, column) => (before?.[column] ?? 1) * square ** 0.25
      )
      const norm = Math.sqrt(
        dot(
          moved.map((scale) => scale * scale),
          spreads
        ) / total
      )
      rounds.push(
        moved.map((scale) => (norm > 0 ? Math.max(LEAST_SCALE, Number((scale / norm).toPrecision(4))) : 1))
      )
      await work.checkpoint()
    }
    if (!work.stopping) learnt.set(rows, known.set(key, rounds))
  }
  return [...rounds[wanted - 1]]
}
