/*
 * The squared loss and its line search for the primal solvers, and the certificate of a fit on a basis.
 *
 * With rᵢ = targetᵢ − f(xᵢ) and ξᵢ = max(0, |rᵢ| − ε), the loss is Σ Cᵢ ξᵢ², where Cᵢ is the
 * size of the program's bound on the side of rᵢ. For classes that is the squared hinge.
 */
import type { Program } from '../formulations/program'
import { dot } from '../linear'
import type { Certificate, KktCase } from '../svm'
import { optimalGap } from './certificate'

const maxLineSearchIterations = 60
/** The largest |Σα| / Σ|α| that still counts as Σα = 0. */
const maxImbalance = 1e-6

/** Returns Cᵢ with the sign of rᵢ, or 0 for a row that has no loss at this score. */
export function signedCost({ targets, lower, upper, epsilon }: Program, row: number, score: number): number {
  const residual = targets[row] - score
  if (residual > epsilon) return upper[row]
  return residual < -epsilon ? lower[row] : 0
}

/**
 * Returns the step length t that minimises
 *
 *     loss(scores + t × scoreChanges) + penalty.slope × t + ½ penalty.curvature × t²
 *
 * The function is piecewise quadratic, so Newton's method ends on the exact minimum. Bisection prevents cycling.
 *
 * @param scoreChanges What a whole step adds to each row's score.
 * @param penalty How ½‖θ‖² changes along the step.
 */
export function exactLineSearch(
  program: Program,
  scores: Float64Array,
  scoreChanges: Float64Array,
  penalty = { slope: 0, curvature: 0 }
): number {
  const { targets, epsilon } = program
  let low = -Infinity
  let high = Infinity
  let step = 0
  for (let iteration = 0; iteration < maxLineSearchIterations; iteration++) {
    let slope = penalty.slope + step * penalty.curvature
    let curvature = penalty.curvature
    for (let row = 0; row < scores.length; row++) {
      const score = scores[row] + step * scoreChanges[row]
      const cost = signedCost(program, row, score)
      slope -= 2 * cost * (Math.abs(targets[row] - score) - epsilon) * scoreChanges[row]
      curvature += 2 * Math.abs(cost) * scoreChanges[row] ** 2
    }
    const next = step - slope / curvature
    if (!(Math.abs(next - step) > 1e-12 * (1 + Math.abs(step)))) break
    if (slope > 0) high = step
    else low = step
    step = next > low && next < high ? next : (low + high) / 2
  }
  return step
}

export function kktCaseOf(program: Program, row: number, score: number): KktCase {
  if (signedCost(program, row, score) === 0) return 'clear'
  return program.pair && program.targets[row] * score >= 0 ? 'inside' : 'wrong'
}

/** A model on a basis, with scores recomputed from its coefficients. */
export interface BasisSolution {
  scores: Float64Array
  /** ‖θ‖² = βᵀKβ. */
  squaredNorm: number
  /** The gradient along β, Kβ − Σ αᵢ k(xᵢ), and K⁻¹ times that. */
  gradient: Float64Array
  solvedGradient: Float64Array
}

/**
 * Certifies a fit on a basis. The multipliers αᵢ = 2 Cᵢ ξᵢ, with the sign of rᵢ, are feasible for the dual if
 * they add up to 0, as they do at the best bias. With φ projected on the basis, and g the gradient,
 *
 *     primal − dual = ½ ‖θ − Σ αᵢ φ(xᵢ)‖² = ½ gᵀK⁻¹g
 */
export function certifyOnBasis(
  program: Program,
  { scores, squaredNorm, gradient, solvedGradient }: BasisSolution
): Certificate {
  const rowsByCase = { clear: 0, on: 0, inside: 0, wrong: 0 }
  let loss = 0
  let balance = 0
  let mass = 0
  for (let row = 0; row < scores.length; row++) {
    const cost = signedCost(program, row, scores[row])
    const slack = Math.abs(program.targets[row] - scores[row]) - program.epsilon
    loss += Math.abs(cost) * slack ** 2
    balance += 2 * cost * slack
    mass += 2 * Math.abs(cost) * slack
    rowsByCase[kktCaseOf(program, row, scores[row])]++
  }
  const primalObjective = squaredNorm / 2 + loss
  const absoluteGap = Math.max(0, dot(solvedGradient, gradient) / 2)
  const gap = absoluteGap === 0 ? 0 : absoluteGap / primalObjective
  const imbalance = mass > 0 ? Math.abs(balance) / mass : 0
  return {
    primalObjective,
    dualObjective: primalObjective - absoluteGap,
    gap,
    residuals: { stationarity: Math.max(imbalance, Math.sqrt(gap)), feasibility: 0, slackness: 0 },
    rowsByCase,
    weightNorm: Math.sqrt(Math.max(0, squaredNorm)),
    verdict: gap <= optimalGap && imbalance <= maxImbalance ? 'optimal' : 'unfinished'
  }
}
