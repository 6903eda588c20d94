import type { Loss, Problem, ProblemOutline } from '../engine'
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
export function primalCost(rowCount: number, columnCount: number, loss: Loss): number {
  return typicalSteps[loss] * (rowCount * (columnCount ** 2 + 30 * columnCount + 1200) + columnCount ** 3)
}

/**
 * Estimates SMO's work on a linear kernel, in the same unit. SMO revisits rows more often as C grows, and most
 * often under a hard margin.
 */
export function linearDualCost(rowCount: number, columnCount: number, cost: Problem['cost']): number {
  const revisits =
    1 + (cost === 'hard' ? 1000 : Math.min(cost, 1e6)) * Math.min(rowCount / 50, columnCount) * 3
  return rowCount ** 2 * (columnCount / 2 + (rowCount > columnCount ? revisits : 10))
}

export interface SolverChoice {
  solver: Machine['solver']
  reason: 'basis' | 'kernel' | 'nu' | 'sparse' | 'asked' | 'fewer-unknowns' | 'cheaper'
}

/** Chooses the solver, and says why. `rowCount` is the size of the largest machine. */
export function chooseSolver(
  problem: Pick<ProblemOutline, 'solver' | 'loss' | 'basis' | 'kernel' | 'cost' | 'matrix'>,
  rowCount: number,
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
  if (unknowns >= rowCount) return { solver: 'dual', reason: 'fewer-unknowns' }
  const loss = exactLoss(problem, usesNu)
  const isPrimalCheaper = primalCost(rowCount, unknowns, loss) <= linearDualCost(rowCount, unknowns, cost)
  return unknowns <= alwaysCheapUnknowns || isPrimalCheaper
    ? { solver: 'primal', reason: 'fewer-unknowns' }
    : { solver: 'dual', reason: 'cheaper' }
}
