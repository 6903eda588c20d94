import { computed, ref, shallowRef, watch } from 'vue'
import type { Input } from '#contract/index'
import type { ScoredCandidate } from '#core/search/candidates'
import { defaultSearchOptions, type ExtraDimension } from '#core/search/options'
import { changeFor, type FinishedSearch, type Search } from '#core/search/record'
import { dependentsOf, withoutScoreThreshold } from '#core/settings/change'
import { searchedSettings } from '#core/settings/search-record'
import {
  type FitSettings,
  pickSettings,
  replacedByNu,
  type SettingName,
  settingsKey,
  stakeNames
} from '#core/settings/settings'
import { isRegression, type TaskName } from '#core/tasks/by-task'
import { describePlace } from '#presentation/search'
import { useRequest } from '../../bridge/use-request'
import { defineDatasetStore } from '../../state/dataset'
import { toast, toastFailure } from '../../state/toasts'
import { useFit } from '../../model-state/use-fit'

type SearchInput = Input<'tune.search'>

/** Equal for two requests that would give the same search: what it varies anyway does not count. */
function keyOf({ versionId, settings: given, options }: SearchInput, task: TaskName): string {
  // A ν in place of C is searched as C would be.
  const settings = replacedByNu(given, task) === 'cost' ? { ...given, nu: 1 } : given
  const varied: SettingName[] = ['cost', 'gamma', ...options.vary]
  return JSON.stringify([
    versionId,
    options,
    settingsKey(settings, [...varied, ...dependentsOf(varied), 'tuned', 'refit', ...stakeNames])
  ])
}

const searchedKey = (settings: FitSettings | null): string =>
  settings ? settingsKey(pickSettings(settings, searchedSettings)) : ''

/** A dataset's search. It goes on while its dialog is closed. */
export const useTuning = defineDatasetStore('tuning', (dataset) => {
  const fit = useFit(dataset.value)
  const showing = ref(false)
  const task = computed(() => fit.target.value?.task ?? 'classify')
  const wanted = ref<ExtraDimension[]>([])
  const allRows = ref(false)
  /** The running search so far, or the latest. */
  const search = shallowRef<Search | null>(null)
  /** The settings that the search took the place of. */
  const before = shallowRef<FitSettings | null>(null)
  const asked = ref('')
  let startedFrom = ''

  const variable = computed((): ExtraDimension[] => [
    'kernel',
    ...(wanted.value.includes('kernel') || fit.settings?.kernel === 'polynomial'
      ? (['degree'] as const)
      : []),
    ...(isRegression(fit.target.value) && fit.settings?.nu === null ? (['epsilon'] as const) : [])
  ])

  const input = computed((): SearchInput | null => {
    const { versionId } = dataset.value
    const vary = variable.value.filter((dimension) => wanted.value.includes(dimension))
    const options = {
      ...defaultSearchOptions,
      vary,
      ...(allRows.value ? { mostRows: null } : {})
    }
    return fit.settings ? { versionId, settings: withoutScoreThreshold(fit.settings), options } : null
  })
  /** Other settings have changed since the search began, so its cells no longer speak for them. */
  const stale = computed(() => !input.value || keyOf(input.value, task.value) !== asked.value)

  const request = useRequest('tune.search', { onUpdate: (soFar) => (search.value = soFar), onResult: finish })

  function finish(found: FinishedSearch): void {
    search.value = found
    const { name } = dataset.value
    const place = describePlace(found.best.candidate)
    const edited = searchedKey(fit.settings) !== startedFrom
    if (!stale.value && !edited) {
      apply(found.best)
      if (!showing.value) toast(`Tuned “${name}” to ${place}.`, { label: 'Undo', run: undo })
    } else if (!showing.value) {
      const use = { label: 'Use it', run: () => search.value === found && apply(found.best) }
      const message = `The search on “${name}” found ${place}. The settings have changed since it began, so it was not applied.`
      toast(message, ...(stale.value ? [] : [use]))
    }
  }

  watch(
    () => request.failure,
    (failure) =>
      failure && !showing.value && toastFailure(`Tuning “${dataset.value.name}” failed. ${failure.message}`)
  )

  function start(): void {
    if (!input.value) return
    asked.value = keyOf(input.value, task.value)
    startedFrom = searchedKey(fit.settings)
    search.value = null
    void request.run(input.value)
  }
  watch([() => fit.goal, wanted, allRows], () => showing.value && start())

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
      'tuned',
      'threshold'
    ])
    before.value = null
    void fit.apply(restored)
  }

  return {
    showing,
    task,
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
