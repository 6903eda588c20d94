// The ε tube of a regression, within which an error costs nothing.
import { epsilonOf, type Model } from '../pipeline/model'
import { withoutFactorAndFloor, type FittedNumber } from '../tasks/fitted-target'
import type { Path, Shapes } from './picture'

/**
 * Returns how far the tube extends below and above a prediction, in the target's units. If the model fits the target's
 * logarithm, the tube widens as the prediction grows.
 */
export type Tube = (predicted: number) => [below: number, above: number]

export function tubeOf(model: Model, fittedTarget: FittedNumber): Tube {
  const { scale, log } = withoutFactorAndFloor(fittedTarget)
  const radius = epsilonOf(model) * scale
  return (predicted) => {
    // The tube is centred on the solver's value. `totalFactor` rescales the prediction, which moves it off that
    // centre.
    const solved = predicted / (fittedTarget.totalFactor ?? 1)
    const offCentre = predicted - solved
    if (!log) return [radius + offCentre, radius - offCentre]
    const size = Math.max(0, solved + log.offset)
    return [-size * Math.expm1(-radius) + offCentre, size * Math.expm1(radius) - offCentre]
  }
}

const toPath = (points: number[][]): Path => Float64Array.from(points.flat())

/** Returns a curve and the tube around it. `predicted` is what the model predicts at each point, if that is not y. */
export function tubeShapes(x: ArrayLike<number>, y: ArrayLike<number>, tube: Tube, predicted = y): Shapes {
  const reaches = Array.from(predicted, tube)
  const curve = reaches.map((_, at) => [x[at], y[at]])
  const lowerEdge = reaches.map(([below], at) => [x[at], y[at] - below])
  const upperEdge = reaches.map(([, above], at) => [x[at], y[at] + above])
  const hasWidth = reaches.some(([, above]) => above > 0)
  return {
    fills: [{ group: 0, tint: 'deep', rings: [toPath([...upperEdge, ...lowerEdge.toReversed()])] }],
    lines: [
      { kind: 'margin', paths: hasWidth ? [toPath(upperEdge), toPath(lowerEdge)] : [] },
      { kind: 'boundary', paths: [toPath(curve)] }
    ],
    names: []
  }
}
