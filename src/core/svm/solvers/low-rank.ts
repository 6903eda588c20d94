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
const exhausted = 1e-14
const maxCells = 2e7
/** How many times rows × rank² the interior-point method gets through in the time of one SMO step. */
const workPerStep = 150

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
  const maxRank = Math.floor(Math.min(Math.sqrt((workPerStep * steps) / count), maxCells / count))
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
