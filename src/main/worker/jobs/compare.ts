import type { Comparison, KnownScores } from '#contract/compare'
import type { ModelSummary, StoredFacts } from '#contract/models'
import { MarginError } from '#core/errors'
import { dependenceOf } from '#core/evaluate/evaluation'
import { describeUnlikeness, likenessOf, settingsLike } from '#core/evaluate/likeness'
import type { MetricName } from '#core/evaluate/metrics'
import { modelsSheet, type ScoredModel } from '#core/evaluate/models-sheet'
import { disputesOf, testOnFolds, testOnHoldout } from '#core/evaluate/paired-tests'
import type { ModelScores } from '#core/evaluate/scores'
import { modelFacts } from '#core/model/facts'
import { fingerprint } from '#core/model/fingerprint'
import { fitModel } from '#core/model/fit'
import type { Model } from '#core/model/model'
import { stage } from '#core/work'
import { carriedTo } from '#core/tune/tuned'
import { encodeModelFile } from '#files/model-file/model-file'
import { writeRows } from '#files/write/write-rows'
import { summaryOf } from '../../store/model-summary'
import { JobContext } from '../context'
import type { Jobs } from '../job-types'
import {
  rowsAreCurrent,
  type ScoringContext,
  storedHoldout,
  storedOutOfFold,
  storedScores,
  storedSourceScores,
  storedTrial
} from '../stored-scores'

const nothing: Comparison = { test: null, disputes: null }

function summary({ library }: ScoringContext, modelId: number): ModelSummary {
  return summaryOf(library.models.get(modelId))
}

/** One model's share of the progress of a job over several. */
function shareOf(context: ScoringContext, place: number, count: number, message: string): ScoringContext {
  return new JobContext(stage(context.work, place / count, (place + 1) / count, message), () => undefined)
}

async function scoreEach(
  context: ScoringContext,
  modelIds: number[],
  onScored?: (scored: KnownScores) => void
): Promise<ScoredModel[]> {
  const scored: ScoredModel[] = []
  for (const [place, modelId] of modelIds.entries()) {
    const model = summary(context, modelId)
    const scores = await storedScores(
      shareOf(context, place, modelIds.length, `Scoring “${model.name}”`),
      modelId
    )
    scored.push({ ...model, scores })
    onScored?.({ modelId, scores })
  }
  return scored
}

async function onHoldout(context: ScoringContext, modelId: number, otherId: number): Promise<Comparison> {
  const [first, second] = [await storedHoldout(context, modelId), await storedHoldout(context, otherId)]
  if (!first || !second) return nothing
  return {
    test: testOnHoldout(first, second, dependenceOf(await storedTrial(context, modelId), first)),
    disputes: disputesOf(first, second)
  }
}

async function onFolds(
  context: ScoringContext,
  modelId: number,
  otherId: number,
  metric: MetricName
): Promise<Comparison> {
  const [first, second] = [await storedOutOfFold(context, modelId), await storedOutOfFold(context, otherId)]
  const test = first && second && testOnFolds(first, second, metric)
  return test && first.tested && second.tested
    ? { test, disputes: disputesOf(first.tested, second.tested) }
    : nothing
}

async function fitLike(
  context: ScoringContext,
  own: ModelSummary,
  reference: ModelSummary,
  versionId: number
): Promise<Model> {
  const data = { name: own.dataName, table: await context.table(versionId) }
  try {
    return await fitModel(
      data,
      carriedTo(data.table, settingsLike(own, reference)),
      context.engine,
      context.work,
      {
        now: () => performance.now()
      }
    )
  } catch (error) {
    if (!(error instanceof MarginError) || error.code === 'cancelled') throw error
    throw new MarginError(error.code, `“${own.name}” cannot be fitted that way. ${error.message}`)
  }
}

export const compareJobs = {
  'compare.scores': async ({ modelIds }, context) => {
    const kept = (modelId: number): ModelScores | undefined =>
      context.library.models.result(modelId, 'scores') as ModelScores | undefined
    for (const modelId of modelIds)
      context.update({
        modelId,
        scores: kept(modelId) ?? { holdout: await storedSourceScores(context, modelId, 'holdout') }
      })
    await scoreEach(context, modelIds, context.update)
    return null
  },

  'compare.pair': async ({ modelId, otherId, metric }, context) => {
    const unlike = describeUnlikeness([summary(context, modelId), summary(context, otherId)])
    if (unlike)
      throw new MarginError(
        'unlike-models',
        `These models have ${unlike}, so they cannot be compared. Evaluate them again on one split.`
      )
    return {
      holdout: await onHoldout(context, modelId, otherId),
      crossValidation: await onFolds(context, modelId, otherId, metric),
      rowsCurrent: rowsAreCurrent(context, modelId)
    }
  },

  'compare.evaluateAgain': async ({ modelIds, referenceId, versionId }, context) => {
    const reference = summary(context, referenceId)
    const wanted = likenessOf({
      ...reference,
      settings: settingsLike(reference, reference),
      fingerprint: fingerprint(await context.table(versionId))
    })
    const models = modelIds.map((modelId) => summary(context, modelId))
    const unlike = models.filter((model) => likenessOf(model) !== wanted)
    // All are fitted before any is saved, so that a failure or a cancel leaves the library as it was.
    const fitted: Model[] = []
    for (const [place, own] of unlike.entries())
      fitted.push(
        await fitLike(
          shareOf(context, place, unlike.length, `Fitting “${own.name}”`),
          own,
          reference,
          versionId
        )
      )
    const ids = new Map<ModelSummary, number>()
    for (const [place, model] of fitted.entries()) {
      const about = {
        name: `${unlike[place].name.slice(0, 240)} (again)`,
        notes: `“${unlike[place].name}”, evaluated again with the target and split of “${reference.name}”.`
      }
      const facts: StoredFacts = { ...modelFacts(model), warmStarted: false }
      const stored = await context.storeModel(
        { ...about, versionId, saved: true, summary: facts },
        encodeModelFile({ ...about, model })
      )
      ids.set(unlike[place], stored.id)
    }
    return models.map((model) => ids.get(model) ?? model.id)
  },

  'internal.exportComparison': async ({ modelIds, path }: { modelIds: number[]; path: string }, context) =>
    writeRows(path, 'excel-csv', [modelsSheet(await scoreEach(context, modelIds))])
} satisfies Jobs
