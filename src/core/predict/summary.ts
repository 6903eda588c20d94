import type { Evaluation } from '../evaluate/evaluation'
import type { ReadWarning } from '../table/read-options'
import type { Drift } from './drift'
import type { NoteCount } from './notes'

/** How the predictions compare with the input's own target column. */
export interface TargetEvaluation {
  /** Of the rows that the model did not learn from, if there are any. Null if no row has a class that it knows. */
  evaluation: Evaluation | null
  /** All the rows that have a target. Of a long input, only the first `judgedRows` count. */
  knownRows: number
  /** The model's column of row weights, if the rows lack it or some weight, and so count alike. */
  unweighted?: string | null
  judgedRows: number
  /** Those of them that the model learnt from, and the goal's metric on them. */
  learnt: { rows: number; score: number | null } | null
  /** The labels that are none of the model's classes, the commonest first. */
  unknownLabels: { label: string; rows: number }[]
}

/** What is known of a whole input once it has been scored. */
export interface ScoringSummary {
  rowCount: number
  /** Those that got a prediction, which a row with shifted cells does not. */
  scoredRows: number
  /** The rows with a note of any kind. */
  notedRows: number
  notes: NoteCount[]
  drift: Drift[]
  target: TargetEvaluation | null
  /** The model was fitted on these very rows, so an evaluation on them flatters it. */
  isTrainingData: boolean
  /** About how the file was read. */
  warnings: ReadWarning[]
}
