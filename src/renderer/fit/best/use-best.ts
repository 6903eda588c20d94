import { computed, ref, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { BestSearch, Effort } from '#core/search/best/find-best'
import { choicesForSearch } from '#core/search/best/released-choices'
import { type FitSettings, settingsKey, stakeNames } from '#core/settings/settings'
import { hasClasses } from '#core/tasks/by-task'
import { describeBestSearch } from '#presentation/best-search'
import { useRequest } from '../../bridge/use-request'
import { defineDatasetStore } from '../../state/dataset'
import { useLibrary } from '../../state/library'
import { remember } from '../../state/remembered'
import { toast, toastFailure } from '../../state/toasts'
import { useFit } from '../state/use-fit'
import { useYardsticks } from '../state/use-yardsticks'

/** A dataset's search for the best model. It goes on wherever the user goes. */
export const useBest = defineDatasetStore('best', (dataset) => {
  const [library, fit, asked] = [useLibrary(), useFit(dataset.value), useYardsticks(dataset.value)]
  const effort = ref<Effort>('normal')
  /** The running search so far. */
  const search = shallowRef<BestSearch | null>(null)
  /** What the latest search said, and the settings that it is true of. */
  const account = shallowRef<{ key: string; lines: string[] } | null>(null)
  /** What the search took the place of. */
  const before = shallowRef<{ settings: FitSettings; model: ModelSummary | null } | null>(null)
  /** The settings as the search last left them. Any others are the user's, and are not overwritten. */
  let own: FitSettings | null = null
  const untouched = (): boolean => fit.settings === own

  function show(model: ModelSummary): void {
    fit.show(model)
    own = fit.settings
  }

  const request = useRequest('best.search', {
    onUpdate(update) {
      search.value = update.search
      if (update.model && untouched()) show(update.model)
    },
    onResult({ search, model }) {
      account.value = { key: keyOf(model.settings), lines: describeBestSearch(search) }
      asked.wanted = true
      const { id, name } = dataset.value
      const found = `Found the best model for “${name}”.`
      if (!untouched())
        return void toast(`${found} The settings have changed meanwhile, so it is not on show.`, {
          label: 'Use it',
          run: () => (show(model), library.open(id, 'fit'))
        })
      show(model)
      if (library.current?.id !== id || library.tab !== 'fit')
        toast(found, { label: 'Show', run: () => library.open(id, 'fit') })
    }
  })
  watch(
    () => request.busy,
    (busy) => {
      fit.searching = busy
      if (busy) return
      if (request.failure)
        toastFailure(`Finding the best model for “${dataset.value.name}” failed. ${request.failure.message}`)
      if ((request.failure || request.cancelled) && untouched()) undo()
    }
  )

  async function start(): Promise<void> {
    if (fit.deciding) await fit.decided()
    const { settings, choices, model } = fit
    if (!settings || !choices || request.busy) return
    fit.request.clear()
    before.value = { settings, model }
    search.value = null
    own = settings
    const { versionId, name } = dataset.value
    const probability = hasClasses(settings.task && { task: settings.task })
    void request.run({
      versionId,
      name,
      effort: effort.value,
      choices: { ...choicesForSearch(choices, settings, fit.columns), probability }
    })
  }

  function undo(): void {
    if (before.value) fit.restore(before.value.settings, before.value.model)
    before.value = null
  }

  const lines = computed(() =>
    fit.model && account.value?.key === keyOf(fit.model.settings) ? account.value.lines : []
  )

  void remember(
    `best-${dataset.value.id}`,
    () => ({ account: account.value }),
    (stored) => (account.value ??= stored.account ?? null)
  )

  return { effort, search, before, request, lines, start, undo }
})

const keyOf = (settings: FitSettings): string => settingsKey(settings, ['threshold', 'refit', ...stakeNames])
