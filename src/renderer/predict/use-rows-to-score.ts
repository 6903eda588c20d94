import { computed, shallowRef, toRefs, watch } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { ModelSummary } from '#contract/models'
import type { RowsToScore } from '#contract/predict'
import { among, without } from '#core/named'
import type { Top } from '#core/predict/listing'
import type { ColumnMapping } from '#core/predict/match-columns'
import type { Rename } from '#core/table/read-options'
import { call } from '../bridge/client'
import { useLibrary } from '../state/library'
import { knownPairings, rememberPairings } from '../state/pairings'
import { defineReactiveState } from '../ui/reactive-state'
import { classNames } from '../model-state/classes'
import type { Origin, PredictChoices } from './use-predict-choices'

/** Which rows the user wants scored, how to read them, and which of their columns are the model's. */
export const useRowsToScore = defineReactiveState((model: () => ModelSummary, choices: PredictChoices) => {
  const library = useLibrary()
  const { origin, file, datasetId, reasons, pairs: chosenPairs } = toRefs(choices)
  const { reading } = choices

  const dataset = computed(() => library.datasets.find(({ id }) => id === datasetId.value) ?? null)
  const unavailable = computed((): Partial<Record<Origin, string | false>> => {
    const { versionId, settings } = model()
    const noData = versionId === null && 'This model came without its data.'
    return {
      dataset: library.datasets.length === 0 && 'The library has no datasets.',
      holdout: noData || (settings.holdout === 0 && 'This model held out no rows.'),
      crossValidation: noData || (settings.folds === 0 && 'This model was not cross-validated.')
    }
  })

  const rows = computed((): RowsToScore | null => {
    if (origin.value === 'typed') return null
    if (origin.value === 'file')
      return file.value && { from: 'file', file: file.value.handle, options: reading.options }
    if (origin.value === 'dataset')
      return dataset.value && { from: 'dataset', versionId: dataset.value.versionId }
    return { from: origin.value }
  })
  const name = computed(() => {
    if (origin.value === 'file') return file.value?.name ?? ''
    return origin.value === 'dataset' ? (dataset.value?.name ?? '') : model().dataName
  })

  /** Pairings outlive a change of model, as far as it has the same columns. */
  const mapping = computed(() => {
    const { fittedTarget, features, inputs = [] } = model()
    return among(chosenPairs.value, [fittedTarget, ...inputs, ...features])
  })

  const classes = computed(() => JSON.stringify(classNames(model())))
  const top = computed({
    get: () => (choices.top?.classes === classes.value ? choices.top.top : null),
    set: (top: Top | null) => (choices.top = top && { top, classes: classes.value })
  })

  /** Asked for anew with each choice of rows. Null until they are known. */
  const remembered = shallowRef<Rename[] | null>(null)
  watch(
    [rows, () => model().id],
    async (_now, _before, onCleanup) => {
      let overtaken = false
      onCleanup(() => (overtaken = true))
      const known = await knownPairings(model())
      if (!overtaken) remembered.value = known
    },
    { immediate: true }
  )

  function pair(pairs: ColumnMapping): void {
    void rememberPairings(
      model(),
      pairs.flatMap(({ name, column }) =>
        column === null || column === name ? [] : [{ from: column, to: name }]
      )
    )
    chosenPairs.value = [...without(chosenPairs.value, pairs), ...pairs]
  }

  function receive(chosen: ChosenFile): void {
    reading.reset()
    file.value = chosen
    origin.value = 'file'
  }

  async function browse(): Promise<void> {
    const chosen = await call('app.chooseFile', { kind: 'table' })
    if (chosen) receive(chosen)
  }

  watch(rows, (now, before) => JSON.stringify(now) !== JSON.stringify(before) && (chosenPairs.value = []), {
    flush: 'sync'
  })
  watch(unavailable, (why) => why[origin.value] && (origin.value = 'file'), {
    flush: 'sync',
    immediate: true
  })

  return {
    origin,
    file,
    datasetId,
    reading,
    unavailable,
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
})

export type RowsChoice = ReturnType<typeof useRowsToScore>
