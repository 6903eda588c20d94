import { ref, shallowRef } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { RowsToScore } from '#contract/predict'
import type { TopRowsRequest } from '#core/predict/listing'
import type { ColumnMapping } from '#core/predict/match-columns'
import { useReadChoices } from '../import/use-read-choices'
import { defineDatasetStore } from '../state/dataset'
import { defineReactiveState } from '../ui/reactive-state'

/** Where the rows to score come from. */
export type RowsOrigin = RowsToScore['from'] | 'unlabelled' | 'typed'

/** Creates the state for the user's choices in Predict. The choices are kept when the model changes. */
export const createPredictChoices = defineReactiveState(() => ({
  origin: ref<RowsOrigin>('file'),
  file: shallowRef<ChosenFile | null>(null),
  reading: useReadChoices(),
  /** If true, the rows of a file that the dataset's steps leave out are scored too. */
  allRows: ref(false),
  datasetId: ref<number | null>(null),
  runId: ref<number | null>(null),
  /** The columns that the user has paired by hand. */
  pairs: shallowRef<ColumnMapping>([]),
  /** The top-rows setting. It refers to a class by index, so it is valid only for models with the same classes. */
  top: shallowRef<{ top: TopRowsRequest; classesKey: string } | null>(null),
  /** How many reasons each row gets. */
  reasons: ref(0)
}))

export type PredictChoices = ReturnType<typeof createPredictChoices>

/** The state of a dataset's Predict tab. It is kept while the user works on another dataset. */
export const usePredictTab = defineDatasetStore('predict', () => ({
  choices: createPredictChoices(),
  /** The id of the model that the user picked, and of the one that the Fit tab had at that time. */
  picked: shallowRef<{ id: number; fitModelId: number | undefined } | null>(null)
}))
