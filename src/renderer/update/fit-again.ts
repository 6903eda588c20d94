import type { DatasetSummary } from '#contract/library'
import type { ModelSummary } from '#contract/models'
import { quoted, quotedList } from '#core/phrases'
import { call } from '../bridge/client'
import { untilStarted } from '../model-state/until-started'
import { useFit } from '../model-state/use-fit'
import { act, type Confirmation } from '../state/actions'
import { useComparing } from '../state/comparing'
import { versionKey } from '../state/dataset'
import { useLibrary } from '../state/library'
import { toast, type ToastButton } from '../state/toasts'

/** Makes an earlier version of a dataset its newest again. */
export function revertTo({ id, name, versionId }: DatasetSummary): Promise<void> {
  return act({ key: versionKey(id), title: `Putting ${quoted(name)} back` }, async ({ call }) => {
    await call('update.revert', { versionId })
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

/** Repeats a model's whole recipe on a dataset as it is now, which gains the model's formulas. */
export async function fitAgain(model: ModelSummary, given: DatasetSummary): Promise<void> {
  const library = useLibrary()
  const fit = useFit(given)
  let fitting: Promise<ModelSummary | undefined> | undefined
  await act(
    { key: versionKey(given.id), title: `Fitting ${quoted(model.name)} again` },
    async (action): Promise<Confirmation> => {
      const dataset = (await call('library.datasets', null)).find(({ id }) => id === given.id) ?? given
      const { settings, formulas } = await action.call('update.recipe', {
        modelId: model.id,
        versionId: dataset.versionId
      })
      const edits = formulas.map(({ formula, before }) => ({ formula, replaces: before?.name ?? null }))
      if (edits.length > 0) await action.call('formula.edit', { datasetId: dataset.id, edits })
      await library.open(dataset.id, 'fit')
      await untilStarted(dataset)
      fit.adopt(settings)
      fitting = fit.run()
      const names = quotedList(formulas.map(({ formula }) => formula.name))
      const undo: ToastButton = { label: 'Undo', run: () => revertTo(dataset) }
      return edits.length > 0
        ? [`${quoted(dataset.name)} now computes ${names} as the model does.`, undo]
        : null
    }
  )
  const fitted = await fitting
  if (fitted && fitted.fingerprint !== model.fingerprint)
    toast(`Fitted ${quoted(model.name)} again on the new rows.`, {
      label: 'Save and compare',
      run: () => saveAndCompare(given, model, fitted)
    })
}
