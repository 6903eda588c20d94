// The parts of a stored model's assessment. Each is computed when it is first asked for, and then kept in the library.
import { refusalFrom } from '#core/errors'
import { type Evaluation, type Evaluations, noEvaluations, type TestSet } from '#core/evaluate/evaluation'
import { hasStakes } from '#core/settings/settings'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import { decodeModelFile } from '#files/model-file/model-file'
import { assessModel, type SavedAssessment, savedParts } from '#operations/assess'
import { measureYardsticks } from '#operations/yardsticks'
import type { JobContext } from './context'
import { storedEvaluator, unlessDeferred } from './stored-evaluator'
import { hasTrainingData, storedResult } from './stored-model'

/** Fails with "no-folds" if cross-validation is on and no fold can be fitted. It can also fail with FOLDS_DEFERRED. */
export async function storedEvaluation(
  context: JobContext,
  modelId: number,
  testSet: TestSet
): Promise<Evaluation | null> {
  if (!hasTrainingData(context, modelId)) {
    const evaluations = await storedEvaluations(context, modelId)
    return evaluations[testSet]
  }
  const stored = context.library.models.result(modelId, 'evaluations')?.[testSet]
  if (stored) return stored
  const evaluator = await storedEvaluator(context, modelId)
  return evaluator.evaluation(testSet, (noFolds) => {
    throw refusalFrom(noFolds)
  })
}

/** An imported model has the evaluations in its file. While the folds are deferred, only the holdout's is given. */
export async function storedEvaluations(context: JobContext, modelId: number): Promise<Evaluations> {
  async function compute(): Promise<Evaluations> {
    if (!hasTrainingData(context, modelId))
      return decodeModelFile(context.library.models.file(modelId), 'in the library').scores ?? noEvaluations
    const evaluator = await storedEvaluator(context, modelId)
    return evaluator.evaluations()
  }
  const evaluations = await unlessDeferred(storedResult(context, modelId, 'evaluations', compute))
  return (
    evaluations ?? { holdout: await storedEvaluation(context, modelId, 'holdout'), crossValidation: null }
  )
}

export function storedYardsticks(context: JobContext, modelId: number): Promise<Yardsticks | null> {
  return storedResult(context, modelId, 'yardsticks', async () =>
    measureYardsticks(await storedEvaluator(context, modelId), context.work)
  )
}

/**
 * Returns the assessment that goes with an exported model. It has the scores, the yardsticks if the user has asked for
 * them before, and the worth if the model has stakes and its folds are not deferred.
 */
export async function storedAssessment(context: JobContext, modelId: number): Promise<SavedAssessment> {
  const { models } = context.library
  const known = savedParts({
    scores: await storedEvaluations(context, modelId),
    yardsticks: models.result(modelId, 'yardsticks') ?? undefined
  })
  if (!hasTrainingData(context, modelId) || !hasStakes(models.get(modelId).settings)) return known
  const evaluator = await storedEvaluator(context, modelId)
  const assessment = await unlessDeferred(assessModel(evaluator, { known, worth: true }, context.work))
  return assessment ? savedParts(assessment) : known
}
