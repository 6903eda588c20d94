import { computed, type Ref, shallowRef, watch } from 'vue'
import type { FitColumn } from '#contract/fit'
import type { DatasetSummary } from '#contract/library'
import { editSettings, withoutScoreThreshold } from '#core/settings/change'
import { goalOf } from '#core/settings/goal'
import type { FitSettings } from '#core/settings/settings'
import type { Goal } from '#core/tasks/metrics'
import { type Request, useRequest, useStandingQuery } from '../../bridge/use-request'
import { toast } from '../../state/toasts'

export interface SettingsState {
  /** Null until the dataset's columns are known. Replaced on each change, never edited. */
  settings: Ref<FitSettings | null>
  columns: Readonly<Ref<FitColumn[]>>
  starting: Request<'fit.start'>
  target: Request<'fit.target'>
  /** What the settings' goal comes to for this target. */
  goal: Readonly<Ref<Goal | null>>
  /** Takes up remembered settings, or the defaults, and keeps them suited to each version of the dataset. */
  begin(remembered: unknown): Promise<unknown>
  change(change: Partial<FitSettings>): void
}

export function useFitSettings(dataset: Readonly<Ref<DatasetSummary>>): SettingsState {
  const settings = shallowRef<FitSettings | null>(null)
  const starting = useRequest('fit.start', { onResult: (start) => (settings.value = start.settings) })
  const columns = computed(() => starting.value?.columns ?? [])

  function begin(remembered: unknown): Promise<unknown> {
    return starting.run({ versionId: dataset.value.versionId, name: dataset.value.name, remembered })
  }
  watch(
    () => dataset.value.versionId,
    () => begin(settings.value && noting(withoutScoreThreshold(settings.value)))
  )

  const target = useStandingQuery('fit.target', () => {
    if (!settings.value || starting.busy) return undefined
    const { target, task, positive } = settings.value
    return { versionId: dataset.value.versionId, target, task, positive }
  })

  const goal = computed(() => {
    const { task, classes = [] } = target.value ?? {}
    return settings.value && task
      ? goalOf(settings.value, { task, counts: classes.map(({ rows }) => rows) })
      : null
  })

  /** Tells the user of a threshold that these settings drop. */
  function noting(next: FitSettings): FitSettings {
    if (settings.value?.threshold !== null && next.threshold === null)
      toast('The threshold is back at its default, since it was chosen for another model’s scores.')
    return next
  }

  let displaced: string[] = []
  function change(wanted: Partial<FitSettings>): void {
    if (!settings.value) return
    const edited = editSettings({ settings: settings.value, displaced }, wanted, columns.value)
    settings.value = 'threshold' in wanted ? edited.settings : noting(edited.settings)
    displaced = edited.displaced
  }

  return { settings, columns, starting, target, goal, begin, change }
}
