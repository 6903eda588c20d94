// Jobs that evaluate a stored model: its metrics, curves, thresholds, expected gain, segments and yardsticks.
import { MarginError } from '#core/errors'
import { type Curves, curvesOf } from '#core/evaluate/curves'
import type { TestSet } from '#core/evaluate/evaluation'
import { learningCurve } from '#core/evaluate/learning-curve'
import { isOnThresholdScale, tradeOffOf } from '#core/evaluate/threshold'
import { columnNamed } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import type { TestPredictions } from '#core/tasks/test-predictions'
import { measureSegments } from '#operations/segments'
import { measureWorth } from '#operations/worth'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { evaluationOnTestSet, storedEvaluations, storedYardsticks } from '../stored-evaluations'
import { storedEvaluator } from '../stored-evaluator'
import { rowsAreCurrent, storedResult } from '../stored-model'

async function testPredictions(
  context: JobContext,
  modelId: number,
  testSet: TestSet
): Promise<TestPredictions | null> {
  const evaluator = await storedEvaluator(context, modelId)
  return evaluator.testPredictions(testSet)
}

export const scoresJobs = {
  'scores.crossValidate': async ({ modelId }, context) => {
    const evaluator = await storedEvaluator(context, modelId, { foldsAsked: true })
    await evaluator.outOfFold()
    return null
  },

  'scores.deferFolds': async ({ modelId }, context) => {
    await context.storeResult(modelId, 'folds cancelled', true)
    return null
  },

  'scores.model': ({ modelId }, context) => storedEvaluations(context, modelId),

  'scores.source': ({ modelId, source }, context) => evaluationOnTestSet(context, modelId, source),

  'scores.rows': async ({ modelId, source, actual, predicted }, context) => {
    if (!rowsAreCurrent(context, modelId)) {
      throw new MarginError(
        'other-rows',
        'The dataset’s rows have changed since this model was fitted. Fit again to see them.'
      )
    }
    const tested = await testPredictions(context, modelId, source)
    if (!hasClasses(tested)) return new Int32Array(0)
    return tested.rows.filter((_, at) => tested.actual[at] === actual && tested.labels[at] === predicted)
  },

  'scores.curves': async ({ modelIds, source, className }, context) => {
    const curves: (Curves | null)[] = []
    for (const modelId of modelIds) {
      const tested = await testPredictions(context, modelId, source)
      curves.push(tested && curvesOf(tested, className))
    }
    return curves
  },

  'scores.tradeOff': async ({ modelId }, context) => {
    const model = await context.model(modelId)
    const tested = await testPredictions(context, modelId, 'crossValidation')
    if (!hasClasses(tested) || tested.classes.length !== 2 || !isOnThresholdScale(tested, model)) return null
    return tradeOffOf(tested, model.threshold)
  },

  'scores.worth': async ({ modelId }, context) =>
    measureWorth(await storedEvaluator(context, modelId), context.work),

  'scores.segments': async ({ modelId, source, column, yardsticks }, context) => {
    const evaluator = await storedEvaluator(context, modelId)
    const options = {
      column: columnNamed(evaluator.table, column),
      testSet: source,
      withYardsticks: yardsticks
    }
    return measureSegments(evaluator, options, context.work)
  },

  'scores.yardsticks': ({ modelId, compute }, context) => {
    if (compute) return storedYardsticks(context, modelId)
    return context.library.models.result(modelId, 'yardsticks') ?? null
  },

  'scores.learningCurve': ({ modelId, compute }, context) => {
    if (!compute) return context.library.models.result(modelId, 'learning curve') ?? null
    return storedResult(context, modelId, 'learning curve', async () => {
      const { plan } = await storedEvaluator(context, modelId)
      return learningCurve(plan, context.work)
    })
  }
} satisfies Jobs
