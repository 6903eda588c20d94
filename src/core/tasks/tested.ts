import type { ClassPredictions, NumberPredictions, Predictions } from './predictions'
import { joinPredictions } from './predictions'
import type { Target } from './target'

/** Predictions beside the truth. Position k is table row `rows[k]`, and the classes are the target's. */
export interface TestedClasses extends ClassPredictions {
  rows: Int32Array
  actual: Int32Array
}

export interface TestedNumbers extends NumberPredictions {
  rows: Int32Array
  actual: Float64Array
}

export type Tested = TestedClasses | TestedNumbers

/** Below the standing of any class that takes part in a vote. */
const UNKNOWN_CLASS_VOTES = -1

/** `predictions` are for `rows`, from a model that may know only some of the target's classes. */
export function testedOn(target: Target, rows: Int32Array, predictions: Predictions): Tested {
  if (target.task === 'regress' && predictions.task === 'regress') {
    return { ...predictions, rows, actual: Float64Array.from(rows, (row) => target.values[row]) }
  }
  if (target.task === 'classify' && predictions.task === 'classify') {
    return {
      ...alignClasses(predictions, target.classes),
      rows,
      actual: rows.map((row) => target.labels[row])
    }
  }
  throw new Error('The predictions and the target are of different tasks.')
}

/** Puts parts, at least one, end to end. */
export function joinTested(target: Target, parts: Tested[]): Tested {
  const rows = new Int32Array(parts.reduce((sum, part) => sum + part.rows.length, 0))
  let at = 0
  for (const part of parts) {
    rows.set(part.rows, at)
    at += part.rows.length
  }
  return testedOn(target, rows, joinPredictions(parts))
}

/** The positions from `start` up to `end`, sharing the whole's memory. */
export function sliceTested(tested: Tested, start: number, end: number): Tested {
  const rows = tested.rows.subarray(start, end)
  if (tested.task === 'regress') {
    return {
      ...tested,
      rows,
      actual: tested.actual.subarray(start, end),
      values: tested.values.subarray(start, end)
    }
  }
  const width = tested.classes.length
  return {
    ...tested,
    rows,
    actual: tested.actual.subarray(start, end),
    labels: tested.labels.subarray(start, end),
    scores: tested.scores?.subarray(start, end) ?? null,
    votes: tested.votes?.subarray(start * width, end * width) ?? null,
    probabilities: tested.probabilities?.subarray(start * width, end * width) ?? null
  }
}

/** Each row's loss: 1 for a wrong class and 0 for the right one, or the squared error. */
export function lossesOf(tested: Tested): Float64Array {
  return tested.task === 'regress'
    ? tested.values.map((value, at) => (value - tested.actual[at]) ** 2)
    : Float64Array.from(tested.labels, (label, at) => Number(label !== tested.actual[at]))
}

/** How strongly each row is taken for one class: its probability if there is one, else its score. */
export function evidenceFor(
  { classes, probabilities, votes, scores }: TestedClasses,
  label: number
): Float64Array {
  const wide = probabilities ?? votes
  if (!wide) return scores?.map((score) => (label === 1 ? score : -score)) ?? new Float64Array(0)
  return new Float64Array(wide.length / classes.length).map((_, at) => wide[at * classes.length + label])
}

/** Two classes, decided anew: positive from this probability up or, without probabilities, above this score. */
export function atThreshold(tested: TestedClasses, threshold: number): TestedClasses {
  const evidence = evidenceFor(tested, 1)
  const inclusive = tested.probabilities !== null
  const labels = tested.labels.map((_, at) =>
    Number(inclusive ? evidence[at] >= threshold : evidence[at] > threshold)
  )
  return { ...tested, labels }
}

/** A model's classes are in the target's order, so the same number of them means the same classes. */
function alignClasses(own: ClassPredictions, classes: string[]): ClassPredictions {
  if (own.classes.length === classes.length) return own
  const places = own.classes.map((name) => classes.indexOf(name))
  const widen = (values: Float64Array, absent: number): Float64Array => {
    const wide = new Float64Array(own.labels.length * classes.length).fill(absent)
    values.forEach((value, cell) => {
      wide[Math.floor(cell / places.length) * classes.length + places[cell % places.length]] = value
    })
    return wide
  }
  return {
    task: 'classify',
    classes,
    labels: own.labels.map((label) => places[label]),
    scores: null,
    votes: widen(own.votes ?? votesOfPair(own), UNKNOWN_CLASS_VOTES),
    probabilities: own.probabilities && widen(own.probabilities, 0)
  }
}

/** The standings that a vote of one machine gives. */
function votesOfPair({ scores, labels }: ClassPredictions): Float64Array {
  return new Float64Array(2 * labels.length).map((_, cell) => {
    const towards = (cell % 2 === 1 ? 1 : -1) * (scores?.[cell >> 1] ?? 0)
    return Number(towards > 0) + Math.atan(towards) / 4
  })
}
