import type { ClassPredictions, NumberPredictions } from './predictions'

interface TestRows {
  /** Position k is table row `rows[k]`. */
  rows: Int32Array
  /** What each counts for in every metric. Without them, the rows count alike. */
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

/** How strongly each row is taken for one class: its probability if there is one, else its score. */
export function evidenceFor(
  { classes, probabilities, votes, scores }: ClassPredictions,
  label: number
): Float64Array {
  const wide = probabilities ?? votes
  if (!wide) return scores?.map((score) => (label === 1 ? score : -score)) ?? new Float64Array(0)
  return new Float64Array(wide.length / classes.length).map((_, at) => wide[at * classes.length + label])
}

/** Two classes, decided anew: positive from this probability up or, without probabilities, above this score. */
export function atThreshold(tested: ClassTestPredictions, threshold: number): ClassTestPredictions {
  const evidence = evidenceFor(tested, 1)
  const inclusive = tested.probabilities !== null
  const labels = tested.labels.map((_, at) =>
    Number(inclusive ? evidence[at] >= threshold : evidence[at] > threshold)
  )
  return { ...tested, labels }
}

/** Some row counts, so that the rows can be measured. */
export function hasWeight({ rows, weights }: TestPredictions): boolean {
  return weights ? weights.some((weight) => weight > 0) : rows.length > 0
}
