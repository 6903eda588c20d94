import { dot } from './linear'
import type { Program } from './program'
import { kktCases, type Certificate } from './svm'

/** A fit is optimal when the KKT conditions hold and no model can beat its objective by more than this share. */
export const optimalGap = 1e-3

/** A solution as the certificate sees it. It holds nothing that a solver kept while it ran. */
export interface Solution {
  beta: Float64Array
  /** θ·φ(xᵢ) for every row, without the bias. */
  scores: Float64Array
  /** From the primal solver: θ, which Σ βᵢ xᵢ should equal, and θ₀ if β cannot tell it yet. */
  primal?: { weights: Float64Array; dualWeights: Float64Array; bias?: number }
}

export interface Assessment {
  certificate: Certificate
  bias: number
  /** Each row's place in `kktCases`. */
  cases: Uint8Array
  /** The largest KKT violation between any pair of rows. */
  violation: number
}

/** Each row confines the bias to an interval. They overlap only at the optimum. */
function biasOf(
  { targets, lower, upper, epsilon }: Program,
  { beta, scores, primal }: Solution
): { bias: number; atLeast: number; atMost: number } {
  let [atLeast, atMost, sum, free] = [-Infinity, Infinity, 0, 0]
  for (let row = 0; row < beta.length; row++) {
    const gradient = targets[row] - scores[row]
    const rise = gradient + (beta[row] < 0 ? epsilon : -epsilon)
    const fall = gradient + (beta[row] > 0 ? -epsilon : epsilon)
    if (beta[row] < upper[row] && rise > atLeast) atLeast = rise
    if (beta[row] > lower[row] && fall < atMost) atMost = fall
    if (beta[row] !== 0 && beta[row] < upper[row] && beta[row] > lower[row]) {
      sum += rise
      free++
    }
  }
  const ends = [atLeast, atMost].filter(Number.isFinite)
  const middle = ends.reduce((total, end) => total + end / ends.length, 0)
  return { bias: primal?.bias ?? (free > 0 ? sum / free : middle), atLeast, atMost }
}

interface Totals {
  linear: number
  quadratic: number
  loss: number
  /** Σβ and Σ|β|. */
  balance: number
  mass: number
  /** The furthest that a β lies outside its bounds, and that a row falls short of a hard margin. */
  overshoot: number
  shortfall: number
}

function totalsOf(program: Program, { beta, scores }: Solution, bias: number): Totals {
  const { targets, lower, upper, epsilon, hard } = program
  let [linear, quadratic, loss, balance, mass, overshoot, shortfall] = [0, 0, 0, 0, 0, 0, 0]
  for (let row = 0; row < beta.length; row++) {
    const residual = targets[row] - scores[row] - bias
    const price = residual > 0 ? upper[row] : -lower[row]
    const excess = Math.abs(residual) - epsilon
    if (excess > 0 && price > 0) {
      if (hard) shortfall = Math.max(shortfall, excess)
      else loss += price * excess
    }
    if (beta[row] === 0) continue
    linear += targets[row] * beta[row] - epsilon * Math.abs(beta[row])
    quadratic += beta[row] * (scores[row] + bias)
    balance += beta[row]
    mass += Math.abs(beta[row])
    overshoot = Math.max(overshoot, beta[row] - upper[row], lower[row] - beta[row])
  }
  return { linear, quadratic, loss, balance, mass, overshoot, shortfall }
}

/** ‖θ‖² and ‖Σ βᵢ φ(xᵢ)‖², and how far apart the two vectors are on the scale of the objective. */
function normsOf(
  { primal }: Solution,
  { quadratic, loss }: Totals
): { squaredNorm: number; dualSquaredNorm: number; mismatch: number } {
  if (!primal) return { squaredNorm: quadratic, dualSquaredNorm: quadratic, mismatch: 0 }
  const { weights, dualWeights } = primal
  const apart = weights.map((weight, column) => weight - dualWeights[column])
  const squaredNorm = dot(weights, weights)
  const mismatch = Math.sqrt(dot(apart, apart) / (squaredNorm + 2 * loss || 1))
  return { squaredNorm, dualSquaredNorm: dot(dualWeights, dualWeights), mismatch }
}

function casesOf({ targets, lower, upper, pair }: Program, { beta, scores }: Solution, bias: number): Uint8Array {
  const [on, inside, wrong] = (['on', 'inside', 'wrong'] as const).map((name) => kktCases.indexOf(name))
  const cases = new Uint8Array(beta.length)
  for (let row = 0; row < beta.length; row++) {
    if (beta[row] === 0) continue
    if (beta[row] > lower[row] && beta[row] < upper[row]) cases[row] = on
    else cases[row] = pair && targets[row] * (scores[row] + bias) >= 0 ? inside : wrong
  }
  return cases
}

/** Measures a solution against strong duality and the KKT conditions, all in double precision. */
export function certify(program: Program, solution: Solution, tolerance: number, convex: boolean): Assessment {
  const { bias, atLeast, atMost } = biasOf(program, solution)
  const totals = totalsOf(program, solution, bias)
  const { squaredNorm, dualSquaredNorm, mismatch } = normsOf(solution, totals)
  const dualObjective = totals.linear - dualSquaredNorm / 2
  // Under a hard margin, θ stretched until the nearest row reaches the margin is feasible, if any is.
  const separates = totals.shortfall < 1
  const primalObjective = squaredNorm / 2 / (separates ? (1 - totals.shortfall) ** 2 : 1) + totals.loss
  const difference = primalObjective - dualObjective
  const gap = !separates ? 1 : difference === 0 ? 0 : difference / Math.abs(primalObjective || dualObjective)

  const cases = casesOf(program, solution, bias)
  const counts = [0, 0, 0, 0]
  for (let row = 0; row < cases.length; row++) counts[cases[row]]++
  const imbalance = totals.mass > 0 ? Math.abs(totals.balance) / totals.mass : 0
  const residuals = {
    stationarity: Math.max(imbalance, mismatch),
    feasibility: Math.max(totals.overshoot, totals.shortfall),
    slackness: Math.max(0, atLeast - bias, bias - atMost)
  }
  const violation = Math.max(0, atLeast - atMost)
  const feasible = totals.overshoot === 0 && imbalance <= 1e-9
  const holds = feasible && violation <= tolerance && residuals.stationarity <= optimalGap
  const closed = Math.abs(gap) <= optimalGap
  const certificate: Certificate = {
    primalObjective,
    dualObjective,
    gap: closed ? Math.max(0, gap) : Math.abs(gap),
    residuals,
    rowsByCase: { clear: counts[0], on: counts[1], inside: counts[2], wrong: counts[3] },
    weightNorm: Math.sqrt(Math.max(0, squaredNorm)),
    verdict: holds && !convex ? 'converged' : holds && closed ? 'optimal' : 'unfinished'
  }
  return { certificate, bias, cases, violation }
}
