import { dot } from '../linear'
import type { Program } from '../formulations/program'
import { audit, type Support, type Totals } from '../simd/audit'
import type { Heap } from '../simd/heap'
import type { Certificate } from '../svm'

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
  support: Support
  /** The largest KKT violation between any pair of rows. */
  violation: number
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

/** Measures a solution against strong duality and the KKT conditions, with every sum in double precision. */
export function certify(
  heap: Heap,
  program: Program,
  solution: Solution,
  tolerance: number,
  convex: boolean
): Assessment {
  const { totals, support } = audit(heap, program, solution.beta, solution.scores, solution.primal?.bias)
  const { bias, atLeast, atMost, on, inside, wrong } = totals
  const { squaredNorm, dualSquaredNorm, mismatch } = normsOf(solution, totals)
  const dualObjective = totals.linear - dualSquaredNorm / 2
  // Under a hard margin, θ stretched until the nearest row reaches the margin is feasible, if any is.
  const separates = totals.shortfall < 1
  const primalObjective = squaredNorm / 2 / (separates ? (1 - totals.shortfall) ** 2 : 1) + totals.loss
  const difference = primalObjective - dualObjective
  const gap = !separates ? 1 : difference === 0 ? 0 : difference / Math.abs(primalObjective || dualObjective)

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
    rowsByCase: { clear: program.rows.length - support.rows.length, on, inside, wrong },
    weightNorm: Math.sqrt(Math.max(0, squaredNorm)),
    verdict: holds && !convex ? 'converged' : holds && closed ? 'optimal' : 'unfinished'
  }
  return { certificate, bias, support, violation }
}
