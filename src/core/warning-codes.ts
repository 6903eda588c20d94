/**
 * The code of every warning that Margin gives, by subject. Users' programs read these codes in the command's JSON,
 * so they never change. docs/reference/json.md lists them, and a test keeps that list true.
 */
export const warningCodes = {
  /** How a file's lines became rows and columns. */
  layout: [
    'guessed-encoding',
    'invalid-bytes',
    'quoted-lines',
    'stray-quote',
    'joined-rows',
    'skipped-lines',
    'no-header',
    'doubtful-header',
    'repeated-names',
    'unnamed-columns',
    'empty-columns',
    'index-column',
    'nested-columns',
    'row-weights',
    'long-rows',
    'short-rows',
    'empty-rows',
    'totals-row',
    'skipped-notes',
    'other-sheets',
    'skipped-files',
    'unshared-columns',
    'hidden-rows',
    'merged-cells',
    'uncalculated-formulas',
    'too-large'
  ],
  /** How a column's cells became values. */
  cells: [
    'gap-markers',
    'possible-gap-marker',
    'marker-kept',
    'missing-codes',
    'words-as-missing',
    'dash-as-missing',
    'dash-as-zero',
    'limits',
    'ambiguous-number',
    'mixed-decimal-marks',
    'mixed-units',
    'unreadable-numbers',
    'infinite-numbers',
    'partly-numbers',
    'codes-kept',
    'declared-text',
    'choice-lists',
    'ambiguous-dates',
    'unreadable-dates',
    'partly-dates',
    'possible-dates',
    'serial-dates',
    'two-digit-years',
    'time-zones',
    'clock-times',
    'merged-levels',
    'alike-levels'
  ],
  /** Warnings about the settings, given before fitting. */
  settings: ['unused-columns', 'slow-fit'],
  /** Warnings that are stored with a model. Their messages are in presentation/fit-notes.ts. */
  fit: [
    'unfinished',
    'one-prediction',
    'moved-threshold',
    'all-support-vectors',
    'negative-predictions',
    'no-probabilities',
    'flat-probabilities',
    'rough-probabilities',
    'no-range',
    'unranked-rows',
    'give-away',
    'unscaled',
    'pooled-levels',
    'unplaced-levels',
    'undefined-values',
    'missing-target',
    'extreme-target',
    'rare-class',
    'single-row-class',
    'unseen-class',
    'many-classes'
  ],
  /** Warnings about an evaluation. Their messages are in presentation/evaluation-notes.ts. */
  evaluation: [
    'no-better-than-baseline',
    'no-better-than-last-value',
    'never-predicted',
    'absent-class',
    'constant-target',
    'narrow-ranges',
    'copied-rows',
    'shared-identifier',
    'chosen-threshold',
    'tuned',
    'small-holdout',
    'holdout-share',
    'few-groups',
    'class-in-few-groups',
    'few-times',
    'autocorrelated',
    'heavy-tails',
    'no-folds',
    'fewer-folds',
    'failed-folds',
    'unfinished-folds',
    'class-absent-from-fold',
    'uncalibrated-folds'
  ],
  /** Warnings about weak segments and about the expected gain. */
  decision: [
    'weak-segment',
    'no-worth',
    'every-action-succeeds',
    'may-not-pay',
    'worth-not-confirmed',
    'worth-unchecked',
    'threshold-astray'
  ]
} as const

type Subject = keyof typeof warningCodes

/** The codes of one subject or, by default, of all. */
export type WarningCode<About extends Subject = Subject> = (typeof warningCodes)[About][number]
