import { MarginError } from '../errors'
import type { Kernel } from './kernel'

/** Past this, sums of kernel values keep none of the digits that tell rows apart. */
const largestKernelValue = 1e60

/** k(x, x), from ‖x‖². */
export function selfValue(kernel: Kernel, squaredNorm: number): number {
  if (kernel.kind === 'rbf') return 1
  if (kernel.kind === 'linear') return squaredNorm
  const inner = kernel.gamma * squaredNorm + kernel.coef0
  return kernel.kind === 'polynomial' ? inner ** kernel.degree : Math.tanh(inner)
}

function largest(values: Float64Array): number {
  let most = 0
  for (let index = 0; index < values.length; index++) most = Math.max(most, values[index])
  return most
}

export function refuseOverflow(kernel: Kernel, squaredNorms: Float64Array): void {
  const most = largest(squaredNorms)
  const peak = selfValue('coef0' in kernel ? { ...kernel, coef0: Math.abs(kernel.coef0) } : kernel, most)
  if (peak <= largestKernelValue && most < 1e300) return
  const remedy = kernel.kind === 'polynomial' ? ', or use a smaller gamma or degree' : ''
  throw new MarginError(
    'kernel-overflow',
    `The ${kernel.kind} kernel's values overflow on these rows. Scale the features${remedy}.`
  )
}

/** Whether single precision has the range for these rows, their squares and their kernel values. */
export function fitsSingleRange(kernel: Kernel, squaredNorms: Float64Array): boolean {
  const most = largest(squaredNorms)
  const gamma = 'gamma' in kernel ? kernel.gamma : 1
  const peak = Math.abs(selfValue(kernel, most))
  return most < 1e18 && most > 1e-12 && gamma > 1e-24 && gamma < 1e12 && peak < 1e12 && peak > 1e-12
}

/**
 * For each row, the typical error of its single-precision kernel values. The errors are independent,
 * so those of a score Σ βᵢ k(xᵢ, x) add in squares: see `scoreNoise`.
 */
export function roundingErrors(kernel: Kernel, squaredNorms: Float64Array): Float64Array {
  const reach = Math.sqrt(largest(squaredNorms))
  const errors = new Float64Array(squaredNorms.length)
  for (let row = 0; row < errors.length; row++)
    errors[row] = 2 ** -24 * sensitivity(kernel, Math.sqrt(squaredNorms[row]), reach)
  return errors
}

/** How much a kernel value moves for a relative error in a row of this norm. */
function sensitivity(kernel: Kernel, norm: number, reach: number): number {
  if (kernel.kind === 'linear') return norm * reach
  if (kernel.kind === 'rbf') return 0.5 + 0.5 * Math.sqrt(kernel.gamma) * norm
  const inner = kernel.gamma * norm * reach + Math.abs(kernel.coef0)
  return kernel.kind === 'sigmoid' ? 2 + inner : kernel.degree * inner ** kernel.degree
}

export function scoreNoise(coefficients: Float64Array, errors: Float64Array): number {
  let sum = 0
  for (let row = 0; row < coefficients.length; row++) sum += (coefficients[row] * errors[row]) ** 2
  return Math.sqrt(sum)
}
