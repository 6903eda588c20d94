import { MarginError } from '../../errors'
import { tabulate } from '../../numeric/arrays'
import { takeMatrixRows, type Matrix } from '../../numeric/matrix'
import { packForDual, type DualRows } from './dual-rows'
import { betaOf, type StoppingRule } from './solved-machine'
import { solveByEquivalents } from './nu-search'
import { solvePrimal } from './primal-solver'
import type { Program } from '../formulations/program'
import { factorKernel, type KernelFactor } from '../simd/cholesky'
import type { Resumable } from '../steps'

/** What is left of a row's k(x, x), as a share of the largest, once only rounding is left. */
const roundingShare = 1e-14
const maxCells = 2e7
/** How many times rows × rank² the interior-point method gets through in the time of one SMO step. */
const workPerStep = 150

/** After this many steps of SMO, a fit counts as slow. The squared loss has the cheaper restart, so it waits less. */
export function slowAfterSteps({ rows, loss }: Program): number {
  return loss === 'squared' ? 5000 + 6 * rows.length : 20_000 + 30 * rows.length
}

/** The largest rank at which a restart costs no more than some steps of SMO. */
function affordableRank({ rows, loss }: Program, steps: number): number {
  const count = rows.length
  // Under the squared loss no support vector is shrunk away, so a step of SMO costs more the more rows there are.
  const work = loss === 'squared' ? 4 * workPerStep + count / 2 : workPerStep
  return Math.floor(Math.min(Math.sqrt((work * steps) / count), maxCells / count))
}

/**
 * The share of k(x, x) that the features may leave out. Under the squared loss β is about C times a slack, so what is
 * left out moves a score by about C √n times as much.
 */
function negligibleShare({ lower, upper, loss }: Program, peak: number, tolerance: number): number {
  if (loss === 'hinge') return roundingShare
  const squaredCosts = upper.reduce((sum, bound, row) => sum + Math.max(bound, -lower[row]) ** 2, 0)
  return Math.max(roundingShare, Math.min(1e-3, tolerance / (peak * Math.sqrt(squaredCosts))))
}

function matrixOf({ features, width, pivots }: KernelFactor, rows: number): Matrix {
  const columns = pivots.length
  const values = tabulate(rows * columns, (at) => features[Math.floor(at / columns) * width + (at % columns)])
  return { rows, columns, values, oneHotBlocks: [] }
}

/**
 * SMO crawls where C is large and the kernel matrix is nearly singular, as with few or unscaled columns.
 * Just then the matrix has a low rank, and the problem is a small linear one. This returns its β, if
 * that costs no more than the `steps` that SMO has spent already. Under ν, `equivalent` is where SMO's C or ε stands.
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
  const exhausted = negligibleShare(program, rows.peak, stopping.tolerance)
  const top = heap.top
  try {
    const own = takeMatrixRows(rows.centred.matrix, program.rows)
    const factor = yield* factorKernel(packForDual(heap, own, kernel, 'double'), maxRank, exhausted)
    if (!factor) return null
    const features = matrixOf(factor, count)
    const linear = { ...program, rows: program.rows.map((_, row) => row) }
    const monitor = { halt: stopping.monitor.halt, observe: () => undefined }
    const solve = function* (ordinary: Program): Resumable<Float64Array | null> {
      heap.top = top
      const fit = yield* solvePrimal(heap, features, ordinary, null, { ...stopping, monitor })
      return fit.exit === 'converged' ? betaOf(ordinary, fit) : null
    }
    return yield* linear.nu ? solveByEquivalents(linear, linear.nu, equivalent, solve) : solve(linear)
  } catch (error) {
    if (error instanceof MarginError && error.extras.rows)
      error.extras.rows = error.extras.rows.map((row) => program.rows[row])
    throw error
  } finally {
    heap.top = top
  }
}
