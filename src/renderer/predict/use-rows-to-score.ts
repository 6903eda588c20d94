import { computed, shallowRef, toRefs, watch } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { ModelSummary } from '#contract/models'
import type { RowsToScore } from '#contract/predict'
import { among, findNamed, without } from '#core/named'
import type { TopRowsRequest } from '#core/predict/listing'
import type { ColumnMapping } from '#core/predict/match-columns'
import { hasPeriod } from '#core/steps/for-prediction'
import { activeSteps } from '#core/steps/step'
import type { Rename } from '#core/table/read-options'
import { call } from '../bridge/client'
import { useQuery, useRequest } from '../bridge/use-request'
import { useLibrary } from '../state/library'
import { knownPairings, rememberPairings } from '../state/pairings'
import { defineReactiveState } from '../ui/reactive-state'
import { classNames } from '../model-state/classes'
import { addOutcomes } from './follow-up'
import type { RowsOrigin, PredictChoices } from './use-predict-choices'

/** Tracks which rows to score, how to read them, and how their columns map to the model's columns. */
export const useRowsToScore = defineReactiveState(
  (chosenModel: () => ModelSummary, choices: PredictChoices) => {
    const library = useLibrary()
    const { origin, file, allRows, datasetId, runId, reasons, pairs: chosenPairs } = toRefs(choices)
    const { reading } = choices

    const runList = useRequest('runs.list')
    watch([() => chosenModel().id, () => library.revision], ([modelId]) => runList.run({ modelId }), {
      immediate: true
    })
    const runs = computed(() => runList.value ?? [])
    const run = computed(() => {
      if (origin.value !== 'run') return null
      return runs.value.find(({ id }) => id === runId.value) ?? runs.value.at(0) ?? null
    })
    const runModel = useQuery('model.find', () => (run.value ? { modelId: run.value.modelId } : undefined))
    /** A run is always shown with the model that scored it. */
    const model = (): ModelSummary => (run.value && runModel.value) || chosenModel()

    const dataset = computed(() => library.datasets.find(({ id }) => id === datasetId.value) ?? null)
    const ownDataset = computed(() => library.datasets.find(({ id }) => id === model().datasetId) ?? null)
    const description = useQuery('dataset.describe', () =>
      ownDataset.value ? { versionId: ownDataset.value.versionId } : undefined
    )
    /** The number of rows without a target that the model's dataset has now. */
    const unlabelledCount = computed(
      () => findNamed(description.value?.columns, model().fittedTarget.name)?.missing ?? 0
    )

    // If the steps have a cutoff or add future periods, the dataset itself has the rows to score, so preselect it.
    watch(
      () => description.value,
      (described) => {
        const isUntouched = origin.value === 'file' && !file.value && datasetId.value === null
        if (!described || !isUntouched) return
        const addsPeriods = activeSteps(described.steps).some(
          (step) => step.kind === 'earlier' && step.ahead > 0
        )
        if (!hasPeriod(described.steps) && !addsPeriods) return
        datasetId.value = described.datasetId
        origin.value = addsPeriods ? 'unlabelled' : 'dataset'
      }
    )

    /** For each origin that cannot be used with this model, the reason why. */
    const unavailable = computed(() => {
      const { versionId, settings } = model()
      const why: Partial<Record<RowsOrigin, string>> = {}
      if (runList.value?.length === 0) why.run = 'Nothing has been scored yet.'
      if (library.datasets.length === 0) why.dataset = 'The library has no datasets.'
      if (versionId === null || (description.value && unlabelledCount.value === 0))
        why.unlabelled = 'The model’s dataset has no rows without a target.'
      if (versionId === null) {
        why.holdout = 'This model came without its data.'
        why.crossValidation = why.holdout
        return why
      }
      if (settings.holdout === 0) why.holdout = 'This model held out no rows.'
      if (settings.folds === 0) why.crossValidation = 'This model was not cross-validated.'
      return why
    })

    const rows = computed((): RowsToScore | null => {
      if (origin.value === 'typed') return null
      if (origin.value === 'run')
        return run.value?.modelId === model().id
          ? { from: 'run', runId: run.value.id, revision: run.value.revision }
          : null
      if (origin.value === 'file')
        return (
          file.value && {
            from: 'file',
            file: file.value.handle,
            options: reading.options,
            allRows: allRows.value
          }
        )
      if (origin.value === 'unlabelled')
        return (
          ownDataset.value && { from: 'dataset', versionId: ownDataset.value.versionId, unlabelled: true }
        )
      if (origin.value === 'dataset')
        return dataset.value && { from: 'dataset', versionId: dataset.value.versionId }
      return { from: origin.value }
    })
    /** The name of the file or dataset that the rows come from. */
    const name = computed(() => {
      if (origin.value === 'file') return file.value?.name ?? ''
      if (run.value) return run.value.name
      return origin.value === 'dataset' ? (dataset.value?.name ?? '') : model().dataName
    })

    /** The user's column pairings, limited to the columns that the current model has. */
    const mapping = computed(() => {
      const { fittedTarget, features, inputs = [] } = model()
      return among(chosenPairs.value, [fittedTarget, ...inputs, ...features])
    })

    const classesKey = computed(() => JSON.stringify(classNames(model())))
    const top = computed({
      get: () => (choices.top?.classesKey === classesKey.value ? choices.top.top : null),
      set: (top: TopRowsRequest | null) => (choices.top = top && { top, classesKey: classesKey.value })
    })

    /**
     * The pairings that were remembered from earlier files, or null until they are known. They are read anew for
     * each choice of rows.
     */
    const remembered = shallowRef<Rename[] | null>(null)
    watch(
      [rows, () => model().id],
      async (_current, _previous, onCleanup) => {
        let isSuperseded = false
        onCleanup(() => (isSuperseded = true))
        const known = await knownPairings(model())
        if (!isSuperseded) remembered.value = known
      },
      { immediate: true }
    )

    function pair(pairs: ColumnMapping): void {
      const renames = pairs.flatMap(({ name, column }) =>
        column === null || column === name ? [] : [{ from: column, to: name }]
      )
      void rememberPairings(model(), renames)
      chosenPairs.value = [...without(chosenPairs.value, pairs), ...pairs]
    }

    /** A file that is dropped on a run holds its outcomes. */
    function receive(chosen: ChosenFile): void {
      if (run.value) {
        void addOutcomes(run.value, chosen)
        return
      }
      reading.reset()
      allRows.value = false
      file.value = chosen
      origin.value = 'file'
    }

    async function browse(): Promise<void> {
      const chosen = await call('app.chooseFile', { kind: 'table' })
      if (chosen) receive(chosen)
    }

    // Clear the column pairings when other rows are chosen.
    watch(
      rows,
      (current, previous) => {
        if (JSON.stringify(current) !== JSON.stringify(previous)) chosenPairs.value = []
      },
      {
        flush: 'sync'
      }
    )
    watch(
      unavailable,
      (why) => {
        if (why[origin.value]) origin.value = 'file'
      },
      {
        flush: 'sync',
        immediate: true
      }
    )

    return {
      origin,
      file,
      datasetId,
      runId,
      runs,
      run,
      model: computed(model),
      ownDataset,
      ownDescription: computed(() => description.value),
      reading,
      unavailable,
      unlabelledCount,
      allRows,
      rows,
      name,
      mapping,
      remembered,
      top,
      reasons,
      pair,
      receive,
      browse
    }
  }
)

export type RowsChoice = ReturnType<typeof useRowsToScore>
