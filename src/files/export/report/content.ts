import type { Curves } from '#core/evaluate/curves'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import type { Effect } from '#core/explain/effects'
import type { Importance } from '#core/explain/importance'
import type { UnusualRow } from '#core/explain/unusual'
import type { Picture } from '#core/view/picture'
import type { Segments } from '#core/yardsticks/by-segment'
import type { ModelDocument } from '../../model-file/model-file'

/** What only the training data can show. */
export interface Evidence {
  pictures: Picture[]
  /** On the rows of `leadingScores`. */
  curves: Curves | null
  /** On the held-out rows or, without any, out of fold. */
  importance: Importance | null
  /** Of the features that matter most, in that order. */
  effects: Effect[]
  /** By the first of those, where some segment is served clearly worse. */
  segments: Segments | null
  /** The first of a ranked list. */
  unusual?: UnusualRow[]
}

export interface ReportContent extends ModelDocument {
  command: { line: string; caveats: string[] }
  evidence: Evidence | null
  /** The day of writing, as 2024-03-28. */
  date: string
}

/** The scores that a report leads with: the holdout's, if there is one. */
export function leadingScores({
  scores
}: Pick<ModelDocument, 'scores'>): { source: TestSet; scores: Evaluation } | null {
  if (scores?.holdout) return { source: 'holdout', scores: scores.holdout }
  return scores?.crossValidation ? { source: 'crossValidation', scores: scores.crossValidation } : null
}
