import { computed, ref, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { BestSearch, Effort } from '#core/search/best/find-best'
import { choicesForSearch } from '#core/search/best/released-choices'
import { type FitSettings, settingsKey, stakeNames } from '#core/settings/settings'
import { hasClasses } from '#core/tasks/by-task'
import { describeBestSearch } from '#presentation/best-search'
import { call } from '../../bridge/client'
import { useRequest } from '../../bridge/use-request'
import { defineDatasetStore } from '../../state/dataset'
import { useLibrary } from '../../state/library'
import { remember } from '../../state/remembered'
import { toast, toastFailure } from '../../state/toasts'
import { useFit } from '../../model-state/use-fit'
import { useYardsticks } from '../../model-state/use-yardsticks'

/** A dataset's search for the best model. It goes on wherever the user goes. */
export const useBest = defineDatasetStore('best', (dataset) => {
  const library = useLibrary()
  const fit = useFit(dataset.value)
  const asked = useYardsticks(dataset.value)
  const effort = ref<Effort>('normal')
  /** The running search so far. */
  const search = shallowRef<BestSearch | null>(null)
  /** What the latest search said, and the key of the models that it is true of. */
  const account = shallowRef<{ key: string; lines: string[] } | null>(null)
  /** What the winner took the place of. */
  const before = shallowRef<{ settings: FitSettings; model: ModelSummary | null } | null>(null)
  /** A winner that is not on show, because the user went on with something else during the search. */
  const offered = shallowRef<ModelSummary | null>(null)

  const request = useRequest('best.search', {
    onUpdate(update) {
      search.value = update.search
      if (update.model && fit.search) fit.search = { candidate: update.model }
    },
    onResult({ search, model }) {
      account.value = { key: keyOf(model), lines: describeBestSearch(search) }
      asked.wanted = true
      const { id, name } = dataset.value
      const found = `Found the best model for “${name}”.`
      if (fit.search) {
        showWinner(model)
        if (library.current?.id !== id || library.tab !== 'fit')
          toast(found, { label: 'Show', run: () => library.open(id, 'fit') })
      } else {
        offered.value = model
        toast(`${found} The settings have changed meanwhile, so it is not on show.`, {
          label: 'Use it',
          run: useOffered
        })
      }
    }
  })
  watch(
    () => request.busy,
    (busy) => {
      if (busy) return
      fit.search = null
      if (request.failure)
        toastFailure(`Finding the best model for “${dataset.value.name}” failed. ${request.failure.message}`)
    }
  )

  function showWinner(winner: ModelSummary): void {
    before.value = fit.settings && { settings: fit.settings, model: fit.model }
    fit.showWinner(winner)
  }

  async function useOffered(): Promise<void> {
    const winner = offered.value
    if (!winner) return
    offered.value = null
    const stored = await call('model.find', { modelId: winner.id })
    showWinner(stored ?? winner)
    // Later drafts have pushed it out of the library, and its settings give it again.
    if (!stored) {
      fit.model = null
      void fit.run()
    }
    await library.open(dataset.value.id, 'fit')
  }

  async function start(): Promise<void> {
    if (fit.deciding) await fit.decided()
    const { settings, choices } = fit
    if (!settings || !choices || request.busy) return
    fit.request.clear()
    fit.search = { candidate: null }
    offered.value = null
    search.value = null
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
    fit.model && account.value?.key === keyOf(fit.model) ? account.value.lines : []
  )

  void remember(
    `best-${dataset.value.id}`,
    () => ({ account: account.value, offeredId: offered.value?.id ?? null }),
    async (stored) => {
      account.value ??= stored.account ?? null
      if (stored.offeredId) offered.value ??= await call('model.find', { modelId: stored.offeredId })
    }
  )

  return { effort, search, before, offered, request, lines, start, useOffered, undo }
})

/** Equal for a winner and the models that are made of it by a threshold, stakes or a refit on all rows. */
function keyOf({ versionId, settings }: ModelSummary): string {
  return `${versionId} ${settingsKey(settings, ['threshold', 'goal', 'refit', ...stakeNames])}`
}
