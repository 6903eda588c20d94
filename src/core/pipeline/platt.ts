// Platt scaling: fits a sigmoid that turns scores into probabilities.
import { meanOf, sumOf } from '../numeric/statistics'
import type { Sigmoid } from '../tasks/fitted-target'

const MAX_STEPS = 100
const MIN_STEP_LENGTH = 1e-9
/** The fit ends with a step that promises to lower the loss by less than this share. */
const TOLERANCE = 1e-6
/** Added to the Hessian's diagonal, so that it can always be inverted. */
const RIDGE = 1e-12

interface Sample {
  scores: Float64Array
  /** The target probability of each row. */
  targets: Float64Array
  weights: Float64Array
}

/**
 * Fits the maximum-likelihood sigmoid (Platt, 1999) by damped Newton steps. The targets are smoothed away from 0 and 1
 * by one pseudo-row of each class, so that perfectly separated scores still give a finite slope. If the best slope is
 * negative, the result is flat, since a higher score must never mean a lower probability.
 *
 * `rowWeights` lists the weights of the negative rows, followed by the weights of the positive rows.
 */
export function fitSigmoid(negatives: number[], positives: number[], rowWeights?: number[]): Sigmoid {
  const scores = Float64Array.from([...negatives, ...positives])
  const meanWeight = rowWeights ? meanOf(Float64Array.from(rowWeights)) || 1 : 1
  const weights = scores.map((_, row) => (rowWeights?.[row] ?? 1) / meanWeight)
  const negativeWeight = sumOf(weights.subarray(0, negatives.length))
  const positiveWeight = sumOf(weights.subarray(negatives.length))
  const negativeTarget = 1 / (negativeWeight + 2)
  const positiveTarget = (positiveWeight + 1) / (positiveWeight + 2)
  const targets = scores.map((_, row) => (row < negatives.length ? negativeTarget : positiveTarget))
  const sample = { scores, targets, weights }
  const flat = { slope: 0, intercept: Math.log((positiveWeight + 1) / (negativeWeight + 1)) }

  let current = flat
  let loss = crossEntropy(current, sample)
  for (let step = 0; step < MAX_STEPS; step++) {
    const { direction, gain } = newtonStep(current, sample)
    const along = (length: number): Sigmoid => ({
      slope: current.slope + length * direction.slope,
      intercept: current.intercept + length * direction.intercept
    })
    // This near the optimum, a whole step is safe and leaves hardly any error.
    if (gain <= TOLERANCE * loss) {
      current = along(1)
      break
    }
    const previousLoss = loss
    // The step is halved until it lowers the loss.
    for (let length = 1; length > MIN_STEP_LENGTH; length /= 2) {
      const trial = along(length)
      const trialLoss = crossEntropy(trial, sample)
      if (trialLoss < loss) {
        current = trial
        loss = trialLoss
        break
      }
    }
    if (loss === previousLoss) break
  }
  return current.slope > 0 ? current : flat
}

function crossEntropy({ slope, intercept }: Sigmoid, { scores, targets, weights }: Sample): number {
  let sum = 0
  for (let row = 0; row < scores.length; row++) {
    const z = slope * scores[row] + intercept
    // Computes log(1 + eᶻ) − target × z, written so that the exponential cannot overflow.
    sum += weights[row] * (Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - targets[row] * z)
  }
  return sum
}

/**
 * Solves H d = −g for the step d, where g is the gradient of the cross-entropy and H is its 2 × 2 Hessian. `gain` is
 * the fall in the loss that the step promises.
 */
function newtonStep(
  { slope, intercept }: Sigmoid,
  { scores, targets, weights }: Sample
): { direction: Sigmoid; gain: number } {
  let slopeGradient = 0
  let interceptGradient = 0
  let slopeCurvature = RIDGE
  let mixedCurvature = 0
  let interceptCurvature = RIDGE
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row]
    const probability = 1 / (1 + Math.exp(-(slope * score + intercept)))
    const residual = weights[row] * (probability - targets[row])
    const curvature = weights[row] * probability * (1 - probability)
    slopeGradient += residual * score
    interceptGradient += residual
    slopeCurvature += curvature * score * score
    mixedCurvature += curvature * score
    interceptCurvature += curvature
  }
  const determinant = slopeCurvature * interceptCurvature - mixedCurvature * mixedCurvature
  const direction = {
    slope: (mixedCurvature * interceptGradient - interceptCurvature * slopeGradient) / determinant,
    intercept: (mixedCurvature * slopeGradient - slopeCurvature * interceptGradient) / determinant
  }
  return { direction, gain: -(slopeGradient * direction.slope + interceptGradient * direction.intercept) / 2 }
}
