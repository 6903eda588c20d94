import { computed, ref, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import {
  type FitSettings,
  pickSettings,
  type SettingName,
  settingsKey,
  stakeNames,
  type Stakes
} from '#core/settings/settings'
import type { ObjectivePoint } from '#core/svm/engine'
import type { Goal } from '#core/tasks/metrics'
import { describeSettings } from '#presentation/model'
import { call } from '../../bridge/client'
import { useRequest } from '../../bridge/use-request'
import { act, isActing } from '../../state/actions'
import { defineDatasetStore } from '../../state/dataset'
import { useLibrary } from '../../state/library'
import { remember } from '../../state/remembered'
import { toast, toastFailure } from '../../state/toasts'
import { useFitSettings } from './use-fit-settings'
import { useLiveRefit } from './use-live-refit'

const saveKey = (versionId: number, settings: FitSettings): string =>
  `save ${versionId} ${settingsKey(settings)}`

/** A dataset's settings and current model. A fit goes on while the user looks at another tab or dataset. */
export const useFit = defineDatasetStore('fit', (dataset) => {
  const library = useLibrary()
  const { begin, ...state } = useFitSettings(dataset)
  const { settings, choices, deciding, adopt, change, decided } = state
  /** The model on show: the latest fit, or a saved model that was opened. */
  const model = shallowRef<ModelSummary | null>(null)
  /** The running or latest fit's objectives over time. Not stored. */
  const objectives = shallowRef<ObjectivePoint[]>([])
  const panel = ref('performance')
  /** Asks the Fit tab to scroll its panel into view. */
  const revealingPanel = ref(false)
  /** A search is about to replace the model on show, so nothing costly should be computed for it. */
  const searching = ref(false)
  /** Names the fit that the form asks for: its settings, on this version of the data. */
  const wantedKey = computed(() => settings.value && saveKey(dataset.value.versionId, settings.value))
  /** The key of what was last fitted, tried or opened, which a live refit need not try again. */
  let tried: string | null = null
  /** What the latest fit was asked for, as the key of the action that would save it. */
  let running = ''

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

  /** What is on show must not pass for the result of these settings. A quick refit gets a moment's grace. */
  const stale = computed(() => request.slow || (outdated.value && !request.busy))

  async function run({ warm = false, allowSlowFit = false, continuing = false } = {}): Promise<
    ModelSummary | undefined
  > {
    if (deciding.value) await decided()
    if (!settings.value) return undefined
    tried = wantedKey.value
    const { versionId, name } = dataset.value
    running = saveKey(versionId, settings.value)
    return request.run({
      versionId,
      name,
      settings: settings.value,
      startFrom: (warm && model.value?.id) || null,
      allowSlowFit,
      continuing
    })
  }

  const live = useLiveRefit(
    () =>
      wantedKey.value !== tried && !deciding.value && settings.value?.features.length && model.value
        ? wantedKey.value
        : undefined,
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
    if (model.value) adopt({ ...model.value.settings, timeLimitSeconds: null })
    return run({ warm: true, allowSlowFit: true, continuing: true })
  }

  function adoptWithoutFitting(adopted: FitSettings): void {
    adopt(adopted)
    tried = wantedKey.value
  }

  function open(opened: ModelSummary): void {
    show(opened)
    library.tab = 'fit'
  }

  /** Puts a model on show, with its settings as the start of a new fit. */
  function show(opened: ModelSummary): void {
    request.clear()
    objectives.value = []
    model.value = opened
    adoptWithoutFitting(opened.settings)
    if (opened.versionId !== dataset.value.versionId)
      void begin(opened.settings, { areComplete: true }).then(() => (tried = wantedKey.value))
  }

  /** Goes back to what a search replaced. Its model, if it was only a draft, may have been pruned since. */
  function restore(earlier: FitSettings, itsModel: ModelSummary | null): void {
    adoptWithoutFitting(earlier)
    model.value = itsModel
    modelId.value = itsModel?.id ?? null
    void refreshModel()
  }

  /** Fits nothing: the model on show gets another decision rule. */
  function setThreshold(threshold: number | null, goal?: Goal): Promise<ModelSummary | undefined> {
    if (model.value && settings.value) {
      const { settings: fitted, hasProbabilities: probability } = model.value
      adopt({
        ...fitted,
        ...pickSettings(settings.value, stakeNames),
        probability,
        threshold,
        goal: goal ?? fitted.goal
      })
    }
    return run({ warm: true })
  }

  /** The settings differ from the model's in no more than its threshold, its goal and its stakes. */
  const decidable = computed(
    () =>
      model.value?.versionId === dataset.value.versionId &&
      settingsKey(settings.value ?? {}, ['threshold', 'goal', ...stakeNames]) ===
        settingsKey(model.value.settings, ['threshold', 'goal', ...stakeNames])
  )

  /** Fits nothing either. */
  function setStakes(stakes: Partial<Stakes>): void {
    change(stakes)
    if (decidable.value) void run({ warm: true })
  }

  /** Where that needs no fit, the model on show follows at once, even with live refits off. */
  async function setGoal(goal: Goal): Promise<void> {
    change({ goal })
    if (
      model.value &&
      settingsKey(settings.value ?? {}, ['goal']) === settingsKey(model.value.settings, ['goal'])
    )
      await run({ warm: true })
  }

  /** Saves the model of the settings as they are now, fitting it first if need be, whatever the user does next. */
  async function save(): Promise<void> {
    if (deciding.value) await decided()
    const { versionId, name } = dataset.value
    const wanted = settings.value
    if (!wanted || (!model.value && !request.busy))
      return void toast('There is no model to save. Press Fit first.')
    const key = saveKey(versionId, wanted)
    if (isActing(key)) return
    const fitting = request.busy && running === key
    let shown = fitting || outdated.value ? null : model.value
    if (shown?.saved) return void toast(`This model is already saved, as “${shown.name}”.`)
    if (!shown && !fitting) void run()
    let shared = shown ? null : request.share()
    return act(
      { key, title: `Saving ${describeSettings(wanted)} for “${name}”` },
      async ({ call, follow }) => {
        const first = shown ?? (shared && follow(shared))
        // By the time of a second try, that draft or fit is gone.
        shown = shared = null
        const draft = await (first ??
          call('fit.run', { versionId, name, settings: wanted, startFrom: null, allowSlowFit: true }))
        const saved = await call('model.save', { modelId: draft.id })
        if (model.value?.id === draft.id) model.value = saved
        return `Saved as “${saved.name}”. Rename it in Compare.`
      }
    )
  }

  watch(
    () => request.failure,
    (failure) => {
      const inView = library.current?.id === dataset.value.id && library.tab === 'fit'
      if (!failure || inView || isActing(running)) return
      const button = { label: 'Show', run: () => library.open(dataset.value.id, 'fit') }
      toastFailure(`Fitting “${dataset.value.name}” failed. ${failure.message}`, button)
    },
    { flush: 'sync' }
  )

  /** It outlasts its model's deletion, so that undoing that brings the model back. */
  const modelId = ref<number | null>(null)
  watch(model, (shown) => shown && (modelId.value = shown.id), { flush: 'sync' })

  async function refreshModel(): Promise<void> {
    const id = modelId.value
    const found = id === null ? null : await call('model.find', { modelId: id })
    if (modelId.value === id && JSON.stringify(found) !== JSON.stringify(model.value)) model.value = found
  }
  watch(() => library.revision, refreshModel)

  void remember(
    `fit-${dataset.value.id}`,
    () => ({
      settings: settings.value,
      chosen: Object.keys(choices.value ?? {}) as SettingName[],
      modelId: modelId.value
    }),
    async (stored) => {
      // Settings that were stored without the names of those chosen are taken up as a model's are.
      const { settings: complete = null, chosen } = stored
      const earlier = complete && chosen ? pickSettings(complete, [...chosen, 'target']) : complete
      const [found] = await Promise.all([
        stored.modelId ? call('model.find', { modelId: stored.modelId }) : null,
        begin(earlier, { areComplete: !chosen })
      ])
      tried = wantedKey.value
      modelId.value ??= stored.modelId ?? null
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
    stale,
    live,
    run,
    apply,
    resume,
    decidable,
    setThreshold,
    setStakes,
    setGoal,
    searching,
    show,
    restore,
    open,
    save
  }
})
