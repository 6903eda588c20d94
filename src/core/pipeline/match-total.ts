// A fit of the logarithm predicts something like a median, and a floor at 0 only ever raises a prediction. Either way,
// the predictions no longer add up to the true total, and one factor corrects that. It is Duan's smearing estimate
// (1983): the mean of actual / predicted over rows that the fit had not seen, with each row weighted by its prediction.
import type { FitSettings } from '../settings/settings'
import { stratifiedSample } from '../splits/split'
import { isRegression } from '../tasks/by-task'
import { joinPredictions } from '../tasks/predictions'
import { totalFactorOf } from '../tasks/regression'
import type { Work } from '../work'
import { innerSplits, testFolds } from './folds'
import type { FitContext } from './training'

export const TOTAL_FOLDS = 3
/** The sample size. More rows would barely change the factor. */
export const MAX_TOTAL_ROWS = 30_000

/** Measures the factor for the predictions of a fit to these rows. It is 1 if it cannot be measured. */
export async function measureTotalFactor(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<number> {
  const { target } = context
  const sample = stratifiedSample(target, rows, MAX_TOTAL_ROWS, settings.seed)
  // Folds in time order would mistake a trend for a bias, and build that trend into the factor.
  const split = settings.split.by === 'time' ? ({ by: 'random' } as const) : settings.split
  const splits = innerSplits(context, sample, { ...settings, split }, TOTAL_FOLDS)
  const folds = await testFolds(context, splits, settings, work)
  if (folds.length === 0) return 1
  const tested = joinPredictions(folds)
  return isRegression(tested) ? totalFactorOf(tested) : 1
}
