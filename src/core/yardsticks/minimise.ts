// L-BFGS with a backtracking line search.
import { tabulate } from '../numeric/arrays'
import { dot } from '../svm/linear'
import { addScaled, Lbfgs } from '../svm/solvers/lbfgs'
import type { Work } from '../work'

/** How many earlier steps the estimate of the curvature remembers. */
const MEMORY = 6
const MAX_STEPS = 150
const MAX_HALVINGS = 30
/** A step must gain this share of what the gradient promises for it (Armijo's condition). */
const SUFFICIENT_DECREASE = 1e-4
/** A step that gains less than this share of the value is the last. */
const MIN_GAIN = 1e-5

/** A smooth convex function. It returns its value at `point`, and writes its gradient there to `gradient`. */
type Objective = (point: Float64Array, gradient: Float64Array) => number

/** The quasi-Newton step. With no curvature to go by, it is a step of length 1 down the gradient. */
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
      // These two lines halve the step, and take the point back by the other half.
      addScaled(step, -0.5, step)
      addScaled(point, -1, step)
      value = objective(point, gradient)
    }
    if (previousValue - value <= MIN_GAIN * value) return

    // The previous gradient is no longer needed, so its array takes the change.
    const gradientChange = previousGradient
    for (let at = 0; at < gradient.length; at++) gradientChange[at] = gradient[at] - previousGradient[at]
    curvature.add(step, gradientChange)
    await work.checkpoint()
  }
}
