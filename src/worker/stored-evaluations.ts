// Evaluations and yardsticks for a model in the library. The pair of evaluations and the yardsticks are stored once
// computed. A single evaluation and the expected gain are recomputed from cached predictions.
import { refusalFrom } from '#core/errors'
import { type Evaluation, type Evaluations, noEvaluations, type TestSet } from '#core/evaluate/evaluation'
import { hasStakes } from '#core/settings/settings'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import { decodeModelFile } from '#files/model-file/model-file'
import { assessModel, type SavedAssessment, savedParts } from '#operations/assess'
import { measureYardsticks } from '#operations/yardsticks'
import { type JobContext, LIBRARY_FILE_LABEL } from './context'
import { storedEvaluator, unlessDeferred } from './stored-evaluator'
import { hasTrainingData, storedResult } from './stored-model'

/**
 * Returns the evaluation on one test set, or null if that test set is off. For cross-validation, fails with "no-folds"
 * if no fold can be fitted, and with FOLDS_DEFERRED while the folds are deferred.
 */
export async function evaluationOnTestSet(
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
  return evaluator.evaluation(testSet, (warning) => {
    throw refusalFrom(warning)
  })
}

/**
 * Returns the holdout and cross-validation evaluations. For an imported model, they come from its file. While the folds
 * are deferred, returns only the holdout evaluation.
 */
export async function storedEvaluations(context: JobContext, modelId: number): Promise<Evaluations> {
  async function compute(): Promise<Evaluations> {
    if (!hasTrainingData(context, modelId))
      return decodeModelFile(context.library.models.file(modelId), LIBRARY_FILE_LABEL).scores ?? noEvaluations
    const evaluator = await storedEvaluator(context, modelId)
    return evaluator.evaluations()
  }
  const evaluations = await unlessDeferred(storedResult(context, modelId, 'evaluations', compute))
  return (
    evaluations ?? { holdout: await evaluationOnTestSet(context, modelId, 'holdout'), crossValidation: null }
  )
}

export function storedYardsticks(context: JobContext, modelId: number): Promise<Yardsticks | null> {
  return storedResult(context, modelId, 'yardsticks', async () =>
    measureYardsticks(await storedEvaluator(context, modelId), context.work)
  )
}

/**
 * Returns the assessment to export with a model. It has the evaluations, and the yardsticks if they are already stored.
 * It also has the expected gain, if a benefit or capacity is set and the folds are not deferred.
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
