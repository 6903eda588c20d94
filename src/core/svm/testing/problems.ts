import fc from 'fast-check'
import type { Matrix, OneHotBlock } from '../../numeric/matrix'
import { seededRandom } from '../../numeric/random'
import { unattended, type Work } from '../../work'
import type { Formulation, KernelProblem, Problem, TrainOptions } from '../engine'
import type { Kernel } from '../kernel'
import type { LearntKernel } from '../learnt-kernel'
import { localEngine } from '../parallel/local-engine'

export interface Shape {
  seed: number
  rows: number
  numbers: number
  /** The number of levels of each one-hot block. One row in ten has none. */
  levels?: number[]
}

export function randomMatrix({ seed, rows, numbers, levels = [] }: Shape): Matrix {
  const random = seededRandom(seed, 'matrix')
  let columns = numbers
  const oneHotBlocks: OneHotBlock[] = []
  for (const width of levels) {
    oneHotBlocks.push({ start: columns, width })
    columns += width
  }
  const values = new Float64Array(rows * columns)
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < numbers; column++) values[row * columns + column] = 4 * random() - 2
    for (const { start, width } of oneHotBlocks)
      if (random() > 0.1) values[row * columns + start + Math.floor(random() * width)] = 1
  }
  return { rows, columns, values, oneHotBlocks }
}

/** Forty sparse columns beside the dense ones, spread over `columns`. Some rows have none of them. */
export function withSparse(shape: Shape, columns = 40): Matrix {
  const random = seededRandom(shape.seed, 'sparse')
  const rows = Array.from({ length: shape.rows }, (_, row) =>
    Array.from({ length: 40 }, (_, at) => (at * columns) / 40).filter(() => random() < (row % 5) / 10)
  )
  const starts = new Int32Array(shape.rows + 1)
  rows.forEach(({ length }, row) => (starts[row + 1] = starts[row] + length))
  const indexes = Int32Array.from(rows.flat())
  return {
    ...randomMatrix(shape),
    sparse: { columns, starts, indexes, values: Float32Array.from(indexes, () => random() - 0.2) }
  }
}

export function matrixOf(rows: number[][]): Matrix {
  return {
    rows: rows.length,
    columns: rows[0].length,
    values: Float64Array.from(rows.flat()),
    oneHotBlocks: []
  }
}

export function classes(
  labels: ArrayLike<number>,
  classWeights?: number[]
): Formulation & { kind: 'c-classification' } {
  const all = Int32Array.from(labels)
  return {
    kind: 'c-classification',
    labels: all,
    classWeights: classWeights ?? Array(all.reduce((most, label) => Math.max(most, label)) + 1).fill(1)
  }
}

function signal({ rows, columns, values }: Matrix, noise: number): number[] {
  const random = seededRandom(rows, 'noise')
  return Array.from(
    { length: rows },
    (_, row) => values[row * columns] + 0.5 * values[(row + 1) * columns - 1] + noise * (random() - 0.5)
  )
}

/** Classes of equal size, in bands along a slanted direction. Without noise, planes separate them. */
export function bands(matrix: Matrix, noise = 2, count = 2): Formulation & { kind: 'c-classification' } {
  const values = signal(matrix, noise)
  const labels = new Int32Array(matrix.rows)
  const ranked = [...values.keys()].sort((first, second) => values[first] - values[second])
  ranked.forEach((row, rank) => (labels[row] = Math.floor((rank * count) / matrix.rows)))
  return classes(labels)
}

export function slope(matrix: Matrix): Formulation & { kind: 'epsilon-regression' } {
  return { kind: 'epsilon-regression', targets: Float64Array.from(signal(matrix, 1)), epsilon: 0.1 }
}

export function problemOf(matrix: Matrix, changes: Partial<Problem> = {}): Problem {
  const options = { cost: 1, solver: 'auto', tolerance: 1e-3, timeLimitSeconds: null } as const
  return {
    matrix,
    formulation: changes.formulation ?? bands(matrix),
    kernel: { kind: 'rbf', gamma: 1 / matrix.columns },
    ...options,
    ...changes
  }
}

export function kernelProblemOf(matrix: Matrix, changes: Partial<KernelProblem> = {}): KernelProblem {
  return {
    matrix,
    formulation: bands(matrix),
    dependence: null,
    steps: 60,
    smoothOnly: false,
    seed: 1,
    ...changes
  }
}

/** A learnt kernel with random weights, which are equal within each one-hot block. */
export function randomLearntKernel({ columns, oneHotBlocks }: Matrix, seed: number): LearntKernel {
  const random = seededRandom(seed, 'kernel')
  const weights = (forLevels: (value: number) => number = (value) => value): number[] => {
    const list = Array.from({ length: columns }, () => random() / columns)
    for (const { start, width } of oneHotBlocks) list.fill(forLevels(list[start]), start, start + width)
    return list
  }
  return {
    kind: 'learnt',
    smooth: { height: 2 * random(), weights: weights() },
    rough: { height: 2 * random(), weights: weights() },
    manhattan: { height: 2 * random(), weights: weights() },
    linear: weights(() => 0),
    curves: weights(),
    centre: weights(() => 0)
  }
}

export const fit = (problem: Problem, options?: TrainOptions) =>
  localEngine.train(problem, unattended, options)

export const stopped: Work = { ...unattended, stopping: true }

export const linear: Kernel = { kind: 'linear' }

export const convexKernels = fc.constantFrom<Kernel>(
  linear,
  { kind: 'rbf', gamma: 0.05 },
  { kind: 'rbf', gamma: 0.7 },
  { kind: 'laplace', gamma: 0.3 },
  { kind: 'polynomial', gamma: 0.1, coef0: 1, degree: 3 }
)

export const kernels = fc.oneof(
  { arbitrary: convexKernels, weight: 4 },
  { arbitrary: fc.constant<Kernel>({ kind: 'sigmoid', gamma: 0.05, coef0: -0.5 }), weight: 1 }
)

/** Sizes on both sides of a vector, a panel, the switch to single precision and a working set. */
export const shapes = fc.record({
  seed: fc.nat(1e6),
  rows: fc.constantFrom(2, 3, 15, 16, 17, 33, 127, 129, 255, 257, 401),
  numbers: fc.constantFrom(1, 2, 3, 5, 11, 12, 13, 17),
  levels: fc.array(fc.integer({ min: 1, max: 5 }), { maxLength: 3 })
})

export const costs = fc.constantFrom(0.01, 1, 30)

export const seeded = (numRuns: number) => ({ seed: 7, numRuns })
