// A yardstick is a reference model of another kind: a linear model or boosted trees. It is trained and tested on the
// same rows as the SVM, to show how good the SVM is by comparison. The fitted yardstick is then discarded.
import type { Evaluation, TestSet } from '../evaluate/evaluation'
import type { PairedTest } from '../evaluate/paired-tests'
import { bestThreshold } from '../evaluate/threshold'
import { isTermKind } from '../features/terms'
import type { Transform } from '../features/transform'
import type { FitPlan } from '../pipeline/fit'
import { mapFolds } from '../pipeline/folds'
import { goalOf, targetShapeOf } from '../settings/goal'
import { badSettings } from '../settings/settings'
import { isProse, withWords } from '../settings/text-defaults'
import { foldSplits, type Split, stratifiedSample } from '../splits/split'
import { columnsNamed } from '../table/table'
import { hasClasses, needsTarget } from '../tasks/by-task'
import { joinPredictions } from '../tasks/predictions'
import { testPredictionsOf } from '../tasks/tasks'
import { relabelAtThreshold, type TestPredictions } from '../tasks/test-predictions'
import { stage, type Work } from '../work'
import { boostedTrees } from './boosted-trees'
import type { Examples, Learner, PathFitter } from './learner'
import { linearModel } from './linear-model'
import { totalLoss } from './loss'
import { fitTargetCoding, type TargetCoding } from './target-coding'

export const yardstickNames = ['linear', 'boostedTrees'] as const
export type YardstickName = (typeof yardstickNames)[number]

export interface Yardstick {
  scores: Evaluation
  /** The significance test of the model against this yardstick. The model is the first of the pair. */
  test: PairedTest | null
}

export interface Yardsticks extends Record<YardstickName, Yardstick | null> {
  testSet: TestSet
}

const learners: Record<YardstickName, Learner> = { linear: linearModel, boostedTrees }

export const MAX_YARDSTICK_ROWS = 200_000
const FOLD_COUNT = 5
/** Tuning uses as many of the folds as it takes to test on `TUNING_ROWS` rows, up to this limit. */
const MAX_TUNING_FOLDS = 3
const TUNING_ROWS = 600
const TUNING_PROGRESS_SHARE = 0.7

/** A learner's settings after tuning: one of its paths, and the step at which to stop. */
interface PathChoice {
  fitPath: PathFitter
  step: number
}

/**
 * Returns the model's own text transforms, plus word transforms for any prose column that the model reads as a
 * category.
 */
function termsFor({ table, settings }: FitPlan): Transform[] {
  const { features, transforms } = settings
  const modelTerms = transforms.filter(({ kind, column }) => isTermKind(kind) && features.includes(column))
  const prose = columnsNamed(table, features)
    .filter(isProse)
    .map(({ name }) => name)
  return withWords(modelTerms, prose)
}

/** Adds up the folds' losses at each step. A fold whose path ended early keeps its last loss. */
function sumByStep(lossesByFold: number[][]): number[] {
  const length = Math.max(0, ...lossesByFold.map((losses) => losses.length))
  return Array.from({ length }, (_, step) =>
    lossesByFold.reduce((sum, losses) => sum + losses[Math.min(step, losses.length - 1)], 0)
  )
}

/** Finds the path and step with the lowest test loss over the folds. */
async function tuneLearner(
  { paths, mayImprove }: Learner,
  folds: Examples[],
  coding: TargetCoding,
  work: Work
): Promise<PathChoice> {
  let best = { fitPath: paths[0], step: 0, loss: Infinity }
  for (const [pathIndex, fitPath] of paths.entries()) {
    const lossesByFold: number[][] = []
    for (const [fold, examples] of folds.entries()) {
      work.report({ message: '', fraction: (pathIndex + fold / folds.length) / paths.length })
      const testAnswers = coding.encode(examples.test)
      const losses: number[] = []
      await fitPath(examples, work, (outputs) => {
        losses.push(totalLoss(testAnswers, outputs))
        return mayImprove(losses)
      })
      lossesByFold.push(losses)
    }
    for (const [step, loss] of sumByStep(lossesByFold).entries()) {
      if (loss < best.loss) best = { fitPath, step, loss }
    }
  }
  return best
}

/** Fits the chosen path up to the chosen step, and returns that step's outputs for the test rows. */
async function fitOutputs(choice: PathChoice, examples: Examples, work: Work): Promise<Float64Array> {
  let lastOutputs: Float64Array = new Float64Array(0)
  await choice.fitPath(examples, work, (outputs, step) => {
    lastOutputs = outputs
    return step < choice.step
  })
  return lastOutputs
}

/** Tunes and fits on the split's training rows alone, and predicts its test rows. */
async function testSplit(
  learner: Learner,
  plan: FitPlan,
  split: Split,
  work: Work
): Promise<TestPredictions> {
  const { table, target, settings } = plan
  if (!needsTarget(target)) throw badSettings('Yardsticks need a target, and finding unusual rows has none.')
  const goal = goalOf(settings, targetShapeOf(target))
  const terms = termsFor(plan)
  const train = stratifiedSample(target, split.train, MAX_YARDSTICK_ROWS, settings.seed)
  const coding = fitTargetCoding(target, train, goal)
  const examplesOf = (rows: Split): Examples => ({
    table,
    features: settings.features,
    terms,
    train: rows.train,
    test: rows.test,
    answers: coding.encode(rows.train)
  })

  const tuningFoldCount = Math.min(MAX_TUNING_FOLDS, Math.ceil((FOLD_COUNT * TUNING_ROWS) / train.length))
  const folds = foldSplits(table, target, train, { ...settings, folds: FOLD_COUNT }).slice(-tuningFoldCount)
  const choice = await tuneLearner(
    learner,
    folds.map(examplesOf),
    coding,
    stage(work, 0, TUNING_PROGRESS_SHARE)
  )
  async function predict(rows: Split): Promise<TestPredictions> {
    const outputs = await fitOutputs(choice, examplesOf(rows), work)
    return testPredictionsOf(target, rows.test, coding.decode(outputs))
  }
  const predictions = await predict({ train, test: split.test })

  // Predicting the most likely class does not maximise F1 or MCC, so for two classes choose a threshold on the folds.
  const needsThreshold = (goal === 'f1' || goal === 'mcc') && folds.length > 0
  if (!needsThreshold || !hasClasses(predictions) || predictions.classes.length !== 2) return predictions
  const outOfFold = joinPredictions(
    await mapFolds(folds, stage(work, TUNING_PROGRESS_SHARE, 1), null, predict)
  )
  return hasClasses(outOfFold)
    ? relabelAtThreshold(predictions, bestThreshold(outOfFold, goal) ?? 0.5)
    : predictions
}

/** Returns a yardstick's predictions for each split's test rows. */
export function testYardstick(
  name: YardstickName,
  plan: FitPlan,
  splits: Split[],
  work: Work
): Promise<TestPredictions[]> {
  return mapFolds(splits, work, null, (split, _fold, foldWork) =>
    testSplit(learners[name], plan, split, foldWork)
  )
}
