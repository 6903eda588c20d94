// Moves the threshold of a two-class model that would otherwise predict almost only one class. With noisy, imbalanced
// classes, it can happen that no row has a probability above ½ for the smaller class, even though the model ranks the
// rows well.
import { sampleRows, seededRandom } from '../numeric/random'
import { meanOf, quantilesOf } from '../numeric/statistics'
import type { FitSettings } from '../settings/settings'
import { stratifiedSample } from '../splits/split'
import type { Table } from '../table/table'
import { hasClasses } from '../tasks/by-task'
import { ranksBetterThanChance } from '../tasks/signal'
import { evidenceFor } from '../tasks/test-predictions'
import { MIN_FOUND_SHARE } from '../tasks/threshold-counts'
import { unreported, type Work } from '../work'
import { innerSplits, testFolds } from './folds'
import type { PredictorWithData } from './model'
import { predictRows } from './predict'
import type { FitContext } from './training'

const MAX_SCORED_ROWS = 1000
const MAX_FITTED_ROWS = 5000
const FOLD_COUNT = 3
const THRESHOLD_DIGITS = 6

/** True if, in cross-validation, these settings rank the rows significantly better than chance. */
async function carriesSignal(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<boolean> {
  const sample = stratifiedSample(context.target, rows, MAX_FITTED_ROWS, settings.seed)
  const splits = innerSplits(context, sample, settings, FOLD_COUNT)
  return ranksBetterThanChance(await testFolds(context, splits, settings, work))
}

/**
 * Finds a threshold at which both classes are predicted. Returns null if the default threshold already does that, if
 * the user has set a threshold, or if the features carry no signal.
 */
export async function thresholdForBothClasses(
  model: PredictorWithData,
  context: FitContext,
  settings: FitSettings,
  work: Work
): Promise<number | null> {
  // A plain fit with the hinge loss is the textbook SVM, whose threshold is always 0.
  const isTextbook = settings.loss === 'hinge' && !model.calibration
  if (settings.threshold !== null || isTextbook || work.stopping) return null
  const neglect = await findNeglect({ ...model, settings }, context.table, work)
  if (!neglect) return null
  const hasSignal = await carriesSignal(context, model.data.trainingRows, settings, unreported(work))
  return hasSignal ? neglect.betterThreshold : null
}

/**
 * Detects a two-class model that hardly ever predicts one of the classes on its own training rows, and suggests a
 * threshold that corrects this. Returns null for any other model.
 */
export async function findNeglect(
  model: PredictorWithData & { settings: FitSettings },
  table: Table,
  work: Work
): Promise<{ betterThreshold: number } | null> {
  const { fittedTarget, data, settings } = model
  if (!hasClasses(fittedTarget) || fittedTarget.classes.length !== 2) return null
  const sample = sampleRows(data.trainingRows, MAX_SCORED_ROWS, seededRandom(settings.seed, 'both classes'))
  const predictions = await predictRows(model, table, sample, unreported(work))
  if (!hasClasses(predictions)) return null

  // The share of rows predicted as positive should lie between `minShare` and `maxShare`.
  const [negatives, positives] = fittedTarget.counts
  const positiveShare = positives / (negatives + positives)
  const minShare = MIN_FOUND_SHARE * positiveShare
  const maxShare = 1 - MIN_FOUND_SHARE * (1 - positiveShare)
  const predictedShare = meanOf(predictions.labels)
  // If each class already gets over half of its minimum share, moving the threshold is not worth three more fits.
  if (predictedShare > minShare / 2 && 1 - predictedShare > (1 - maxShare) / 2) return null

  const wantedShare = Math.max(minShare, Math.min(maxShare, predictedShare))
  const [threshold] = quantilesOf(evidenceFor(predictions, 1), [1 - wantedShare])
  return { betterThreshold: Number(threshold.toPrecision(THRESHOLD_DIGITS)) }
}
