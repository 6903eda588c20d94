// With noisy classes of unequal size, no row may be more likely than not to be of the smaller one. A model that ranks the
// rows well would then still give them all one answer.
import { sampleRows, seededRandom } from '../numeric/random'
import { meanOf, quantilesOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import { stratifiedSample } from '../splits/split'
import { hasClasses } from '../tasks/by-task'
import { positiveClassOf } from '../tasks/fitted-target'
import { ranksBetterThanChance } from '../tasks/signal'
import { evidenceFor } from '../tasks/test-predictions'
import { LEAST_FOUND_SHARE } from '../tasks/threshold-counts'
import { unreported, type Work } from '../work'
import { calibrationSplits } from './calibrate'
import { testFolds } from './folds'
import type { Predictor } from './model'
import { predictRows } from './predict'
import type { FitContext } from './training'

const MOST_SCORED_ROWS = 1000
const MOST_FITTED_ROWS = 5000
const FOLDS = 3

/** True if fits like this one rank rows that they have not seen clearly better than chance. */
async function carriesSignal(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<boolean> {
  const sample = stratifiedSample(context.target, rows, MOST_FITTED_ROWS, settings.seed)
  const splits = calibrationSplits(context, sample, settings, FOLDS)
  return ranksBetterThanChance(await testFolds(context, splits, settings, work))
}

/**
 * A threshold at which both of two classes are predicted. Null if the usual one does that, if the user has set one, or
 * if the features say nothing. A plain fit with the hinge loss is the textbook SVM, whose threshold is always 0.
 */
export async function thresholdForBothClasses(
  context: FitContext,
  rows: Int32Array,
  predictor: Predictor,
  settings: FitSettings,
  work: Work
): Promise<number | null> {
  const { fittedTarget } = predictor
  const isTextbook = settings.loss === 'hinge' && !predictor.calibration
  if (settings.threshold !== null || isTextbook || work.stopping) return null
  if (!hasClasses(fittedTarget) || positiveClassOf(fittedTarget) === null) return null

  const sample = sampleRows(rows, MOST_SCORED_ROWS, seededRandom(settings.seed, 'both classes'))
  const predictions = await predictRows(predictor, context.table, sample, unreported(work))
  if (!hasClasses(predictions)) return null
  const [negatives, positives] = fittedTarget.counts
  const positiveShare = positives / (negatives + positives)
  const least = LEAST_FOUND_SHARE * positiveShare
  const most = 1 - LEAST_FOUND_SHARE * (1 - positiveShare)
  const predictedShare = meanOf(predictions.labels)
  const wantedShare = Math.max(least, Math.min(most, predictedShare))
  // A threshold that is nearly there is not worth three more fits.
  const isNearlyThere = predictedShare > least / 2 && 1 - predictedShare > (1 - most) / 2
  if (isNearlyThere || !(await carriesSignal(context, rows, settings, unreported(work)))) return null
  const [threshold] = quantilesOf(evidenceFor(predictions, 1), [1 - wantedShare])
  return Number(threshold.toPrecision(6))
}
