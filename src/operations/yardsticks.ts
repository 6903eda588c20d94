// Yardsticks are reference learners: boosted trees and a linear model. This file evaluates them on the same rows as a
// model, and tests whether they differ from it.
import { joinFolds, type OutOfFold } from '#core/evaluate/cross-validation'
import { dependenceOf } from '#core/evaluate/dependence'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { testOnFolds, testOnHoldout } from '#core/evaluate/paired-tests'
import { measureFolds, measureHoldout, type TestSetResult } from '#core/evaluate/test-sets'
import type { FitPlan } from '#core/pipeline/fit'
import { foldSplits, type Split } from '#core/splits/split'
import type { TestPredictions } from '#core/tasks/test-predictions'
import { stage, unstoppable, type Work } from '#core/work'
import {
  testYardstick,
  type Yardstick,
  type YardstickName,
  yardstickNames,
  type Yardsticks
} from '#core/yardsticks/yardsticks'
import { withNotes } from '#presentation/evaluation-notes'
import { yardstickWords } from '#presentation/yardsticks'
import type { Evaluator } from './evaluate'

/** The yardsticks are tested on the model's holdout, or in its folds if it has no holdout. */
export async function yardstickTestSet(evaluator: Evaluator): Promise<TestSet> {
  return (await evaluator.holdout()) ? 'holdout' : 'crossValidation'
}

/** Returns the holdout split. Without a holdout, returns the splits of the folds in which the model could be fitted. */
async function yardstickSplits(evaluator: Evaluator): Promise<Split[]> {
  const { table, target, settings, trainingRows } = evaluator.plan
  const holdout = await evaluator.holdout()
  if (holdout) return [{ train: trainingRows, test: holdout.rows }]
  const outOfFold = await evaluator.outOfFold()
  if (!outOfFold?.tested) return []
  const splits = foldSplits(table, target, trainingRows, settings)
  return outOfFold.folds.map(({ index }) => splits[index])
}

/** Returns a yardstick's predictions for each of the model's splits, in order. Returns null if there are no splits. */
export async function predictByYardstick(
  name: YardstickName,
  evaluator: Evaluator,
  work: Work
): Promise<TestPredictions[] | null> {
  const { plan } = evaluator
  const splits = await yardstickSplits(evaluator)
  if (splits.length === 0) return null
  const fitting = unstoppable(stage(work, 0, 1, `Fitting ${yardstickWords(name, plan.target.task)}`))
  return evaluator.cachedYardstick(name, () => testYardstick(name, plan, splits, fitting))
}

/** A yardstick is never tuned or refitted, so its evaluation does not inherit these caveats from the model. */
function yardstickEvaluation({ testMetrics, warnings }: TestSetResult): Evaluation {
  return withNotes({ ...testMetrics, estimate: 'unseen', beforeRefit: false }, warnings)
}

async function compareOnHoldout(
  plan: FitPlan,
  modelPredictions: TestPredictions,
  yardstickPredictions: TestPredictions,
  work: Work
): Promise<Yardstick> {
  const scores = yardstickEvaluation(measureHoldout(plan, yardstickPredictions))
  const dependence = dependenceOf(plan.table, plan.settings, [modelPredictions, yardstickPredictions])
  const test = await testOnHoldout([modelPredictions, yardstickPredictions], scores.goal, dependence, work)
  return { scores, test }
}

function compareOnFolds(
  plan: FitPlan,
  modelFolds: OutOfFold,
  yardstickPredictions: TestPredictions[]
): Yardstick | null {
  const yardstickFolds = joinFolds(
    modelFolds.folds.map((fold, at) => ({
      ...fold,
      lacks: [],
      converged: true,
      tested: yardstickPredictions[at]
    }))
  )
  const result = measureFolds(plan, yardstickFolds)
  if (!result) return null
  const scores = yardstickEvaluation(result)
  return { scores, test: testOnFolds(modelFolds, yardstickFolds, scores.goal) }
}

/** Returns null if the model was tested on no rows. */
export async function measureYardsticks(evaluator: Evaluator, work: Work): Promise<Yardsticks | null> {
  const { plan } = evaluator
  const holdout = await evaluator.holdout()
  const outOfFold = holdout ? null : await evaluator.outOfFold()
  if (!holdout && !outOfFold?.tested) return null

  const yardsticks: Yardsticks = {
    testSet: holdout ? 'holdout' : 'crossValidation',
    linear: null,
    boostedTrees: null
  }
  for (const [at, name] of yardstickNames.entries()) {
    const step = unstoppable(stage(work, at / yardstickNames.length, (at + 1) / yardstickNames.length))
    const predictions = await predictByYardstick(name, evaluator, step)
    if (!predictions) continue
    if (holdout) yardsticks[name] = await compareOnHoldout(plan, holdout, predictions[0], stage(step, 1, 1))
    else if (outOfFold) yardsticks[name] = compareOnFolds(plan, outOfFold, predictions)
  }
  return yardsticks
}
