import { joined } from '../numeric/arrays'

export interface ClassPredictions {
  task: 'classify'
  classes: string[]
  labels: Int32Array
  /** Two classes: f(x), positive on the second class's side. */
  scores: Float64Array | null
  /** More classes, rows × classes: votes won, plus a fraction under ½ that grows with the summed score. */
  votes: Float64Array | null
  /** Rows × classes. */
  probabilities: Float64Array | null
}

export interface NumberPredictions {
  task: 'regress'
  /** In the target's own units. */
  values: Float64Array
}

export type Predictions = ClassPredictions | NumberPredictions

/** Puts batches, at least one and all over the same classes, end to end. */
export function joinPredictions(batches: Predictions[]): Predictions {
  const [first] = batches
  if (batches.length === 1) return first
  if (first.task === 'regress') {
    const values = batches.flatMap((batch) => (batch.task === 'regress' ? [batch.values] : []))
    return { task: 'regress', values: joined<Float64Array>(values, Float64Array) }
  }
  const parts = batches.filter((batch) => batch.task === 'classify')
  const ifAllHave = (key: 'scores' | 'votes' | 'probabilities'): Float64Array | null => {
    const arrays = parts.map((part) => part[key]).filter((array) => array !== null)
    return arrays.length === parts.length ? joined<Float64Array>(arrays, Float64Array) : null
  }
  return {
    ...first,
    labels: joined<Int32Array>(
      parts.map((part) => part.labels),
      Int32Array
    ),
    scores: ifAllHave('scores'),
    votes: ifAllHave('votes'),
    probabilities: ifAllHave('probabilities')
  }
}
