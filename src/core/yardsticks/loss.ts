// The loss that both yardsticks minimise: squared error, or the cross-entropy of the classes.
import { tabulate } from '../numeric/arrays'
import { meanOf } from '../numeric/statistics'

/** What a yardstick learns from some rows. There is one output for a number or for two classes, else one for each class. */
export interface Answers {
  /** 0 for a number. */
  classCount: number
  /** Each row's label, or its standardised value. */
  values: Float64Array
  /** They average 1. */
  weights: Float64Array
}

export function outputCount({ classCount }: Answers): number {
  return classCount > 2 ? classCount : 1
}

/** Rows × classes, from rows × outputs. */
export function probabilitiesOf(classCount: number, outputs: Float64Array): Float64Array {
  if (classCount === 2)
    return tabulate(
      2 * outputs.length,
      (cell) => 1 / (1 + Math.exp(cell % 2 ? -outputs[cell >> 1] : outputs[cell >> 1]))
    )
  const probabilities = new Float64Array(outputs.length)
  for (let first = 0; first < outputs.length; first += classCount) {
    let largest = -Infinity
    let total = 0
    for (let cell = first; cell < first + classCount; cell++) largest = Math.max(largest, outputs[cell])
    for (let cell = first; cell < first + classCount; cell++)
      total += probabilities[cell] = Math.exp(outputs[cell] - largest)
    for (let cell = first; cell < first + classCount; cell++) probabilities[cell] /= total
  }
  return probabilities
}

/** The total loss of these outputs, rows × outputs. It writes the first and second derivatives by each, where asked. */
export function lossOf(
  answers: Answers,
  outputs: Float64Array,
  slopes?: Float64Array,
  curvatures?: Float64Array
): number {
  const { classCount, values, weights } = answers
  const width = outputCount(answers)
  const probabilities = classCount > 0 ? probabilitiesOf(classCount, outputs) : null
  let loss = 0
  for (let row = 0; row < values.length; row++) {
    loss +=
      weights[row] *
      (probabilities
        ? -Math.log(probabilities[row * classCount + values[row]] + 1e-300)
        : (outputs[row] - values[row]) ** 2 / 2)
    for (let output = 0; slopes && output < width; output++) {
      const cell = row * width + output
      const label = classCount - width + output
      const predicted = probabilities ? probabilities[row * classCount + label] : outputs[cell]
      slopes[cell] =
        weights[row] * (predicted - (probabilities ? Number(values[row] === label) : values[row]))
      if (curvatures) curvatures[cell] = weights[row] * (probabilities ? predicted * (1 - predicted) : 1)
    }
  }
  return loss
}

/** The best outputs that are the same for every row. */
export function constantOutputs(answers: Answers): number[] {
  const { classCount, values, weights } = answers
  if (classCount === 0) return [meanOf(values, weights)]
  const totals = new Float64Array(classCount).fill(0.5)
  values.forEach((label, row) => (totals[label] += weights[row]))
  return classCount === 2
    ? [Math.log(totals[1] / totals[0])]
    : Array.from(totals, (total) => Math.log(total / values.length))
}
