import { dot } from '../linear'
import { equivalentProgram, massTolerance } from '../formulations/nu'
import type { Program } from '../formulations/program'
import { audit, type Support, type Totals } from '../simd/audit'
import type { Heap } from '../simd/heap'
import type { Certificate, Machine } from '../svm'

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
  /** Under ν, `support` and `bias` are those of the equivalent program, whose β is `scale` times the solver's. */
  scale: number
  equivalent?: Machine['equivalent']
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

/**
 * Measures a solution against strong duality and the KKT conditions, with every sum in double precision.
 * Under ν, those are the conditions of the equivalent C or ε, and the constraint on Σ |β| besides.
 */
export function certify(
  heap: Heap,
  program: Program,
  solution: Solution,
  tolerance: number,
  convex: boolean
): Assessment {
  const { nu } = program
  if (!nu) return { ...measure(heap, program, solution, tolerance, convex), scale: 1 }
  const { program: ordinary, scale } = equivalentProgram(program, nu, solution.beta, solution.scores)
  const [beta, scores] = [solution.beta, solution.scores].map((values) =>
    values.map((value) => value * scale)
  )
  const equivalent = { cost: nu.cost * scale, epsilon: ordinary.epsilon }
  return { ...measure(heap, ordinary, { beta, scores }, tolerance, convex), scale, equivalent }
}

/** How far Σ |β| lies from what ν requires, as a share of that. */
function massError({ nu }: Program, { mass }: Totals): number {
  const excess = nu ? mass / nu.mass - 1 : 0
  const error = nu?.finds === 'tube' ? Math.max(0, excess) : Math.abs(excess)
  return error <= massTolerance ? 0 : error
}

function measure(
  heap: Heap,
  program: Program,
  solution: Solution,
  tolerance: number,
  convex: boolean
): Omit<Assessment, 'scale'> {
  const { nu, epsilon } = program
  // One class is measured from the origin, with no bias. Its score is then moved so that the frontier is at 0.
  const oneClass = nu?.finds === 'frontier'
  const given = oneClass ? 0 : solution.primal?.bias
  const { totals, support } = audit(heap, program, solution.beta, solution.scores, given)
  const { bias, atLeast, atMost, on, inside, wrong } = totals
  const { squaredNorm, dualSquaredNorm, mismatch } = normsOf(solution, totals)
  const dualObjective = totals.linear - dualSquaredNorm / 2 + (nu ? epsilon * totals.mass : 0)
  // Under a hard margin, θ stretched until the nearest row reaches the margin is feasible, if any is.
  const separates = totals.shortfall < 1
  const primalObjective =
    squaredNorm / 2 / (separates ? (1 - totals.shortfall) ** 2 : 1) + totals.loss + epsilon * (nu?.mass ?? 0)
  const difference = primalObjective - dualObjective
  const gap = !separates ? 1 : difference === 0 ? 0 : difference / Math.abs(primalObjective || dualObjective)

  const imbalance = totals.mass > 0 && !oneClass ? Math.abs(totals.balance) / totals.mass : 0
  const residuals = {
    stationarity: Math.max(imbalance, mismatch),
    feasibility: Math.max(totals.overshoot, totals.shortfall, massError(program, totals)),
    slackness: Math.max(0, atLeast - bias, bias - atMost)
  }
  const violation = oneClass ? Math.max(0, atLeast) + Math.max(0, -atMost) : Math.max(0, atLeast - atMost)
  const feasible = totals.overshoot === 0 && imbalance <= 1e-9 && massError(program, totals) === 0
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
  return { certificate, bias: oneClass ? 1 : bias, support, violation }
}
