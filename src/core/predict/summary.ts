import type { Evaluation } from '../evaluate/evaluation'
import type { ReadWarning } from '../table/read-options'
import type { Drift } from './drift'
import type { NoteCount } from './notes'

/** How the predictions compare with the input's own target column. */
export interface TargetEvaluation {
  evaluation: Evaluation
  /** All the rows that have a target. Of a long input, `evaluation` covers only the first. */
  knownRows: number
}

/** What is known of a whole input once it has been scored. */
export interface ScoringSummary {
  rowCount: number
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
