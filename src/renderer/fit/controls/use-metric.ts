import { computed, ref, type WritableComputedRef } from 'vue'
import type { SearchMetric } from '#core/search/options'
import { headlineMetric, metrics } from '#core/tasks/metrics'

/** The user's choice of metric, for as long as it suits the task. */
export function useMetric(task: () => 'classify' | 'regress'): WritableComputedRef<SearchMetric> {
  const chosen = ref<SearchMetric | null>(null)
  return computed({
    get: () =>
      chosen.value && metrics[chosen.value].task === task() ? chosen.value : headlineMetric(task()),
    set: (name) => (chosen.value = name)
  })
}
