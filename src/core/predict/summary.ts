import type { Evaluation } from '../evaluate/evaluation'
import type { ReadWarning } from '../table/read-options'
import type { Drift } from './drift'
import type { NoteCount } from './notes'

/** This compares the predictions with the input's own target column. */
export interface TargetEvaluation {
  /**
   * The evaluation leaves out the model's training rows, unless there are no others. It is null if no row has a
   * class that the model knows.
   */
  evaluation: Evaluation | null
  /** This many rows have a target. */
  knownRows: number
  /**
   * This names the model's column of row weights, if the input has no usable weights and its rows therefore
   * count equally.
   */
  unweighted?: string | null
  /** This many of the known rows were kept for evaluation. Of a long input, only the first are kept. */
  evaluatedRows: number
  /** This counts the kept rows that the model was trained on, and gives the goal's metric on those. */
  trainingOverlap: { rows: number; metric: number | null } | null
  /** These labels are none of the model's classes. The commonest comes first. */
  unknownLabels: { label: string; rows: number }[]
}

/** This sums up a whole input once it has been scored. */
export interface ScoringSummary {
  rowCount: number
  /** This many rows got a prediction. A row with shifted cells gets none. */
  scoredRows: number
  /** This many rows have at least one note. */
  notedRows: number
  notes: NoteCount[]
  drift: Drift[]
  target: TargetEvaluation | null
  /** True if the model was fitted on these very rows, so that an evaluation on them is too optimistic. */
  isTrainingData: boolean
  /** These warnings concern how the file was read. */
  warnings: ReadWarning[]
}
