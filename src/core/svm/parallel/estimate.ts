import { cellsPerRow } from '../../numeric/matrix'
import type { Formulation, Problem } from '../engine'
import { exactLoss, machinesOf } from '../formulations/formulations'
import { kernelValueCost } from '../kernel'
import { chooseSolver, linearDualCost, primalCost } from '../solvers/choose-solver'
import { sampledPerBasisRow } from '../solvers/hessian-sample'
import { cacheBudgetBytes } from './workers'

/** What a laptop of a few cores gets through, in multiply-adds a second. */
const speed = 2.5e10
/** Some tens of passes of scalar arithmetic. */
const coordinateCellCost = 2000
/** The squared loss has more support vectors, and none rests on a bound. A solver of the dual takes this much longer. */
const squaredLossFactor = 1.5
const probes = 100
const neighbours = 400

/**
 * The share of rows that will be support vectors, judged by how often a row's nearest neighbour in a
 * small sample has another class. Most rows of a regression lie outside its tube.
 */
function supportShare(
  { rows, columns, values, sparse }: Problem['matrix'],
  formulation: Formulation
): number {
  if ('nu' in formulation) return Math.min(1, 2 * formulation.nu)
  if (formulation.kind !== 'c-classification' || sparse) return 0.7
  const spaced = (index: number, count: number): number => Math.floor(((index + 0.5) * rows) / count)
  const stride = Math.ceil(columns / 200)
  let mismatches = 0
  for (let probe = 0; probe < probes; probe++) {
    const row = spaced(probe, probes)
    let nearest = row
    let least = Infinity
    for (let index = 0; index < neighbours; index++) {
      const other = spaced(index, neighbours)
      let distance = 0
      for (let column = 0; column < columns; column += stride)
        distance += (values[row * columns + column] - values[other * columns + column]) ** 2
      if (other !== row && distance < least) [nearest, least] = [other, distance]
    }
    if (formulation.labels[nearest] !== formulation.labels[row]) mismatches++
  }
  // With many classes, a row's mistakes are spread over many pairs.
  return Math.min(0.9, 0.01 + (1.5 * mismatches) / probes / Math.sqrt(formulation.classWeights.length - 1))
}

/** Passes over the rows, and a few Hessians of a sample of them. */
function basisCost(rows: number, size: number, valueCost: number, cost: Problem['cost']): number {
  const passes = 12 * Math.max(1, Number(cost)) ** 0.2
  return passes * size * (rows * (valueCost + 16) + (size * Math.min(rows, sampledPerBasisRow * size)) / 3)
}

/** Roughly how long a fit will take: right within a small factor, and in a few milliseconds. */
export function estimateSeconds(problem: Problem): number {
  const { matrix, formulation, kernel, cost } = problem
  const sizes = machinesOf(formulation).map(({ size }) => size)
  const total = (costOf: (rows: number) => number): number =>
    sizes.reduce((sum, rows) => sum + costOf(rows), 0) / speed
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0)
  const { solver } = chooseSolver(problem, largest, 'nu' in formulation)
  const loss = exactLoss(problem, 'nu' in formulation)
  if (solver === 'primal') return total((rows) => primalCost(rows, matrix.columns + 1, loss))
  if (solver === 'basis') {
    const share = Math.min(1, (problem.basis ?? 0) / matrix.rows)
    return total((rows) => basisCost(rows, share * rows, kernelValueCost(matrix), cost))
  }
  const factor = loss === 'squared' ? squaredLossFactor : 1
  if (solver === 'coordinate')
    return factor * total((rows) => rows * cellsPerRow(matrix) * coordinateCellCost)
  if (kernel.kind === 'linear' && !matrix.sparse)
    return total((rows) => linearDualCost(rows, matrix.columns, cost))

  const valueCost = matrix.oneHotBlocks.reduce(
    (sum, { width }) => sum - width + 0.5,
    kernelValueCost(matrix) + 16
  )
  // The answer matters only for slow fits, so quick ones skip the sample.
  const share = total((rows) => rows * rows * valueCost) < 0.05 ? 0.3 : supportShare(matrix, formulation)
  const visits = 3 * Math.max(1, cost === 'hard' ? 100 : Math.min(cost, 1e4)) ** 0.45
  return total((rows) => {
    const values = share * rows * rows
    const cached = Math.min(1, cacheBudgetBytes / (4 * values))
    return factor * values * (valueCost * (1 + (visits * (1 - cached)) / 8) + 4 * visits + 10 * cached)
  })
}
