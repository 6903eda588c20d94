import type { Loss } from '../engine'

/**
 * The quadratic program behind every formulation, in the signed multipliers βᵢ = λᵢ yᵢ:
 *
 *     maximise   Σ targetᵢ βᵢ − ε Σ |βᵢ| − ½ ΣΣ βᵢ βⱼ k(xᵢ, xⱼ)
 *     such that  Σ βᵢ = 0,  lowerᵢ ≤ βᵢ ≤ upperᵢ
 *
 * For classes the target is yᵢ, ε is 0, and one bound is 0. For regression βᵢ = λᵢ − λᵢ* stands for
 * two variables, of which at most one is ever above 0. With rᵢ = targetᵢ − f(xᵢ), the primal is
 *
 *     minimise   ½‖θ‖² + Σ upperᵢ max(0, rᵢ − ε) − Σ lowerᵢ max(0, −rᵢ − ε)
 *
 * The squared loss squares each max(0, …). A row's two bounds then only state its cost Cᵢ and the signs that βᵢ may
 * take. The dual has no other limit on βᵢ, and it has the ridge 1 / (2Cᵢ) added to k(xᵢ, xᵢ).
 *
 * The formulations with ν add a constraint on Σ |βᵢ|: see nu.ts.
 */
export interface Program {
  /** Row indexes of the training matrix, in ascending order. The other arrays have an entry for each of these rows. */
  rows: Int32Array
  targets: Float64Array
  lower: Float64Array
  upper: Float64Array
  epsilon: number
  loss: Loss
  /** The class indexes [negative, positive]. Regression and one class have null. */
  pair: [number, number] | null
  /** Under a hard margin, one bound of each row is infinite. */
  hard: boolean
  nu: NuConstraint | null
}

export interface NuConstraint {
  /**
   * What the solver determines under ν: the width of the margin (classification), the width of the tube
   * (regression), or the level of the frontier (one class).
   */
  finds: 'margin' | 'tube' | 'frontier'
  /** The required value of Σ |βᵢ|. For a tube it is an upper limit. */
  mass: number
  /** The C that the bounds correspond to. */
  cost: number
}

export type Bounds = Pick<Program, 'lower' | 'upper'>

/** The rows of one machine. */
export type MachineRows = Pick<Program, 'rows' | 'pair'>

export function scaledBounds({ lower, upper }: Bounds, factor: number): Bounds {
  return { lower: lower.map((bound) => bound * factor), upper: upper.map((bound) => bound * factor) }
}

/** Returns the limits on β in the dual. */
export function dualBounds({ lower, upper, loss }: Program): Bounds {
  if (loss === 'hinge') return { lower, upper }
  return {
    lower: lower.map((bound) => (bound < 0 ? -Infinity : 0)),
    upper: upper.map((bound) => (bound > 0 ? Infinity : 0))
  }
}

/** Returns what the dual adds to each row's k(x, x): 1 / (2Cᵢ) under the squared loss, and 0 under the hinge loss. */
export function ridgesOf({ lower, upper, loss }: Program): Float64Array {
  if (loss === 'hinge') return new Float64Array(upper.length)
  return upper.map((bound, row) => 0.5 / Math.max(bound, -lower[row]))
}

/** Returns the largest factor by which all of β can be multiplied within the bounds. */
export function maxScaleFactor({ lower, upper }: Bounds, beta: Float64Array): number {
  let factor = Infinity
  for (let row = 0; row < beta.length; row++)
    if (beta[row] !== 0) factor = Math.min(factor, (beta[row] > 0 ? upper[row] : lower[row]) / beta[row])
  return factor
}

/** Multiplies β by a factor up to `maxScaleFactor`. A value within rounding error of a bound is set to the bound. */
export function scaleWithin({ lower, upper }: Bounds, beta: Float64Array, factor: number): void {
  for (let row = 0; row < beta.length; row++) {
    if (beta[row] === 0) continue
    const bound = beta[row] > 0 ? upper[row] : lower[row]
    const scaled = beta[row] * factor
    beta[row] = scaled / bound > 1 - 1e-14 ? bound : scaled
  }
}

/** Scales β to fit the bounds, for a warm start from another C. Returns whether it had to rescale. */
export function scaleToBounds(bounds: Bounds, beta: Float64Array): boolean {
  for (let row = 0; row < beta.length; row++) {
    const bound = beta[row] > 0 ? bounds.upper[row] : bounds.lower[row]
    if (bound === 0) beta[row] = 0
  }
  const factor = Math.min(1, maxScaleFactor(bounds, beta))
  scaleWithin(bounds, beta, factor)
  const wasUnbalanced = balanceSigns(beta)
  return wasUnbalanced || factor < 1
}

/** Makes β feasible, by clipping each value to its bounds and then restoring Σβ = 0. */
export function clipToBounds({ lower, upper }: Bounds, beta: Float64Array): void {
  for (let row = 0; row < beta.length; row++)
    beta[row] = Math.max(lower[row], Math.min(upper[row], beta[row]))
  balanceSigns(beta)
}

/** Scales down whichever sign outweighs the other, so that Σβ = 0. Returns whether it had to. */
function balanceSigns(beta: Float64Array): boolean {
  let positive = 0
  let negative = 0
  for (let row = 0; row < beta.length; row++) {
    if (beta[row] > 0) positive += beta[row]
    else negative -= beta[row]
  }
  if (Math.abs(positive - negative) <= 1e-10 * positive) return false
  const sign = positive > negative ? 1 : -1
  const share = Math.min(positive, negative) / Math.max(positive, negative)
  for (let row = 0; row < beta.length; row++) if (beta[row] * sign > 0) beta[row] *= share
  return true
}
