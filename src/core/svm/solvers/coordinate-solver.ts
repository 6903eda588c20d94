import {
  type Bounds,
  clipToBounds,
  dualBounds,
  type Program,
  ridgesOf,
  scaleToBounds
} from '../formulations/program'
import { refuseOverflow } from '../kernel'
import { dot } from '../linear'
import { Coordinates, type SparseRows } from '../simd/coordinates'
import type { Objectives, Resumable } from '../steps'
import type { ExitReason } from '../svm'
import { type Assessment, certify, optimalGap } from './certificate'
import { meetsStoppingRule, type SolvedMachine, toSolvedMachine, type StoppingRule } from './solved-machine'

const finestTolerance = 1e-12
const visitsBetweenChecks = 8192
/** The limit on passes is the larger of this number and the number of rows. */
const minPassLimit = 300
/** The minimum number of passes before halting, so that every machine has a boundary. */
const passesBeforeHalt = 3
/**
 * The penalty on Σβ, as a fraction of a row's mean curvature ‖x‖². The penalty is raised where C is too small
 * for the rows to move the bias.
 */
const penaltyShare = 0.03

/**
 * Solves the dual of program.ts for a linear kernel on sparse rows, by coordinate ascent (Hsieh and others
 * 2008). It moves one βᵢ at a time and keeps θ = Σ βᵢ xᵢ, so a step costs only one row's entries, and the time
 * is linear in the number of entries. It exits as "stalled" after about as much work as SMO would need. SMO
 * can then continue from its β.
 *
 * @param rows The whole training matrix, of which `program` lists the machine's rows.
 * @param start A β to start from, which need not be feasible.
 */
export function* solveByCoordinates(
  rows: SparseRows,
  program: Program,
  start: Float64Array | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const ascent = new CoordinateAscent(rows, program, stopping)
  // After a rise in C, the start is often still the optimum.
  let assessment = start ? yield* ascent.startFrom(start) : null
  let exit: ExitReason = 'converged'
  let targetViolation = stopping.tolerance
  while (!assessment || (exit === 'converged' && !meetsStoppingRule(assessment, stopping))) {
    exit = yield* ascent.run(targetViolation)
    assessment = yield* ascent.assess()
    // The gap is roughly proportional to the violation, so it shows how much to lower the target.
    const neededFactor = stopping.closeGap ? (0.5 * optimalGap) / assessment.certificate.gap : 1
    targetViolation *= Math.max(0.01, Math.min(0.5, neededFactor))
    if (!(targetViolation > finestTolerance) && exit === 'converged') exit = 'stalled'
  }
  if (meetsStoppingRule(assessment, stopping)) exit = 'converged'
  // Converts the bias from centred rows, which the solver uses, to uncentred rows.
  assessment.bias -= dot(rows.origin, rows.weights)
  return toSolvedMachine(program, assessment, {
    weights: null,
    solver: 'coordinate',
    steps: ascent.steps,
    exit
  })
}

/**
 * Changing a single βᵢ breaks the constraint Σβ = 0, so the method of multipliers enforces it. The bias is the
 * multiplier, and ½ penalty (Σβ)² is subtracted from the dual objective.
 */
class CoordinateAscent {
  private readonly coordinates: Coordinates
  private visits = 0

  constructor(
    private readonly rows: SparseRows,
    private readonly program: Program,
    private readonly stopping: StoppingRule
  ) {
    refuseOverflow({ kind: 'linear' }, rows.largestSquaredNorm)
    const count = program.rows.length
    let totalSquaredNorm = 0
    let totalCost = 0
    for (let row = 0; row < count; row++) {
      totalSquaredNorm += rows.squaredNorms[program.rows[row]]
      totalCost += program.upper[row] - program.lower[row]
    }
    this.coordinates = new Coordinates(rows, program)
    const penalty = Math.max((penaltyShare * totalSquaredNorm) / count, (penaltyShare * count) / totalCost)
    this.coordinates.write('penalty', penalty)
  }

  get steps(): number {
    return this.coordinates.read('steps')
  }

  startFrom(start: Float64Array): Resumable<Assessment> {
    this.coordinates.beta.set(start)
    scaleToBounds(dualBounds(this.program), this.coordinates.beta)
    return this.assess()
  }

  /** Passes over the rows until none violates by more than `targetViolation`, or the fit must end. */
  *run(targetViolation: number): Resumable<ExitReason> {
    const { coordinates, stopping } = this
    const count = this.program.rows.length
    const penalty = coordinates.read('penalty')
    const maxVisits = count * Math.max(minPassLimit, count)
    let slack = Infinity
    let visitsAtLastCheck = this.visits
    coordinates.write('active', count)
    while (this.visits < maxVisits) {
      const activeRows = coordinates.read('active')
      yield* coordinates.pass(slack)
      this.visits += activeRows
      // Updates the multiplier: bias += penalty × Σβ.
      const sum = coordinates.read('sum')
      coordinates.write('bias', coordinates.read('bias') + penalty * sum)
      const imbalance = Math.abs(sum) * Math.max(penalty, this.rows.largestSquaredNorm / 10)
      const violation = Math.max(coordinates.read('maxSlope') - coordinates.read('minSlope'), imbalance)
      if (violation <= targetViolation && activeRows === count) return 'converged'
      // Once the active rows are done, the shrunken ones are checked again.
      if (violation <= targetViolation || coordinates.read('active') === 0) coordinates.write('active', count)
      slack = violation / 2
      const halt = this.visits >= passesBeforeHalt * count ? stopping.monitor.halt() : null
      if (halt) return halt
      if (this.visits - visitsAtLastCheck < visitsBetweenChecks) continue
      visitsAtLastCheck = this.visits
      stopping.monitor.observe(this.steps, () => this.objectives())
      yield
    }
    return 'stalled'
  }

  /** Makes β feasible, and certifies it from θ and scores that are recomputed from β. */
  *assess(): Resumable<Assessment> {
    const { coordinates, program } = this
    balanceOnFreeRows(dualBounds(program), coordinates.beta)
    yield* coordinates.rescore()
    const criteria = { tolerance: this.stopping.tolerance, convex: true }
    const assessment = certify(this.rows.heap, program, coordinates, criteria)
    coordinates.write('bias', assessment.bias)
    coordinates.write('sum', 0)
    return assessment
  }

  /** Estimates both objectives for the progress chart, from a β that need not quite sum to 0. */
  private objectives(): Objectives {
    const { coordinates, steps } = this
    const { targets, lower, upper, epsilon } = this.program
    const { beta, scores } = coordinates
    const bias = coordinates.read('bias')
    const squared = this.program.loss === 'squared'
    const ridges = ridgesOf(this.program)
    coordinates.scoreAll()
    let linear = -bias * coordinates.read('sum')
    let loss = 0
    for (let row = 0; row < beta.length; row++) {
      const residual = targets[row] - scores[row] - bias
      const hingeLoss =
        Math.max(0, (residual - epsilon) * upper[row]) + Math.max(0, (residual + epsilon) * lower[row])
      loss += squared ? hingeLoss * (Math.abs(residual) - epsilon) : hingeLoss
      linear -= (ridges[row] * beta[row] ** 2) / 2
      linear += targets[row] * beta[row] - epsilon * Math.abs(beta[row])
    }
    const squaredNorm = dot(beta, scores)
    return { steps, primal: squaredNorm / 2 + loss, dual: Math.max(0, linear - squaredNorm / 2) }
  }
}

/**
 * Restores Σβ = 0 by spreading the excess over the rows whose β is free, so that the other rows stay on their
 * bounds.
 */
function balanceOnFreeRows(bounds: Bounds, beta: Float64Array): void {
  const { lower, upper } = bounds
  const isFree = (row: number): boolean => beta[row] !== 0 && beta[row] > lower[row] && beta[row] < upper[row]
  let excess = 0
  let freeRows = 0
  for (let row = 0; row < beta.length; row++) {
    excess += beta[row]
    if (isFree(row)) freeRows++
  }
  for (let row = 0; freeRows > 0; row++) {
    if (!isFree(row)) continue
    const before = beta[row]
    const floor = before > 0 ? 0 : lower[row]
    const ceiling = before > 0 ? upper[row] : 0
    beta[row] = Math.max(floor, Math.min(ceiling, before - excess / freeRows))
    freeRows--
    excess += beta[row] - before
  }
  clipToBounds(bounds, beta)
}
