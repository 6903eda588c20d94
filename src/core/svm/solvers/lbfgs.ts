import { dot } from '../linear'

export function addTo(into: Float64Array, factor: number, values: Float64Array): void {
  for (let at = 0; at < into.length; at++) into[at] += factor * values[at]
}

/** What the latest steps have shown of a function's curvature: limited-memory BFGS (Liu and Nocedal, 1989). */
export class Curvature {
  /** The latest first: a step, the change of the gradient over it, and their dot product. */
  readonly steps: { move: Float64Array; change: Float64Array; product: number }[] = []

  constructor(private readonly memory: number) {}

  add(move: Float64Array, change: Float64Array): void {
    const product = dot(move, change)
    if (product > 0 && this.steps.unshift({ move, change, product }) > this.memory) this.steps.pop()
  }

  /** The quasi-Newton step. `overHessian` applies a first guess at the inverse Hessian. */
  stepFrom(gradient: Float64Array, overHessian: (values: Float64Array) => Float64Array): Float64Array {
    const rest = new Float64Array(gradient.length)
    addTo(rest, -1, gradient)
    const shares = this.steps.map(({ move, change, product }) => {
      const share = dot(move, rest) / product
      addTo(rest, -share, change)
      return share
    })
    const step = overHessian(rest)
    for (let back = this.steps.length - 1; back >= 0; back--) {
      const { move, change, product } = this.steps[back]
      addTo(step, shares[back] - dot(change, step) / product, move)
    }
    return step
  }
}
