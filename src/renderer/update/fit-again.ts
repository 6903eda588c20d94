import type { DatasetSummary } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import { quoted, quotedList } from '#core/phrases'
import { call } from '../bridge/client'
import { waitForSettingsForm } from '../model-state/wait-for-settings-form'
import { useFit } from '../model-state/use-fit'
import { act, type Confirmation } from '../state/actions'
import { useComparing } from '../state/comparing'
import { versionKey } from '../state/dataset'
import { useLibrary } from '../state/library'
import { toast, type ToastButton } from '../state/toasts'

/** Fetches the dataset's current summary. A queued action may still hold the summary of an older version. */
export async function newestSummary(dataset: DatasetSummary): Promise<DatasetSummary> {
  const datasets = await call('library.datasets', null)
  return datasets.find(({ id }) => id === dataset.id) ?? dataset
}

/** Makes an earlier version of a dataset its newest again. */
export function revertTo({ id, name, versionId }: DatasetSummary): Promise<void> {
  return act({ key: versionKey(id), title: `Putting ${quoted(name)} back` }, async ({ call }) => {
    await call('dataset.revert', { versionId })
    return `${quoted(name)} is as it was.`
  })
}

async function saveAndCompare(
  dataset: DatasetSummary,
  older: ModelSummary,
  newer: ModelSummary
): Promise<void> {
  await act({ title: `Saving the models of ${quoted(dataset.name)}` }, async ({ call }) => {
    if (!older.saved) await call('model.save', { modelId: older.id })
    const { name } = await call('model.save', { modelId: newer.id })
    const comparing = useComparing(dataset)
    comparing.wanted = older.datasetId === dataset.id ? [older.id, newer.id] : [newer.id]
    comparing.elsewhere = older.id
    await useLibrary().open(dataset.id, 'compare')
    return `Saved as ${quoted(name)}.`
  })
}

/** Fits a model again on the dataset's current version, and first adds the model's formulas to the dataset. */
export async function fitAgain(model: ModelSummary, chosen: DatasetSummary): Promise<void> {
  const library = useLibrary()
  const fit = useFit(chosen)
  let fitting: Promise<ModelSummary | undefined> | undefined
  await act(
    { key: versionKey(chosen.id), title: `Fitting ${quoted(model.name)} again` },
    async (action): Promise<Confirmation> => {
      const dataset = await newestSummary(chosen)
      const { settings, formulas } = await action.call('update.recipe', {
        modelId: model.id,
        versionId: dataset.versionId
      })
      const edit = { type: 'formulas' as const, formulas: formulas.map(({ formula }) => formula) }
      if (formulas.length > 0) await action.call('steps.edit', { versionId: dataset.versionId, edit })
      await library.open(dataset.id, 'fit')
      await waitForSettingsForm(dataset)
      fit.adopt(settings)
      // The fit shows its own progress, so the action ends without waiting for it.
      fitting = fit.run()
      if (formulas.length === 0) return null
      const names = quotedList(formulas.map(({ formula }) => formula.name))
      const undo: ToastButton = { label: 'Undo', run: () => revertTo(dataset) }
      return [`${quoted(dataset.name)} now computes ${names} as the model does.`, undo]
    }
  )
  const newModel = await fitting
  if (newModel && newModel.fingerprint !== model.fingerprint)
    toast(`Fitted ${quoted(model.name)} again on the new rows.`, {
      label: 'Save and compare',
      run: () => saveAndCompare(chosen, model, newModel)
    })
}
