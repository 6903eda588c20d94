/*
 * A fit of the logarithm predicts something like a median, and a floor at 0 only ever raises a prediction. Either way the
 * predictions no longer add up to the true total. One factor mends that. It is Duan's smearing estimate (1983), the mean of
 * actual / predicted over rows that the fit had not seen, with each row weighted by its prediction.
 */
import type { FitSettings } from '../settings/settings'
import { stratifiedSample } from '../splits/split'
import { isRegression } from '../tasks/by-task'
import { joinPredictions } from '../tasks/predictions'
import { totalFactorOf } from '../tasks/regression'
import type { Work } from '../work'
import { calibrationSplits } from './calibrate'
import { testFolds } from './folds'
import type { FitContext } from './training'

export const TOTAL_FOLDS = 3
/** More rows than this would hardly move one factor. */
export const MOST_TOTAL_ROWS = 30_000

/** What the predictions of a fit to these rows must be multiplied by. It is 1 if that cannot be measured. */
export async function measureTotalFactor(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<number> {
  const { target } = context
  const sample = stratifiedSample(target, rows, MOST_TOTAL_ROWS, settings.seed)
  // Folds in time order would take a trend for a bias, and leave it in the factor for good.
  const split = settings.split.by === 'time' ? ({ by: 'random' } as const) : settings.split
  const splits = calibrationSplits(context, sample, { ...settings, split }, TOTAL_FOLDS)
  const parts = await testFolds(context, splits, settings, work)
  const tested = parts.length > 0 ? joinPredictions(parts) : null
  return isRegression(tested) ? totalFactorOf(tested) : 1
}
