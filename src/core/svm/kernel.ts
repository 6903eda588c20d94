import { MarginError } from '../errors'
import { cellsPerRow, type Matrix } from '../numeric/matrix'

/** The simplest first. */
export const kernelKinds = ['linear', 'polynomial', 'rbf', 'laplace', 'sigmoid'] as const
export type KernelKind = (typeof kernelKinds)[number]

export type Kernel =
  | { kind: 'linear' }
  | { kind: 'polynomial'; gamma: number; coef0: number; degree: number }
  | { kind: 'rbf'; gamma: number }
  | { kind: 'laplace'; gamma: number }
  | { kind: 'sigmoid'; gamma: number; coef0: number }

/** Whether the kernel depends on ‖x − z‖ alone. The others depend on x·z. */
export function isRadial(kind: KernelKind): kind is 'rbf' | 'laplace' {
  return kind === 'rbf' || kind === 'laplace'
}

/** The γ that gives this kernel the reach that `gamma` gives RBF. */
export function gammaLikeRbf(kind: KernelKind, gamma: number): number {
  return kind === 'laplace' ? Math.sqrt(gamma) : gamma
}

/** The definition of k(x, z), for single pairs of rows. Whole rows of the kernel come from simd/. */
export function kernelValue(kernel: Kernel, x: Float64Array, z: Float64Array): number {
  let sum = 0
  if (kernel.kind === 'rbf' || kernel.kind === 'laplace') {
    for (let column = 0; column < x.length; column++) sum += (x[column] - z[column]) ** 2
    return Math.exp(-kernel.gamma * (kernel.kind === 'rbf' ? sum : Math.sqrt(sum)))
  }
  for (let column = 0; column < x.length; column++) sum += x[column] * z[column]
  if (kernel.kind === 'linear') return sum
  const inner = kernel.gamma * sum + kernel.coef0
  return kernel.kind === 'polynomial' ? inner ** kernel.degree : Math.tanh(inner)
}

/** In multiply-adds. Matching a sparse entry costs as much as a score of dense ones. */
export function kernelValueCost(matrix: Matrix): number {
  return matrix.columns + 24 * (cellsPerRow(matrix) - matrix.columns)
}

/** Only then is the dual concave, so that the duality gap bounds the distance from the optimum. */
export function isPositiveSemidefinite(kernel: Kernel): boolean {
  return kernel.kind !== 'sigmoid' && !(kernel.kind === 'polynomial' && kernel.coef0 < 0)
}

/** A bound on |k(x, z)| for rows with at most this ‖x‖². */
export function peakValue(kernel: Kernel, squaredNorm: number): number {
  if (kernel.kind === 'linear') return squaredNorm
  return kernel.kind === 'polynomial'
    ? (kernel.gamma * squaredNorm + Math.abs(kernel.coef0)) ** kernel.degree
    : 1
}

/** Past this, sums of kernel values keep none of the digits that tell rows apart. */
const largestKernelValue = 1e60

export function refuseOverflow(kernel: Kernel, squaredNorm: number): void {
  if (peakValue(kernel, squaredNorm) <= largestKernelValue && squaredNorm < 1e300) return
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
  sigmoid: 'Sigmoid'
}
