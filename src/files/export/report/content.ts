// The data that a report is built from.
import type { Curves } from '#core/evaluate/curves'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import type { Effect } from '#core/explain/effects'
import type { Importance } from '#core/explain/importance'
import type { UnusualRow } from '#core/explain/unusual'
import type { Picture } from '#core/view/picture'
import type { Segments } from '#core/yardsticks/by-segment'
import type { ModelDocument } from '../../model-file/document'

/** The parts of a report that can be computed only from the training data. */
export interface Evidence {
  pictures: Picture[]
  /** The curves for the test set that `leadingEvaluation` chooses. */
  curves: Curves | null
  /** Measured on the held-out rows or, without a holdout, on the cross-validation folds. */
  importance: Importance | null
  /** The effects of the most important features, the most important first. */
  effects: Effect[]
  /**
   * The segments of the first important feature that has a clearly worse segment, or null if there is no such feature.
   */
  segments: Segments | null
  /** The most unusual rows, if the model looks for those. */
  unusual?: UnusualRow[]
}

export interface ReportContent extends ModelDocument {
  command: { line: string; caveats: string[] }
  evidence: Evidence | null
  /** The day of writing, as 2024-03-28. */
  date: string
}

/** Chooses a report's main evaluation: the holdout evaluation if there is one, and otherwise cross-validation. */
export function leadingEvaluation({
  scores
}: Pick<ModelDocument, 'scores'>): { source: TestSet; scores: Evaluation } | null {
  if (scores?.holdout) return { source: 'holdout', scores: scores.holdout }
  return scores?.crossValidation ? { source: 'crossValidation', scores: scores.crossValidation } : null
}
