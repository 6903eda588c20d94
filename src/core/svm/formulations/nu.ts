/*
 * The formulations with ν (Schölkopf and others 2000, 2001) fix Σ |βᵢ| at ν times the sum of the bounds.
 *
 * With Σ βᵢ = 0, that fixes the sum of each sign, so each side has a level of its own at which its free rows'
 * gradients meet. The bias is the middle of the two levels, and half their distance is the constraint's multiplier:
 * ε for a tube, and 1 − ρ for classes, whose margins lie at ±ρ. One class is the negative side alone, without
 * Σ βᵢ = 0, and its level is ρ − 1.
 *
 * Dividing β by ρ puts the margins at ±1, and leaves the optimum of the ordinary program with C = 1/ρ.
 */
import { dot } from '../linear'
import type { NuConstraint, Program } from './program'

/** Rounding moves a sum of β by less than this share. */
export const massTolerance = 1e-9

export const massOf = (beta: Float64Array): number => beta.reduce((sum, value) => sum + Math.abs(value), 0)

/** Makes any β feasible for a margin or a frontier, changing it little if it nearly is. */
export function fillMass(program: Program, { finds, mass }: NuConstraint, beta: Float64Array): void {
  const signs = finds === 'frontier' ? [-1] : [1, -1]
  for (const sign of signs) fillSide(program, beta, sign, mass / signs.length)
}

function fillSide({ lower, upper }: Program, beta: Float64Array, sign: number, wanted: number): void {
  const bounds = sign > 0 ? upper : lower
  const held = beta.reduce((sum, value) => sum + Math.max(0, sign * value), 0)
  let missing = wanted
  for (let row = 0; row < beta.length; row++) {
    if (sign * beta[row] <= 0) continue
    const scaled = (beta[row] * wanted) / held
    beta[row] = Math.abs(scaled) > Math.abs(bounds[row]) * (1 - 1e-12) ? bounds[row] : scaled
    missing -= Math.abs(beta[row])
  }
  const isFull = (): boolean => missing <= 1e-12 * wanted
  if (isFull()) return
  // Support vectors first, and then rows from all over, since a file may be sorted.
  const scatter = (row: number): number => (row * 0.6180339887498949) % 1
  const open = Array.from(beta.keys())
    .filter((row) => sign * beta[row] >= 0 && beta[row] !== bounds[row])
    .sort((a, b) => sign * (beta[b] - beta[a]) || scatter(a) - scatter(b))
  for (const row of open) {
    const room = Math.abs(bounds[row] - beta[row])
    beta[row] = room <= missing * (1 + 1e-12) ? bounds[row] : beta[row] + sign * missing
    missing -= room
    if (isFull()) return
  }
}

/** The mean gradient of one side's free rows; with none, the middle of the interval that the rest leave. */
function levelOf(
  { targets, lower, upper }: Program,
  beta: Float64Array,
  scores: Float64Array,
  sign: number
): number {
  const bounds = sign > 0 ? upper : lower
  let atLeast = -Infinity
  let atMost = Infinity
  let sum = 0
  let free = 0
  for (let row = 0; row < beta.length; row++) {
    if (bounds[row] === 0 || sign * beta[row] < 0) continue
    const gradient = sign * (targets[row] - scores[row])
    if (beta[row] === 0) atLeast = Math.max(atLeast, gradient)
    else if (beta[row] === bounds[row]) atMost = Math.min(atMost, gradient)
    else {
      sum += gradient
      free++
    }
  }
  const ends = [atLeast, atMost].filter(Number.isFinite)
  return sign * (free > 0 ? sum / free : (ends[0] + ends[ends.length - 1]) / 2)
}

/** The ordinary program of which β, times `scale`, is the optimum if it is that of this one. */
export function equivalentProgram(
  program: Program,
  nu: NuConstraint,
  beta: Float64Array,
  scores: Float64Array
): { program: Program; scale: number } {
  const below = levelOf(program, beta, scores, -1)
  const multiplier = nu.finds === 'frontier' ? -below : (levelOf(program, beta, scores, 1) - below) / 2
  if (nu.finds === 'tube') {
    const binds = massOf(beta) >= nu.mass * (1 - massTolerance)
    return { program: { ...program, epsilon: binds ? Math.max(0, multiplier) : 0 }, scale: 1 }
  }
  // At the optimum ρ is at least ‖θ‖² / Σ |βᵢ|, which also gives a fit that was stopped early a usable scale.
  const rho = Math.max(1 - multiplier, dot(beta, scores) / nu.mass)
  const scale = rho > 0 ? 1 / rho : 1
  const [lower, upper] = [program.lower, program.upper].map((bounds) => bounds.map((bound) => bound * scale))
  return {
    program: { ...program, lower, upper, nu: { ...nu, mass: nu.mass * scale, cost: nu.cost * scale } },
    scale
  }
}
