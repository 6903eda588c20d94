import { shallowReactive, shallowRef } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { Input } from '#contract/index'
import { type DatasetSummary, UNDO_MILLISECONDS } from '#contract/library'
import { counted, quoted } from '#core/phrases'
import type { Rename } from '#core/table/read-options'
import { call } from '../bridge/client'
import { useFit } from '../model-state/use-fit'
import { act } from '../state/actions'
import { versionKey } from '../state/dataset'
import { knownPairings, rememberPairings } from '../state/pairings'
import { useSelection } from '../state/selection'
import { fitAgain, revertTo } from './fit-again'

/** The update whose changes are on show. */
export const updating = shallowRef<{ dataset: DatasetSummary; file: ChosenFile; known: Rename[] } | null>(
  null
)

/** Under the id of each version that an update has lately made, the dataset as it was before. */
export const beforeUpdates = shallowReactive(new Map<number, DatasetSummary>())

export async function browseForUpdate(dataset: DatasetSummary): Promise<void> {
  const file = await call('app.chooseFile', { kind: 'table' })
  if (file) updating.value = { dataset, file, known: await knownPairings({ datasetId: dataset.id }) }
}

export function applyUpdate(
  dataset: DatasetSummary,
  input: Input<'update.apply'>,
  pairings: { made: Rename[]; undone: Rename[] }
): Promise<void> {
  const fit = useFit(dataset)
  const selection = useSelection(dataset)
  return act({ key: versionKey(dataset.id), title: `Updating ${quoted(dataset.name)}` }, async (action) => {
    const before = (await call('library.datasets', null)).find(({ id }) => id === dataset.id) ?? dataset
    const saved = await call('model.list', { datasetId: dataset.id })
    const model = fit.model?.saved ? fit.model : (saved.at(-1) ?? fit.model)
    const { rowCount, versionId } = await action.call('update.apply', input)
    beforeUpdates.set(versionId, before)
    setTimeout(() => beforeUpdates.delete(versionId), UNDO_MILLISECONDS)
    if (input.mode === 'replace') selection.set([])
    await rememberPairings({ datasetId: dataset.id }, pairings.made, pairings.undone)
    return [
      `${quoted(dataset.name)} now has ${counted(rowCount, 'row')}.`,
      ...(model ? [{ label: 'Fit again on this data', run: () => fitAgain(model, dataset) }] : []),
      { label: 'Undo', run: () => revertTo(before) }
    ]
  })
}
