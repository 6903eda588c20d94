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
import { call, type RunningRequest } from '../bridge/client'
import { useRequest } from '../bridge/use-request'
import { act, type ActionContext, isActing } from '../state/actions'
import { defineDatasetStore } from '../state/dataset'
import { useLibrary } from '../state/library'
import { remember } from '../state/remembered'
import { toast, toastFailure } from '../state/toasts'
import { useFitSettings } from './use-fit-settings'
import { useLiveRefit } from './use-live-refit'

/** The settings that can change without a new solution of the SVM, since they only say how its scores are used. */
const decisionRuleSettings: SettingName[] = ['threshold', 'goal', ...stakeNames]

/** Identifies a fit by its data and settings. The action that saves that fit has the same key. */
function fitKey(versionId: number, settings: FitSettings): string {
  return `save ${versionId} ${settingsKey(settings)}`
}

function reportAlreadySaved({ name }: ModelSummary): void {
  toast(`This model is already saved, as “${name}”.`)
}

interface RunOptions {
  /** The solver starts from the current model's solution. */
  warm?: boolean
  /** The fit goes ahead even if it is estimated to take long. */
  allowSlowFit?: boolean
  /** The fit takes up the current model's unfinished work. */
  continuing?: boolean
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
  const { initialise, matches, ...form } = useFitSettings(dataset)
  const { settings, choices, adopt } = form
  /** The latest fit, or a saved model that was opened. */
  const model = shallowRef<ModelSummary | null>(null)
  /** This becomes null again as soon as the user changes more than the stakes, fits, or opens a model. */
  const search = shallowRef<PendingSearch | null>(null)
  /** The model in the Fit tab. A search's candidate is only shown: it enters neither the form nor what is remembered. */
  const shown = computed(() => search.value?.candidate ?? model.value)
  /** The name of the open panel under the Fit tab's picture. */
  const panel = ref('performance')
  /** Setting this asks the Fit tab to scroll its panel into view. */
  const revealingPanel = ref(false)
  /** The key of the fit that the form asks for: its settings, on this version of the data. */
  const wantedKey = computed(() => settings.value && fitKey(dataset.value.versionId, settings.value))
  /** The user has edited the form or fitted it since a model was put on show. Only then may a live refit follow. */
  const isEditing = ref(false)
  /** The key of the latest fit, which a live refit need not try again. It is null if the model came in another way. */
  const lastTriedKey = ref<string | null>(null)
  /** The ticket of a fit that waits for the defaults. A newer fit takes its place, and opening a model drops it. */
  const queuedFit = shallowRef<symbol | null>(null)
  /** The key of the latest fit that was sent. Unlike `lastTriedKey`, it is never cleared. */
  let requestedKey = ''

  /** The latest fit's objectives over time, and the model that it gave. They are not stored in the library. */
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
  /** The objectives of the running fit, or else those of the model on show. */
  const objectives = computed(() =>
    request.busy || history.value.modelId === shown.value?.id ? history.value.points : []
  )

  /** The settings or the data have changed since the model was fitted. */
  const outdated = computed(() => {
    if (!model.value || !settings.value) return false
    return model.value.versionId !== dataset.value.versionId || !matches(model.value.settings)
  })

  /** A saved model is on show for its own sake, and not as the result of the form. */
  const isOpened = computed(() => !!shown.value?.saved && !isEditing.value)

  /** True if the results must be dimmed, lest they pass for those of the form. A refit that is quick dims nothing. */
  const stale = computed(() => {
    if (isOpened.value || search.value?.candidate) return false
    return request.slow || (outdated.value && !request.busy)
  })

  function startEditing(): void {
    isEditing.value = true
    search.value = null
  }

  // When the data changes, a saved model stays on show, and an unsaved one is fitted again.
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

  /** Fits the form's settings, once their defaults are final. */
  async function run(options: RunOptions = {}): Promise<ModelSummary | undefined> {
    const { warm = false, allowSlowFit = false, continuing = false } = options
    startEditing()
    if (form.isDecidingDefaults.value) {
      const ticket = Symbol('fit')
      queuedFit.value = ticket
      await form.waitForDefaults()
      if (queuedFit.value !== ticket) return undefined
    }
    queuedFit.value = null
    if (!settings.value) return undefined
    const { versionId, name } = dataset.value
    requestedKey = fitKey(versionId, settings.value)
    lastTriedKey.value = requestedKey
    return request.run({
      versionId,
      name,
      settings: settings.value,
      startFrom: warm && model.value ? model.value.id : null,
      allowSlowFit,
      continuing
    })
  }

  const needsRefit = computed(() => {
    if (!isEditing.value || search.value || form.isDecidingDefaults.value || queuedFit.value) return false
    if (!model.value || !settings.value?.features.length) return false
    return lastTriedKey.value === null ? outdated.value : wantedKey.value !== lastTriedKey.value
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

  /** Puts a model on show, and goes to the Fit tab. */
  function open(opened: ModelSummary): void {
    show(opened)
    library.tab = 'fit'
  }

  /** Puts a model on show, with its settings as the start of a new fit. It never fits. */
  function show(opened: ModelSummary): void {
    restore(opened.settings, opened)
    if (opened.versionId !== dataset.value.versionId) void initialise(opened.settings, { areComplete: true })
  }

  /** Goes back to earlier settings and the model that was on show beside them. A draft may have been pruned since. */
  function restore(earlierSettings: FitSettings, earlierModel: ModelSummary | null): void {
    request.clear()
    search.value = null
    isEditing.value = false
    lastTriedKey.value = null
    queuedFit.value = null
    adopt(earlierSettings)
    model.value = earlierModel
    modelId.value = earlierModel?.id ?? null
    void refreshModel()
  }

  /** Shows a search's winner with the stakes that are in the form, which may have been typed since the search began. */
  function showWinner(winner: ModelSummary): void {
    const stakes = pickSettings(settings.value ?? winner.settings, stakeNames)
    const withStakes = { ...winner.settings, ...stakes }
    show(winner)
    if (agreeIn(stakeNames, withStakes, winner.settings)) return
    adopt(withStakes)
    if (winner.versionId === dataset.value.versionId) void run({ warm: true })
  }

  /** Returns the model on show another decision rule. The request reuses its SVM, so the solver does not run. */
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

  /** True if there is a model, and the form agrees with it in every setting but these. */
  function agreesWithModelExcept(ignored: SettingName[]): boolean {
    if (!model.value) return false
    return settingsKey(settings.value ?? {}, ignored) === settingsKey(model.value.settings, ignored)
  }

  /** True if no more than the threshold, the goal or the stakes have changed, so that the model's SVM can be reused. */
  const canReuseSvm = computed(
    () =>
      !search.value?.candidate &&
      model.value?.versionId === dataset.value.versionId &&
      agreesWithModelExcept(decisionRuleSettings)
  )

  /** Changes the stakes, which needs no new SVM. A running search goes on, and its winner gets the new stakes. */
  function setStakes(stakes: Partial<Stakes>): void {
    isEditing.value = true
    form.change(stakes)
    if (canReuseSvm.value && !search.value) void run({ warm: true })
  }

  /** Changes the goal. If nothing else changes with it, the model on show follows at once, even with live refits off. */
  async function setGoal(goal: Goal): Promise<void> {
    change({ goal })
    if (agreesWithModelExcept(['goal'])) await run({ warm: true })
  }

  /** Saves the model of the settings as they are now, fitting it first if need be, whatever the user does next. */
  async function save(): Promise<void> {
    if (search.value?.candidate) {
      toast('The search has not ended. Stop it to keep the best so far, and then save.')
      return
    }
    if (isOpened.value && model.value) {
      reportAlreadySaved(model.value)
      return
    }
    if (form.isDecidingDefaults.value) await form.waitForDefaults()
    const wanted = settings.value
    if (!wanted || (!model.value && !request.busy)) {
      toast('There is no model to save. Press Fit first.')
      return
    }
    const key = fitKey(dataset.value.versionId, wanted)
    if (isActing(key)) return

    const isBeingFitted = request.busy && requestedKey === key
    const currentModel = isBeingFitted || outdated.value ? null : model.value
    if (currentModel?.saved) {
      reportAlreadySaved(currentModel)
      return
    }
    if (currentModel) return saveDraft(wanted, currentModel)
    if (!isBeingFitted) void run()
    return saveDraft(wanted, request.share())
  }

  /**
   * Runs the action that saves a draft of these settings. `source` is that draft, or the running fit that will
   * give it.
   */
  function saveDraft(
    wanted: FitSettings,
    source: ModelSummary | RunningRequest<ModelSummary> | null
  ): Promise<void> {
    const { versionId, name } = dataset.value
    let unusedSource = source

    async function getDraft(context: ActionContext): Promise<ModelSummary> {
      const available = unusedSource
      // By the time of a second try, that draft or fit is gone, so the settings are fitted afresh.
      unusedSource = null
      if (available) return 'result' in available ? context.follow(available) : available
      return context.call('fit.run', {
        versionId,
        name,
        settings: wanted,
        startFrom: null,
        allowSlowFit: true
      })
    }

    const title = `Saving ${describeSettings(wanted)} for “${name}”`
    return act({ key: fitKey(versionId, wanted), title }, async (context) => {
      const draft = await getDraft(context)
      const saved = await context.call('model.save', { modelId: draft.id })
      if (model.value?.id === draft.id) model.value = saved
      return `Saved as “${saved.name}”. Rename it in Compare.`
    })
  }

  // The Fit tab shows a failure itself, and so does an action that saves the fit. Any other failure needs a toast.
  watch(
    () => request.failure,
    (failure) => {
      const inView = library.current?.id === dataset.value.id && library.tab === 'fit'
      if (!failure || inView || isActing(requestedKey)) return
      const button = { label: 'Show', run: () => library.open(dataset.value.id, 'fit') }
      toastFailure(`Fitting “${dataset.value.name}” failed. ${failure.message}`, button)
    },
    { flush: 'sync' }
  )

  /** The id of `model`. It outlasts the model's deletion, so that undoing the deletion brings the model back. */
  const modelId = ref<number | null>(null)
  watch(
    model,
    (latest) => {
      if (latest) modelId.value = latest.id
    },
    { flush: 'sync' }
  )

  /** Reads the model from the library again, since it may have been renamed, deleted or restored. */
  async function refreshModel(): Promise<void> {
    const id = modelId.value
    const found = id === null ? null : await call('model.find', { modelId: id })
    if (modelId.value !== id) return
    if (JSON.stringify(found) !== JSON.stringify(model.value)) model.value = found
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
      // `chosen` names the settings that the user chose. Without it, the settings are adopted as a model's would be.
      const { settings: complete = null, chosen } = stored
      const earlier = complete && chosen ? pickSettings(complete, [...chosen, 'target']) : complete
      const [found] = await Promise.all([
        stored.modelId ? call('model.find', { modelId: stored.modelId }) : null,
        initialise(earlier, { areComplete: !chosen })
      ])
      modelId.value ??= stored.modelId ?? null
      model.value ??= found
    }
  )

  return {
    ...form,
    change,
    /** Changes the form to suit changed data, which is no reason to replace a saved model. */
    adaptToData: form.change,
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
    canReuseSvm,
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
