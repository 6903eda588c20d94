import type { ExtremeValues } from '../tasks/extreme-values'
import type { Leakage } from '../relevance/leakage'
import type { ExitReason } from '../svm/svm'

/** What an analyst should know about a fit, as figures. presentation/fit-notes.ts words each, with its remedies. */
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
  /** An order or a merge names the `absent` levels, which the column lacks, and an order leaves out the `unlisted`. */
  | { code: 'unplaced-levels'; feature: string; absent: string[]; unlisted: string[] }
  | { code: 'undefined-values'; columns: { name: string; rows: number }[] }
  | { code: 'negative-predictions'; rows: number; checkedRows: number }
  | { code: 'one-prediction'; name: string; checkedRows: number }
  | { code: 'all-support-vectors'; cause: 'gamma' | 'epsilon' | 'cost' }
  /** These classes have fewer than `least` training rows. */
  | { code: 'rough-probabilities'; classes: string[]; least: number }
  | { code: 'extreme-target'; found: ExtremeValues; areMistyped: boolean }
  /** A prediction interval needs `least` training rows. That is null if the cause is that its fits did not finish. */
  | { code: 'no-range'; least: number | null }
  | { code: 'no-probabilities'; cause: 'unfinished' | 'folds' }
  | { code: 'no-probabilities'; cause: 'rows'; classes: string[]; least: number }
