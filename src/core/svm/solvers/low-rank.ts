import { MarginError } from '../../errors'
import { tabulate } from '../../numeric/arrays'
import { takeMatrixRows, type Matrix } from '../../numeric/matrix'
import { packTrainingRows, type DualRows } from './dual-rows'
import { expandBeta, type StoppingRule } from './solved-machine'
import { solveByEquivalents } from './nu-search'
import { solvePrimal } from './primal-solver'
import type { Program } from '../formulations/program'
import { factorKernel, type KernelFactor } from '../simd/cholesky'
import type { Resumable } from '../steps'

/** A residual of k(x, x) below this fraction of the largest k(x, x) is only rounding error. */
const roundingShare = 1e-14
/** The limit on rows × rank, the size of the feature matrix. */
const maxCells = 2e7
/** The interior-point work, measured as rows × rank², that takes as long as one SMO step. */
const workPerStep = 150

/**
 * Returns the number of SMO steps after which to try a restart. It is lower for the squared loss, whose
 * restart is cheaper.
 */
export function slowAfterSteps({ rows, loss }: Program): number {
  return loss === 'squared' ? 5000 + 6 * rows.length : 20_000 + 30 * rows.length
}

/** Returns the largest rank at which a restart costs no more than `steps` steps of SMO. */
function affordableRank({ rows, loss }: Program, steps: number): number {
  const count = rows.length
  // Under the squared loss no support vector is removed by shrinking, so a step of SMO costs more the more
  // rows there are.
  const work = loss === 'squared' ? 4 * workPerStep + count / 2 : workPerStep
  return Math.floor(Math.min(Math.sqrt((work * steps) / count), maxCells / count))
}

/**
 * Returns the share of k(x, x) that the features may leave out. Under the squared loss β is about C times a
 * slack, so what is left out moves a score by about C √n times as much.
 */
function negligibleShare({ lower, upper, loss }: Program, maxKernel: number, tolerance: number): number {
  if (loss === 'hinge') return roundingShare
  const squaredCosts = upper.reduce((sum, bound, row) => sum + Math.max(bound, -lower[row]) ** 2, 0)
  return Math.max(roundingShare, Math.min(1e-3, tolerance / (maxKernel * Math.sqrt(squaredCosts))))
}

function featureMatrix({ features, width, pivots }: KernelFactor, rowCount: number): Matrix {
  const columns = pivots.length
  const values = tabulate(
    rowCount * columns,
    (at) => features[Math.floor(at / columns) * width + (at % columns)]
  )
  return { rows: rowCount, columns, values, oneHotBlocks: [] }
}

/**
 * Solves a program through a low-rank factor of its kernel matrix, K ≈ G Gᵀ. SMO is slow where C is large and
 * K is nearly singular, as with few or unscaled columns. In that case K has a low rank, so the primal solver
 * can solve a small linear problem on the rows of G.
 *
 * @param steps The steps that SMO has spent already. This method may spend the same amount of work.
 * @param equivalent Under ν, the ε or C that SMO has reached so far.
 * @returns β, or null if the rank is too high or the primal solver does not converge.
 */
export function* solveByLowRank(
  rows: DualRows,
  program: Program,
  { steps, equivalent }: { steps: number; equivalent: number },
  stopping: StoppingRule
): Resumable<Float64Array | null> {
  const { heap, kernel } = rows.space
  const count = program.rows.length
  const maxRank = affordableRank(program, steps)
  const ignoredShare = negligibleShare(program, rows.maxKernel, stopping.tolerance)
  const top = heap.top
  try {
    const machineMatrix = takeMatrixRows(rows.centred.matrix, program.rows)
    const factor = yield* factorKernel(
      packTrainingRows(heap, machineMatrix, kernel, 'double'),
      maxRank,
      ignoredShare
    )
    if (!factor) return null
    const features = featureMatrix(factor, count)
    const linearProgram = { ...program, rows: program.rows.map((_, row) => row) }
    const monitor = { halt: stopping.monitor.halt, observe: () => undefined }
    const solve = function* (ordinary: Program): Resumable<Float64Array | null> {
      heap.top = top
      const fit = yield* solvePrimal({ heap, matrix: features }, ordinary, null, { ...stopping, monitor })
      return fit.exit === 'converged' ? expandBeta(ordinary, fit) : null
    }
    if (program.nu) return yield* solveByEquivalents(linearProgram, program.nu, equivalent, solve)
    return yield* solve(linearProgram)
  } catch (error) {
    // The linear program numbers its rows from 0, but the error must list rows of the training matrix.
    if (error instanceof MarginError && error.extras.rows)
      error.extras.rows = error.extras.rows.map((row) => program.rows[row])
    throw error
  } finally {
    heap.top = top
  }
}
