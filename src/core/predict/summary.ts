import type { Evaluation } from '../evaluate/evaluation'
import type { ReadWarning } from '../table/read-options'
import type { Drift } from './drift'
import type { NoteCount } from './notes'

/** The result of comparing the predictions with the input's own target column. */
export interface TargetEvaluation {
  /**
   * Excludes the model's training rows, unless all rows are training rows. Null if no row has a class that
   * the model knows.
   */
  evaluation: Evaluation | null
  /** The number of rows that have a target value. */
  knownRows: number
  /** The name of the model's weight column, if the input has no usable weights. All rows then count equally. */
  unweighted?: string | null
  /**
   * The number of `knownRows` that were kept for evaluation. For a long input, only the first rows are kept.
   */
  evaluatedRows: number
  /** The number of kept rows that the model was trained on, and the value of the goal metric on them. */
  trainingOverlap: { rows: number; metric: number | null } | null
  /** Target values that are not among the model's classes, most frequent first. */
  unknownLabels: { label: string; rows: number }[]
}

/** A summary of a whole input after scoring. */
export interface ScoringSummary {
  rowCount: number
  /** The number of rows that got a prediction. A row with shifted cells gets none. */
  scoredRows: number
  /** The number of rows with at least one note. */
  notedRows: number
  notes: NoteCount[]
  drift: Drift[]
  target: TargetEvaluation | null
  /** True if the model was fitted on exactly these rows, so that an evaluation on them is too optimistic. */
  isTrainingData: boolean
  /** The columns that the model's stakes name and the input lacks. The rows then have no expected gain. */
  lackedStakeColumns: string[]
  /** Warnings about how the file was read. */
  warnings: ReadWarning[]
}

/** True if the summary's evaluation is of rows that the model did not learn from. */
export function isOfNewRows({ target, isTrainingData }: ScoringSummary): boolean {
  if (!target || isTrainingData) return false
  return target.trainingOverlap === null || target.trainingOverlap.rows < target.evaluatedRows
}
