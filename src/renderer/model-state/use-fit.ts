import { computed, ref, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import {
  agreeIn,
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
import { call } from '../bridge/client'
import { useRequest } from '../bridge/use-request'
import { act, isActing } from '../state/actions'
import { defineDatasetStore } from '../state/dataset'
import { useLibrary } from '../state/library'
import { remember } from '../state/remembered'
import { toast, toastFailure } from '../state/toasts'
import { useFitSettings } from './use-fit-settings'
import { useLiveRefit } from './use-live-refit'

const saveKey = (versionId: number, settings: FitSettings): string =>
  `save ${versionId} ${settingsKey(settings)}`

function noteAlreadySaved({ name }: ModelSummary): void {
  toast(`This model is already saved, as “${name}”.`)
}

/** A running search whose winner is to replace the model. */
interface PendingSearch {
  /** Its best model so far, once it has one. */
  candidate: ModelSummary | null
}

/**
 * A dataset's settings form and its model. The form is a draft, and only a fit makes a model of it. A fit goes on while
 * the user looks at another tab or dataset.
 */
export const useFit = defineDatasetStore('fit', (dataset) => {
  const library = useLibrary()
  const { begin, holds, ...form } = useFitSettings(dataset)
  const { settings, choices, deciding, adopt, decided } = form
  /** The latest fit, or a saved model that was opened. */
  const model = shallowRef<ModelSummary | null>(null)
  /** Null again as soon as the user changes more than the stakes, fits, or opens a model. */
  const search = shallowRef<PendingSearch | null>(null)
  /** The model in the Fit tab. A search's candidate is only shown: it enters neither the form nor what is remembered. */
  const shown = computed(() => search.value?.candidate ?? model.value)
  const panel = ref('performance')
  /** Asks the Fit tab to scroll its panel into view. */
  const revealingPanel = ref(false)
  /** Names the fit that the form asks for: its settings, on this version of the data. */
  const wantedKey = computed(() => settings.value && saveKey(dataset.value.versionId, settings.value))
  /** The user has edited the form or fitted it since a model was put on show. Only then may a live refit follow. */
  const isEditing = ref(false)
  /** The key of the latest fit, which a live refit need not try again. Null if the model came in another way. */
  const tried = ref<string | null>(null)
  /** Stands for a fit that waits for the defaults. A newer fit takes its place, and opening a model drops it. */
  const queued = shallowRef<symbol | null>(null)
  /** What the latest fit was asked for, as the key of the action that would save it. */
  let running = ''

  /** The latest fit's objectives over time, and the model that it gave. Not stored. */
  const history = shallowRef<{ points: ObjectivePoint[]; modelId?: number }>({ points: [] })
  const request = useRequest('fit.run', {
    onUpdate: (point) => (history.value = { points: [...history.value.points, point] }),
    onResult(fitted) {
      history.value = { ...history.value, modelId: fitted.id }
      model.value = fitted
    }
  })
  watch(
    () => request.runs,
    () => (history.value = { points: [] }),
    { flush: 'sync' }
  )
  /** Of the running fit, or else of the model on show. */
  const objectives = computed(() =>
    request.busy || history.value.modelId === shown.value?.id ? history.value.points : []
  )

  /** The settings or the data have changed since the model was fitted. */
  const outdated = computed(
    () =>
      !!model.value &&
      !!settings.value &&
      (model.value.versionId !== dataset.value.versionId || !holds(model.value.settings))
  )

  /** A saved model is on show for its own sake, and not as the result of the form. */
  const isOpened = computed(() => !!shown.value?.saved && !isEditing.value)

  /** What is on show must not pass for the result of these settings. A quick refit gets a moment's grace. */
  const stale = computed(
    () => !isOpened.value && !search.value?.candidate && (request.slow || (outdated.value && !request.busy))
  )

  function startEditing(): void {
    isEditing.value = true
    search.value = null
  }

  // New data leaves a saved model on show, and has a draft fitted again.
  watch(
    () => dataset.value.versionId,
    () => {
      search.value = null
      isEditing.value = !model.value?.saved
    },
    { flush: 'sync' }
  )

  function change(wanted: Partial<FitSettings>): void {
    startEditing()
    form.change(wanted)
  }

  async function run({ warm = false, allowSlowFit = false, continuing = false } = {}): Promise<
    ModelSummary | undefined
  > {
    startEditing()
    if (deciding.value) {
      const ticket = Symbol('fit')
      queued.value = ticket
      await decided()
      if (queued.value !== ticket) return undefined
    }
    queued.value = null
    if (!settings.value) return undefined
    const { versionId, name } = dataset.value
    running = saveKey(versionId, settings.value)
    tried.value = running
    return request.run({
      versionId,
      name,
      settings: settings.value,
      startFrom: (warm && model.value?.id) || null,
      allowSlowFit,
      continuing
    })
  }

  const needsRefit = computed(() => {
    if (!isEditing.value || search.value || deciding.value || queued.value) return false
    if (!model.value || !settings.value?.features.length) return false
    return tried.value === null ? outdated.value : wantedKey.value !== tried.value
  })
  const live = useLiveRefit(
    () => (needsRefit.value ? wantedKey.value : undefined),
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

  function open(opened: ModelSummary): void {
    show(opened)
    library.tab = 'fit'
  }

  /** Puts a model on show, with its settings as the start of a new fit. It never fits. */
  function show(opened: ModelSummary): void {
    restore(opened.settings, opened)
    if (opened.versionId !== dataset.value.versionId) void begin(opened.settings, { areComplete: true })
  }

  /** Goes back to earlier settings and the model that was on show beside them. A draft may have been pruned since. */
  function restore(earlier: FitSettings, itsModel: ModelSummary | null): void {
    request.clear()
    search.value = null
    isEditing.value = false
    tried.value = null
    queued.value = null
    adopt(earlier)
    model.value = itsModel
    modelId.value = itsModel?.id ?? null
    void refreshModel()
  }

  /** Shows a search's winner with the stakes that are in the form, which may have been typed since the search began. */
  function showWinner(winner: ModelSummary): void {
    const withStakes = { ...winner.settings, ...pickSettings(settings.value ?? winner.settings, stakeNames) }
    show(winner)
    if (agreeIn(stakeNames, withStakes, winner.settings)) return
    adopt(withStakes)
    if (winner.versionId === dataset.value.versionId) void run({ warm: true })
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
      !search.value?.candidate &&
      model.value?.versionId === dataset.value.versionId &&
      settingsKey(settings.value ?? {}, ['threshold', 'goal', ...stakeNames]) ===
        settingsKey(model.value.settings, ['threshold', 'goal', ...stakeNames])
  )

  /** Fits nothing either. A search goes on, and its winner gets them. */
  function setStakes(stakes: Partial<Stakes>): void {
    isEditing.value = true
    form.change(stakes)
    if (decidable.value && !search.value) void run({ warm: true })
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
    if (search.value?.candidate) {
      toast('The search has not ended. Stop it to keep the best so far, and then save.')
      return
    }
    if (isOpened.value && model.value) {
      noteAlreadySaved(model.value)
      return
    }
    if (deciding.value) await decided()
    const { versionId, name } = dataset.value
    const wanted = settings.value
    if (!wanted || (!model.value && !request.busy)) {
      toast('There is no model to save. Press Fit first.')
      return
    }
    const key = saveKey(versionId, wanted)
    if (isActing(key)) return
    const fitting = request.busy && running === key
    let ready = fitting || outdated.value ? null : model.value
    if (ready?.saved) {
      noteAlreadySaved(ready)
      return
    }
    if (!ready && !fitting) void run()
    let shared = ready ? null : request.share()
    return act(
      { key, title: `Saving ${describeSettings(wanted)} for “${name}”` },
      async ({ call, follow }) => {
        const first = ready ?? (shared && follow(shared))
        // By the time of a second try, that draft or fit is gone.
        ready = shared = null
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
  watch(model, (latest) => latest && (modelId.value = latest.id), { flush: 'sync' })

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
      modelId.value ??= stored.modelId ?? null
      model.value ??= found
    }
  )

  return {
    ...form,
    change,
    /** Changes the form to suit changed data, which is no reason to replace a saved model. */
    followData: form.change,
    model,
    shown,
    isOpened,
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
    search,
    show,
    showWinner,
    restore,
    open,
    save
  }
})
