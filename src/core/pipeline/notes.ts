import type { ExtremeValues } from '../tasks/extreme-values'
import type { Leakage } from '../relevance/leakage'
import type { ExitReason } from '../svm/svm'

/** A finding about a fit, as a code and data. presentation/fit-notes.ts turns it into a message with remedies. */
export type FitNote =
  | { code: 'unfinished'; exit: ExitReason }
  | { code: 'moved-threshold' }
  | { code: 'give-away'; found: Leakage }
  | { code: 'missing-target' | 'unranked-rows'; rows: number }
  | { code: 'unseen-class' | 'single-row-class' | 'many-classes' | 'flat-probabilities'; classes: string[] }
  | { code: 'rare-class'; name: string; share: number }
  /** The feature `wide` varies `ratio` times as much as the feature `narrow`. */
  | { code: 'unscaled'; wide: string; narrow: string; ratio: number }
  | { code: 'pooled-levels'; features: string[] }
  /**
   * `absent` levels are named in a transform but are not in the column. `unlisted` levels are missing from an order.
   */
  | { code: 'unplaced-levels'; feature: string; absent: string[]; unlisted: string[] }
  | { code: 'undefined-values'; columns: { name: string; rows: number }[] }
  | { code: 'negative-predictions'; rows: number; checkedRows: number }
  | { code: 'one-prediction'; name: string; checkedRows: number }
  | { code: 'all-support-vectors'; cause: 'gamma' | 'epsilon' | 'cost' }
  /** These classes have fewer than `least` training rows. */
  | { code: 'rough-probabilities'; classes: string[]; least: number }
  | { code: 'extreme-target'; found: ExtremeValues; areMistyped: boolean }
  /**
   * `least` is the number of training rows that an interval needs. Null if the cause is that its fits did not finish.
   */
  | { code: 'no-range'; least: number | null }
  | { code: 'no-probabilities'; cause: 'unfinished' | 'folds' }
  | { code: 'no-probabilities'; cause: 'rows'; classes: string[]; least: number }
