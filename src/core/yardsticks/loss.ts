// The loss that both yardsticks minimise: half the squared error for a number, or the cross-entropy for classes.
import { tabulate } from '../numeric/arrays'
import { meanOf } from '../numeric/statistics'

/** The target in some rows, in the form that a yardstick learns from. */
export interface Answers {
  /** The number of classes, or 0 if the target is numeric. */
  classCount: number
  /** Each row's label, or its standardised value. */
  values: Float64Array
  /** The rows' weights, which average 1. */
  weights: Float64Array
}

/** Added to a probability to keep its logarithm finite. */
const TINY = 1e-300
/** The initial weight of each class, so that a class without rows still has finite log-odds. */
const PRIOR_WEIGHT = 0.5

/** Returns the number of outputs per row: 1 for regression or two classes, and otherwise one per class. */
export function outputCount({ classCount }: Answers): number {
  return classCount > 2 ? classCount : 1
}

/** Converts a rows × outputs matrix to a rows × classes matrix of probabilities. */
export function probabilitiesOf(classCount: number, outputs: Float64Array): Float64Array {
  return classCount === 2 ? logisticProbabilities(outputs) : softmaxProbabilities(classCount, outputs)
}

/** Each output is the log-odds of the second class. */
function logisticProbabilities(outputs: Float64Array): Float64Array {
  return tabulate(2 * outputs.length, (cell) => {
    const output = outputs[cell >> 1]
    const logOdds = cell % 2 === 1 ? output : -output
    return 1 / (1 + Math.exp(-logOdds))
  })
}

function softmaxProbabilities(classCount: number, outputs: Float64Array): Float64Array {
  const probabilities = new Float64Array(outputs.length)
  for (let first = 0; first < outputs.length; first += classCount) {
    const end = first + classCount
    // Subtracting the row's largest output keeps the exponentials from overflowing.
    let largest = -Infinity
    for (let cell = first; cell < end; cell++) largest = Math.max(largest, outputs[cell])
    let total = 0
    for (let cell = first; cell < end; cell++) {
      probabilities[cell] = Math.exp(outputs[cell] - largest)
      total += probabilities[cell]
    }
    for (let cell = first; cell < end; cell++) probabilities[cell] /= total
  }
  return probabilities
}

/**
 * Returns the weighted sum of the rows' losses. Fills `gradients` and `hessians`, if passed, with the first and
 * second derivatives with respect to each output. All three arrays are rows × outputs.
 */
export function totalLoss(
  answers: Answers,
  outputs: Float64Array,
  gradients?: Float64Array,
  hessians?: Float64Array
): number {
  const loss = answers.classCount === 0 ? squaredError : crossEntropy
  return loss(answers, outputs, gradients, hessians)
}

function squaredError(
  { values, weights }: Answers,
  outputs: Float64Array,
  gradients?: Float64Array,
  hessians?: Float64Array
): number {
  let loss = 0
  for (let row = 0; row < values.length; row++) {
    const error = outputs[row] - values[row]
    loss += weights[row] * (error ** 2 / 2)
    if (gradients) gradients[row] = weights[row] * error
  }
  hessians?.set(weights)
  return loss
}

function crossEntropy(
  answers: Answers,
  outputs: Float64Array,
  gradients?: Float64Array,
  hessians?: Float64Array
): number {
  const { classCount, values: labels, weights } = answers
  const width = outputCount(answers)
  // With two classes, the single output belongs to the second class.
  const firstLabel = classCount - width
  const probabilities = probabilitiesOf(classCount, outputs)
  let loss = 0
  for (let row = 0; row < labels.length; row++) {
    loss -= weights[row] * Math.log(probabilities[row * classCount + labels[row]] + TINY)
    if (!gradients) continue
    for (let output = 0; output < width; output++) {
      const cell = row * width + output
      const label = firstLabel + output
      const probability = probabilities[row * classCount + label]
      const truth = labels[row] === label ? 1 : 0
      gradients[cell] = weights[row] * (probability - truth)
      if (hessians) hessians[cell] = weights[row] * (probability * (1 - probability))
    }
  }
  return loss
}

/** Returns the constant outputs that minimise the loss. */
export function constantOutputs({ classCount, values, weights }: Answers): number[] {
  if (classCount === 0) return [meanOf(values, weights)]
  const classWeights = new Float64Array(classCount).fill(PRIOR_WEIGHT)
  for (let row = 0; row < values.length; row++) classWeights[values[row]] += weights[row]
  if (classCount === 2) return [Math.log(classWeights[1] / classWeights[0])]
  return Array.from(classWeights, (weight) => Math.log(weight / values.length))
}
