import { MarginError } from '#core/errors'
import { type Curves, curvesOf } from '#core/evaluate/curves'
import { learningCurve } from '#core/evaluate/learning-curve'
import { tradeOffOf } from '#core/evaluate/threshold'
import { columnNamed } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { measureSegments } from '#operations/segments'
import { measureWorth } from '#operations/worth'
import type { Jobs } from '../job-types'
import {
  keptResult,
  rowsAreCurrent,
  storedEvaluation,
  storedEvaluations,
  storedEvaluator,
  storedTestPredictions
} from '../stored-evaluations'
import { keepYardsticks, storedYardsticks } from '../stored-yardsticks'

export const scoresJobs = {
  'scores.crossValidate': async ({ modelId }, context) => {
    await (await storedEvaluator(context, modelId, { foldsAsked: true })).outOfFold()
    return null
  },

  'scores.deferFolds': ({ modelId }, context) =>
    context.storeResult(modelId, 'folds cancelled', true).then(() => null),

  'scores.model': ({ modelId }, context) => storedEvaluations(context, modelId),

  'scores.source': ({ modelId, source }, context) => storedEvaluation(context, modelId, source),

  'scores.rows': async ({ modelId, source, actual, predicted }, context) => {
    if (!rowsAreCurrent(context, modelId)) {
      throw new MarginError(
        'other-rows',
        'The file has been read into other rows since this model was fitted. Fit again to see them.'
      )
    }
    const tested = await storedTestPredictions(context, modelId, source)
    if (!hasClasses(tested)) return new Int32Array(0)
    return tested.rows.filter((_, at) => tested.actual[at] === actual && tested.labels[at] === predicted)
  },

  'scores.curves': async ({ modelIds, source, className }, context) => {
    const curves: (Curves | null)[] = []
    for (const modelId of modelIds) {
      const tested = await storedTestPredictions(context, modelId, source)
      curves.push(tested && curvesOf(tested, className))
    }
    return curves
  },

  'scores.tradeOff': async ({ modelId }, context) => {
    const { threshold, calibration } = await context.model(modelId)
    const tested = await storedTestPredictions(context, modelId, 'crossValidation')
    if (!hasClasses(tested) || tested.classes.length !== 2 || !calibration !== !tested.probabilities)
      return null
    return tradeOffOf(tested, threshold)
  },

  'scores.worth': async ({ modelId }, context) =>
    measureWorth(await storedEvaluator(context, modelId), context.work),

  'scores.segments': async ({ modelId, source, column, yardsticks }, context) => {
    const evaluator = await storedEvaluator(context, modelId)
    const keep = yardsticks ? keepYardsticks(context, modelId, evaluator) : undefined
    return measureSegments(evaluator, columnNamed(evaluator.table, column), source, context.work, keep)
  },

  'scores.yardsticks': ({ modelId, compute }, context) =>
    compute
      ? storedYardsticks(context, modelId)
      : (context.library.models.result(modelId, 'yardsticks') ?? null),

  'scores.learningCurve': ({ modelId, compute }, context) =>
    compute
      ? keptResult(context, modelId, 'learning curve', async () =>
          learningCurve((await storedEvaluator(context, modelId)).plan, context.work)
        )
      : (context.library.models.result(modelId, 'learning curve') ?? null)
} satisfies Jobs
