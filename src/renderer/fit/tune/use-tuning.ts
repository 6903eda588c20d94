import { computed, ref, shallowRef, watch } from 'vue'
import type { Input } from '#contract/index'
import type { ScoredCandidate } from '#core/search/candidates'
import { defaultSearchOptions, type ExtraDimension } from '#core/search/options'
import { changeFor, type FinishedSearch, type Search } from '#core/search/record'
import { dependentsOf } from '#core/settings/change'
import { searchedSettings } from '#core/settings/search-record'
import { type FitSettings, pickSettings, type SettingName, settingsKey } from '#core/settings/settings'
import { isRegression } from '#core/tasks/by-task'
import { describePlace } from '#presentation/search'
import { useRequest } from '../../bridge/use-request'
import { defineDatasetStore } from '../../state/dataset'
import { toast } from '../../state/toasts'
import { useMetric } from '../controls/use-metric'
import { useFit } from '../state/use-fit'

type SearchInput = Input<'tune.search'>

/** Equal for two requests that would give the same search: what it varies anyway does not count. */
function keyOf({ versionId, settings, options }: SearchInput): string {
  const varied: SettingName[] = ['cost', 'gamma', ...options.vary]
  return JSON.stringify([
    versionId,
    options,
    settingsKey(settings, [...varied, ...dependentsOf(varied), 'tuned', 'refit'])
  ])
}

/** A dataset's search. It goes on while its dialog is closed. */
export const useTuning = defineDatasetStore('tuning', (dataset) => {
  const fit = useFit(dataset.value)
  const showing = ref(false)
  const task = computed(() => fit.target.value?.task ?? 'classify')
  const metric = useMetric(() => task.value)
  const wanted = ref<ExtraDimension[]>([])
  const allRows = ref(false)
  /** The running search so far, or the latest. */
  const search = shallowRef<Search | null>(null)
  /** The settings that the search took the place of. */
  const before = shallowRef<FitSettings | null>(null)
  const asked = ref('')

  const variable = computed((): ExtraDimension[] => [
    'kernel',
    ...(wanted.value.includes('kernel') || fit.settings?.kernel === 'polynomial'
      ? (['degree'] as const)
      : []),
    ...(isRegression(fit.target.value) ? (['epsilon'] as const) : [])
  ])

  const input = computed((): SearchInput | null => {
    const { versionId } = dataset.value
    const vary = variable.value.filter((dimension) => wanted.value.includes(dimension))
    const options = {
      ...defaultSearchOptions,
      metric: metric.value,
      vary,
      ...(allRows.value ? { mostRows: null } : {})
    }
    return fit.settings ? { versionId, settings: fit.settings, options } : null
  })
  /** Other settings have changed since the search began, so its cells no longer speak for them. */
  const stale = computed(() => !input.value || keyOf(input.value) !== asked.value)

  const request = useRequest('tune.search', { onUpdate: (soFar) => (search.value = soFar), onResult: finish })

  function finish(found: FinishedSearch): void {
    search.value = found
    if (!stale.value) apply(found.best)
    if (showing.value) return
    const place = describePlace(found.best.candidate)
    toast(
      stale.value
        ? `The search found ${place}. The settings have changed since it began, so it was not applied.`
        : `Tuned to ${place}.`
    )
  }

  function start(): void {
    if (!input.value) return
    asked.value = keyOf(input.value)
    search.value = null
    void request.run(input.value)
  }
  watch([metric, wanted, allRows], () => showing.value && start())

  /** Shows the search for these settings, and starts it unless it is running or done. */
  function open(): void {
    showing.value = true
    if (stale.value || request.failure || request.cancelled) start()
  }

  function apply(cell: ScoredCandidate): void {
    if (!search.value) return
    if (!before.value || !fit.settings?.tuned) before.value = fit.settings
    void fit.apply(changeFor(search.value, cell))
  }

  function undo(): void {
    if (!before.value) return
    const restored = pickSettings(before.value, [
      ...searchedSettings,
      ...dependentsOf(searchedSettings),
      'tuned'
    ])
    before.value = null
    void fit.apply(restored)
  }

  return {
    showing,
    task,
    metric,
    wanted,
    variable,
    allRows,
    search,
    before,
    request,
    start,
    open,
    apply,
    undo
  }
})
