import type { DatasetSummary } from '#contract/library'
import type { StepEdit } from '#contract/steps'
import { quoted } from '#core/phrases'
import { useFit } from '../../model-state/use-fit'
import { waitForSettingsForm } from '../../model-state/wait-for-settings-form'
import { act } from '../../state/actions'
import { versionKey } from '../../state/dataset'

/** Stores labels as corrections of the dataset. `dataset` must be the summary of the version that the user saw. */
export function storeLabels(dataset: DatasetSummary, edit: StepEdit & { type: 'label' }): Promise<void> {
  const { id, name, versionId } = dataset
  return act({ key: versionKey(id), title: `Storing the labels of ${quoted(name)}` }, async ({ call }) => {
    await call('steps.edit', { versionId, edit })
    await waitForSettingsForm(dataset)
    return null
  })
}

/** Fits the form's settings on the newest labels, unless a live refit is doing so already. */
export async function refitOnLabels(dataset: DatasetSummary): Promise<void> {
  const fit = useFit(dataset)
  if (fit.outdated) await fit.run()
}
