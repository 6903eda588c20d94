import { dot } from '../linear'

/** Adds factor × values to `sum`. */
export function addTo(sum: Float64Array, factor: number, values: Float64Array): void {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * values[at]
}

/** Limited-memory BFGS (Liu and Nocedal 1989), which estimates a function's inverse Hessian from its latest steps. */
export class Curvature {
  /** Each entry is a step s, the change y of the gradient over it, and s·y. The latest comes first. */
  readonly steps: { move: Float64Array; change: Float64Array; product: number }[] = []

  constructor(private readonly historyLength: number) {}

  /** Remembers a step and the change of the gradient over it, unless they show no positive curvature. */
  add(move: Float64Array, change: Float64Array): void {
    const product = dot(move, change)
    if (!(product > 0)) return
    this.steps.unshift({ move, change, product })
    if (this.steps.length > this.historyLength) this.steps.pop()
  }

  forget(): void {
    this.steps.length = 0
  }

  /**
   * Returns the quasi-Newton step −H⁻¹ × gradient, by the two-loop recursion. `solveHessian` applies a first
   * guess at H⁻¹.
   */
  stepFrom(gradient: Float64Array, solveHessian: (values: Float64Array) => Float64Array): Float64Array {
    const remainder = new Float64Array(gradient.length)
    addTo(remainder, -1, gradient)
    const alphas = this.steps.map(({ move, change, product }) => {
      const alpha = dot(move, remainder) / product
      addTo(remainder, -alpha, change)
      return alpha
    })
    const step = solveHessian(remainder)
    for (let back = this.steps.length - 1; back >= 0; back--) {
      const { move, change, product } = this.steps[back]
      addTo(step, alphas[back] - dot(change, step) / product, move)
    }
    return step
  }
}
