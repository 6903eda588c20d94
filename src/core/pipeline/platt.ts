import type { Sigmoid } from '../tasks/fitted-target'

const MOST_STEPS = 100

/**
 * Platt (1999): the sigmoid of greatest likelihood, by damped Newton steps. The targets are pulled
 * in from 0 and 1 by one imagined row of each class, so separated scores still give a finite slope.
 * Where the best slope is negative, the best that is not inverted is flat.
 */
export function fitSigmoid(negatives: number[], positives: number[]): Sigmoid {
  const scores = Float64Array.from([...negatives, ...positives])
  const targets = scores.map((_, row) =>
    row < negatives.length ? 1 / (negatives.length + 2) : (positives.length + 1) / (positives.length + 2)
  )
  const flat = { slope: 0, intercept: Math.log((positives.length + 1) / (negatives.length + 1)) }

  let current = flat
  let loss = crossEntropy(current, scores, targets)
  for (let step = 0; step < MOST_STEPS; step++) {
    const direction = newtonDirection(current, scores, targets)
    const before = loss
    for (let length = 1; length > 1e-9 && loss === before; length /= 2) {
      const trial = {
        slope: current.slope + length * direction.slope,
        intercept: current.intercept + length * direction.intercept
      }
      const trialLoss = crossEntropy(trial, scores, targets)
      if (trialLoss < loss) [current, loss] = [trial, trialLoss]
    }
    if (before - loss <= 1e-12 * before) break
  }
  return current.slope > 0 ? current : flat
}

function crossEntropy({ slope, intercept }: Sigmoid, scores: Float64Array, targets: Float64Array): number {
  let sum = 0
  for (let row = 0; row < scores.length; row++) {
    const z = slope * scores[row] + intercept
    // log(1 + eᶻ) − t z, written so that the exponential cannot overflow.
    sum += Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - targets[row] * z
  }
  return sum
}

function newtonDirection(
  { slope, intercept }: Sigmoid,
  scores: Float64Array,
  targets: Float64Array
): Sigmoid {
  let [bySlope, byIntercept, slopeCurvature, mixed, interceptCurvature] = [0, 0, 1e-12, 0, 1e-12]
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row]
    const probability = 1 / (1 + Math.exp(-(slope * score + intercept)))
    const weight = probability * (1 - probability)
    bySlope += (probability - targets[row]) * score
    byIntercept += probability - targets[row]
    slopeCurvature += weight * score * score
    mixed += weight * score
    interceptCurvature += weight
  }
  const determinant = slopeCurvature * interceptCurvature - mixed * mixed
  return {
    slope: (mixed * byIntercept - interceptCurvature * bySlope) / determinant,
    intercept: (mixed * bySlope - slopeCurvature * byIntercept) / determinant
  }
}
