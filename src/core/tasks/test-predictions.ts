import { labelsByThreshold } from './decision'
import type { ClassPredictions, NumberPredictions } from './predictions'

interface TestRows {
  /** Position k is table row `rows[k]`. */
  rows: Int32Array
  /** Each row counts this much in every metric. Without weights, the rows count alike. */
  weights?: Float64Array
}

/** Predictions beside the truth. The classes are the target's. */
export interface ClassTestPredictions extends ClassPredictions, TestRows {
  actual: Int32Array
}

export interface NumberTestPredictions extends NumberPredictions, TestRows {
  actual: Float64Array
}

export type TestPredictions = ClassTestPredictions | NumberTestPredictions

/** Says how strongly each row is predicted to have one class: by its probability, or else by its votes or score. */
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
