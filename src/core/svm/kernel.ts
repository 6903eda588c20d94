import { MarginError } from '../errors'
import { cellsPerRow, squaredDistancesFrom, type Matrix, matrixRow, rowDot } from '../numeric/matrix'
import { type LearntKernel, learntKernelValue } from './learnt-kernel'

/** The kinds of kernel, simplest first. */
export const plainKernelKinds = ['linear', 'polynomial', 'rbf', 'laplace', 'sigmoid'] as const
export const kernelKinds = [...plainKernelKinds, 'learnt'] as const
export type KernelKind = (typeof kernelKinds)[number]

export type Kernel = PlainKernel | LearntKernel

/** A kernel that is a function of one sum over the columns: ‖x − z‖² or x·z. */
export type PlainKernel =
  | { kind: 'linear' }
  | { kind: 'polynomial'; gamma: number; coef0: number; degree: number }
  | { kind: 'rbf'; gamma: number }
  | { kind: 'laplace'; gamma: number }
  | { kind: 'sigmoid'; gamma: number; coef0: number }

/** Tells whether the kernel depends on ‖x − z‖ alone. The other plain kernels depend on x·z. */
export function isRadial(kind: KernelKind): kind is 'rbf' | 'laplace' {
  return kind === 'rbf' || kind === 'laplace'
}

export function hasGamma(kind: KernelKind): boolean {
  return kind !== 'linear' && kind !== 'learnt'
}

/** Returns the γ with which this kernel falls off over the same distance as RBF does with `gamma`. */
export function gammaLikeRbf(kind: KernelKind, gamma: number): number {
  return kind === 'laplace' ? Math.sqrt(gamma) : gamma
}

/** Returns k(x, z). `sum` is ‖x − z‖² for a radial kernel, and x·z otherwise. simd/ computes whole kernel rows. */
export function kernelAt(kernel: PlainKernel, sum: number): number {
  if (kernel.kind === 'linear') return sum
  if (kernel.kind === 'rbf') return Math.exp(-kernel.gamma * sum)
  if (kernel.kind === 'laplace') return Math.exp(-kernel.gamma * Math.sqrt(sum))
  const inner = kernel.gamma * sum + kernel.coef0
  return kernel.kind === 'polynomial' ? inner ** kernel.degree : Math.tanh(inner)
}

export function kernelValue(kernel: Kernel, x: Float64Array, z: Float64Array): number {
  if (kernel.kind === 'learnt') return learntKernelValue(kernel, x, z)
  const radial = isRadial(kernel.kind)
  let sum = 0
  for (let column = 0; column < x.length; column++)
    sum += radial ? (x[column] - z[column]) ** 2 : x[column] * z[column]
  return kernelAt(kernel, sum)
}

/** Makes a function that gives k(row, x) for any row of a matrix. */
export function similaritiesTo(kernel: Kernel, matrix: Matrix, x: Float64Array): (row: number) => number {
  if (kernel.kind === 'learnt') return (row) => learntKernelValue(kernel, matrixRow(matrix, row), x)
  const sumFor = isRadial(kernel.kind)
    ? squaredDistancesFrom(matrix, x)
    : (row: number): number => rowDot(matrix, row, x)
  return (row) => kernelAt(kernel, sumFor(row))
}

/** The cost of one sparse entry, relative to one dense column. */
const sparseEntryCost = 24

/** The cost of a column under the learnt kernel, relative to a plain kernel. */
const learntColumnCost = 6

/** Estimates the cost of one kernel value, in multiply-adds. */
export function kernelValueCost(kernel: Pick<Kernel, 'kind'>, matrix: Matrix): number {
  if (kernel.kind === 'learnt') {
    const cells = matrix.oneHotBlocks.reduce((count, { width }) => count - width + 1, matrix.columns)
    return learntColumnCost * cells
  }
  const sparseEntries = cellsPerRow(matrix) - matrix.columns
  return matrix.columns + sparseEntryCost * sparseEntries
}

/**
 * The dual is concave only for a positive semidefinite kernel. Only then does the duality gap bound the
 * distance from the optimum.
 */
export function isPositiveSemidefinite({ kind, coef0 = 0 }: { kind: KernelKind; coef0?: number }): boolean {
  return kind !== 'sigmoid' && !(kind === 'polynomial' && coef0 < 0)
}

/** Returns a bound on |k(x, z)| for rows with at most this ‖x‖², which for the learnt kernel is k(x, x). */
export function maxKernelValue(kernel: Kernel, squaredNorm: number): number {
  if (kernel.kind === 'linear' || kernel.kind === 'learnt') return squaredNorm
  return kernel.kind === 'polynomial'
    ? (kernel.gamma * squaredNorm + Math.abs(kernel.coef0)) ** kernel.degree
    : 1
}

/** Above this value, rounding in sums of kernel values hides the differences between rows. */
const largestKernelValue = 1e60
const largestSquaredNorm = 1e300

/** Throws if the kernel would overflow on rows with this ‖x‖². */
export function refuseOverflow(kernel: Kernel, squaredNorm: number): void {
  if (maxKernelValue(kernel, squaredNorm) <= largestKernelValue && squaredNorm < largestSquaredNorm) return
  const remedy = kernel.kind === 'polynomial' ? ', or use a smaller gamma or degree' : ''
  throw new MarginError(
    'kernel-overflow',
    `The ${kernel.kind} kernel’s values overflow on these rows. Scale the features${remedy}.`
  )
}

export const kernelNames: Record<KernelKind, string> = {
  linear: 'Linear',
  polynomial: 'Polynomial',
  rbf: 'RBF',
  laplace: 'Laplace',
  sigmoid: 'Sigmoid',
  learnt: 'Learnt'
}
