// Records SMO one step at a time on a small problem, so that the steps can be shown to the user.
import { MarginError } from '../../errors'
import type { Problem } from '../engine'
import { planMachines, buildProgram } from '../formulations/formulations'
import type { Program } from '../formulations/program'
import { isPositiveSemidefinite } from '../kernel'
import { dot, computeWeights } from '../linear'
import { maxWorkingSet } from '../simd/active-set'
import { Heap } from '../simd/heap'
import { runToEnd } from '../steps'
import { certify, optimalGap } from './certificate'
import { DualRows, packTrainingRows } from './dual-rows'

/** Every row must fit in one working set. */
export const maxReplayRows = maxWorkingSet

type Pair = [number, number]

/**
 * One SMO step. Each pair of numbers is in the order of `rows`. The step keeps the sum of label × λ over the
 * two rows constant.
 */
export interface ReplayStep {
  /** Two rows of the training matrix. */
  rows: Pair
  /** Each label is −1 or +1. */
  labels: Pair
  /** The Cᵢ, the limits on λ. They are infinite under a hard margin or the squared loss. */
  bounds: Pair
  before: Pair
  /** The best λ along the equality constraint, ignoring the bounds. */
  unclipped: Pair
  after: Pair
  /** The remaining fields describe the model after the step: f(x) = Σ λᵢ yᵢ k(xᵢ, x) + bias. */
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
  /** False if `maxSteps` was reached first. */
  finished: boolean
}

let heap: Heap | undefined

/** Runs SMO on a small two-class problem one step at a time, and records each. */
export function replay(problem: Problem, maxSteps: number): Replay {
  const { matrix, formulation, kernel, cost, loss, tolerance } = problem
  if (
    formulation.kind !== 'c-classification' ||
    formulation.classWeights.length !== 2 ||
    matrix.sparse ||
    matrix.rows > maxReplayRows
  )
    throw new MarginError('no-replay', `Replay needs two classes and at most ${maxReplayRows} rows.`)
  const program = buildProgram(formulation, planMachines(formulation)[0].listRows(), cost, loss)
  heap ??= new Heap()
  heap.reset()
  const rows = new DualRows(packTrainingRows(heap, matrix, kernel, 'double'), matrix, program.rows, Infinity)
  rows.full.setProgram(program)
  runToEnd(rows.rescore({ keepRows: true }))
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

/** Takes one SMO step with every row in the working set. Returns null if there is none to take. */
function takeStep(rows: DualRows, program: Program): ReplayStep | null {
  const { full, centred, space } = rows
  const { beta, lower, upper } = full.arrays
  const betaBefore = beta.slice()
  const tolerance = 0
  const maxSteps = 1
  const stepsTaken = runToEnd(full.runRound(full.count, tolerance, maxSteps))
  if (stepsTaken === 0) return null
  const raised = full.read('raisedRow')
  const lowered = full.read('loweredRow')
  const unclipped = full.read('unclippedStep')
  const forBothRows = (value: (row: number, direction: number) => number): Pair => [
    value(raised, 1),
    value(lowered, -1)
  ]
  const { certificate, bias, violation } = certify(space.heap, program, full.arrays, {
    tolerance,
    convex: true
  })
  // The shift converts the bias from centred rows, which the solver uses, to uncentred rows.
  const shift =
    space.kernel.kind === 'linear' ? dot(runToEnd(computeWeights(centred, beta)), centred.origin) : 0
  return {
    rows: forBothRows((row) => program.rows[row]),
    labels: forBothRows((row) => program.targets[row]),
    bounds: forBothRows((row) => upper[row] - lower[row]),
    before: forBothRows((row) => Math.abs(betaBefore[row])),
    unclipped: forBothRows(
      (row, direction) => program.targets[row] * (betaBefore[row] + direction * unclipped)
    ),
    after: forBothRows((row) => Math.abs(beta[row])),
    bias: bias - shift,
    dualObjective: certificate.dualObjective,
    primalObjective: certificate.residuals.feasibility < 1 ? certificate.primalObjective : null,
    violation
  }
}
