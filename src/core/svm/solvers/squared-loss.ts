/*
 * The squared loss as the primal solvers see it, and the certificate of a fit on a basis.
 *
 * With rᵢ = targetᵢ − f(xᵢ) and ξᵢ = max(0, |rᵢ| − ε), the loss is Σ Cᵢ ξᵢ², where Cᵢ is the
 * size of the program's bound on the side of rᵢ. For classes that is the squared hinge.
 */
import type { Program } from '../formulations/program'
import { dot } from '../linear'
import { type Certificate, type KktCase } from '../svm'
import { optimalGap } from './certificate'

/** Cᵢ with the sign of rᵢ, or 0 for a row that has no loss. */
export function signedCost({ targets, lower, upper, epsilon }: Program, row: number, score: number): number {
  const residual = targets[row] - score
  return residual > epsilon ? upper[row] : residual < -epsilon ? lower[row] : 0
}

/**
 * The t that makes least the loss at scores + t × moves, plus slope × t + ½ curvature × t². Newton's method ends
 * exactly on a function that is quadratic in pieces, and halving keeps it from circling.
 */
export function bestStep(
  program: Program,
  scores: Float64Array,
  moves: Float64Array,
  penalty = { slope: 0, curvature: 0 }
): number {
  const { targets, epsilon } = program
  let low = -Infinity
  let high = Infinity
  let step = 0
  for (let round = 0; round < 60; round++) {
    let slope = penalty.slope + step * penalty.curvature
    let curvature = penalty.curvature
    for (let row = 0; row < scores.length; row++) {
      const score = scores[row] + step * moves[row]
      const cost = signedCost(program, row, score)
      slope -= 2 * cost * (Math.abs(targets[row] - score) - epsilon) * moves[row]
      curvature += 2 * Math.abs(cost) * moves[row] ** 2
    }
    const next = step - slope / curvature
    if (!(Math.abs(next - step) > 1e-12 * (1 + Math.abs(step)))) break
    if (slope > 0) high = step
    else low = step
    step = next > low && next < high ? next : (low + high) / 2
  }
  return step
}

export function caseOf(program: Program, row: number, score: number): KktCase {
  if (signedCost(program, row, score) === 0) return 'clear'
  return program.pair && program.targets[row] * score >= 0 ? 'inside' : 'wrong'
}

/** A model on a basis, with scores computed afresh from it. */
export interface BasisSolution {
  scores: Float64Array
  /** ‖θ‖² = βᵀKβ. */
  squaredNorm: number
  /** Kβ − Σ αᵢ k(xᵢ), the gradient along β; and K⁻¹ times that. */
  gradient: Float64Array
  overKernel: Float64Array
}

/**
 * The multipliers αᵢ = 2 Cᵢ ξᵢ, with the sign of rᵢ, are feasible for the dual if they add up to 0, which the best bias
 * sees to. They fall short of the primal by ½ ‖θ − Σ αᵢ φ(xᵢ)‖², where φ is projected on the basis.
 */
export function certifyOnBasis(
  program: Program,
  { scores, squaredNorm, gradient, overKernel }: BasisSolution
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
    rowsByCase[caseOf(program, row, scores[row])]++
  }
  const primalObjective = squaredNorm / 2 + loss
  const difference = Math.max(0, dot(overKernel, gradient) / 2)
  const gap = difference === 0 ? 0 : difference / primalObjective
  const imbalance = mass > 0 ? Math.abs(balance) / mass : 0
  return {
    primalObjective,
    dualObjective: primalObjective - difference,
    gap,
    residuals: { stationarity: Math.max(imbalance, Math.sqrt(gap)), feasibility: 0, slackness: 0 },
    rowsByCase,
    weightNorm: Math.sqrt(Math.max(0, squaredNorm)),
    verdict: gap <= optimalGap && imbalance <= 1e-6 ? 'optimal' : 'unfinished'
  }
}
