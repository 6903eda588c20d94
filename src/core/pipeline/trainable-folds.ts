import { MarginError } from '../errors'
import { foldSplits, type Split } from '../splits/split'
import { canTrainOn, type FitContext } from './folds'
import { defaultSettings, type FitSettings } from '../settings/settings'

/** For work that needs folds, even where the user has turned cross-validation off. */
export function trainableFolds(
  { table, target }: FitContext,
  rows: Int32Array,
  settings: FitSettings
): Split[] {
  const splits = foldSplits(table, target, rows, settings, settings.folds || defaultSettings.folds)
  const trainable = splits.filter(({ train }) => canTrainOn(target, train))
  if (trainable.length > 0) return trainable
  throw new MarginError(
    'too-few-rows',
    'There are too few rows for folds: none is left with two classes to learn from. Add rows, or hold out fewer.'
  )
}
