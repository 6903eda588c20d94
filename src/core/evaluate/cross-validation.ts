import { MarginError } from '../errors'
import { fitFolds, mapFolds } from '../pipeline/folds'
import { hasFoldsOfItsOwn, learn } from '../pipeline/learn'
import { isFinished } from '../pipeline/model'
import { predictRows } from '../pipeline/predict'
import type { FitContext } from '../pipeline/training'
import type { FitSettings } from '../settings/settings'
import { settingsForFold } from '../settings/tuned'
import { foldSplits, type Split } from '../splits/split'
import { hasClasses } from '../tasks/by-task'
import type { FittedTarget } from '../tasks/fitted-target'
import { joinPredictions, type Predictions, slicePredictions } from '../tasks/predictions'
import { canTrainOn, interpret, testPredictionsOf } from '../tasks/tasks'
import { atThreshold, type TestPredictions } from '../tasks/test-predictions'
import { stage, untilStopped, type Work } from '../work'

export interface Fold {
  /** Its place among the splits, from 0. */
  index: number
  trainingRows: number
  testedRows: number
  converged: boolean
  /** The classes of its test rows that its training rows lack. */
  lacks: string[]
}

export interface FoldPredictions extends Omit<Fold, 'testedRows'> {
  tested: TestPredictions
}

/** Every row's prediction by a model that had not seen it: the folds' rows, end to end. */
export interface OutOfFold {
  /** Null if no fold could be fitted. */
  tested: TestPredictions | null
  folds: Fold[]
  /** Why each of the other folds gave nothing. */
  failures: string[]
}

const ONE_CLASS = 'A fold’s training rows hold only one class.'
const STOPPED = 'Cross-validation was stopped.'

/** Learns everything afresh, selection and calibration too, in each of `settings.folds` folds of `rows`. */
export async function crossValidate(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<OutOfFold> {
  const { table, target } = context
  const inFold = (fold: number): FitSettings => ({ ...settingsForFold(settings, fold), threshold: null })
  const results = await orReason(() =>
    testSplits(context, foldSplits(table, target, rows, settings, settings.folds), inFold, work)
  )
  return withThreshold(joinFolds([results].flat()), settings)
}

/** For each split, its tested rows, or why there are none. */
export async function testSplits(
  context: FitContext,
  splits: Split[],
  settings: (fold: number) => FitSettings,
  work: Work
): Promise<(FoldPredictions | string)[]> {
  const { table, target } = context
  const foldOf = (
    index: number,
    predictions: Predictions,
    fittedTarget: FittedTarget,
    converged: boolean
  ): FoldPredictions => {
    const tested = testPredictionsOf(target, splits[index].test, predictions)
    return {
      index,
      tested,
      converged,
      trainingRows: splits[index].train.length,
      lacks: lacking(tested, fittedTarget)
    }
  }
  const results: (FoldPredictions | string | null)[] = []
  if (hasFoldsOfItsOwn(settings(0), target)) {
    // Each fold then runs the whole pipeline in turn.
    const inTurn = async ({ train, test }: Split, fold: number, share: Work): Promise<void> => {
      results[fold] = await orReason(async () => {
        if (!canTrainOn(target, train)) return null
        const { predictor } = await learn(context, train, settings(fold), stage(share, 0, 0.95))
        const predictions = await predictRows(predictor, table, test, stage(share, 0.95, 1))
        return foldOf(fold, predictions, predictor.fittedTarget, isFinished(predictor.svm))
      })
    }
    await untilStopped(work, (own) => mapFolds(splits, own, 'Fold', inTurn))
  } else {
    const fits = await fitFolds(context, splits, settings, work)
    for (const { fold, scores, failure, fittedTarget, converged } of fits) {
      const rule = { fittedTarget, calibration: null, threshold: 0 }
      results[fold] = scores ? foldOf(fold, interpret(rule, scores), fittedTarget, converged) : failure
    }
  }
  return splits.map(({ train }, fold) => results[fold] ?? (canTrainOn(target, train) ? STOPPED : ONE_CLASS))
}

/** What the data refuses costs a fold its score, never the model. */
async function orReason<Value>(attempt: () => Promise<Value>): Promise<Value | string> {
  try {
    return await attempt()
  } catch (error) {
    if (error instanceof MarginError && error.code !== 'cancelled') return error.message
    throw error
  }
}

export function joinFolds(results: (FoldPredictions | string)[]): OutOfFold {
  const fitted = results.filter((result) => typeof result !== 'string')
  return {
    tested: fitted.length > 0 ? joinPredictions(fitted.map(({ tested }) => tested)) : null,
    folds: fitted.map(({ tested, ...fold }) => ({ ...fold, testedRows: tested.rows.length })),
    failures: results.filter((result) => typeof result === 'string')
  }
}

/** Each fold's own part of the rows, in the order of `folds`. */
export function partsOf({ tested, folds }: OutOfFold): TestPredictions[] {
  let end = 0
  return tested ? folds.map(({ testedRows }) => slicePredictions(tested, end, (end += testedRows))) : []
}

/** A threshold changes no fit, so folds made without one serve every threshold. */
export function withThreshold(outOfFold: OutOfFold, { threshold, probability }: FitSettings): OutOfFold {
  const { tested } = outOfFold
  const applies =
    threshold !== null &&
    hasClasses(tested) &&
    tested.classes.length === 2 &&
    probability === (tested.probabilities !== null)
  return applies ? { ...outOfFold, tested: atThreshold(tested, threshold) } : outOfFold
}

/** Nadeau and Bengio's factor on the variance of a mean over folds: 1 + folds × tested rows / training rows. */
export function foldInflation(folds: Pick<Fold, 'testedRows' | 'trainingRows'>[]): number {
  const total = (key: 'testedRows' | 'trainingRows'): number =>
    folds.reduce((sum, fold) => sum + fold[key], 0)
  return 1 + (folds.length * total('testedRows')) / total('trainingRows')
}

function lacking(tested: TestPredictions, fittedTarget: FittedTarget): string[] {
  if (!hasClasses(tested) || !hasClasses(fittedTarget)) return []
  return tested.classes.filter(
    (name, label) => !fittedTarget.classes.includes(name) && tested.actual.includes(label)
  )
}
