// What a yardstick's learner is given, and what it must do.
import type { Transform } from '../features/transform'
import type { Table } from '../table/table'
import type { Work } from '../work'
import type { Answers } from './loss'

/** The rows to learn from, and the rows to give outputs for. */
export interface Examples {
  table: Table
  features: string[]
  /** The kinds of terms that each feature of free text is split into. */
  terms: Transform[]
  train: Int32Array
  /** The target in the training rows. */
  answers: Answers
  test: Int32Array
}

/**
 * Fits a regularisation path: a series of models from the simplest to the most flexible, such as the rounds of boosting.
 * At each step `onStep` gets the outputs for the test rows, and returns whether to go on.
 */
export type PathFitter = (
  examples: Examples,
  work: Work,
  onStep: (outputs: Float64Array, step: number) => boolean
) => Promise<void>

export interface Learner {
  /** There is one path for each choice of the learner's other settings, such as the size of its trees. */
  paths: PathFitter[]
  /** Says whether a path may still get better, given its test losses so far. */
  mayImprove: (losses: number[]) => boolean
}
