import { sumOf } from '../../numeric/statistics'
import type { Program } from '../formulations/program'
import { dot } from '../linear'
import type { Heap } from '../simd/heap'
import { constraintFields, constraintLength, NormalEquations, type Sums } from '../simd/normal-equations'
import type { Objectives, Resumable } from '../steps'
import { addScaled } from './lbfgs'

// A field of the constraint that starts at `at` is `constraints[at + field]`.
const { sign, threshold, lambda, room, surplus, slack, margin } = constraintFields

/** A step covers at most this fraction of the distance to the nearest bound. */
const fractionToBoundary = 0.995
/** A step up to this length is no larger than rounding error. */
const minStepLength = 1e-9
/** The number of rounds of iterative refinement in `roundToBounds`. */
const refinements = 4
const rowsBetweenYields = 4096

/** The point at which an earlier run was stopped. */
export interface Resumption {
  weights: Float64Array
  bias: number
  /** The duality gap, primal − dual, at that point. */
  absoluteGap: number
}

/** The rows that lie on the margin, with the score that each must have and its weight in the equations for that. */
interface FreeRows {
  rows: number[]
  targets: number[]
  weights: number[]
}

/**
 * Mehrotra's predictor–corrector method on the primal of program.ts, with f(x) = θ·x + θ₀. Each finite side of
 * a row is one constraint, so a class has one and a regression target two. The central path is
 *
 *     sign · f(x) + ξ − σ = threshold,    λσ = μ,    (C − λ) ξ = μ,    θ = Σ sign · λ x,    Σ sign · λ = 0
 *
 * where ξ is the slack, σ the surplus, λ the multiplier, and threshold = sign · target − ε. Newton's method
 * follows the path as the complementarity μ falls to 0. Eliminating λ, σ and ξ leaves the normal equations in
 * (θ, θ₀).
 */
export class InteriorPoint {
  readonly system: NormalEquations
  steps = 0
  private sums!: Sums
  /** The typical magnitude of the targets, and so also of σ and ξ. */
  private scale = 1

  /**
   * The caller writes the `columnCount` features into `system.rows`. The column after them is set to 1 here, for θ₀.
   */
  constructor(
    heap: Heap,
    private readonly program: Program,
    columnCount: number
  ) {
    const count = program.rows.length
    const constraintsPerRow = program.pair ? 1 : 2
    this.system = new NormalEquations(heap, count, columnCount, constraintsPerRow)
    for (let row = 0; row < count; row++) this.system.rows[row * this.system.width + columnCount] = 1
  }

  /** μ relative to the largest possible λσ. The smaller it is, the easier it is to identify the support vectors. */
  get relativeMu(): number {
    return this.mu / (this.sums.largestLambda * this.scale)
  }

  /** Σ β x, followed by Σβ. */
  get dualPoint(): Float64Array {
    return this.sums.firstVector
  }

  /** The linear part of the dual objective. */
  get dualLinear(): number {
    return this.sums.dualLinear
  }

  *begin(resumption: Resumption | null): Resumable<void> {
    const { point, columnCount } = this.system
    const { targets, pair } = this.program
    const mean = pair ? 0 : sumOf(targets) / targets.length
    const squares = targets.reduce((sum, target) => sum + (target - mean) ** 2, 0)
    this.scale = Math.sqrt(squares / targets.length) || 1
    point[columnCount] = mean
    this.startConstraints()
    if (resumption) this.resume(resumption)
    yield* this.refactor()
  }

  /**
   * Takes one step. The predictor aims at μ = 0, and shows what share of μ would be left. The corrector then
   * aims at μ times the cube of that share. Returns false, and stays where it is, if rounding has left no step
   * to take.
   */
  *step(): Resumable<boolean> {
    const { system, sums } = this
    const rightSide = sums.firstVector.map(
      (value, at) => value + sums.secondVector[at] - (at < system.columnCount ? system.point[at] : 0)
    )
    const predictor = yield* system.predict(rightSide)
    const predictorLength = Math.min(1, 1 / predictor.inverseStepLimit)
    const { linear, quadratic } = predictor.complementarity
    const shareLeft =
      1 + (predictorLength * linear + predictorLength ** 2 * quadratic) / sums.complementarity.constant
    const targetMu = this.mu * Math.min(1, Math.max(0, shareLeft) ** 3)

    const correctedSide = rightSide.map(
      (value, at) => value + predictor.firstVector[at] + targetMu * predictor.secondVector[at]
    )
    const corrector = yield* system.correct(correctedSide, targetMu)
    const length = Math.min(1, fractionToBoundary / corrector.inverseStepLimit)
    if (!(length > minStepLength) || !system.direction.every(Number.isFinite)) return false
    this.sums = yield* system.advance(length)
    this.steps++
    return true
  }

  /**
   * Estimates both objectives. Early on, λ is far too large for θ, so the dual is taken at the best point
   * between 0 and λ.
   */
  objectives(): Objectives {
    const { point, columnCount } = this.system
    const { loss, shortfall, dualLinear } = this.sums
    const weights = point.subarray(0, columnCount)
    const dualWeights = this.dualPoint.subarray(0, columnCount)
    const quadratic = dot(dualWeights, dualWeights)
    const share = Math.max(0, Math.min(1, dualLinear / quadratic)) || 0
    const primal = shortfall < 1 ? dot(weights, weights) / 2 / (1 - shortfall) ** 2 + loss : Infinity
    return { steps: this.steps, primal, dual: share * dualLinear - (share ** 2 * quadratic) / 2 }
  }

  /** Returns the current β, which is strictly inside its bounds. */
  beta(): Float64Array {
    const { constraints, perRow } = this.system
    const beta = new Float64Array(this.program.rows.length)
    for (let at = 0, index = 0; at < constraints.length; at += constraintLength, index++)
      beta[Math.floor(index / perRow)] += constraints[at + sign] * constraints[at + lambda]
    return beta
  }

  /**
   * Finds the exact solution that the iterates converge to. Each λ that tends to 0 or C is set to that bound.
   * The other rows are free. Their β, and (θ, θ₀), are solved from
   *
   *     f(xᵢ) = sign · threshold for each free row,    θ = Σ βᵢ xᵢ,    Σ βᵢ = 0
   *
   * This overwrites the factored system, so call `refactor` before the next step.
   */
  *roundToBounds(): Resumable<{ beta: Float64Array; point: Float64Array }> {
    const { system } = this
    const { beta, free } = this.partitionRows()
    const point = system.point.slice()
    const dualPoint = yield* this.sumWeightedRows(beta)
    yield* system.factorFor(free.rows, free.weights)
    for (let repeat = 0; repeat < refinements; repeat++) {
      const residuals = free.rows.map((row, at) => free.targets[at] - dot(system.row(row), point))
      const rightSide = dualPoint.map((value, at) => value - (at < system.columnCount ? point[at] : 0))
      free.rows.forEach((row, at) => addScaled(rightSide, free.weights[at] * residuals[at], system.row(row)))
      system.solve(rightSide)
      addScaled(point, 1, system.direction)
      free.rows.forEach((row, at) => {
        const change = free.weights[at] * (residuals[at] - dot(system.row(row), system.direction))
        beta[row] += change
        addScaled(dualPoint, change, system.row(row))
      })
      yield
    }
    return { beta, point }
  }

  /** Sums and factors the normal equations at the current point. */
  *refactor(): Resumable<void> {
    this.sums = yield* this.system.advance(0)
  }

  /** μ is the mean of the products λσ and (C − λ) ξ. */
  private get mu(): number {
    return this.sums.complementarity.constant / this.productCount
  }

  private get productCount(): number {
    return this.program.rows.length * this.system.perRow * (this.program.hard ? 1 : 2)
  }

  /**
   * Sets λ to 0 where it is negligible compared with σ, and to C where C − λ is negligible compared with ξ.
   * The remaining rows are free.
   */
  private partitionRows(): { beta: Float64Array; free: FreeRows } {
    const { program } = this
    const { constraints, perRow } = this.system
    const beta = new Float64Array(program.rows.length)
    const free: FreeRows = { rows: [], targets: [], weights: [] }
    // This scale makes σ/λ dimensionless. Where λ = σ = 0 at the optimum, both shrink at the same rate, and
    // the factor of 100 sends that row to its bound.
    const ratioScale = (100 * this.sums.largestLambda) / this.scale
    for (let at = 0, index = 0; at < constraints.length; at += constraintLength, index++) {
      const row = Math.floor(index / perRow)
      const surplusRatio = constraints[at + surplus] / constraints[at + lambda]
      const slackRatio = constraints[at + slack] / constraints[at + room]
      const isAtZero = surplusRatio * ratioScale > 1 && surplusRatio > slackRatio
      if (isAtZero) continue
      const isAtCost = slackRatio * ratioScale > 1
      if (isAtCost) {
        beta[row] += constraints[at + sign] > 0 ? program.upper[row] : program.lower[row]
      } else {
        beta[row] += constraints[at + sign] * constraints[at + lambda]
        free.rows.push(row)
        free.targets.push(constraints[at + sign] * constraints[at + threshold])
        free.weights.push(Math.min(1 / (surplusRatio + slackRatio), 1e7 * ratioScale))
      }
    }
    return { beta, free }
  }

  /** Returns Σ βᵢ xᵢ, followed by Σβ. */
  private *sumWeightedRows(beta: Float64Array): Resumable<Float64Array> {
    const { rows, width } = this.system
    const sum = new Float64Array(width)
    for (let row = 0; row < beta.length; row++) {
      if (beta[row] !== 0) for (let at = 0; at < width; at++) sum[at] += beta[row] * rows[row * width + at]
      if ((row + 1) % rowsBetweenYields === 0) yield
    }
    return sum
  }

  /** Starts each λ at half its bound, or less on the side with the larger total, so that Σβ = 0 from the first step. */
  private startConstraints(): void {
    const { targets, lower, upper, epsilon, hard } = this.program
    const { constraints } = this.system
    // The infinite bound of a hard margin counts as 1.
    const finiteSize = (bound: number): number => (hard && bound !== 0 ? 1 : Math.abs(bound))
    const totals = [upper, lower].map((bounds) => bounds.reduce((sum, bound) => sum + finiteSize(bound), 0))
    let at = 0
    for (let row = 0; row < targets.length; row++) {
      // Side 0 is the constraint for a positive β, and side 1 is the constraint for a negative β.
      for (let side = 0; side < 2; side++) {
        const direction = side === 0 ? 1 : -1
        const bound = side === 0 ? upper[row] : -lower[row]
        if (bound === 0) continue
        constraints[at + sign] = direction
        constraints[at + threshold] = direction * targets[row] - epsilon
        constraints[at + lambda] = (finiteSize(bound) / 2) * Math.min(1, totals[1 - side] / totals[side])
        constraints[at + room] = bound - constraints[at + lambda]
        constraints[at + surplus] = 2 * this.scale
        constraints[at + slack] = hard ? 0 : 2 * this.scale
        at += constraintLength
      }
    }
  }

  /**
   * Puts each constraint on the central path for this θ and μ, by solving the quadratic μ/λ − μ/(C − λ) = margin for λ.
   */
  private resume({ weights, bias, absoluteGap }: Resumption): void {
    const { constraints, point, columnCount, perRow } = this.system
    const mu = absoluteGap / this.productCount
    point.set(weights)
    point[columnCount] = bias
    for (let at = 0, index = 0; at < constraints.length; at += constraintLength, index++) {
      const score = dot(this.system.row(Math.floor(index / perRow)), point)
      const bound = constraints[at + lambda] + constraints[at + room]
      constraints[at + margin] = constraints[at + sign] * score - constraints[at + threshold]
      const scaledMargin = (constraints[at + margin] * bound) / (2 * mu)
      // The smaller of λ and C − λ, in a form that avoids cancellation.
      const smaller = bound / (1 + Math.abs(scaledMargin) + Math.hypot(1, scaledMargin))
      constraints[at + lambda] = scaledMargin > 0 ? smaller : bound - smaller
      constraints[at + room] = scaledMargin > 0 ? bound - smaller : smaller
      constraints[at + surplus] = mu / constraints[at + lambda]
      constraints[at + slack] = mu / constraints[at + room]
    }
  }
}
