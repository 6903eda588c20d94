// Jobs for the Compare tab: evaluating several models, testing the difference between two, and refitting on one split.
import type { Comparison, KnownEvaluations } from '#contract/compare'
import type { ModelSummary } from '#contract/models'
import { MarginError } from '#core/errors'
import { comparisonKey, predictTheSame, settingsLike } from '#core/evaluate/comparability'
import { dependenceOf } from '#core/evaluate/dependence'
import { disputesOf, testOnFolds, testOnHoldout } from '#core/evaluate/paired-tests'
import { withAddedFormulas } from '#core/formulas/compute'
import type { Model } from '#core/pipeline/model'
import { takenColumns } from '#core/settings/change'
import { carrySettingsTo } from '#core/settings/tuned'
import { fingerprint } from '#core/table/fingerprint'
import { formulasFor } from '#core/table/table'
import type { MetricName } from '#core/tasks/metrics'
import { stage, type Work } from '#core/work'
import { outputFormatDetails } from '#core/table/output-formats'
import { csvText } from '#files/write/csv'
import { writeSafely } from '#files/write-safely'
import type { Evaluator } from '#operations/evaluate'
import { compareOldAndNew } from '#operations/old-and-new'
import { trainModel } from '#operations/train'
import { describeDifferences } from '#presentation/comparison'
import { type EvaluatedModel, modelsTable } from '#presentation/models-table'
import { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { evaluationOnTestSet, storedEvaluations } from '../stored-evaluations'
import { storedEvaluator, unlessDeferred } from '../stored-evaluator'
import { hasTrainingData, loadModelAndTable, rowsAreCurrent } from '../stored-model'

/** A name of this length leaves room for " (again)". */
const LONGEST_NAME_STEM = 240

const noComparison: Comparison = { test: null, disputes: null }

/** Returns a context that reports its progress as one of `count` equal steps of the job. */
function contextForStep(context: JobContext, step: number, count: number, message: string): JobContext {
  return new JobContext(stage(context.work, step / count, (step + 1) / count, message), () => undefined)
}

async function evaluateEach(
  context: JobContext,
  modelIds: number[],
  onEvaluated?: (evaluations: KnownEvaluations) => void
): Promise<EvaluatedModel[]> {
  const { models } = context.library
  const evaluated: EvaluatedModel[] = []
  for (const [at, modelId] of modelIds.entries()) {
    const model = models.get(modelId)
    const stepContext = contextForStep(context, at, modelIds.length, `Scoring “${model.name}”`)
    const scores = await storedEvaluations(stepContext, modelId)
    evaluated.push({ ...model, scores })
    // The evaluations have been stored by now, unless the folds were deferred.
    onEvaluated?.({ modelId, scores, foldsDeferred: !models.result(modelId, 'evaluations') })
  }
  return evaluated
}

async function compareOnHoldout(
  first: Evaluator,
  second: Evaluator,
  metric: MetricName,
  work: Work
): Promise<Comparison> {
  const firstTested = await first.holdout()
  const secondTested = await second.holdout()
  if (!firstTested || !secondTested) return noComparison
  const dependence = dependenceOf(first.table, first.plan.settings, [firstTested, secondTested])
  const test = await testOnHoldout([firstTested, secondTested], metric, dependence, work)
  return { test, disputes: disputesOf(firstTested, secondTested) }
}

async function compareOnFolds(first: Evaluator, second: Evaluator, metric: MetricName): Promise<Comparison> {
  const firstFolds = await first.outOfFold()
  const secondFolds = await second.outOfFold()
  if (!firstFolds?.tested || !secondFolds?.tested) return noComparison
  const test = testOnFolds(firstFolds, secondFolds, metric)
  return test ? { test, disputes: disputesOf(firstFolds.tested, secondFolds.tested) } : noComparison
}

/** Fits a model's settings on this version of the data, with the target and split of the reference. */
async function fitLike(
  context: JobContext,
  model: ModelSummary,
  reference: ModelSummary,
  versionId: number
): Promise<Model> {
  const storedTable = await context.table(versionId)
  try {
    // The target and the split use the reference's formulas. The features use the model's formulas.
    const referenceTable = withAddedFormulas(storedTable, reference.formulas)
    const sharedFormulas = formulasFor(referenceTable, takenColumns(reference.settings))
    const table = withAddedFormulas(withAddedFormulas(storedTable, model.formulas), sharedFormulas)
    const settings = carrySettingsTo(table, settingsLike(model, reference))
    return await trainModel({ name: model.dataName, table }, settings, {
      engine: context.engine,
      work: context.work
    })
  } catch (error) {
    if (!(error instanceof MarginError) || error.code === 'cancelled') throw error
    throw new MarginError(error.code, `“${model.name}” cannot be fitted that way. ${error.message}`)
  }
}

export const compareJobs = {
  'compare.scores': async ({ modelIds }, context) => {
    for (const modelId of modelIds) {
      const stored = context.library.models.result(modelId, 'evaluations')
      const scores = stored ?? { holdout: await evaluationOnTestSet(context, modelId, 'holdout') }
      context.update({ modelId, scores })
    }
    await evaluateEach(context, modelIds, context.update)
    return null
  },

  'compare.pair': async ({ modelId, otherId, metric }, context) => {
    const { models } = context.library
    const differences = describeDifferences([models.get(modelId), models.get(otherId)])
    if (differences)
      throw new MarginError(
        'unlike-models',
        `These models have ${differences}, so they cannot be compared. Evaluate them again on one split.`
      )
    const first = await storedEvaluator(context, modelId)
    const second = await storedEvaluator(context, otherId)
    return {
      holdout: await compareOnHoldout(first, second, metric, context.work),
      crossValidation: (await unlessDeferred(compareOnFolds(first, second, metric))) ?? noComparison,
      rowsCurrent: rowsAreCurrent(context, modelId)
    }
  },

  'compare.elsewhere': ({ modelId }, context) => {
    const { models } = context.library
    const model = models.get(modelId)
    return models
      .saved()
      .filter((other) => other.datasetId !== model.datasetId && predictTheSame(model, other))
  },

  'compare.oldAndNew': async ({ modelId, olderId, metric }, context) => {
    const { name } = context.library.models.get(olderId)
    const older = hasTrainingData(context, olderId)
      ? await loadModelAndTable(context, olderId)
      : { model: await context.model(olderId), table: null }
    const newer = await storedEvaluator(context, modelId)
    const comparison = await compareOldAndNew({ ...older, name }, newer, metric, context.work)
    return { ...comparison, rowsCurrent: rowsAreCurrent(context, modelId) }
  },

  'compare.evaluateAgain': async ({ modelIds, referenceId, versionId }, context) => {
    const reference = context.library.models.get(referenceId)
    const wantedKey = comparisonKey({
      ...reference,
      settings: settingsLike(reference, reference),
      fingerprint: fingerprint(await context.table(versionId))
    })
    const originals = modelIds.map((modelId) => context.library.models.get(modelId))
    const incomparable = originals.filter((original) => comparisonKey(original) !== wantedKey)

    // All are fitted before any is saved, so that a failure or a cancel leaves the library as it was.
    const refits = new Map<ModelSummary, Model>()
    for (const [at, original] of incomparable.entries()) {
      const stepContext = contextForStep(context, at, incomparable.length, `Fitting “${original.name}”`)
      refits.set(original, await fitLike(stepContext, original, reference, versionId))
    }
    const newIds = new Map<ModelSummary, number>()
    for (const [original, model] of refits) {
      const name = `${original.name.slice(0, LONGEST_NAME_STEM)} (again)`
      const notes = `“${original.name}”, evaluated again with the target and split of “${reference.name}”.`
      const { id } = await context.storeModel({ name, notes, model }, { versionId, saved: true })
      newIds.set(original, id)
    }
    return originals.map((original) => newIds.get(original) ?? original.id)
  },

  'internal.exportComparison': async ({ modelIds, path }: { modelIds: number[]; path: string }, context) => {
    const [header, ...rows] = modelsTable(await evaluateEach(context, modelIds))
    const { dialect } = outputFormatDetails['excel-csv']
    return writeSafely(path, csvText({ names: header.map(String), batches: [rows] }, dialect))
  }
} satisfies Jobs
