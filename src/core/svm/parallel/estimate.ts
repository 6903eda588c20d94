// The formulas here are rough models of each solver's work, in multiply-adds. Their constants are empirical.
import { cellsPerRow, type Matrix } from '../../numeric/matrix'
import { sumOf } from '../../numeric/statistics'
import type { Cost, Formulation, KernelProblem, ProblemOutline } from '../engine'
import { exactLoss, planMachines } from '../formulations/formulations'
import { kernelValueCost } from '../kernel'
import { batchSizes } from '../learning/learn-kernel'
import { chooseSolver, linearDualCost, primalCost } from '../solvers/choose-solver'
import { sampledPerBasisRow } from '../solvers/hessian-sample'
import { maxCacheBytes } from './workers'

/** The assumed speed, which is typical of a laptop with a few cores. */
const multiplyAddsPerSecond = 2.5e10
/** The cost of coordinate ascent per stored value. It makes a few dozen passes, in scalar arithmetic. */
const coordinateCellCost = 2000
/** The fixed cost of a kernel value, in addition to the cost of its columns. */
const kernelOverhead = 16
/** The slowdown of a dual solver under the squared loss, which has more support vectors and none at a bound. */
const squaredLossFactor = 1.5

/**
 * The share of support vectors is estimated by comparing `probeRows` rows with `neighbourRows` others, in at
 * most `maxProbeColumns` columns.
 */
const probeRows = 100
const neighbourRows = 400
const maxProbeColumns = 200
/**
 * A fit that is certain to take less time than this uses `typicalSupportShare`, since only slow fits need a
 * good estimate.
 */
const quickSeconds = 0.05
const typicalSupportShare = 0.3
/** Most rows of a regression lie outside its tube. The same share is assumed for text. */
const largeSupportShare = 0.7

/** Estimates how long a fit will take. The estimate is right within a small factor, and takes a few milliseconds. */
export function estimateSeconds(problem: ProblemOutline): number {
  const { matrix, formulation, kernel, cost } = problem
  const sizes = planMachines(formulation).map(({ size }) => size)
  const secondsFor = (machineCost: (rowCount: number) => number): number =>
    sizes.reduce((sum, rowCount) => sum + machineCost(rowCount), 0) / multiplyAddsPerSecond
  const largestSize = sizes.reduce((max, size) => Math.max(max, size), 0)
  const usesNu = 'nu' in formulation
  const { solver } = chooseSolver(problem, largestSize, usesNu)
  const loss = exactLoss(problem, usesNu)
  if (solver === 'primal') return secondsFor((rowCount) => primalCost(rowCount, matrix.columns + 1, loss))
  if (solver === 'basis') {
    const basisShare = Math.min(1, (problem.basis ?? 0) / matrix.rows)
    return secondsFor((rowCount) =>
      basisCost(rowCount, basisShare * rowCount, kernelValueCost(kernel, matrix), cost)
    )
  }
  const lossFactor = loss === 'squared' ? squaredLossFactor : 1
  if (solver === 'coordinate')
    return lossFactor * secondsFor((rowCount) => rowCount * cellsPerRow(matrix) * coordinateCellCost)
  if (kernel.kind === 'linear' && !matrix.sparse)
    return secondsFor((rowCount) => linearDualCost(rowCount, matrix.columns, cost))

  // Under a plain kernel a category is compared by its code, which costs half as much as one dense column.
  const codedBlocks = kernel.kind === 'learnt' ? [] : matrix.oneHotBlocks
  const valueCost = codedBlocks.reduce(
    (sum, { width }) => sum - width + 0.5,
    kernelValueCost(kernel, matrix) + kernelOverhead
  )
  const isQuick = secondsFor((rowCount) => rowCount * rowCount * valueCost) < quickSeconds
  const supportShare = isQuick ? typicalSupportShare : estimateSupportShare(matrix, formulation)
  // SMO comes back to a support vector's kernel row more often the larger C is.
  const visits = 3 * Math.max(1, cost === 'hard' ? 100 : Math.min(cost, 1e4)) ** 0.45
  return secondsFor((rowCount) => {
    const kernelValues = supportShare * rowCount * rowCount
    const cachedShare = Math.min(1, maxCacheBytes / (Float32Array.BYTES_PER_ELEMENT * kernelValues))
    const computing = valueCost * (1 + (visits * (1 - cachedShare)) / 8)
    const adding = 4 * visits
    const caching = 10 * cachedShare
    return lossFactor * kernelValues * (computing + adding + caching)
  })
}

/** Estimates the work of learning a kernel. Each step has an inverse, and two passes over half of the pairs of rows. */
export function learningCost({ matrix, steps }: Pick<KernelProblem, 'matrix' | 'steps'>): number {
  const valueCost = kernelValueCost({ kind: 'learnt' }, matrix) + 2 * kernelOverhead
  return sumOf(batchSizes(steps, matrix.rows).map((rows) => rows * rows * (rows + 2 * valueCost)))
}

export function estimateLearningSeconds(problem: Pick<KernelProblem, 'matrix' | 'steps'>): number {
  return learningCost(problem) / multiplyAddsPerSecond
}

/** Estimates the work of a fit on a basis of `size` rows: its passes over the rows, and a few Hessians of a sample. */
function basisCost(rowCount: number, size: number, valueCost: number, cost: Cost): number {
  const passes = 12 * Math.max(1, Number(cost)) ** 0.2
  const sampleSize = Math.min(rowCount, sampledPerBasisRow * size)
  return passes * size * (rowCount * (valueCost + kernelOverhead) + (size * sampleSize) / 3)
}

/**
 * Estimates the share of rows that will be support vectors. For classes it is based on how often a row's
 * nearest neighbour in a small sample has another class.
 */
function estimateSupportShare(matrix: Matrix, formulation: Formulation): number {
  if ('nu' in formulation) return Math.min(1, 2 * formulation.nu)
  if (formulation.kind !== 'c-classification' || matrix.sparse) return largeSupportShare
  const { labels, classWeights } = formulation
  let mismatches = 0
  for (let probe = 0; probe < probeRows; probe++) {
    const row = evenlySpacedRow(matrix, probe, probeRows)
    if (labels[nearestSampledRow(matrix, row)] !== labels[row]) mismatches++
  }
  // With many classes, a row's mistakes are spread over many pairs.
  return Math.min(0.9, 0.01 + (1.5 * mismatches) / probeRows / Math.sqrt(classWeights.length - 1))
}

function nearestSampledRow(matrix: Matrix, row: number): number {
  const { columns, values } = matrix
  const stride = Math.ceil(columns / maxProbeColumns)
  let nearest = row
  let nearestDistance = Infinity
  for (let index = 0; index < neighbourRows; index++) {
    const other = evenlySpacedRow(matrix, index, neighbourRows)
    let distance = 0
    for (let column = 0; column < columns; column += stride)
      distance += (values[row * columns + column] - values[other * columns + column]) ** 2
    if (other !== row && distance < nearestDistance) {
      nearest = other
      nearestDistance = distance
    }
  }
  return nearest
}

function evenlySpacedRow({ rows }: Matrix, index: number, count: number): number {
  return Math.floor(((index + 0.5) * rows) / count)
}
