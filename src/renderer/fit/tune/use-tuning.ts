import { computed, ref, shallowRef, watch } from 'vue'
import type { Input } from '#contract/index'
import type { ScoredCandidate } from '#core/search/candidates'
import { defaultSearchOptions, type ExtraDimension } from '#core/search/options'
import { changeFor, type FinishedGridSearch, type GridSearch } from '#core/search/record'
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
import { describeGridPoint } from '#presentation/search'
import { useRequest } from '../../bridge/use-request'
import { defineDatasetStore } from '../../state/dataset'
import { toast, toastFailure } from '../../state/toasts'
import { useFit } from '../../model-state/use-fit'

type SearchInput = Input<'tune.search'>

/**
 * Returns a key that is equal for requests that would give the same search. Ignores the settings that the search
 * varies.
 */
function searchKey({ versionId, settings, options }: SearchInput, task: TaskName): string {
  // If ν replaces C, the search varies ν, so only whether it is set matters.
  const compared = replacedByNu(settings, task) === 'cost' ? { ...settings, nu: 1 } : settings
  const varied: SettingName[] = ['cost', 'gamma', ...options.vary]
  const ignored: SettingName[] = [...varied, ...dependentsOf(varied), 'tuned', 'refit', ...stakeNames]
  return JSON.stringify([versionId, options, settingsKey(compared, ignored)])
}

/** Returns a key of the settings that a search's winner would overwrite. */
function candidateKey(settings: FitSettings | null): string {
  return settings ? settingsKey(pickSettings(settings, searchedSettings)) : ''
}

/** A dataset's grid search. It keeps running while its dialog is closed. */
export const useTuning = defineDatasetStore('tuning', (dataset) => {
  const fit = useFit(dataset.value)
  const isOpen = ref(false)
  const task = computed(() => fit.target.value?.task ?? 'classify')
  const tickedDimensions = ref<ExtraDimension[]>([])
  const usesAllRows = ref(false)
  /** The latest state of the running search, or else the result of the last search. */
  const search = shallowRef<GridSearch | null>(null)
  /** The settings that the search's result replaced. */
  const earlierSettings = shallowRef<FitSettings | null>(null)
  const searchKeyAtStart = ref('')
  let candidateKeyAtStart = ''

  const offeredDimensions = computed(() => {
    const dimensions: ExtraDimension[] = ['kernel']
    const mayBePolynomial = tickedDimensions.value.includes('kernel') || fit.settings?.kernel === 'polynomial'
    if (mayBePolynomial) dimensions.push('degree')
    if (isRegression(fit.target.value) && fit.settings?.nu === null) dimensions.push('epsilon')
    return dimensions
  })

  const input = computed((): SearchInput | null => {
    if (!fit.settings) return null
    const options = {
      ...defaultSearchOptions,
      vary: offeredDimensions.value.filter((dimension) => tickedDimensions.value.includes(dimension)),
      mostRows: usesAllRows.value ? null : defaultSearchOptions.mostRows
    }
    return { versionId: dataset.value.versionId, settings: withoutScoreThreshold(fit.settings), options }
  })
  /** True if other settings have changed since the search began, so that its results are out of date. */
  const isStale = computed(
    () => !input.value || searchKey(input.value, task.value) !== searchKeyAtStart.value
  )

  const request = useRequest('tune.search', {
    onUpdate(soFar) {
      search.value = soFar
    },
    onResult: finish
  })

  /**
   * Applies the winner, unless the settings have changed meanwhile. With the dialog closed, a toast says what happened.
   */
  function finish(finished: FinishedGridSearch): void {
    search.value = finished
    const wasEdited = candidateKey(fit.settings) !== candidateKeyAtStart
    const canApply = !isStale.value && !wasEdited
    if (canApply) apply(finished.best)
    if (isOpen.value) return

    const { name } = dataset.value
    const winner = describeGridPoint(finished.best.candidate)
    if (canApply) {
      toast(`Tuned “${name}” to ${winner}.`, { label: 'Undo', run: undo })
      return
    }
    const message = `The search on “${name}” found ${winner}. The settings have changed since it began, so it was not applied.`
    function applyIfLatest(): void {
      if (search.value === finished) apply(finished.best)
    }
    if (isStale.value) toast(message)
    else toast(message, { label: 'Use it', run: applyIfLatest })
  }

  watch(
    () => request.failure,
    (failure) => {
      if (failure && !isOpen.value) toastFailure(`Tuning “${dataset.value.name}” failed. ${failure.message}`)
    }
  )

  function start(): void {
    if (!input.value) return
    searchKeyAtStart.value = searchKey(input.value, task.value)
    candidateKeyAtStart = candidateKey(fit.settings)
    search.value = null
    void request.run(input.value)
  }

  watch([() => fit.goal, tickedDimensions, usesAllRows], () => {
    if (isOpen.value) start()
  })

  /** Shows the search for these settings, and starts it unless it is running or done. */
  function open(): void {
    isOpen.value = true
    if (isStale.value || request.failure || request.cancelled) start()
  }

  function apply(cell: ScoredCandidate): void {
    if (!search.value) return
    // When the user applies one cell after another, undo still restores the settings from before the first.
    if (!earlierSettings.value || !fit.settings?.tuned) earlierSettings.value = fit.settings
    void fit.apply(changeFor(search.value, cell))
  }

  function undo(): void {
    if (!earlierSettings.value) return
    const restored = pickSettings(earlierSettings.value, [
      ...searchedSettings,
      ...dependentsOf(searchedSettings),
      'tuned',
      'threshold'
    ])
    earlierSettings.value = null
    void fit.apply(restored)
  }

  return {
    isOpen,
    task,
    tickedDimensions,
    offeredDimensions,
    usesAllRows,
    search,
    earlierSettings,
    request,
    start,
    open,
    apply,
    undo
  }
})
