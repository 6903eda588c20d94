import { dot } from '../linear'

/** Adds factor × values to `sum`. */
export function addScaled(sum: Float64Array, factor: number, values: Float64Array): void {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * values[at]
}

/** Limited-memory BFGS (Liu and Nocedal 1989), which estimates a function's inverse Hessian from its latest steps. */
export class Lbfgs {
  /** Each entry is a step s, the change y of the gradient over it, and s·y. The latest comes first. */
  readonly history: { move: Float64Array; change: Float64Array; product: number }[] = []

  constructor(private readonly historyLength: number) {}

  /** Remembers a step and the change of the gradient over it, unless they show no positive curvature. */
  add(move: Float64Array, change: Float64Array): void {
    const product = dot(move, change)
    if (!(product > 0)) return
    this.history.unshift({ move, change, product })
    if (this.history.length > this.historyLength) this.history.pop()
  }

  forget(): void {
    this.history.length = 0
  }

  /**
   * Returns the quasi-Newton step −H⁻¹ × gradient, by the two-loop recursion. `solveHessian` applies a first
   * guess at H⁻¹.
   */
  stepFrom(gradient: Float64Array, solveHessian: (values: Float64Array) => Float64Array): Float64Array {
    const remainder = new Float64Array(gradient.length)
    addScaled(remainder, -1, gradient)
    const alphas = this.history.map(({ move, change, product }) => {
      const alpha = dot(move, remainder) / product
      addScaled(remainder, -alpha, change)
      return alpha
    })
    const step = solveHessian(remainder)
    for (let back = this.history.length - 1; back >= 0; back--) {
      const { move, change, product } = this.history[back]
      addScaled(step, alphas[back] - dot(change, step) / product, move)
    }
    return step
  }
}
