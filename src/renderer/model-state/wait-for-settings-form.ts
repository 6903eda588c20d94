import { until } from '@vueuse/core'
import { nextTick } from 'vue'
import type { DatasetSummary } from '#contract/library'
import { useLibrary } from '../state/library'
import { useFit } from './use-fit'

/**
 * Waits until the settings form has loaded the dataset's newest version, so that a change of settings can refer to
 * new columns.
 */
export async function waitForSettingsForm(dataset: DatasetSummary): Promise<void> {
  const fit = useFit(dataset)
  await useLibrary().refresh()
  await nextTick()
  await until(() => fit.startRequest.runs > 0 && !fit.startRequest.busy).toBe(true)
}
