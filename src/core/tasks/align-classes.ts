// A fold may lack a class that the whole target has. Its predictions must be renumbered before they are tested.
import { tabulate } from '../numeric/arrays'
import { tieBreak } from './one-vs-one'
import type { ClassPredictions } from './predictions'

/** This is below the votes of any class that takes part in a vote. */
const UNKNOWN_CLASS_VOTES = -1

/** Restates predictions in terms of `classes`, which include all of the model's classes. */
export function alignClasses(predictions: ClassPredictions, classes: string[]): ClassPredictions {
  const { labels, scores, votes, probabilities } = predictions
  const newLabels = predictions.classes.map((name) => classes.indexOf(name))
  const oldCount = newLabels.length
  if (oldCount === classes.length && newLabels.every((newLabel, label) => newLabel === label))
    return predictions

  const widen = (values: Float64Array, valueIfAbsent: number): Float64Array => {
    const wide = new Float64Array(labels.length * classes.length).fill(valueIfAbsent)
    values.forEach((value, cell) => {
      const row = Math.floor(cell / oldCount)
      wide[row * classes.length + newLabels[cell % oldCount]] = value
    })
    return wide
  }
  // Two lists of the same two classes can differ only in which is positive, so the scores change sign.
  const isPair = classes.length === 2
  return {
    task: 'classify',
    classes,
    labels: labels.map((label) => newLabels[label]),
    scores: isPair && scores ? scores.map((score) => -score) : null,
    votes: isPair ? null : widen(votes ?? votesOfOneMachine(predictions), UNKNOWN_CLASS_VOTES),
    probabilities: probabilities && widen(probabilities, 0)
  }
}

/** Turns the scores of two classes into votes, rows × 2. */
function votesOfOneMachine({ scores, labels }: ClassPredictions): Float64Array {
  return tabulate(2 * labels.length, (cell) => {
    const score = scores?.[Math.floor(cell / 2)] ?? 0
    const inFavour = cell % 2 === 1 ? score : -score
    const wins = inFavour > 0 ? 1 : 0
    return wins + tieBreak(inFavour)
  })
}
