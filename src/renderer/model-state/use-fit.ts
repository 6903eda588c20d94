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

/**
 * The settings that affect only how scores are turned into decisions, so changing them does not need the solver. The
 * "stakes" are the cost and benefit of acting on a row, and the number of rows that can be acted on.
 */
const decisionRuleSettings: SettingName[] = ['threshold', 'goal', ...stakeNames]

/** Identifies a fit by its data and settings. The action that saves that fit has the same key. */
function fitKey(versionId: number, settings: FitSettings): string {
  return `save ${versionId} ${settingsKey(settings)}`
}

function reportAlreadySaved({ name }: ModelSummary): void {
  toast(`This model is already saved, as “${name}”.`)
}

interface RunOptions {
  /** If true, the solver starts from the current model's solution. */
  warm?: boolean
  /** If true, the fit runs even if it is estimated to be slow. */
  allowSlowFit?: boolean
  /** If true, the fit continues the current model's unfinished fit. */
  continuing?: boolean
}

/** A running search, whose best model will replace the current model. */
interface PendingSearch {
  /** Its best model so far, once it has one. */
  candidate: ModelSummary | null
}

/**
 * The store for a dataset's settings form and its current model. Editing the form does not change the model until a
 * fit runs. A fit continues while the user is in another tab or dataset.
 */
export const useFit = defineDatasetStore('fit', (dataset) => {
  const library = useLibrary()
  const { initialise, matches, ...form } = useFitSettings(dataset)
  const { settings, choices, adopt } = form
  /** The latest fit, or a saved model that was opened. */
  const model = shallowRef<ModelSummary | null>(null)
  /**
   * The running search. Reset to null when the user fits, opens a model, or changes a setting other than the stakes.
   */
  const search = shallowRef<PendingSearch | null>(null)
  /**
   * The model displayed in the Fit tab. A search's best model so far is displayed, but is not copied to the form or
   * persisted.
   */
  const shown = computed(() => search.value?.candidate ?? model.value)
  /** The name of the open panel among the Fit tab's results. */
  const panel = ref('overview')
  /** The key of the fit that the form asks for: its settings, on this version of the data. */
  const wantedKey = computed(() => settings.value && fitKey(dataset.value.versionId, settings.value))
  /**
   * True if the user has edited the form or run a fit since a model was opened. Live refits run only while this is
   * true.
   */
  const isEditing = ref(false)
  /**
   * The key of the latest fit, so that a live refit does not repeat it. Null after a model has been opened or
   * restored.
   */
  const lastTriedKey = ref<string | null>(null)
  /** Identifies the fit that is waiting for the defaults. A newer fit replaces it, and opening a model clears it. */
  const queuedFit = shallowRef<symbol | null>(null)
  /** The key of the latest fit that was sent. Unlike `lastTriedKey`, it is never cleared. */
  let requestedKey = ''

  /**
   * The objective values recorded during the latest fit, and the id of the resulting model. They are not stored in
   * the library.
   */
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
  /** The objective values of the running fit, or of the displayed model if they were recorded. */
  const objectives = computed(() =>
    request.busy || history.value.modelId === shown.value?.id ? history.value.points : []
  )

  /** True if the settings or the data have changed since the model was fitted. */
  const outdated = computed(() => {
    if (!model.value || !settings.value) return false
    return model.value.versionId !== dataset.value.versionId || !matches(model.value.settings)
  })

  /** True if the displayed model is outdated, and no fit or search is about to replace it. */
  const showsOutdatedModel = computed(() => outdated.value && !request.busy && shown.value === model.value)

  /** True if a saved model was opened for viewing, and the user has not edited the form since. */
  const isOpened = computed(() => !!shown.value?.saved && !isEditing.value)

  /** True if the results should be dimmed because they do not match the form. A quick refit does not dim them. */
  const stale = computed(() => {
    if (isOpened.value || search.value?.candidate) return false
    return request.slow || (outdated.value && !request.busy)
  })

  function startEditing(): void {
    isEditing.value = true
    search.value = null
  }

  // When the data changes, a saved model stays displayed, and an unsaved one is fitted again.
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

  /** Continues an unfinished fit, with no time limit. */
  function resume(): Promise<ModelSummary | undefined> {
    if (model.value) adopt({ ...model.value.settings, timeLimitSeconds: null })
    return run({ warm: true, allowSlowFit: true, continuing: true })
  }

  /** Displays a model and switches to the Fit tab. */
  function open(opened: ModelSummary): void {
    show(opened)
    library.tab = 'fit'
  }

  /** Displays a model and copies its settings into the form. Does not start a fit. */
  function show(opened: ModelSummary): void {
    restore(opened.settings, opened)
    if (opened.versionId !== dataset.value.versionId) void initialise(opened.settings, { areComplete: true })
  }

  /**
   * Restores earlier settings and the model that was displayed with them. The model is reloaded, because an unsaved
   * model may have been deleted in the meantime.
   */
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

  /**
   * Displays a search's best model with the form's current stakes, which the user may have changed during the search.
   */
  function showWinner(winner: ModelSummary): void {
    const stakes = pickSettings(settings.value ?? winner.settings, stakeNames)
    const withStakes = { ...winner.settings, ...stakes }
    show(winner)
    if (agreeIn(stakeNames, withStakes, winner.settings)) return
    adopt(withStakes)
    if (winner.versionId === dataset.value.versionId) void run({ warm: true })
  }

  /**
   * Changes the current model's threshold, and optionally its goal. The request reuses the SVM, so the solver does
   * not run.
   */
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

  /** True if there is a model and the form matches its settings, apart from `ignored`. */
  function agreesWithModelExcept(ignored: SettingName[]): boolean {
    if (!model.value) return false
    return settingsKey(settings.value ?? {}, ignored) === settingsKey(model.value.settings, ignored)
  }

  /** True if only the threshold, the goal or the stakes have changed, so that the model's SVM can be reused. */
  const canReuseSvm = computed(
    () =>
      !search.value?.candidate &&
      model.value?.versionId === dataset.value.versionId &&
      agreesWithModelExcept(decisionRuleSettings)
  )

  /**
   * Changes the stakes, which does not need a new SVM. A running search continues, and its best model gets the new
   * stakes.
   */
  function setStakes(stakes: Partial<Stakes>): void {
    isEditing.value = true
    form.change(stakes)
    if (canReuseSvm.value && !search.value) void run({ warm: true })
  }

  /**
   * Changes the goal. If no other setting differs from the model, updates the model at once, even if live refits are
   * off.
   */
  async function setGoal(goal: Goal): Promise<void> {
    change({ goal })
    if (agreesWithModelExcept(['goal'])) await run({ warm: true })
  }

  /**
   * Saves a model with the current settings, fitting it first if necessary. Later edits to the form do not affect the
   * save.
   */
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
   * Saves an unsaved model (a "draft") as an action. `source` is the draft, or the running fit that will produce it.
   */
  function saveDraft(
    wanted: FitSettings,
    source: ModelSummary | RunningRequest<ModelSummary> | null
  ): Promise<void> {
    const { versionId, name } = dataset.value
    let unusedSource = source

    async function getDraft(context: ActionContext): Promise<ModelSummary> {
      const available = unusedSource
      // Use `source` only once. On a retry it may no longer exist, so the settings are fitted again.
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

  /**
   * The id of `model`. It is kept after the model is deleted, so that undoing the deletion displays the model again.
   */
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
      // `chosen` lists the settings that the user chose. If it is absent, the stored settings are treated as a full
      // set, as in `adopt`.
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
    /**
     * Updates the form after the data has changed. Unlike `change`, it does not count as editing, so a saved model
     * stays displayed.
     */
    adaptToData: form.change,
    model,
    shown,
    isOpened,
    objectives,
    panel,
    request,
    outdated,
    showsOutdatedModel,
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
