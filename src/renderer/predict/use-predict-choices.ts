import { ref, shallowRef } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { RowsToScore } from '#contract/predict'
import type { Top } from '#core/predict/listing'
import type { ColumnMapping } from '#core/predict/match-columns'
import { useReadChoices } from '../import/use-read-choices'
import { defineDatasetStore } from '../state/dataset'
import { defineReactiveState } from '../ui/reactive-state'

export type Origin = RowsToScore['from'] | 'typed'

/** What the user has chosen for predicting, whichever model is asked. */
export const newPredictChoices = defineReactiveState(() => ({
  origin: ref<Origin>('file'),
  file: shallowRef<ChosenFile | null>(null),
  reading: useReadChoices(),
  datasetId: ref<number | null>(null),
  pairs: shallowRef<ColumnMapping>([]),
  /** It names a class by its place, so it holds only for models with these classes. */
  top: shallowRef<{ top: Top; classes: string } | null>(null),
  reasons: ref(0)
}))

export type PredictChoices = ReturnType<typeof newPredictChoices>

/** A dataset's Predict tab, which is as the user left it after a visit to another dataset. */
export const usePredictTab = defineDatasetStore('predict', () => ({
  choices: newPredictChoices(),
  /** The model that the user picked, and the one that Fit had then. */
  picked: shallowRef<{ id: number; besideFit: number | undefined } | null>(null)
}))
