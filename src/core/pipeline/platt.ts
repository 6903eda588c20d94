import { meanOf, sumOf } from '../numeric/statistics'
import type { Sigmoid } from '../tasks/fitted-target'

const MOST_STEPS = 100

type Rows = Record<'scores' | 'targets' | 'weights', Float64Array>

/**
 * Platt (1999): the sigmoid of greatest likelihood, by damped Newton steps. The targets are pulled
 * in from 0 and 1 by one imagined row of each class, so separated scores still give a finite slope.
 * Where the best slope is negative, the best that is not inverted is flat. `rowWeights` are those of
 * the negatives and then the positives.
 */
export function fitSigmoid(negatives: number[], positives: number[], rowWeights?: number[]): Sigmoid {
  const scores = Float64Array.from([...negatives, ...positives])
  const mean = rowWeights ? meanOf(Float64Array.from(rowWeights)) || 1 : 1
  const weights = scores.map((_, row) => (rowWeights?.[row] ?? 1) / mean)
  const below = sumOf(weights.subarray(0, negatives.length))
  const above = sumOf(weights.subarray(negatives.length))
  const targets = scores.map((_, row) =>
    row < negatives.length ? 1 / (below + 2) : (above + 1) / (above + 2)
  )
  const rows = { scores, targets, weights }
  const flat = { slope: 0, intercept: Math.log((above + 1) / (below + 1)) }

  let current = flat
  let loss = crossEntropy(current, rows)
  for (let step = 0; step < MOST_STEPS; step++) {
    const direction = newtonDirection(current, rows)
    const before = loss
    for (let length = 1; length > 1e-9 && loss === before; length /= 2) {
      const trial = {
        slope: current.slope + length * direction.slope,
        intercept: current.intercept + length * direction.intercept
      }
      const trialLoss = crossEntropy(trial, rows)
      if (trialLoss < loss) [current, loss] = [trial, trialLoss]
    }
    if (before - loss <= 1e-12 * before) break
  }
  return current.slope > 0 ? current : flat
}

function crossEntropy({ slope, intercept }: Sigmoid, { scores, targets, weights }: Rows): number {
  let sum = 0
  for (let row = 0; row < scores.length; row++) {
    const z = slope * scores[row] + intercept
    // log(1 + eᶻ) − t z, written so that the exponential cannot overflow.
    sum += weights[row] * (Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - targets[row] * z)
  }
  return sum
}

function newtonDirection({ slope, intercept }: Sigmoid, { scores, targets, weights }: Rows): Sigmoid {
  let bySlope = 0
  let byIntercept = 0
  let slopeCurvature = 1e-12
  let mixed = 0
  let interceptCurvature = 1e-12
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row]
    const probability = 1 / (1 + Math.exp(-(slope * score + intercept)))
    const weight = weights[row] * probability * (1 - probability)
    bySlope += weights[row] * (probability - targets[row]) * score
    byIntercept += weights[row] * (probability - targets[row])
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
