import type { Loss, Problem } from '../engine'
import { exactLoss } from '../formulations/formulations'
import { isPositiveSemidefinite } from '../kernel'
import type { Machine } from '../svm'

/** With so few unknowns, a Newton step costs about as much as reading the rows. */
const alwaysCheapUnknowns = 128
/** The work of a fit, in interior-point steps. Under the squared loss, only the first Newton step builds a whole matrix. */
const typicalSteps: Record<Loss, number> = { hinge: 30, squared: 5 }

/** In multiply-adds at the speed of the single-precision tile, which is twice that of the double. */
export function primalCost(rows: number, columns: number, loss: Loss): number {
  return typicalSteps[loss] * (rows * (columns ** 2 + 30 * columns + 1200) + columns ** 3)
}

/** SMO on a linear kernel revisits its rows more often the larger C is, and a hard margin is the limit. */
export function linearDualCost(rows: number, columns: number, cost: Problem['cost']): number {
  const revisits = 1 + (cost === 'hard' ? 1000 : Math.min(cost, 1e6)) * Math.min(rows / 50, columns) * 3
  return rows ** 2 * (columns / 2 + (rows > columns ? revisits : 10))
}

export interface SolverChoice {
  solver: Machine['solver']
  reason: 'basis' | 'kernel' | 'nu' | 'sparse' | 'asked' | 'fewer-unknowns' | 'cheaper'
}

/** Which solver runs, and why. `rows` is the size of the largest machine. */
export function chooseSolver(
  {
    solver,
    loss,
    basis,
    kernel,
    cost,
    matrix
  }: Pick<Problem, 'solver' | 'loss' | 'basis' | 'kernel' | 'cost' | 'matrix'>,
  rows: number,
  byNu: boolean
): SolverChoice {
  if (kernel.kind !== 'linear')
    return basis && isPositiveSemidefinite(kernel)
      ? { solver: 'basis', reason: 'basis' }
      : { solver: 'dual', reason: 'kernel' }
  if (byNu) return { solver: 'dual', reason: 'nu' }
  if (matrix.sparse && solver !== 'dual')
    return { solver: cost === 'hard' ? 'dual' : 'coordinate', reason: 'sparse' }
  if (solver !== 'auto') return { solver, reason: 'asked' }
  const unknowns = matrix.columns + 1
  if (unknowns >= rows) return { solver: 'dual', reason: 'fewer-unknowns' }
  const inPrimal = primalCost(rows, unknowns, exactLoss({ loss, cost }, byNu))
  return unknowns <= alwaysCheapUnknowns || inPrimal <= linearDualCost(rows, unknowns, cost)
    ? { solver: 'primal', reason: 'fewer-unknowns' }
    : { solver: 'dual', reason: 'cheaper' }
}
