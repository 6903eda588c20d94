import { MarginError } from '#core/errors'
import { type Curves, curvesOf } from '#core/evaluate/curves'
import { learningCurve } from '#core/evaluate/learning-curve'
import { tradeOffOf } from '#core/evaluate/threshold'
import { goalOf, shapeOf } from '#core/settings/goal'
import { affecting, pickSettings, settingsKey } from '#core/settings/settings'
import { hasClasses } from '#core/tasks/by-task'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import { measureYardsticks } from '#operations/yardsticks'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import {
  keptResult,
  rowsAreCurrent,
  storedEvaluation,
  storedEvaluations,
  storedEvaluator,
  storedTested
} from '../stored-evaluations'

async function yardsticksOf(context: JobContext, modelId: number): Promise<Yardsticks | null> {
  const evaluator = await storedEvaluator(context, modelId)
  const { settings, target, table } = evaluator.plan
  const shared = pickSettings(settings, [
    ...affecting('target', 'holdout', 'folds'),
    'features',
    'positive',
    'weightBy'
  ])
  const key = `${context.library.models.get(modelId).versionId} ${goalOf(settings, shapeOf(target))} ${settingsKey(shared)}`
  const bytes = (): number => 8 * table.rowCount * (3 + (hasClasses(target) ? target.classes.length : 0))
  return measureYardsticks(evaluator, context.work, (name, compute) =>
    context.cache.get(`${name} ${key}`, compute, bytes)
  )
}

export const scoresJobs = {
  'scores.model': ({ modelId }, context) => storedEvaluations(context, modelId),

  'scores.source': ({ modelId, source }, context) => storedEvaluation(context, modelId, source),

  'scores.rows': async ({ modelId, source, actual, predicted }, context) => {
    if (!rowsAreCurrent(context, modelId)) {
      throw new MarginError(
        'other-rows',
        'The file has been read into other rows since this model was fitted. Fit again to see them.'
      )
    }
    const tested = await storedTested(context, modelId, source)
    if (!hasClasses(tested)) return new Int32Array(0)
    return tested.rows.filter((_, at) => tested.actual[at] === actual && tested.labels[at] === predicted)
  },

  'scores.curves': async ({ modelIds, source, className }, context) => {
    const curves: (Curves | null)[] = []
    for (const modelId of modelIds) {
      const tested = await storedTested(context, modelId, source)
      curves.push(tested && curvesOf(tested, className))
    }
    return curves
  },

  'scores.tradeOff': async ({ modelId }, context) => {
    const { threshold, calibration } = await context.model(modelId)
    const tested = await storedTested(context, modelId, 'crossValidation')
    if (!hasClasses(tested) || tested.classes.length !== 2 || !calibration !== !tested.probabilities)
      return null
    return tradeOffOf(tested, threshold)
  },

  'scores.yardsticks': ({ modelId, compute }, context) =>
    compute
      ? keptResult(context, modelId, 'yardsticks', () => yardsticksOf(context, modelId))
      : (context.library.models.result(modelId, 'yardsticks') ?? null),

  'scores.learningCurve': ({ modelId, compute }, context) =>
    compute
      ? keptResult(context, modelId, 'learning curve', async () =>
          learningCurve((await storedEvaluator(context, modelId)).plan, context.work)
        )
      : (context.library.models.result(modelId, 'learning curve') ?? null)
} satisfies Jobs
