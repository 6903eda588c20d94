import type { Comparison, KnownEvaluations } from '#contract/compare'
import type { ModelSummary } from '#contract/models'
import { MarginError } from '#core/errors'
import { comparisonKey, predictTheSame, settingsLike } from '#core/evaluate/comparability'
import { dependenceOf } from '#core/evaluate/dependence'
import type { Evaluations } from '#core/evaluate/evaluation'
import { disputesOf, testOnFolds, testOnHoldout } from '#core/evaluate/paired-tests'
import { includingFormulas } from '#core/formulas/compute'
import type { Model } from '#core/pipeline/model'
import { takenColumns } from '#core/settings/change'
import { carriedTo } from '#core/settings/tuned'
import { fingerprint } from '#core/table/fingerprint'
import { formulasFor } from '#core/table/table'
import type { MetricName } from '#core/tasks/metrics'
import { stage, type Work } from '#core/work'
import { writeRows } from '#files/write/write-rows'
import type { Evaluator } from '#operations/evaluate'
import { compareOldAndNew } from '#operations/old-and-new'
import { trainModel } from '#operations/train'
import { describeDifferences } from '#presentation/comparison'
import { type EvaluatedModel, modelsTable } from '#presentation/models-table'
import { JobContext } from '../context'
import type { Jobs } from '../job-types'
import {
  fittedModel,
  rowsAreCurrent,
  storedEvaluation,
  storedEvaluations,
  storedEvaluator,
  unlessDeferred
} from '../stored-evaluations'

const nothing: Comparison = { test: null, disputes: null }

/** One model's share of the progress of a job over several. */
function shareOf(context: JobContext, place: number, count: number, message: string): JobContext {
  return new JobContext(stage(context.work, place / count, (place + 1) / count, message), () => undefined)
}

async function scoreEach(
  context: JobContext,
  modelIds: number[],
  onScored?: (scored: KnownEvaluations) => void
): Promise<EvaluatedModel[]> {
  const scored: EvaluatedModel[] = []
  for (const [place, modelId] of modelIds.entries()) {
    const model = context.library.models.get(modelId)
    const scores = await storedEvaluations(
      shareOf(context, place, modelIds.length, `Scoring “${model.name}”`),
      modelId
    )
    scored.push({ ...model, scores })
    onScored?.({ modelId, scores, foldsDeferred: !context.library.models.result(modelId, 'evaluations') })
  }
  return scored
}

async function onHoldout(
  own: Evaluator,
  other: Evaluator,
  metric: MetricName,
  work: Work
): Promise<Comparison> {
  const first = await own.holdout()
  const second = await other.holdout()
  if (!first || !second) return nothing
  return {
    test: await testOnHoldout(
      first,
      second,
      metric,
      dependenceOf(own.table, own.plan.settings, [first, second]),
      work
    ),
    disputes: disputesOf(first, second)
  }
}

async function onFolds(own: Evaluator, other: Evaluator, metric: MetricName): Promise<Comparison> {
  const first = await own.outOfFold()
  const second = await other.outOfFold()
  const test = first && second && testOnFolds(first, second, metric)
  return test && first.tested && second.tested
    ? { test, disputes: disputesOf(first.tested, second.tested) }
    : nothing
}

async function fitLike(
  context: JobContext,
  own: ModelSummary,
  reference: ModelSummary,
  versionId: number
): Promise<Model> {
  const table = await context.table(versionId)
  try {
    // The target and the split are as the reference has them, and the features as the model has.
    const shared = formulasFor(includingFormulas(table, reference.formulas), takenColumns(reference.settings))
    const data = {
      name: own.dataName,
      table: includingFormulas(includingFormulas(table, own.formulas), shared)
    }
    const settings = carriedTo(data.table, settingsLike(own, reference))
    return await trainModel(data, settings, context.engine, context.work)
  } catch (error) {
    if (!(error instanceof MarginError) || error.code === 'cancelled') throw error
    throw new MarginError(error.code, `“${own.name}” cannot be fitted that way. ${error.message}`)
  }
}

export const compareJobs = {
  'compare.scores': async ({ modelIds }, context) => {
    const kept = (modelId: number): Evaluations | undefined =>
      context.library.models.result(modelId, 'evaluations')
    for (const modelId of modelIds)
      context.update({
        modelId,
        scores: kept(modelId) ?? { holdout: await storedEvaluation(context, modelId, 'holdout') }
      })
    await scoreEach(context, modelIds, context.update)
    return null
  },

  'compare.pair': async ({ modelId, otherId, metric }, context) => {
    const unlike = describeDifferences([
      context.library.models.get(modelId),
      context.library.models.get(otherId)
    ])
    if (unlike)
      throw new MarginError(
        'unlike-models',
        `These models have ${unlike}, so they cannot be compared. Evaluate them again on one split.`
      )
    const own = await storedEvaluator(context, modelId)
    const other = await storedEvaluator(context, otherId)
    return {
      holdout: await onHoldout(own, other, metric, context.work),
      crossValidation: (await unlessDeferred(onFolds(own, other, metric))) ?? nothing,
      rowsCurrent: rowsAreCurrent(context, modelId)
    }
  },

  'compare.elsewhere': ({ modelId }, { library: { models } }) => {
    const own = models.get(modelId)
    return models.saved().filter((other) => other.datasetId !== own.datasetId && predictTheSame(own, other))
  },

  'compare.oldAndNew': async ({ modelId, olderId, metric }, context) => {
    const { name, versionId } = context.library.models.get(olderId)
    const older =
      versionId === null
        ? { model: await context.model(olderId), table: null }
        : await fittedModel(context, olderId)
    const newer = await storedEvaluator(context, modelId)
    return {
      ...(await compareOldAndNew({ ...older, name }, newer, metric, context.work)),
      rowsCurrent: rowsAreCurrent(context, modelId)
    }
  },

  'compare.evaluateAgain': async ({ modelIds, referenceId, versionId }, context) => {
    const reference = context.library.models.get(referenceId)
    const wanted = comparisonKey({
      ...reference,
      settings: settingsLike(reference, reference),
      fingerprint: fingerprint(await context.table(versionId))
    })
    const models = modelIds.map((modelId) => context.library.models.get(modelId))
    const unlike = models.filter((model) => comparisonKey(model) !== wanted)
    // All are fitted before any is saved, so that a failure or a cancel leaves the library as it was.
    const fitted: Model[] = []
    for (const [place, own] of unlike.entries()) {
      const share = shareOf(context, place, unlike.length, `Fitting “${own.name}”`)
      fitted.push(await fitLike(share, own, reference, versionId))
    }
    const ids = new Map<ModelSummary, number>()
    for (const [place, model] of fitted.entries()) {
      const name = `${unlike[place].name.slice(0, 240)} (again)`
      const notes = `“${unlike[place].name}”, evaluated again with the target and split of “${reference.name}”.`
      const stored = await context.storeModel({ name, notes, model }, { versionId, saved: true })
      ids.set(unlike[place], stored.id)
    }
    return models.map((model) => ids.get(model) ?? model.id)
  },

  'internal.exportComparison': async ({ modelIds, path }: { modelIds: number[]; path: string }, context) =>
    writeRows(path, 'excel-csv', [modelsTable(await scoreEach(context, modelIds))])
} satisfies Jobs
