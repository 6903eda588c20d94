import type { Transform } from '../features/transform'
import type { Table } from '../table/table'
import type { Work } from '../work'
import type { Answers } from './loss'

/** Rows to learn from, and rows to give outputs for. */
export interface Examples {
  table: Table
  features: string[]
  /** The kinds of terms that each feature of free text is split into. */
  terms: Transform[]
  train: Int32Array
  answers: Answers
  test: Int32Array
}

/**
 * Fits along a path from the most regularised model to the least, such as the rounds of boosting. `visit` gets the test rows'
 * outputs at each step, and returns whether to go on.
 */
export type Path = (
  examples: Examples,
  work: Work,
  visit: (outputs: Float64Array, step: number) => boolean
) => Promise<void>

export interface Learner {
  /** One for each choice of its other settings. */
  paths: Path[]
  /** Whether a path may still get better, given its test losses so far. */
  mayImprove: (losses: number[]) => boolean
}
