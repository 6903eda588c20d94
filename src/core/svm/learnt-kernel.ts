/*
 * The learnt kernel is a sum of five terms, each with a weight for every prepared column j:
 *
 *     smooth      height × exp(−Σ weightⱼ (xⱼ − zⱼ)²)
 *     rough       height × exp(−√Σ weightⱼ (xⱼ − zⱼ)²)
 *     manhattan   height × exp(−Σ weightⱼ |xⱼ − zⱼ|)
 *     linear      Σ linearⱼ uⱼ vⱼ,    where u = x − centre and v = z − centre
 *     curves      Σ curvesⱼ (|uⱼ| + |vⱼ| − |uⱼ − vⱼ|) / 2
 *
 * The first three are "radial": they fall with a distance. They are an RBF kernel, a Laplace kernel, and the kernel of
 * a forest of random axis-aligned cuts, which suits a target that follows rules. The last is the kernel of Brownian
 * motion, which is the limit of ever more ramps. The last two are "additive": in a fitted machine they add up to one
 * piecewise-linear curve for each column. Every term is positive semidefinite, so the sum is too. learning/ finds the
 * weights.
 */

export const radialTermNames = ['smooth', 'rough', 'manhattan'] as const
export const termNames = [...radialTermNames, 'linear', 'curves'] as const
export type TermName = (typeof termNames)[number]

export interface RadialTerm {
  height: number
  weights: number[]
}

/** The columns of a one-hot block have equal weights, and their centre is 0. */
export interface LearntKernel {
  kind: 'learnt'
  smooth: RadialTerm
  rough: RadialTerm
  manhattan: RadialTerm
  linear: number[]
  curves: number[]
  centre: number[]
}

/** Returns the additive terms of one column, for its cells in two rows. */
export function additiveValue(
  { linear, curves, centre }: LearntKernel,
  column: number,
  x: number,
  z: number
): number {
  const u = x - centre[column]
  const v = z - centre[column]
  const overlap = u * v > 0 ? Math.min(Math.abs(u), Math.abs(v)) : 0
  return linear[column] * u * v + curves[column] * overlap
}

export function learntKernelValue(kernel: LearntKernel, x: Float64Array, z: Float64Array): number {
  const { smooth, rough, manhattan } = kernel
  let smoothSquare = 0
  let roughSquare = 0
  let manhattanDistance = 0
  let additive = 0
  for (let column = 0; column < x.length; column++) {
    const distance = Math.abs(x[column] - z[column])
    smoothSquare += smooth.weights[column] * distance ** 2
    roughSquare += rough.weights[column] * distance ** 2
    manhattanDistance += manhattan.weights[column] * distance
    additive += additiveValue(kernel, column, x[column], z[column])
  }
  return (
    smooth.height * Math.exp(-smoothSquare) +
    rough.height * Math.exp(-Math.sqrt(roughSquare)) +
    manhattan.height * Math.exp(-manhattanDistance) +
    additive
  )
}
