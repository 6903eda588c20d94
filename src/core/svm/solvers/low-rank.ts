import { MarginError } from '../../errors'
import { takeMatrixRows, type Matrix } from '../../numeric/matrix'
import { packForDual, type DualRows } from './dual-rows'
import { betaOf, type StoppingRule } from './solved-machine'
import { solveByEquivalents } from './nu-search'
import { solvePrimal } from './primal-solver'
import type { Program } from '../formulations/program'
import type { Packing } from '../simd/packing'
import { panelRows, panelsFor } from '../simd/space'
import type { Resumable } from '../steps'

/** What is left of a row's k(x, x), as a share of the largest, once only rounding is left. */
const exhausted = 1e-14
const maxCells = 2e7
/** How many times rows × rank² the interior-point method gets through in the time of one SMO step. */
const workPerStep = 150

/**
 * Features whose dot products are the kernel matrix, by Cholesky's method with pivoting (Fine and
 * Scheinberg 2001). Null if that takes more than `maxRank` of them.
 */
function* featuresOf({ space, addresses, diagonal }: Packing, maxRank: number): Resumable<Matrix | null> {
  const { heap } = space
  const rows = addresses.length
  const panels = space.panels(addresses)
  const column = heap.numbers(panelsFor(rows) * panelRows)
  const target = heap.words(1).fill(column.byteOffset)
  const left = diagonal.slice()
  const features: Float64Array[] = []
  const largest = (): number => left.reduce((best, value, row) => (value > left[best] ? row : best), 0)
  const floor = exhausted * left[largest()]
  for (let pivot = largest(); left[pivot] > floor; pivot = largest()) {
    if (features.length === maxRank) return null
    heap.routines.fillRows(
      space.address,
      panels,
      0,
      panelsFor(rows),
      addresses.byteOffset + 4 * pivot,
      target.byteOffset,
      1
    )
    for (const feature of features)
      for (let row = 0, own = feature[pivot]; row < rows; row++) column[row] -= own * feature[row]
    const root = Math.sqrt(left[pivot])
    const feature = column.slice(0, rows).map((value) => value / root)
    for (let row = 0; row < rows; row++) left[row] -= feature[row] ** 2
    left[pivot] = 0
    features.push(feature)
    yield
  }
  const columns = features.length
  const values = new Float64Array(rows * columns).map(
    (_, at) => features[at % columns][Math.floor(at / columns)]
  )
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
    const features = yield* featuresOf(packForDual(heap, own, kernel, 'double'), maxRank)
    if (!features) return null
    const linear = { ...program, rows: program.rows.map((_, row) => row) }
    const monitor = { halt: stopping.monitor.halt, observe: () => undefined }
    const featuresTop = heap.top
    const solve = function* (ordinary: Program): Resumable<Float64Array | null> {
      heap.top = featuresTop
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
