// The interface that each yardstick (a reference model, see yardsticks.ts) implements.
import type { Transform } from '../features/transform'
import type { Table } from '../table/table'
import type { Work } from '../work'
import type { Answers } from './loss'

/** The rows to learn from, and the rows to give outputs for. */
export interface Examples {
  table: Table
  features: string[]
  /** The transforms that split each free-text feature into terms, such as words and word pairs. */
  terms: Transform[]
  train: Int32Array
  /** The target in the training rows. */
  answers: Answers
  test: Int32Array
}

/**
 * Fits a regularisation path: a series of models from the simplest to the most flexible, such as the rounds of
 * boosting. At each step, `onStep` receives the outputs for the test rows, and returns whether to continue.
 */
export type PathFitter = (
  examples: Examples,
  work: Work,
  onStep: (outputs: Float64Array, step: number) => boolean
) => Promise<void>

export interface Learner {
  /** One path for each value of the learner's other hyperparameters, such as the size of its trees. */
  paths: PathFitter[]
  /** Returns whether a path may still improve, given its test losses so far. */
  mayImprove: (losses: number[]) => boolean
}
