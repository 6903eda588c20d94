import { MarginError } from '#core/errors'
import { type Curves, curvesOf } from '#core/evaluate/curves'
import { noFoldsNote } from '#core/evaluate/design-notes'
import { learningCurve } from '#core/evaluate/learning-curve'
import { tradeOffOf, withOwnThreshold } from '#core/evaluate/threshold'
import type { Jobs } from '../job-types'
import { storeDraft } from '../store-draft'
import {
  keptResult,
  rowsAreCurrent,
  storedEvaluation,
  storedEvaluations,
  storedOutOfFold,
  storedPlan,
  storedTested,
  versionOf
} from '../stored-scores'

export const scoresJobs = {
  'scores.model': ({ modelId }, context) => storedEvaluations(context, modelId),

  'scores.source': async ({ modelId, source }, context) => {
    const scores = await storedEvaluation(context, modelId, source)
    const failed = !scores && source === 'crossValidation' && (await storedOutOfFold(context, modelId))
    if (!failed) return scores
    const { code, message, remedies } = noFoldsNote(failed)
    throw new MarginError(code, message, { remedies })
  },

  'scores.rows': async ({ modelId, source, actual, predicted }, context) => {
    if (!rowsAreCurrent(context, modelId)) {
      throw new MarginError(
        'other-rows',
        'The file has been read into other rows since this model was fitted. Fit again to see them.'
      )
    }
    const tested = await storedTested(context, modelId, source)
    if (tested?.task !== 'classify') return new Int32Array(0)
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
    if (tested?.task !== 'classify' || tested.classes.length !== 2 || !calibration !== !tested.probabilities)
      return null
    return tradeOffOf(tested, threshold)
  },

  'scores.setThreshold': async ({ modelId, threshold }, context) => {
    const model = await withOwnThreshold(
      await storedPlan(context, modelId),
      await context.model(modelId),
      threshold,
      context.work
    )
    const { warmStarted } = context.library.models.get(modelId)
    return storeDraft(context, versionOf(context, modelId), model, warmStarted)
  },

  'scores.learningCurve': ({ modelId, compute }, context) =>
    compute
      ? keptResult(context, modelId, 'learning curve', async () =>
          learningCurve(await storedPlan(context, modelId), context.work)
        )
      : (context.library.models.result(modelId, 'learning curve') ?? null)
} satisfies Jobs
