import { dot } from '../linear'
import type { Program } from '../formulations/program'
import type { Heap } from '../simd/heap'
import { constraintFields, constraintLength, NormalEquations, type Sums } from '../simd/normal-equations'
import type { Objectives, Resumable } from '../steps'

const { sign, gain, lambda, room, surplus, shortfall, margin } = constraintFields

/** Steps stop this far short of the first bound. */
const stepShare = 0.995

/** A point of an earlier run, and primal − dual there. */
export interface Resumption {
  weights: Float64Array
  bias: number
  difference: number
}

/**
 * Mehrotra's predictor–corrector method on the primal of program.ts, with f(x) = θ·x + θ₀. Each finite
 * side of a row is one constraint, so a class has one and a regression target two:
 *
 *     sign · f(x) + ξ − σ = gain,    λσ = μ,    (C − λ) ξ = μ,    θ = Σ sign · λ x,    Σ sign · λ = 0
 *
 * Newton's method follows these as μ falls to 0. Eliminating λ, σ and ξ leaves one system in (θ, θ₀).
 */
export class InteriorPoint {
  readonly system: NormalEquations
  steps = 0
  private sums!: Sums
  /** The size of the targets, which is that of σ and ξ. */
  private scale = 1

  /** The caller writes the features into `system.rows`, whose last used column is set to 1 here. */
  constructor(
    heap: Heap,
    private readonly program: Program,
    columns: number
  ) {
    const count = program.rows.length
    this.system = new NormalEquations(heap, count, columns, program.pair ? 1 : 2)
    for (let row = 0; row < count; row++) this.system.rows[row * this.system.width + columns] = 1
  }

  /** μ against the size of λσ: how sharply the support vectors stand out. */
  get blur(): number {
    return this.product / (this.sums.largestLambda * this.scale)
  }

  /** Σ β x, and Σβ after it. */
  get dualPoint(): Float64Array {
    return this.sums.first
  }

  /** The linear part of the dual objective. */
  get gain(): number {
    return this.sums.gain
  }

  *begin(resumption: Resumption | null): Resumable<void> {
    const { point, columns } = this.system
    const { targets, pair } = this.program
    const mean = pair ? 0 : targets.reduce((sum, target) => sum + target, 0) / targets.length
    this.scale =
      Math.sqrt(targets.reduce((sum, target) => sum + (target - mean) ** 2, 0) / targets.length) || 1
    point[columns] = mean
    this.startConstraints()
    if (resumption) this.resume(resumption)
    this.sums = yield* this.system.advance(0)
  }

  /** One Newton step. Returns false, and stays where it is, if rounding has left no step to take. */
  *step(): Resumable<boolean> {
    const { system, sums } = this
    const rightSide = sums.first.map(
      (value, at) => value + sums.second[at] - (at < system.columns ? system.point[at] : 0)
    )
    const predicted = yield* system.predict(rightSide)
    const reach = Math.min(1, 1 / predicted.blocking)
    const left = 1 + (reach * predicted.products[1] + reach ** 2 * predicted.products[2]) / sums.products[0]
    const product = this.product * Math.min(1, Math.max(0, left) ** 3)
    const corrected = rightSide.map(
      (value, at) => value + predicted.first[at] + product * predicted.second[at]
    )
    const length = Math.min(1, stepShare / (yield* system.correct(corrected, product)).blocking)
    if (!(length > 1e-9) || !system.direction.every(Number.isFinite)) return false
    this.sums = yield* system.advance(length)
    this.steps++
    return true
  }

  /** Early on, λ is far too large for θ, so the dual is taken at the best point on the way to it. */
  objectives(): Objectives {
    const { point, columns } = this.system
    const { first, loss, worstShortfall } = this.sums
    const weights = point.subarray(0, columns)
    const dualWeights = first.subarray(0, columns)
    const quadratic = dot(dualWeights, dualWeights)
    const share = Math.max(0, Math.min(1, this.gain / quadratic)) || 0
    const primal =
      worstShortfall < 1 ? dot(weights, weights) / 2 / (1 - worstShortfall) ** 2 + loss : Infinity
    return { steps: this.steps, primal, dual: share * this.gain - (share ** 2 * quadratic) / 2 }
  }

  /** β as it stands, strictly inside its bounds. */
  beta(): Float64Array {
    const { constraints, perRow } = this.system
    const beta = new Float64Array(this.program.rows.length)
    for (let at = 0, index = 0; at < constraints.length; at += constraintLength, index++)
      beta[Math.floor(index / perRow)] += constraints[at + sign] * constraints[at + lambda]
    return beta
  }

  /**
   * The exact solution that the iterates are heading for. Each λ that is vanishing beside its σ goes to
   * 0, and likewise to C. The rest then solve the equations that put their rows on the margin.
   */
  *settle(): Resumable<{ beta: Float64Array; point: Float64Array }> {
    const { system, program } = this
    const { constraints, perRow, columns } = system
    const beta = new Float64Array(program.rows.length)
    const free = { rows: [] as number[], targets: [] as number[], weights: [] as number[] }
    // A row with λ = σ = 0 at the optimum has both shrink alike. The factor sends it to its bound.
    const exchange = (100 * this.sums.largestLambda) / this.scale
    for (let at = 0, index = 0; at < constraints.length; at += constraintLength, index++) {
      const row = Math.floor(index / perRow)
      const low = constraints[at + surplus] / constraints[at + lambda]
      const high = constraints[at + shortfall] / constraints[at + room]
      if (low * exchange > 1 && low > high) continue
      if (high * exchange > 1)
        beta[row] += constraints[at + sign] > 0 ? program.upper[row] : program.lower[row]
      else {
        beta[row] += constraints[at + sign] * constraints[at + lambda]
        free.rows.push(row)
        free.targets.push(constraints[at + sign] * constraints[at + gain])
        free.weights.push(Math.min(1 / (low + high), 1e7 * exchange))
      }
    }
    const point = system.point.slice()
    const dualPoint = yield* this.combine(beta)
    yield* system.factorFor(free.rows, free.weights)
    for (let repeat = 0; repeat < 4; repeat++) {
      const misses = free.rows.map((row, at) => free.targets[at] - dot(system.row(row), point))
      const rightSide = dualPoint.map((value, at) => value - (at < columns ? point[at] : 0))
      free.rows.forEach((row, at) => addScaled(rightSide, free.weights[at] * misses[at], system.row(row)))
      system.solve(rightSide)
      addScaled(point, 1, system.direction)
      free.rows.forEach((row, at) => {
        const change = free.weights[at] * (misses[at] - dot(system.row(row), system.direction))
        beta[row] += change
        addScaled(dualPoint, change, system.row(row))
      })
      yield
    }
    return { beta, point }
  }

  /** Factors the system again, which `settle` has used for its own. */
  *carryOn(): Resumable<void> {
    this.sums = yield* this.system.advance(0)
  }

  /** μ: the mean of the products λσ and (C − λ) ξ. */
  private get product(): number {
    return this.sums.products[0] / this.productCount
  }

  private get productCount(): number {
    return this.program.rows.length * this.system.perRow * (this.program.hard ? 1 : 2)
  }

  private *combine(beta: Float64Array): Resumable<Float64Array> {
    const { rows, width } = this.system
    const sum = new Float64Array(width)
    for (let row = 0; row < beta.length; row++) {
      if (beta[row] !== 0) for (let at = 0; at < width; at++) sum[at] += beta[row] * rows[row * width + at]
      if (row % 4096 === 4095) yield
    }
    return sum
  }

  /** λ starts at half its bound, less on the heavier side so that Σβ = 0 from the first step. */
  private startConstraints(): void {
    const { targets, lower, upper, epsilon, hard } = this.program
    const { constraints } = this.system
    const mass = (bounds: Float64Array): number =>
      bounds.reduce((sum, bound) => sum + (hard ? Number(bound !== 0) : Math.abs(bound)), 0)
    const masses = [mass(upper), mass(lower)]
    for (let row = 0, at = 0; row < targets.length; row++) {
      for (let side = 0; side < 2; side++) {
        const direction = 1 - 2 * side
        const bound = side ? -lower[row] : upper[row]
        if (bound === 0) continue
        constraints[at + sign] = direction
        constraints[at + gain] = direction * targets[row] - epsilon
        constraints[at + lambda] = ((hard ? 1 : bound) / 2) * Math.min(1, masses[1 - side] / masses[side])
        constraints[at + room] = bound - constraints[at + lambda]
        constraints[at + surplus] = 2 * this.scale
        constraints[at + shortfall] = hard ? 0 : 2 * this.scale
        at += constraintLength
      }
    }
  }

  /** Puts each constraint where the equations hold for this θ and μ: μ/λ − μ/(C − λ) = its margin. */
  private resume({ weights, bias, difference }: Resumption): void {
    const { constraints, point, columns, perRow } = this.system
    const product = difference / this.productCount
    point.set(weights)
    point[columns] = bias
    for (let at = 0, index = 0; at < constraints.length; at += constraintLength, index++) {
      const score = dot(this.system.row(Math.floor(index / perRow)), point)
      const bound = constraints[at + lambda] + constraints[at + room]
      constraints[at + margin] = constraints[at + sign] * score - constraints[at + gain]
      const pull = (constraints[at + margin] * bound) / (2 * product)
      const smaller = bound / (1 + Math.abs(pull) + Math.hypot(1, pull))
      constraints[at + lambda] = pull > 0 ? smaller : bound - smaller
      constraints[at + room] = pull > 0 ? bound - smaller : smaller
      constraints[at + surplus] = product / constraints[at + lambda]
      constraints[at + shortfall] = product / constraints[at + room]
    }
  }
}

function addScaled(sum: Float64Array, factor: number, vector: Float64Array): void {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * vector[at]
}
