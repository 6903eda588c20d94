import { computed, ref, type WritableComputedRef } from 'vue'
import { metrics, type SearchMetric } from '#core/tasks/metrics'
import { headlineMetric } from '#core/tasks/tasks'

/** The user's choice of metric, for as long as it suits the task. */
export function useMetric(task: () => 'classify' | 'regress'): WritableComputedRef<SearchMetric> {
  const chosen = ref<SearchMetric | null>(null)
  return computed({
    get: () =>
      chosen.value && metrics[chosen.value].task === task() ? chosen.value : headlineMetric(task()),
    set: (name) => (chosen.value = name)
  })
}
