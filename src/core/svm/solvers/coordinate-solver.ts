import { seededRandom } from '../../numeric/random'
import { clipToBounds, type Program, scaleToBounds } from '../formulations/program'
import { refuseOverflow } from '../kernel'
import { dot } from '../linear'
import type { Heap } from '../simd/heap'
import type { Objectives, Resumable } from '../steps'
import type { ExitReason } from '../svm'
import { type Assessment, certify, optimalGap } from './certificate'
import { isEnough, type SolvedMachine, solvedMachine, type StoppingRule } from './solved-machine'
import type { SparseWeights } from './sparse-weights'

const rowsBetweenYields = 4096
const finestTolerance = 1e-12

/**
 * Solves a linear program on sparse rows by coordinate ascent on its dual (Hsieh and others 2008). θ is kept, so a
 * step costs only one row's entries, and the time grows in line with the text. It ends as "stalled" once it has
 * spent about what SMO would, which can then go on from its β.
 */
export function* solveByCoordinates(
  heap: Heap,
  weights: SparseWeights,
  program: Program,
  start: Float64Array,
  stopping: StoppingRule
): Resumable<SolvedMachine> {
  const ascent = new CoordinateAscent(weights, program, start, stopping)
  let assessment = yield* ascent.begin(heap)
  let exit: ExitReason = 'converged'
  for (
    let target = stopping.tolerance;
    !assessment || (exit === 'converged' && !isEnough(assessment, stopping));
  ) {
    exit = yield* ascent.run(target)
    assessment = yield* ascent.assess(heap)
    // The gap shrinks in step with the violation, which says how much further to go.
    const needed = stopping.closeGap ? (0.5 * optimalGap) / assessment.certificate.gap : 1
    target = Math.min(target, assessment.violation) * Math.max(0.01, Math.min(0.5, needed))
    if (!(target > finestTolerance) && exit === 'converged') exit = 'stalled'
  }
  if (isEnough(assessment, stopping)) exit = 'converged'
  assessment.bias -= dot(weights.origin, weights.values)
  return solvedMachine(program, assessment, {
    weights: null,
    solver: 'coordinate',
    steps: ascent.steps,
    exit
  })
}

/**
 * One β cannot move and keep Σβ = 0. That constraint is met by the method of multipliers: the bias is its multiplier,
 * and the dual pays ½ penalty (Σβ)² meanwhile.
 */
class CoordinateAscent {
  steps = 0
  private visits = 0
  private bias = 0
  private sum = 0
  private readonly penalty: number
  private readonly largestSquaredNorm: number
  /** Places among the program's rows. Only the first `active` are visited. */
  private readonly order: Int32Array
  private active: number
  /** The highest and lowest slope that the latest pass could follow. */
  private highest = 0
  private lowest = 0
  private readonly random = seededRandom(1, 'coordinates')

  constructor(
    private readonly weights: SparseWeights,
    private readonly program: Program,
    private readonly beta: Float64Array,
    private readonly stopping: StoppingRule
  ) {
    const { rows, lower, upper } = program
    this.order = rows.map((_, place) => place)
    this.active = rows.length
    let [norms, bounds, largest] = [0, 0, 0]
    for (let place = 0; place < rows.length; place++) {
      norms += weights.squaredNorms[rows[place]]
      bounds += upper[place] - lower[place]
      largest = Math.max(largest, weights.squaredNorms[rows[place]])
    }
    refuseOverflow({ kind: 'linear' }, largest)
    this.largestSquaredNorm = largest
    // Small beside a row's own curvature, yet large enough for rows at a small C to move the bias.
    this.penalty = Math.max((0.1 * norms) / rows.length, (0.01 * rows.length) / bounds)
  }

  /** Gives the assessment of a warm start, which after a rise in C is often the optimum still. */
  *begin(heap: Heap): Resumable<Assessment | null> {
    this.weights.values.fill(0)
    if (this.beta.every((value) => value === 0)) return null
    scaleToBounds(this.program, this.beta)
    return yield* this.assess(heap)
  }

  /** Passes over the rows until none violates by more than `target`, or the fit must end. */
  *run(target: number): Resumable<ExitReason> {
    const { order, stopping } = this
    const count = order.length
    const mostVisits = count * Math.max(300, count)
    this.active = count
    for (let slack = Infinity; ;) {
      const whole = this.active === count
      this.highest = this.lowest = 0
      for (let at = 0; at < this.active;) {
        at = this.visit(at, slack)
        if (this.visits % rowsBetweenYields === 0) yield
      }
      this.bias += this.penalty * this.sum
      const imbalance = Math.abs(this.sum) * Math.max(this.penalty, this.largestSquaredNorm)
      const violation = Math.max(this.highest - this.lowest, 2 * imbalance)
      if (violation <= target && whole) return 'converged'
      if (violation <= target) this.active = count
      slack = violation
      if (!(this.visits < mostVisits) || this.active === 0) this.active = count
      if (!(this.visits < mostVisits)) return 'stalled'
      const halt = this.visits >= 3 * count && stopping.monitor.halt()
      if (halt) return halt
      stopping.monitor.observe(this.steps, () => this.objectives())
    }
  }

  /** Makes β feasible, and certifies it from θ and scores that are summed afresh. */
  *assess(heap: Heap): Resumable<Assessment> {
    const { weights, program, beta } = this
    const { rows, lower, upper } = program
    let excess = beta.reduce((sum, value) => sum + value, 0)
    for (let place = 0; place < rows.length && excess !== 0; place++) {
      const [before, wanted] = [beta[place], beta[place] - excess]
      if (before === lower[place] || before === upper[place] || before === 0) continue
      beta[place] = before > 0 ? clip(wanted, 0, upper[place]) : clip(wanted, lower[place], 0)
      excess = beta[place] - wanted
    }
    if (excess !== 0) clipToBounds(program, beta)
    weights.values.fill(0)
    for (let place = 0; place < rows.length; place++) {
      if (beta[place] !== 0) weights.add(rows[place], beta[place])
      if (place % rowsBetweenYields === rowsBetweenYields - 1) yield
    }
    const scores = new Float64Array(rows.length)
    for (let place = 0; place < rows.length; place++) {
      scores[place] = weights.score(rows[place])
      if (place % rowsBetweenYields === 0) yield
    }
    const assessment = certify(heap, program, { beta, scores }, this.stopping.tolerance, true)
    this.bias = assessment.bias
    this.sum = 0
    return assessment
  }

  /**
   * Moves active rows, drawn at random from those at `from` and after, to their best β. One that its bound holds by
   * more than `slack` is set aside. Returns where it left off.
   */
  private visit(from: number, slack: number): number {
    const { order, beta, weights, penalty, random } = this
    const { rows, targets, lower, upper, epsilon } = this.program
    let at = from
    do {
      const drawn = at + Math.floor(random() * (this.active - at))
      const place = order[drawn]
      order[drawn] = order[at]
      const before = beta[place]
      const gradient = targets[place] - weights.score(rows[place]) - this.bias - penalty * this.sum
      const rise = before >= upper[place] ? -Infinity : gradient + (before < 0 ? epsilon : -epsilon)
      const fall = before <= lower[place] ? Infinity : gradient + (before > 0 ? -epsilon : epsilon)
      if (rise < -slack && fall > slack) {
        order[at] = order[--this.active]
        order[this.active] = place
        continue
      }
      order[at++] = place
      if (rise <= 0 && fall >= 0) continue
      this.highest = Math.max(this.highest, rise)
      this.lowest = Math.min(this.lowest, fall)
      const curvature = weights.squaredNorms[rows[place]] + penalty
      const free = before + gradient / curvature
      const shrunk = Math.sign(free) * Math.max(0, Math.abs(free) - epsilon / curvature)
      beta[place] = clip(shrunk, lower[place], upper[place])
      weights.add(rows[place], beta[place] - before)
      this.sum += beta[place] - before
      this.steps++
    } while (++this.visits % rowsBetweenYields !== 0 && at < this.active)
    return at
  }

  private objectives(): Objectives {
    const { weights, beta, steps } = this
    const { rows, targets, lower, upper, epsilon } = this.program
    const squaredNorm = dot(weights.values, weights.values)
    let [linear, loss] = [-this.bias * this.sum, 0]
    for (let place = 0; place < rows.length; place++) {
      const residual = targets[place] - weights.score(rows[place]) - this.bias
      loss +=
        Math.max(0, (residual - epsilon) * upper[place]) + Math.max(0, (residual + epsilon) * lower[place])
      linear += targets[place] * beta[place] - epsilon * Math.abs(beta[place])
    }
    return { steps, primal: squaredNorm / 2 + loss, dual: Math.max(0, linear - squaredNorm / 2) }
  }
}

const clip = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value))
