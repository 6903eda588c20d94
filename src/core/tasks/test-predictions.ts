// Predictions paired with the true values, from which all metrics are computed.
import { labelsByThreshold } from './decision'
import type { ClassPredictions, NumberPredictions } from './predictions'

interface TestRows {
  /** Position k is table row `rows[k]`. */
  rows: Int32Array
  /** The weight of each row in every metric. By default, all rows have the same weight. */
  weights?: Float64Array
}

/** Class predictions with the true labels. Both index the target's list of classes. */
export interface ClassTestPredictions extends ClassPredictions, TestRows {
  actual: Int32Array
}

export interface NumberTestPredictions extends NumberPredictions, TestRows {
  actual: Float64Array
}

export type TestPredictions = ClassTestPredictions | NumberTestPredictions

/**
 * Returns each row's "evidence" for one class, by which rows are ranked: its probability, or else its votes or score.
 */
export function evidenceFor(predictions: ClassPredictions, label: number): Float64Array {
  const { classes, probabilities, votes, scores } = predictions
  const byClass = probabilities ?? votes
  if (byClass)
    return new Float64Array(byClass.length / classes.length).map(
      (_, at) => byClass[at * classes.length + label]
    )
  if (!scores) return new Float64Array(0)
  return scores.map((score) => (label === 1 ? score : -score))
}

/** Labels the rows of two classes again, as `twoClassDecision` would with this threshold. */
export function relabelAtThreshold(tested: ClassTestPredictions, threshold: number): ClassTestPredictions {
  const operator = tested.probabilities === null ? '>' : '>='
  return { ...tested, labels: labelsByThreshold(evidenceFor(tested, 1), { operator, threshold }) }
}

/** True if some row has a weight above 0, without which no metric is defined. */
export function hasWeight({ rows, weights }: TestPredictions): boolean {
  return weights ? weights.some((weight) => weight > 0) : rows.length > 0
}
