// The actions that follow up a scoring run.
import type { ChosenFile } from '#contract/app'
import type { DatasetSummary } from '#contract/library'
import type { RunSummary } from '#contract/runs'
import { counted, formatCount, quoted, quotedList } from '#core/phrases'
import { call } from '../bridge/client'
import { act } from '../state/actions'
import { offerUpdate } from '../update/update-dataset'

export function addOutcomes(run: RunSummary, file: ChosenFile): Promise<void> {
  return act(
    { key: `run ${run.id}`, title: `Adding the outcomes in ${quoted(file.name)}` },
    async (action) => {
      const { key, matchedRows } = await action.call('runs.addOutcomes', { runId: run.id, file: file.handle })
      return `Found the outcomes of ${formatCount(matchedRows)} of ${counted(run.rowCount, 'row')}, by ${quotedList(key)}.`
    }
  )
}

/** Offers to add a run's rows to the dataset. The update then offers to fit again. */
export async function updateWithRun(dataset: DatasetSummary, runId: number): Promise<void> {
  await offerUpdate(dataset, [await call('runs.asFile', { runId })])
}
