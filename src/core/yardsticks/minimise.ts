// L-BFGS with a backtracking line search.
import { tabulate } from '../numeric/arrays'
import { dot } from '../svm/linear'
import { addScaled, Lbfgs } from '../svm/solvers/lbfgs'
import type { Work } from '../work'

/** The number of earlier steps kept for the curvature estimate. */
const MEMORY = 6
const MAX_STEPS = 150
const MAX_HALVINGS = 30
/** A step must achieve this share of the decrease that the gradient predicts (Armijo's condition). */
const SUFFICIENT_DECREASE = 1e-4
/** The search stops when a step lowers the objective by no more than this share. */
const MIN_GAIN = 1e-5

/** A smooth convex function. It returns its value at `point`, and writes its gradient there to `gradient`. */
type Objective = (point: Float64Array, gradient: Float64Array) => number

/**
 * Returns the quasi-Newton step. Without a curvature estimate, returns a step of length 1 along the negative gradient.
 */
function proposeStep(curvature: Lbfgs, gradient: Float64Array): Float64Array {
  const [latest] = curvature.history
  const scale = latest
    ? latest.product / dot(latest.change, latest.change)
    : 1 / Math.sqrt(dot(gradient, gradient) || 1)
  return curvature.stepFrom(gradient, (values) => tabulate(values.length, (at) => scale * values[at]))
}

/** Moves `point`, in place, to the minimum of the objective. */
export async function minimise(objective: Objective, point: Float64Array, work: Work): Promise<void> {
  const curvature = new Lbfgs(MEMORY)
  const gradient = new Float64Array(point.length)
  let value = objective(point, gradient)
  for (let iteration = 0; iteration < MAX_STEPS; iteration++) {
    const step = proposeStep(curvature, gradient)
    const previousValue = value
    const previousGradient = gradient.slice()
    const hasFallenEnough = (): boolean =>
      value <= previousValue + SUFFICIENT_DECREASE * dot(previousGradient, step)

    addScaled(point, 1, step)
    value = objective(point, gradient)
    for (let halvings = 0; !hasFallenEnough(); halvings++) {
      if (halvings === MAX_HALVINGS) return
      await work.checkpoint()
      // Halve the step, and move the point back by the half that was removed.
      addScaled(step, -0.5, step)
      addScaled(point, -1, step)
      value = objective(point, gradient)
    }
    if (previousValue - value <= MIN_GAIN * value) return

    // Reuse the previous gradient's array, which is no longer needed, for the change in gradient.
    const gradientChange = previousGradient
    for (let at = 0; at < gradient.length; at++) gradientChange[at] = gradient[at] - previousGradient[at]
    curvature.add(step, gradientChange)
    await work.checkpoint()
  }
}
