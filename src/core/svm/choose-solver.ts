import { formatCount } from '../wording'
import type { Problem } from './engine'

/** With so few unknowns, a Newton step costs about as much as reading the rows. */
const alwaysCheapUnknowns = 128
const typicalNewtonSteps = 30

/** In multiply-adds at the speed of the single-precision tile, which is twice that of the double. */
export function primalCost(rows: number, columns: number): number {
  return typicalNewtonSteps * (rows * (columns ** 2 + 30 * columns + 1200) + columns ** 3)
}

/** SMO on a linear kernel revisits its rows more often the larger C is, and a hard margin is the limit. */
export function linearDualCost(rows: number, columns: number, cost: Problem['cost']): number {
  const revisits = 1 + (cost === 'hard' ? 1000 : Math.min(cost, 1e6)) * Math.min(rows / 50, columns) * 3
  return rows ** 2 * (columns / 2 + (rows > columns ? revisits : 10))
}

/** Which solver runs, and why. `rows` is the size of the largest machine. */
export function chooseSolver(
  { solver, kernel, cost, matrix }: Pick<Problem, 'solver' | 'kernel' | 'cost' | 'matrix'>,
  rows: number
): { solver: 'dual' | 'primal'; reason: string } {
  if (kernel.kind !== 'linear') return { solver: 'dual', reason: 'only the dual can use this kernel' }
  const unknowns = matrix.columns + 1
  const [inPrimal, inDual] = [formatCount(unknowns), formatCount(rows)]
  const reasons = {
    primal: `${inPrimal} unknowns in the primal against ${inDual} in the dual`,
    dual: `${inDual} unknowns in the dual against ${inPrimal} in the primal`
  }
  if (solver !== 'auto') return { solver, reason: `as you asked, with ${reasons[solver]}` }
  if (unknowns >= rows) return { solver: 'dual', reason: reasons.dual }
  if (unknowns <= alwaysCheapUnknowns || primalCost(rows, unknowns) <= linearDualCost(rows, unknowns, cost))
    return { solver: 'primal', reason: reasons.primal }
  return {
    solver: 'dual',
    reason: `at this C, ${inDual} unknowns in the dual cost less than ${inPrimal} in the primal`
  }
}
