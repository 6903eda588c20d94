import type { Evaluation } from '../evaluate/evaluation'
import type { ReadWarning } from '../table/read-options'
import type { Shift } from './drift'
import type { NoteCount } from './notes'

/** How the predictions compare with the input's own target column. */
export interface TargetScores {
  scores: Evaluation
  /** All the rows that have a target. Of a long input, `scores` covers only the first. */
  knownRows: number
}

/** What is known of a whole input once it has been scored. */
export interface ScoringSummary {
  rowCount: number
  /** The rows with a note of any kind. */
  notedRows: number
  notes: NoteCount[]
  shifts: Shift[]
  target: TargetScores | null
  /** The model was fitted on these very rows, so scores on them flatter it. */
  isTrainingData: boolean
  /** About how the file was read. */
  warnings: ReadWarning[]
}

export const TRAINING_DATA_WARNING = 'The model learnt from this very table, so its scores here flatter it.'
