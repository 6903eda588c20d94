import { shallowRef } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { Input } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import { counted, quoted } from '#core/phrases'
import type { Rename } from '#core/table/read-options'
import { call } from '../bridge/client'
import { useFit } from '../model-state/use-fit'
import { act } from '../state/actions'
import { versionKey } from '../state/dataset'
import { knownPairings, rememberPairings } from '../state/pairings'
import { useSelection } from '../state/selection'
import type { ToastButton } from '../state/toasts'
import { fitAgain, newestSummary, revertTo } from './fit-again'

/** The update that the dialog is previewing, or null if the dialog is closed. */
export const updating = shallowRef<{ dataset: DatasetSummary; files: ChosenFile[]; known: Rename[] } | null>(
  null
)

export async function offerUpdate(dataset: DatasetSummary, files: ChosenFile[]): Promise<void> {
  if (files.length > 0)
    updating.value = { dataset, files, known: await knownPairings({ datasetId: dataset.id }) }
}

export async function browseForUpdate(dataset: DatasetSummary): Promise<void> {
  await offerUpdate(dataset, await call('app.chooseTables', { folder: false }))
}

export function applyUpdate(
  dataset: DatasetSummary,
  input: Input<'update.apply'>,
  pairings: { made: Rename[]; undone: Rename[] }
): Promise<void> {
  const fit = useFit(dataset)
  const selection = useSelection(dataset)
  return act({ key: versionKey(dataset.id), title: `Updating ${quoted(dataset.name)}` }, async (action) => {
    const before = await newestSummary(dataset)
    const saved = await call('model.list', { datasetId: dataset.id })
    // Offer to refit the displayed model if it is saved, else the last saved model, else the displayed unsaved model.
    const model = fit.model?.saved ? fit.model : (saved.at(-1) ?? fit.model)
    const { rowCount } = await action.call('update.apply', input)
    if (input.mode === 'replace') selection.set([])
    await rememberPairings({ datasetId: dataset.id }, pairings.made, pairings.undone)
    const buttons: ToastButton[] = []
    if (model) buttons.push({ label: 'Fit again on this data', run: () => fitAgain(model, dataset) })
    buttons.push({ label: 'Undo', run: () => revertTo(before) })
    return [`${quoted(dataset.name)} now has ${counted(rowCount, 'row')}.`, ...buttons]
  })
}
