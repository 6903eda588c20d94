// Checks how close a solution is to the optimum, independently of the solver that found it.
import { equivalentProgram, massTolerance } from '../formulations/nu'
import type { Program } from '../formulations/program'
import { dot } from '../linear'
import { audit, type SupportVectors, type Totals } from '../simd/audit'
import type { Heap } from '../simd/heap'
import type { Certificate, Machine } from '../svm'

/** A fit is optimal when the KKT conditions hold and no model can beat its objective by more than this fraction. */
export const optimalGap = 1e-3
/** The largest |Σβ| / Σ|β| that still counts as Σβ = 0. */
const maxImbalance = 1e-9

/** The input to `certify`. It includes none of the solver's working state. */
export interface Solution {
  beta: Float64Array
  /** θ·φ(xᵢ) for every row, without the bias. */
  scores: Float64Array
  /** Set by the primal solver: its θ, the sum Σ βᵢ xᵢ that θ should equal and, for an interrupted fit, its bias. */
  primal?: { weights: Float64Array; dualWeights: Float64Array; bias?: number }
}

export interface Criteria {
  /** No pair of rows may violate the KKT conditions by more than this. */
  tolerance: number
  /** Whether the problem is convex. If it is not, the KKT conditions do not prove an optimum. */
  convex: boolean
}

export interface Assessment {
  certificate: Certificate
  bias: number
  support: SupportVectors
  /** The largest KKT violation between any pair of rows, m − M. */
  violation: number
  /**
   * Under ν, the factor that converts the solver's β to the β of the equivalent program without ν. `support`
   * and `bias` refer to that program. Without ν, the scale is 1.
   */
  scale: number
  equivalent?: Machine['equivalent']
}

/**
 * Checks a solution of a program by strong duality and the KKT conditions, with every sum in double precision.
 * It is optimal if all of these hold:
 *
 *     lowerᵢ ≤ βᵢ ≤ upperᵢ,    Σ βᵢ = 0,    m − M ≤ tolerance,    (primal − dual) / primal ≤ optimalGap
 *
 * m and M are explained in simd/assembly/active-set.ts. Under ν, the conditions are checked at the equivalent
 * C or ε, together with the constraint on Σ |β|. The heap is used only for temporary storage.
 */
export function certify(heap: Heap, program: Program, solution: Solution, criteria: Criteria): Assessment {
  const { nu } = program
  if (!nu) return { ...assess(heap, program, solution, criteria), scale: 1 }
  const { program: ordinary, scale } = equivalentProgram(program, nu, solution.beta, solution.scores)
  const beta = solution.beta.map((value) => value * scale)
  const scores = solution.scores.map((value) => value * scale)
  const equivalent = { cost: nu.cost * scale, epsilon: ordinary.epsilon }
  return { ...assess(heap, ordinary, { beta, scores }, criteria), scale, equivalent }
}

function assess(
  heap: Heap,
  program: Program,
  solution: Solution,
  criteria: Criteria
): Omit<Assessment, 'scale'> {
  const { beta, scores } = solution
  // A one-class model is solved without a bias. Its scores are then shifted so that the frontier is at 0.
  const isOneClass = program.nu?.finds === 'frontier'
  const fixedBias = isOneClass ? 0 : solution.primal?.bias
  const { totals, support } = audit(heap, program, { beta, scores, bias: fixedBias })
  const { bias, maxUp, minLow, on, inside, wrong } = totals
  const norms = normsOf(solution, totals)
  const { primalObjective, dualObjective, gap } = objectivesOf(program, totals, norms)

  const imbalance = totals.mass > 0 && !isOneClass ? Math.abs(totals.balance) / totals.mass : 0
  const massError = massErrorOf(program, totals)
  const residuals = {
    stationarity: Math.max(imbalance, norms.mismatch),
    feasibility: Math.max(totals.boundViolation, totals.shortfall, massError),
    slackness: Math.max(0, maxUp - bias, bias - minLow)
  }
  const violation = isOneClass ? Math.max(0, maxUp) + Math.max(0, -minLow) : Math.max(0, maxUp - minLow)
  const isFeasible = totals.boundViolation === 0 && imbalance <= maxImbalance && massError === 0
  const meetsKkt = isFeasible && violation <= criteria.tolerance && residuals.stationarity <= optimalGap
  const isGapClosed = Math.abs(gap) <= optimalGap
  let verdict: Certificate['verdict'] = 'unfinished'
  if (meetsKkt && !criteria.convex) verdict = 'converged'
  else if (meetsKkt && isGapClosed) verdict = 'optimal'

  const certificate: Certificate = {
    primalObjective,
    dualObjective,
    gap: isGapClosed ? Math.max(0, gap) : Math.abs(gap),
    residuals,
    rowsByCase: { clear: program.rows.length - support.rows.length, on, inside, wrong },
    weightNorm: Math.sqrt(Math.max(0, norms.squaredNorm)),
    verdict
  }
  return { certificate, bias: isOneClass ? 1 : bias, support, violation }
}

interface Norms {
  /** ‖θ‖² and ‖Σ βᵢ φ(xᵢ)‖², which differ only for the primal solver. */
  squaredNorm: number
  dualSquaredNorm: number
  /** The distance between θ and Σ βᵢ φ(xᵢ), on the scale of the objective. */
  mismatch: number
}

function normsOf({ primal }: Solution, { quadratic, loss }: Totals): Norms {
  if (!primal) return { squaredNorm: quadratic, dualSquaredNorm: quadratic, mismatch: 0 }
  const { weights, dualWeights } = primal
  const difference = weights.map((weight, column) => weight - dualWeights[column])
  const squaredNorm = dot(weights, weights)
  const mismatch = Math.sqrt(dot(difference, difference) / (squaredNorm + 2 * loss || 1))
  return { squaredNorm, dualSquaredNorm: dot(dualWeights, dualWeights), mismatch }
}

/**
 * Returns the two objectives of program.ts and their relative gap. Under ν, the tube's ε is a variable of the primal.
 */
function objectivesOf(
  { nu, epsilon }: Program,
  totals: Totals,
  norms: Norms
): Pick<Certificate, 'primalObjective' | 'dualObjective' | 'gap'> {
  const dualObjective = totals.linear - norms.dualSquaredNorm / 2 + (nu ? epsilon * totals.mass : 0)
  // Under a hard margin, a θ that separates the rows is made feasible by scaling it up until the nearest row
  // lies on the margin.
  const separates = totals.shortfall < 1
  const nearestMargin = separates ? 1 - totals.shortfall : 1
  const primalObjective = norms.squaredNorm / 2 / nearestMargin ** 2 + totals.loss + epsilon * (nu?.mass ?? 0)
  if (!separates) return { primalObjective, dualObjective, gap: 1 }
  const difference = primalObjective - dualObjective
  const gap = difference === 0 ? 0 : difference / Math.abs(primalObjective || dualObjective)
  return { primalObjective, dualObjective, gap }
}

/** Returns the relative difference between Σ |β| and the value that ν requires. */
function massErrorOf({ nu }: Program, { mass }: Totals): number {
  if (!nu) return 0
  const excess = mass / nu.mass - 1
  const error = nu.finds === 'tube' ? Math.max(0, excess) : Math.abs(excess)
  return error <= massTolerance ? 0 : error
}
