// The requests about scoring runs. A run is the rows that a model once scored, kept so that their outcomes can be
// added.
import { z } from 'zod'
import { type ChosenFile, fileHandle } from './app'
import { id, takes } from './endpoint'

export interface RunSummary {
  id: number
  modelId: number
  modelName: string
  /** The name of the file or dataset that was scored. */
  name: string
  /** The time in milliseconds since 1970. */
  scoredAt: number
  rowCount: number
  /** The name of the latest file of outcomes, or null if none has been added. */
  outcomesName: string | null
  /** This changes whenever the run's rows do. */
  revision: number
}

const runRequest = z.object({ runId: id })

export const runsContract = {
  /** Lists the runs of a dataset's models, or of one imported model. The newest comes first. */
  'runs.list': takes(z.object({ modelId: id })).returns<RunSummary[]>(),
  /** Joins a file of keys and true values to the run's rows, and says what matched. */
  'runs.addOutcomes': takes(runRequest.extend({ file: fileHandle })).returns<{
    key: string[]
    matchedRows: number
  }>(),
  /** Makes a file of the run's rows that have an outcome, with which the dataset can be updated. */
  'runs.asFile': takes(runRequest).returns<ChosenFile>(),
  'runs.delete': takes(runRequest).returns()
}
