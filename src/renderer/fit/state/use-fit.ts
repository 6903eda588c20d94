import { until } from '@vueuse/core'
import { computed, ref, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type FitSettings, settingsKey } from '#core/settings/settings'
import type { ObjectivePoint } from '#core/svm/engine'
import { call } from '../../bridge/client'
import { useRequest } from '../../bridge/use-request'
import { defineDatasetStore } from '../../state/dataset'
import { useLibrary } from '../../state/library'
import { remember } from '../../state/remembered'
import { useFitSettings } from './use-fit-settings'
import { useLiveRefit } from './use-live-refit'

/** A dataset's settings and current model. A fit goes on while the user looks at another tab or dataset. */
export const useFit = defineDatasetStore('fit', (dataset) => {
  const library = useLibrary()
  const { begin, ...state } = useFitSettings(dataset)
  const { settings, change } = state
  /** The model on show: the latest fit, or a saved model that was opened. */
  const model = shallowRef<ModelSummary | null>(null)
  /** The running or latest fit's objectives over time. Not stored. */
  const objectives = shallowRef<ObjectivePoint[]>([])
  const panel = ref('performance')
  /** Asks the Fit tab to scroll its panel into view. */
  const revealingPanel = ref(false)
  /** The settings that were last fitted, tried or opened, which a live refit need not try again. */
  let tried: FitSettings | null = null

  const request = useRequest('fit.run', {
    onUpdate: (point) => (objectives.value = [...objectives.value, point]),
    onResult: (fitted) => (model.value = fitted)
  })
  watch(
    () => request.runs,
    () => (objectives.value = []),
    { flush: 'sync' }
  )

  /** The settings or the data have changed since the model on show was fitted. */
  const outdated = computed(
    () =>
      !!model.value &&
      !!settings.value &&
      (model.value.versionId !== dataset.value.versionId ||
        settingsKey(settings.value) !== settingsKey(model.value.settings))
  )

  async function run({ warm = false, allowSlowFit = false, continuing = false } = {}): Promise<
    ModelSummary | undefined
  > {
    if (!settings.value) return undefined
    tried = settings.value
    const { versionId, name } = dataset.value
    return request.run({
      versionId,
      name,
      settings: tried,
      startFrom: (warm && model.value?.id) || null,
      allowSlowFit,
      continuing
    })
  }

  const live = useLiveRefit(
    () =>
      settings.value !== tried && settings.value?.features.length && model.value ? settings.value : undefined,
    request,
    () => run({ warm: true })
  )

  /** Changes settings and fits at once, as a remedy does. */
  function apply(wanted: Partial<FitSettings>): Promise<ModelSummary | undefined> {
    change(wanted)
    return run()
  }

  /** Takes an unfinished fit up where it ended, and lets it run to the end. */
  function resume(): Promise<ModelSummary | undefined> {
    if (model.value) settings.value = { ...model.value.settings, timeLimitSeconds: null }
    return run({ warm: true, allowSlowFit: true, continuing: true })
  }

  /** Shows a model, with its settings as the start of a new fit. */
  function open(opened: ModelSummary): void {
    request.clear()
    objectives.value = []
    model.value = opened
    settings.value = tried = opened.settings
    library.tab = 'fit'
    if (opened.versionId !== dataset.value.versionId)
      void begin(opened.settings).then(() => (tried = settings.value))
  }

  /** What is saved is the model that a cold fit of its settings gives. */
  async function save(): Promise<ModelSummary | undefined> {
    if (request.busy) await until(() => request.busy).toBe(false, { flush: 'pre' })
    let draft = model.value ?? undefined
    if (draft?.warmStarted && draft.status.verdict !== 'unfinished' && draft.versionId !== null) {
      const { versionId, dataName, settings: fitted } = draft
      draft = await request.run({
        versionId,
        name: dataName,
        settings: fitted,
        startFrom: null,
        allowSlowFit: true
      })
    }
    if (!draft) return undefined
    return (model.value = await call('model.save', { modelId: draft.id }))
  }

  async function refreshModel(): Promise<void> {
    const shown = model.value
    if (!shown?.saved) return
    const found = await call('model.find', { modelId: shown.id })
    if (model.value === shown && (found?.name !== shown.name || found.notes !== shown.notes))
      model.value = found
  }
  watch(() => library.revision, refreshModel)

  void remember(
    `fit-${dataset.value.id}`,
    () => ({ settings: settings.value, modelId: model.value?.id ?? null }),
    async (stored) => {
      const [found] = await Promise.all([
        stored.modelId ? call('model.find', { modelId: stored.modelId }) : null,
        begin(stored.settings)
      ])
      tried = settings.value
      model.value ??= found
    }
  )

  return {
    ...state,
    model,
    objectives,
    panel,
    revealingPanel,
    request,
    outdated,
    live,
    run,
    apply,
    resume,
    open,
    save
  }
})
