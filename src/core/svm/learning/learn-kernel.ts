// Learns the weights of the learnt kernel, by gradient descent on the left-out error of a least-squares SVM. Each step
// uses a random batch of rows, so the time does not grow with the table's length.
import { valuesAt } from '../../numeric/arrays'
import { seededRandom } from '../../numeric/random'
import { meanOf } from '../../numeric/statistics'
import type { KernelProblem } from '../engine'
import type { LearntKernel } from '../learnt-kernel'
import type { Heap } from '../simd/heap'
import { LearningBatch } from '../simd/learning-batch'
import type { Monitor, Resumable } from '../steps'
import { Adam } from './adam'
import { BatchDrawer } from './batches'
import { leftOutLossFor } from './left-out-loss'
import { KernelParameters } from './parameters'

const STEP_SIZE = 0.2

/**
 * Early steps only need a rough direction, so they get small batches. A step's time grows with the cube of its rows.
 */
const BATCH_SCHEDULE = [
  { untilStep: 60, rows: 256 },
  { untilStep: 120, rows: 384 },
  { untilStep: Infinity, rows: 832 }
]

/** Returns the number of rows in each step's batch. */
export function batchSizes(steps: number, rowCount: number): number[] {
  return Array.from({ length: steps }, (_, step) => {
    const [{ rows }] = BATCH_SCHEDULE.filter(({ untilStep }) => step < untilStep)
    return Math.min(rowCount, rows)
  })
}

/** After a stop, it returns the kernel so far. */
export function* learnKernel(heap: Heap, problem: KernelProblem, monitor: Monitor): Resumable<LearntKernel> {
  const { matrix, formulation, seed, smoothOnly } = problem
  const parameters = new KernelParameters(matrix, smoothOnly)
  const drawer = new BatchDrawer(problem, seededRandom(seed, 'kernel'))
  if (drawer.rowCount < 2) return parameters.fittedKernel()

  const sizes = batchSizes(problem.steps, drawer.rowCount)
  const loss = leftOutLossFor(formulation)
  const adam = new Adam(parameters.values)
  heap.reset()
  const batch = new LearningBatch(heap, matrix, parameters.kernel(), Math.max(...sizes))
  for (let step = 0; step < sizes.length && !monitor.halt(); step++) {
    monitor.observe(step, () => ({ steps: step, primal: NaN, dual: NaN }))
    const { rows, runStarts } = drawer.draw(sizes[step], loss.outputCount)
    const weights = weightsOf(rows, formulation.rowWeights)
    const ridges = weights.map((weight) => parameters.ridge / weight)
    const targets = loss.targetsOf(rows)
    const residuals = batch.leftOutResiduals(parameters.kernel(), { rows, runStarts, ridges, targets })
    yield
    const byWeight = residuals && batch.gradient(loss.measure(rows, residuals, weights).slopes)
    const gradient = byWeight && parameters.gradientFrom(byWeight, rows.length / drawer.rowCount)
    if (gradient?.every(Number.isFinite)) {
      // The step size falls to almost 0 over the second half, which averages out the batches' noise.
      adam.descend(gradient, STEP_SIZE * Math.min(1, 2 * (1 - step / sizes.length)))
      parameters.limitRidge()
    } else {
      parameters.doubleRidge()
    }
    yield
  }
  return parameters.fittedKernel()
}

/** Returns the batch's row weights, with a mean of 1. */
function weightsOf(rows: Int32Array, rowWeights: Float64Array | undefined): Float64Array {
  if (!rowWeights) return new Float64Array(rows.length).fill(1)
  const weights = valuesAt(rowWeights, rows)
  const mean = meanOf(weights)
  return weights.map((weight) => weight / mean)
}
