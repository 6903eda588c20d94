// Cross-validation: predicts each row with a model that was fitted without it.
import { MarginError } from '../errors'
import { sumOf } from '../numeric/statistics'
import { fitFolds, mapFolds } from '../pipeline/folds'
import { ruleNeedsInnerFolds, learn } from '../pipeline/learn'
import { isFinished } from '../pipeline/model'
import { predictRows } from '../pipeline/predict'
import type { FitContext } from '../pipeline/training'
import type { FitSettings } from '../settings/settings'
import { settingsForFold } from '../settings/tuned'
import { foldSplits, type Split } from '../splits/split'
import { hasClasses } from '../tasks/by-task'
import type { FittedTarget } from '../tasks/fitted-target'
import { joinPredictions, type Predictions, slicePredictions } from '../tasks/predictions'
import { canTrainOn, predictFromScores, testPredictionsOf } from '../tasks/tasks'
import { relabelAtThreshold, type TestPredictions } from '../tasks/test-predictions'
import { stage, untilStopped, type Work } from '../work'

export interface Fold {
  /** The fold's index in the list of splits. */
  index: number
  trainingRows: number
  testedRows: number
  converged: boolean
  /** The classes that occur in the fold's test rows but not in its training rows. */
  lacks: string[]
}

export interface FoldPredictions extends Omit<Fold, 'testedRows'> {
  tested: TestPredictions
}

/** Every row's prediction by a model that had not seen it. The library stores this. */
export interface OutOfFold {
  /** The predictions of all folds, concatenated. Null if no fold could be fitted. */
  tested: TestPredictions | null
  folds: Fold[]
  /** An error message for each fold that produced no predictions. */
  failures: string[]
}

/** A fold's predictions, or a sentence that says why there are none. */
type FoldResult = FoldPredictions | string

const ONE_CLASS = 'A fold’s training rows hold only one class.'
const STOPPED = 'Cross-validation was stopped.'
/** The share of a fold's progress bar for fitting. The rest is for predicting. */
const LEARNING_SHARE = 0.95

/**
 * Splits `rows` into `settings.folds` folds. Each repeats the whole fit, including feature selection and calibration.
 */
export async function crossValidate(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<OutOfFold> {
  const { table, target } = context
  const foldSettings = (fold: number): FitSettings => ({
    ...settingsForFold(settings, fold),
    threshold: null
  })
  const results = await valueOrErrorMessage(() => {
    const splits = foldSplits(table, target, rows, settings)
    return testSplits(context, splits, foldSettings, work)
  })
  return withThreshold(joinFolds(typeof results === 'string' ? [results] : results), settings)
}

/** Fits each split's training rows, and predicts its test rows. */
export async function testSplits(
  context: FitContext,
  splits: Split[],
  foldSettings: (fold: number) => FitSettings,
  work: Work
): Promise<FoldResult[]> {
  const { table, target } = context
  const results: (FoldResult | null)[] = []

  function toFold(
    index: number,
    predictions: Predictions,
    fittedTarget: FittedTarget,
    converged: boolean
  ): FoldPredictions {
    const { train, test } = splits[index]
    const tested = testPredictionsOf(target, test, predictions)
    return {
      index,
      tested,
      converged,
      trainingRows: train.length,
      lacks: untrainedClasses(tested, fittedTarget)
    }
  }

  async function runPipeline({ train, test }: Split, fold: number, foldWork: Work): Promise<void> {
    results[fold] = await valueOrErrorMessage(async () => {
      if (!canTrainOn(target, train)) return null
      const { predictor } = await learn(
        context,
        train,
        foldSettings(fold),
        stage(foldWork, 0, LEARNING_SHARE)
      )
      const predictions = await predictRows(predictor, table, test, stage(foldWork, LEARNING_SHARE, 1))
      return toFold(fold, predictions, predictor.fittedTarget, isFinished(predictor))
    })
  }

  if (ruleNeedsInnerFolds(foldSettings(0), target)) {
    // A fit with inner folds, such as for calibration, needs the whole pipeline, so the folds run one after another.
    await untilStopped(work, (stoppable) => mapFolds(splits, stoppable, 'Fold', runPipeline))
  } else {
    const fits = await fitFolds(context, splits, foldSettings, work)
    for (const { fold, scores, failure, fittedTarget, converged } of fits) {
      const rule = { fittedTarget, calibration: null, threshold: 0 }
      results[fold] = scores
        ? toFold(fold, predictFromScores(rule, scores), fittedTarget, converged)
        : failure
    }
  }
  return splits.map(({ train }, fold) => results[fold] ?? (canTrainOn(target, train) ? STOPPED : ONE_CLASS))
}

/** Catches a MarginError and returns its message, so that one failed fold does not fail the whole model. */
async function valueOrErrorMessage<Value>(attempt: () => Promise<Value>): Promise<Value | string> {
  try {
    return await attempt()
  } catch (error) {
    if (error instanceof MarginError && error.code !== 'cancelled') return error.message
    throw error
  }
}

export function joinFolds(results: FoldResult[]): OutOfFold {
  const fitted = results.filter((result) => typeof result !== 'string')
  return {
    tested: fitted.length > 0 ? joinPredictions(fitted.map(({ tested }) => tested)) : null,
    folds: fitted.map(({ tested, ...fold }) => ({ ...fold, testedRows: tested.rows.length })),
    failures: results.filter((result) => typeof result === 'string')
  }
}

/** Splits the concatenated predictions by fold, in the order of `folds`. */
export function predictionsByFold({ tested, folds }: OutOfFold): TestPredictions[] {
  if (!tested) return []
  const parts: TestPredictions[] = []
  let start = 0
  for (const { testedRows } of folds) {
    parts.push(slicePredictions(tested, start, start + testedRows))
    start += testedRows
  }
  return parts
}

/**
 * Relabels the rows with the threshold in the settings. A threshold does not affect fitting, so the same folds can be
 * reused for any threshold.
 */
export function withThreshold(outOfFold: OutOfFold, { threshold, probability }: FitSettings): OutOfFold {
  const { tested } = outOfFold
  if (threshold === null || !hasClasses(tested) || tested.classes.length !== 2) return outOfFold
  // A threshold on probabilities cannot be applied to scores, or the reverse.
  const hasProbabilities = tested.probabilities !== null
  if (probability !== hasProbabilities) return outOfFold
  return { ...outOfFold, tested: relabelAtThreshold(tested, threshold) }
}

/**
 * The folds' training rows overlap, so their errors are correlated. Returns Nadeau and Bengio's factor on the
 * variance of a mean over folds: 1 + folds × tested rows / training rows.
 */
export function foldInflation(folds: Pick<Fold, 'testedRows' | 'trainingRows'>[]): number {
  const testedRows = sumOf(folds.map((fold) => fold.testedRows))
  const trainingRows = sumOf(folds.map((fold) => fold.trainingRows))
  return 1 + (folds.length * testedRows) / trainingRows
}

function untrainedClasses(tested: TestPredictions, fittedTarget: FittedTarget): string[] {
  if (!hasClasses(tested) || !hasClasses(fittedTarget)) return []
  return tested.classes.filter(
    (name, label) => !fittedTarget.classes.includes(name) && tested.actual.includes(label)
  )
}
