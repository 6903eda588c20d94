import { dot } from '../svm/linear'
import type { Work } from '../work'

const MEMORY = 6
const MOST_STEPS = 150
/** A step that gains less than this share of the value is the last. */
const SETTLED = 1e-5

function addTo(into: Float64Array, factor: number, values: Float64Array): void {
  for (let at = 0; at < into.length; at++) into[at] += factor * values[at]
}

/** Moves `point` to the least of a smooth convex function, which gives its value and writes its gradient (Liu and Nocedal, 1989). */
export async function minimise(
  evaluate: (point: Float64Array, gradient: Float64Array) => number,
  point: Float64Array,
  work: Work
): Promise<void> {
  const history: { move: Float64Array; change: Float64Array; product: number }[] = []
  const gradient = new Float64Array(point.length)
  let value = evaluate(point, gradient)
  for (let step = 0; step < MOST_STEPS; step++) {
    const move = new Float64Array(point.length)
    addTo(move, -1, gradient)
    const shares = history.map(({ move: earlier, change, product }) => {
      const share = dot(earlier, move) / product
      addTo(move, -share, change)
      return share
    })
    const scale =
      history.length > 0
        ? history[0].product / dot(history[0].change, history[0].change)
        : 1 / Math.sqrt(dot(move, move) || 1)
    addTo(move, scale - 1, move)
    for (let back = history.length - 1; back >= 0; back--)
      addTo(move, shares[back] - dot(history[back].change, move) / history[back].product, history[back].move)

    const [before, change] = [value, gradient.slice()]
    addTo(point, 1, move)
    for (
      let halving = 0;
      !((value = evaluate(point, gradient)) <= before + 1e-4 * dot(change, move));
      halving++
    ) {
      if (halving === 30) return
      await work.checkpoint()
      addTo(move, -0.5, move)
      addTo(point, -1, move)
    }
    if (before - value <= SETTLED * value) return
    for (let at = 0; at < change.length; at++) change[at] = gradient[at] - change[at]
    const product = dot(move, change)
    if (product > 0 && history.unshift({ move, change, product }) > MEMORY) history.pop()
    await work.checkpoint()
  }
}
