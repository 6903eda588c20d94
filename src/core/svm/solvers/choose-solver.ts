import type { Loss, Problem } from '../engine'
import { exactLoss } from '../formulations/formulations'
import { isPositiveSemidefinite } from '../kernel'
import type { Machine } from '../svm'

/** Up to this number of unknowns, a Newton step costs about as much as reading the rows. */
const alwaysCheapUnknowns = 128
/**
 * The typical cost of a fit, in interior-point steps. It is lower for the squared loss, where only the first
 * Newton step builds a whole matrix.
 */
const typicalSteps: Record<Loss, number> = { hinge: 30, squared: 5 }

/**
 * Estimates the primal solver's work, in single-precision multiply-adds (a double-precision one counts as
 * two). Each step sums a matrix over the rows, and factors it.
 */
export function primalCost(rows: number, columns: number, loss: Loss): number {
  return typicalSteps[loss] * (rows * (columns ** 2 + 30 * columns + 1200) + columns ** 3)
}

/**
 * Estimates SMO's work on a linear kernel, in the same unit. SMO revisits rows more often as C grows, and most
 * often under a hard margin.
 */
export function linearDualCost(rows: number, columns: number, cost: Problem['cost']): number {
  const revisits = 1 + (cost === 'hard' ? 1000 : Math.min(cost, 1e6)) * Math.min(rows / 50, columns) * 3
  return rows ** 2 * (columns / 2 + (rows > columns ? revisits : 10))
}

export interface SolverChoice {
  solver: Machine['solver']
  reason: 'basis' | 'kernel' | 'nu' | 'sparse' | 'asked' | 'fewer-unknowns' | 'cheaper'
}

/** Chooses the solver, and says why. `rows` is the size of the largest machine. */
export function chooseSolver(
  problem: Pick<Problem, 'solver' | 'loss' | 'basis' | 'kernel' | 'cost' | 'matrix'>,
  rows: number,
  usesNu: boolean
): SolverChoice {
  const { solver, basis, kernel, cost, matrix } = problem
  if (kernel.kind !== 'linear')
    return basis && isPositiveSemidefinite(kernel)
      ? { solver: 'basis', reason: 'basis' }
      : { solver: 'dual', reason: 'kernel' }
  if (usesNu) return { solver: 'dual', reason: 'nu' }
  if (matrix.sparse && solver !== 'dual')
    return { solver: cost === 'hard' ? 'dual' : 'coordinate', reason: 'sparse' }
  if (solver !== 'auto') return { solver, reason: 'asked' }
  const unknowns = matrix.columns + 1
  if (unknowns >= rows) return { solver: 'dual', reason: 'fewer-unknowns' }
  const loss = exactLoss(problem, usesNu)
  const isPrimalCheaper = primalCost(rows, unknowns, loss) <= linearDualCost(rows, unknowns, cost)
  return unknowns <= alwaysCheapUnknowns || isPrimalCheaper
    ? { solver: 'primal', reason: 'fewer-unknowns' }
    : { solver: 'dual', reason: 'cheaper' }
}
