import { until } from '@vueuse/core'
import { nextTick } from 'vue'
import type { DatasetSummary } from '#contract/library'
import { useLibrary } from '../state/library'
import { useFit } from './use-fit'

/** Resolves when a dataset's settings suit its newest version, and so can be changed in terms of its columns. */
export async function untilStarted(dataset: DatasetSummary): Promise<void> {
  const fit = useFit(dataset)
  await useLibrary().refresh()
  await nextTick()
  await until(() => fit.starting.runs > 0 && !fit.starting.busy).toBe(true)
}
