import type { ReadWarning } from '../table/read-options'
import type { Shift } from './drift'
import type { NoteCount } from './notes'

/** What is known of a whole input once it has been scored. */
export interface ScoringSummary {
  rowCount: number
  /** The rows with a note of any kind. */
  notedRows: number
  notes: NoteCount[]
  shifts: Shift[]
  /** These are the rows that the model was fitted on, so scores on them flatter it. */
  isTrainingData: boolean
  /** About how the file was read. */
  warnings: ReadWarning[]
}
