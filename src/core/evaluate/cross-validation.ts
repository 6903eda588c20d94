import { MarginError } from '../errors'
import { canTrainOn, type FitContext, scoreFolds } from '../pipeline/folds'
import { learn } from '../pipeline/learn'
import { isFinished } from '../pipeline/model'
import { predictRows } from '../pipeline/predict'
import type { FitSettings } from '../settings/settings'
import { settingsForFold } from '../settings/tuned'
import { foldSplits, type Split } from '../splits/split'
import type { FittedTarget } from '../tasks/fitted-target'
import { interpret, plainRule } from '../tasks/interpret'
import type { Target } from '../tasks/target'
import { atThreshold, joinTested, sliceTested, type Tested, testedOn } from '../tasks/tested'
import { stage, type Work } from '../work'

export interface Fold {
  /** Its place among the splits, from 0. */
  index: number
  trainingRows: number
  testedRows: number
  converged: boolean
  /** The classes of its test rows that its training rows lack. */
  lacks: string[]
}

export interface TestedFold extends Omit<Fold, 'testedRows'> {
  tested: Tested
}

/** Every row's prediction by a model that had not seen it: the folds' rows, end to end. */
export interface OutOfFold {
  /** Null if no fold could be fitted. */
  tested: Tested | null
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
  return withThreshold(joinFolds(target, [results].flat()), settings)
}

/** For each split, its tested rows, or why there are none. */
export async function testSplits(
  context: FitContext,
  splits: Split[],
  settings: (fold: number) => FitSettings,
  work: Work
): Promise<(TestedFold | string)[]> {
  const { target } = context
  if (settings(0).probability && target.task === 'classify') {
    const folds: (TestedFold | string)[] = []
    for (const [index, split] of splits.entries()) {
      const share = stage(
        work,
        index / splits.length,
        (index + 1) / splits.length,
        `Fold ${index + 1} of ${splits.length}`
      )
      folds.push(
        work.stopping
          ? STOPPED
          : await orReason(() => testSplit(context, split, index, settings(index), share))
      )
    }
    return folds
  }
  const scored = await scoreFolds(context, splits, settings, work)
  return splits.map((split, index) => {
    const fold = scored.find((candidate) => candidate.split === split)
    if (!fold?.scores) return fold?.failure ?? (canTrainOn(target, split.train) ? STOPPED : ONE_CLASS)
    const tested = testedOn(target, split.test, interpret(plainRule(fold.fittedTarget), fold.scores))
    return {
      index,
      tested,
      trainingRows: split.train.length,
      converged: fold.converged,
      lacks: lacking(tested, fold.fittedTarget)
    }
  })
}

/** The whole pipeline on one split. */
async function testSplit(
  context: FitContext,
  { train, test }: Split,
  index: number,
  settings: FitSettings,
  work: Work
): Promise<TestedFold | string> {
  const { table, target } = context
  if (!canTrainOn(target, train)) return ONE_CLASS
  const { predictor } = await learn(context, train, settings, stage(work, 0, 0.95))
  const tested = testedOn(target, test, await predictRows(predictor, table, test, stage(work, 0.95, 1)))
  return {
    index,
    tested,
    trainingRows: train.length,
    converged: isFinished(predictor.svm),
    lacks: lacking(tested, predictor.fittedTarget)
  }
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

export function joinFolds(target: Target, results: (TestedFold | string)[]): OutOfFold {
  const fitted = results.filter((result) => typeof result !== 'string')
  return {
    tested:
      fitted.length > 0
        ? joinTested(
            target,
            fitted.map(({ tested }) => tested)
          )
        : null,
    folds: fitted.map(({ tested, ...fold }) => ({ ...fold, testedRows: tested.rows.length })),
    failures: results.filter((result) => typeof result === 'string')
  }
}

/** Each fold's own part of the rows, in the order of `folds`. */
export function partsOf({ tested, folds }: OutOfFold): Tested[] {
  let end = 0
  return tested ? folds.map(({ testedRows }) => sliceTested(tested, end, (end += testedRows))) : []
}

/** A threshold changes no fit, so folds made without one serve every threshold. */
export function withThreshold(outOfFold: OutOfFold, { threshold, probability }: FitSettings): OutOfFold {
  const { tested } = outOfFold
  const applies =
    threshold !== null &&
    tested?.task === 'classify' &&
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

function lacking(tested: Tested, fittedTarget: FittedTarget): string[] {
  if (tested.task !== 'classify' || fittedTarget.task !== 'classify') return []
  return tested.classes.filter(
    (name, label) => !fittedTarget.classes.includes(name) && tested.actual.includes(label)
  )
}
