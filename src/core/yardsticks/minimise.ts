import { tabulate } from '../numeric/arrays'
import { dot } from '../svm/linear'
import { addTo, Curvature } from '../svm/solvers/lbfgs'
import type { Work } from '../work'

const MEMORY = 6
const MOST_STEPS = 150
/** A step that gains less than this share of the value is the last. */
const SETTLED = 1e-5

/** Moves `point` to the least of a smooth convex function, which gives its value and writes its gradient. */
export async function minimise(
  evaluate: (point: Float64Array, gradient: Float64Array) => number,
  point: Float64Array,
  work: Work
): Promise<void> {
  const curvature = new Curvature(MEMORY)
  const gradient = new Float64Array(point.length)
  let value = evaluate(point, gradient)
  for (let step = 0; step < MOST_STEPS; step++) {
    const [latest] = curvature.steps
    const scale = latest
      ? latest.product / dot(latest.change, latest.change)
      : 1 / Math.sqrt(dot(gradient, gradient) || 1)
    const move = curvature.stepFrom(gradient, (values) => tabulate(values.length, (at) => scale * values[at]))

    const before = value
    const change = gradient.slice()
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
    curvature.add(move, change)
    await work.checkpoint()
  }
}
