import type { WritableComputedRef } from 'vue'
import type { TaskName } from '#core/tasks/by-task'
import { metrics, type SearchMetric } from '#core/tasks/metrics'
import { headlineMetric } from '#core/tasks/tasks'
import { useChoice } from '../../ui/choice'

/** The user's choice of metric, for as long as it suits the task. */
export function useMetric(task: () => TaskName): WritableComputedRef<SearchMetric> {
  return useChoice<SearchMetric>((chosen) =>
    chosen && metrics[chosen].task === task() ? chosen : headlineMetric(task())
  )
}
