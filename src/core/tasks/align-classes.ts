// A fold's training rows may lack a class of the target. This file renumbers the classes in such a fold's predictions,
// so that they can be compared with the true labels.
import { tabulate } from '../numeric/arrays'
import { tieBreak } from './one-vs-one'
import type { ClassPredictions } from './predictions'

/** The votes of a class that the model does not know. Every known class gets more. */
const UNKNOWN_CLASS_VOTES = -1

/** Renumbers the predictions to match `classes`, which must include all of the model's classes. */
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
