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
import { isEnough, type SolvedMachine, solvedMachine, type StoppingRule } from './solved-machine'

const finestTolerance = 1e-12
const visitsBetweenChecks = 8192

/**
 * Solves a linear program on sparse rows by coordinate ascent on its dual (Hsieh and others 2008). θ is kept, so a
 * step costs only one row's entries, and the time grows in line with the text. It ends as "stalled" once it has
 * spent about what SMO would, which can then go on from its β.
 */
export function* solveByCoordinates(
  rows: SparseRows,
  program: Program,
  start: Float64Array | null,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const ascent = new CoordinateAscent(rows, program, stopping)
  // After a rise in C, the start is often the optimum still.
  let assessment = start && (yield* ascent.startFrom(start))
  let [exit, target]: [ExitReason, number] = ['converged', stopping.tolerance]
  while (!assessment || (exit === 'converged' && !isEnough(assessment, stopping))) {
    exit = yield* ascent.run(target)
    assessment = yield* ascent.assess()
    // The gap shrinks in step with the violation, which says how much further to go.
    const needed = stopping.closeGap ? (0.5 * optimalGap) / assessment.certificate.gap : 1
    target *= Math.max(0.01, Math.min(0.5, needed))
    if (!(target > finestTolerance) && exit === 'converged') exit = 'stalled'
  }
  if (isEnough(assessment, stopping)) exit = 'converged'
  assessment.bias -= dot(rows.origin, rows.weights)
  return solvedMachine(program, assessment, {
    weights: null,
    solver: 'coordinate',
    steps: ascent.steps,
    exit
  })
}

/**
 * One β cannot move alone and keep Σβ = 0. That constraint is met by the method of multipliers: the bias is its
 * multiplier, and the dual pays ½ penalty (Σβ)² meanwhile.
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
    let norms = 0
    let bounds = 0
    for (let place = 0; place < count; place++) {
      norms += rows.squaredNorms[program.rows[place]]
      bounds += program.upper[place] - program.lower[place]
    }
    this.coordinates = new Coordinates(rows, program)
    // Small beside a row's own curvature, yet large enough for rows at a small C to move the bias.
    this.coordinates.write('penalty', Math.max((0.03 * norms) / count, (0.03 * count) / bounds))
  }

  get steps(): number {
    return this.coordinates.read('steps')
  }

  startFrom(start: Float64Array): Resumable<Assessment> {
    this.coordinates.beta.set(start)
    scaleToBounds(dualBounds(this.program), this.coordinates.beta)
    return this.assess()
  }

  /** Passes over the rows until none violates by more than `target`, or the fit must end. */
  *run(target: number): Resumable<ExitReason> {
    const { coordinates, stopping } = this
    const count = this.program.rows.length
    const penalty = coordinates.read('penalty')
    coordinates.write('active', count)
    for (let slack = Infinity, checked = this.visits; this.visits < count * Math.max(300, count);) {
      const visited = coordinates.read('active')
      yield* coordinates.pass(slack)
      this.visits += visited
      const sum = coordinates.read('sum')
      coordinates.write('bias', coordinates.read('bias') + penalty * sum)
      const imbalance = Math.abs(sum) * Math.max(penalty, this.rows.largestSquaredNorm / 10)
      const violation = Math.max(coordinates.read('highest') - coordinates.read('lowest'), imbalance)
      if (violation <= target && visited === count) return 'converged'
      if (violation <= target || coordinates.read('active') === 0) coordinates.write('active', count)
      slack = violation / 2
      // Even a fit that is stopped at once takes a few passes, so that every machine has a boundary.
      const halt = this.visits >= 3 * count && stopping.monitor.halt()
      if (halt) return halt
      if (this.visits - checked < visitsBetweenChecks) continue
      checked = this.visits
      yield stopping.monitor.observe(this.steps, () => this.objectives())
    }
    return 'stalled'
  }

  /** Makes β feasible, and certifies it from θ and scores that are summed afresh. */
  *assess(): Resumable<Assessment> {
    const { coordinates, program } = this
    balanceOnFreeRows(dualBounds(program), coordinates.beta)
    yield* coordinates.rescore()
    const assessment = certify(this.rows.heap, program, coordinates, this.stopping.tolerance, true)
    coordinates.write('bias', assessment.bias)
    coordinates.write('sum', 0)
    return assessment
  }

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
    for (let place = 0; place < beta.length; place++) {
      const residual = targets[place] - scores[place] - bias
      const hingeLoss =
        Math.max(0, (residual - epsilon) * upper[place]) + Math.max(0, (residual + epsilon) * lower[place])
      loss += squared ? hingeLoss * (Math.abs(residual) - epsilon) : hingeLoss
      linear -= (ridges[place] * beta[place] ** 2) / 2
      linear += targets[place] * beta[place] - epsilon * Math.abs(beta[place])
    }
    const squaredNorm = dot(beta, scores)
    return { steps, primal: squaredNorm / 2 + loss, dual: Math.max(0, linear - squaredNorm / 2) }
  }
}

/** Takes what is left of Σβ off the rows whose β is free, a share from each, so that the others stay on their bounds. */
function balanceOnFreeRows(bounds: Bounds, beta: Float64Array): void {
  const { lower, upper } = bounds
  const isFree = (place: number): boolean =>
    beta[place] !== 0 && beta[place] > lower[place] && beta[place] < upper[place]
  let excess = 0
  let free = 0
  for (let place = 0; place < beta.length; place++) {
    excess += beta[place]
    free += Number(isFree(place))
  }
  for (let place = 0; free > 0; place++) {
    if (!isFree(place)) continue
    const before = beta[place]
    const [floor, ceiling] = before > 0 ? [0, upper[place]] : [lower[place], 0]
    beta[place] = Math.max(floor, Math.min(ceiling, before - excess / free--))
    excess += beta[place] - before
  }
  clipToBounds(bounds, beta)
}
