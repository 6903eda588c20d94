import { MarginError } from '../../errors'
import type { Problem } from '../engine'
import { machinesOf, programOf } from '../formulations/formulations'
import type { Program } from '../formulations/program'
import { isPositiveSemidefinite } from '../kernel'
import { dot, weightsOf } from '../linear'
import { maxWorkingSet } from '../simd/active-set'
import { Heap } from '../simd/heap'
import { runToEnd } from '../steps'
import { certify, optimalGap } from './certificate'
import { DualRows, packForDual } from './dual-rows'

/** Every row must fit in one working set. */
export const maxReplayRows = maxWorkingSet

type Two = [number, number]

/** One SMO step. Each pair of numbers follows `rows`. Along the step, Σ labels · λ of the two is constant. */
export interface ReplayStep {
  /** Rows of the training matrix. */
  rows: Two
  /** −1 or +1. */
  labels: Two
  /** Cᵢ, the limit on λ. It is infinite under a hard margin or the squared loss. */
  bounds: Two
  before: Two
  /** The best λ on the equality line if there were no box. */
  unclipped: Two
  after: Two
  /** The rest describe the model after the step: f(x) = Σ λᵢ yᵢ k(xᵢ, x) + bias. */
  bias: number
  dualObjective: number
  /** Null while a hard margin does not yet separate the rows. */
  primalObjective: number | null
  /** The largest KKT violation that is left. */
  violation: number
}

export interface Replay {
  /** All λ start at 0, so the steps' `after` values give every λ at any moment. */
  steps: ReplayStep[]
  /** False if `maxSteps` ran out first. */
  finished: boolean
}

let heap: Heap | undefined

/** Runs SMO on a small two-class problem one step at a time, and records each. */
export function replay(
  { matrix, formulation, kernel, cost, loss, tolerance }: Problem,
  maxSteps: number
): Replay {
  if (
    formulation.kind !== 'c-classification' ||
    formulation.classWeights.length !== 2 ||
    matrix.sparse ||
    matrix.rows > maxReplayRows
  )
    throw new MarginError('no-replay', `Replay needs two classes and at most ${maxReplayRows} rows.`)
  const program = programOf(formulation, machinesOf(formulation)[0].part(), cost, loss)
  heap ??= new Heap()
  heap.reset()
  const rows = new DualRows(packForDual(heap, matrix, kernel, 'double'), matrix, program.rows, Infinity)
  rows.whole.setProgram(program)
  runToEnd(rows.rescore(true))
  const steps: ReplayStep[] = []
  const convex = isPositiveSemidefinite(kernel)
  const isFinished = ({ violation, primalObjective, dualObjective }: ReplayStep): boolean =>
    violation <= tolerance && (!convex || 1 - dualObjective / (primalObjective ?? Infinity) <= optimalGap)
  while (steps.length < maxSteps) {
    const step = takeStep(rows, program)
    if (step) steps.push(step)
    if (!step || isFinished(step)) return { steps, finished: true }
  }
  return { steps, finished: false }
}

function takeStep(rows: DualRows, program: Program): ReplayStep | null {
  const { whole, centred, space } = rows
  const { beta, lower, upper } = whole.columns
  const earlier = beta.slice()
  if (runToEnd(whole.round(whole.count, 0, 1)) === 0) return null
  const raised = whole.read('raised')
  const lowered = whole.read('lowered')
  const unclipped = whole.read('unclipped')
  const both = (value: (row: number, direction: number) => number): Two => [
    value(raised, 1),
    value(lowered, -1)
  ]
  const { certificate, bias, violation } = certify(space.heap, program, whole.columns, 0, true)
  const shift = space.kernel.kind === 'linear' ? dot(runToEnd(weightsOf(centred, beta)), centred.origin) : 0
  return {
    rows: both((row) => program.rows[row]),
    labels: both((row) => program.targets[row]),
    bounds: both((row) => upper[row] - lower[row]),
    before: both((row) => Math.abs(earlier[row])),
    unclipped: both((row, direction) => program.targets[row] * (earlier[row] + direction * unclipped)),
    after: both((row) => Math.abs(beta[row])),
    bias: bias - shift,
    dualObjective: certificate.dualObjective,
    primalObjective: certificate.residuals.feasibility < 1 ? certificate.primalObjective : null,
    violation
  }
}
