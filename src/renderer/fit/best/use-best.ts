import { computed, ref, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { choicesForSearch } from '#core/search/best/choices-for-search'
import type { Effort } from '#core/search/best/effort'
import type { BestSearch } from '#core/search/best/find-best'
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

/** A dataset's search for the best model. It keeps running when the user moves to another tab or dataset. */
export const useBest = defineDatasetStore('best', (dataset) => {
  const library = useLibrary()
  const fit = useFit(dataset.value)
  const yardsticks = useYardsticks(dataset.value)
  const effort = ref<Effort>('normal')
  /** The latest state of the running search. */
  const search = shallowRef<BestSearch | null>(null)
  /** The summary of the latest search, and the `winnerKey` of the models that it applies to. */
  const account = shallowRef<{ key: string; lines: string[] } | null>(null)
  /** The settings and the model that the winner replaced. */
  const replaced = shallowRef<{ settings: FitSettings; model: ModelSummary | null } | null>(null)
  /** A winner that was not applied, because the user changed the settings during the search. */
  const offered = shallowRef<ModelSummary | null>(null)

  const request = useRequest('best.search', {
    onUpdate(update) {
      search.value = update.search
      if (update.model && fit.search) fit.search = { candidate: update.model }
    },
    onResult({ search, model }) {
      account.value = { key: winnerKey(model), lines: describeBestSearch(search) }
      yardsticks.wanted = true
      deliverWinner(model)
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

  /**
   * Shows the winner. If the user changed the settings during the search (which clears `fit.search`), only offers it.
   */
  function deliverWinner(winner: ModelSummary): void {
    const { id, name } = dataset.value
    const message = `Found the best model for “${name}”.`
    if (!fit.search) {
      offered.value = winner
      const action = { label: 'Use it', run: acceptOffered }
      toast(`${message} The settings have changed meanwhile, so it is not on show.`, action)
      return
    }
    showWinner(winner)
    const isInView = library.current?.id === id && library.tab === 'fit'
    if (!isInView) toast(message, { label: 'Show', run: () => library.open(id, 'fit') })
  }

  function showWinner(winner: ModelSummary): void {
    replaced.value = fit.settings && { settings: fit.settings, model: fit.model }
    fit.showWinner(winner)
  }

  async function acceptOffered(): Promise<void> {
    const winner = offered.value
    if (!winner) return
    offered.value = null
    const stored = await call('model.find', { modelId: winner.id })
    showWinner(stored ?? winner)
    // If the winner's draft has been evicted from the library by later drafts, fit it again from its settings.
    if (!stored) {
      fit.model = null
      void fit.run()
    }
    await library.open(dataset.value.id, 'fit')
  }

  async function start(): Promise<void> {
    if (fit.isDecidingDefaults) await fit.waitForDefaults()
    const { settings, choices } = fit
    if (!settings || !choices || request.busy) return
    fit.request.clear()
    fit.search = { candidate: null }
    offered.value = null
    search.value = null
    const { versionId, name } = dataset.value
    const probability = hasClasses(settings)
    void request.run({
      versionId,
      name,
      effort: effort.value,
      choices: { ...choicesForSearch(choices, settings, fit.columns), probability }
    })
  }

  function undo(): void {
    if (replaced.value) fit.restore(replaced.value.settings, replaced.value.model)
    replaced.value = null
  }

  const lines = computed(() =>
    fit.model && account.value?.key === winnerKey(fit.model) ? account.value.lines : []
  )

  void remember(
    `best-${dataset.value.id}`,
    () => ({ account: account.value, offeredId: offered.value?.id ?? null }),
    async (stored) => {
      account.value ??= stored.account ?? null
      if (stored.offeredId) offered.value ??= await call('model.find', { modelId: stored.offeredId })
    }
  )

  return { effort, search, replaced, offered, request, lines, start, acceptOffered, undo }
})

/**
 * Returns a key that is equal for models that differ only in threshold, goal, costs and benefits, or a refit on all
 * rows.
 */
function winnerKey({ versionId, settings }: ModelSummary): string {
  return `${versionId} ${settingsKey(settings, ['threshold', 'goal', 'refit', ...stakeNames])}`
}
