/*
 * The formulations with ν (Schölkopf and others 2000, 2001) fix Σ |βᵢ| at ν times the sum of the bounds.
 *
 * Together with Σ βᵢ = 0, that fixes the sum of the positive β and the sum of the negative β. On each of these
 * two sides, the free rows have equal gradients at the optimum, and that value is the side's "level". The bias
 * is the mean of the two levels. Half their difference is the constraint's multiplier: ε for regression (a
 * tube), and 1 − ρ for classification, whose margins lie at ±ρ. A one-class SVM has only the negative side and
 * no constraint Σ βᵢ = 0. Its level is ρ − 1.
 *
 * Dividing β by ρ puts the margins at ±1, and leaves the optimum of the ordinary program with C = 1/ρ.
 */
import { dot } from '../linear'
import { type NuConstraint, type Program, scaledBounds } from './program'

/** An upper bound on the relative rounding error of a sum of β. */
export const massTolerance = 1e-9
/** A value within this share of a bound or a total counts as having reached it. */
const rounding = 1e-12
/** The fractional parts of multiples of the golden ratio spread evenly, in an order that looks random. */
const goldenRatioFraction = 0.6180339887498949

/** Returns Σ |βᵢ|, which is called the mass. */
export const betaMass = (beta: Float64Array): number => beta.reduce((sum, value) => sum + Math.abs(value), 0)

/** Makes β feasible for ν-classification or one class, in place. A nearly feasible β changes only a little. */
export function fillMass(program: Program, { finds, mass }: NuConstraint, beta: Float64Array): void {
  const signs = finds === 'frontier' ? [-1] : [1, -1]
  for (const sign of signs) fillSide(program, beta, sign, mass / signs.length)
}

/**
 * Brings the mass of the β with one sign to `requiredMass`: it scales them, and then fills further rows up to
 * their bounds.
 */
function fillSide({ lower, upper }: Program, beta: Float64Array, sign: number, requiredMass: number): void {
  const bounds = sign > 0 ? upper : lower
  const currentMass = beta.reduce((sum, value) => sum + Math.max(0, sign * value), 0)
  let massLeft = requiredMass
  for (let row = 0; row < beta.length; row++) {
    if (sign * beta[row] <= 0) continue
    const scaled = (beta[row] * requiredMass) / currentMass
    beta[row] = Math.abs(scaled) > Math.abs(bounds[row]) * (1 - rounding) ? bounds[row] : scaled
    massLeft -= Math.abs(beta[row])
  }
  const isFull = (): boolean => massLeft <= rounding * requiredMass
  if (isFull()) return
  // The remaining mass goes to the support vectors first, and then to scattered rows, since the file may be sorted.
  const scatter = (row: number): number => (row * goldenRatioFraction) % 1
  const rowsWithRoom = Array.from(beta.keys())
    .filter((row) => sign * beta[row] >= 0 && beta[row] !== bounds[row])
    .sort((a, b) => sign * (beta[b] - beta[a]) || scatter(a) - scatter(b))
  for (const row of rowsWithRoom) {
    const room = Math.abs(bounds[row] - beta[row])
    beta[row] = room <= massLeft * (1 + rounding) ? bounds[row] : beta[row] + sign * massLeft
    massLeft -= room
    if (isFull()) return
  }
}

/**
 * Returns the mean gradient of one side's free rows. If no row is free, returns the middle of the interval
 * that the bounded rows allow.
 */
function sideLevel(
  { targets, lower, upper }: Program,
  beta: Float64Array,
  scores: Float64Array,
  sign: number
): number {
  const bounds = sign > 0 ? upper : lower
  let atLeast = -Infinity
  let atMost = Infinity
  let sum = 0
  let freeCount = 0
  for (let row = 0; row < beta.length; row++) {
    if (bounds[row] === 0 || sign * beta[row] < 0) continue
    const gradient = sign * (targets[row] - scores[row])
    if (beta[row] === 0) atLeast = Math.max(atLeast, gradient)
    else if (beta[row] === bounds[row]) atMost = Math.min(atMost, gradient)
    else {
      sum += gradient
      freeCount++
    }
  }
  if (freeCount > 0) return sign * (sum / freeCount)
  const finiteEnds = [atLeast, atMost].filter(Number.isFinite)
  return sign * ((finiteEnds[0] + finiteEnds[finiteEnds.length - 1]) / 2)
}

/**
 * Returns a program without ν, and a `scale`. If β is the optimum under ν, then scale × β is the optimum of that
 * program.
 */
export function equivalentProgram(
  program: Program,
  nu: NuConstraint,
  beta: Float64Array,
  scores: Float64Array
): { program: Program; scale: number } {
  const negativeLevel = sideLevel(program, beta, scores, -1)
  const multiplier =
    nu.finds === 'frontier' ? -negativeLevel : (sideLevel(program, beta, scores, 1) - negativeLevel) / 2
  if (nu.finds === 'tube') {
    const isBinding = betaMass(beta) >= nu.mass * (1 - massTolerance)
    return { program: { ...program, epsilon: isBinding ? Math.max(0, multiplier) : 0 }, scale: 1 }
  }
  // At the optimum ρ is at least ‖θ‖² / Σ |βᵢ|, which also gives a fit that was stopped early a usable scale.
  const rho = Math.max(1 - multiplier, dot(beta, scores) / nu.mass)
  const scale = rho > 0 ? 1 / rho : 1
  const scaledNu = { ...nu, mass: nu.mass * scale, cost: nu.cost * scale }
  return { program: { ...program, ...scaledBounds(program, scale), nu: scaledNu }, scale }
}
