// Jobs that measure features: relevance to the target, importance and effects in a model, and how many to keep.
import type { ModelImportance } from '#contract/features'
import type { CheckedInput } from '#contract/index'
import { type Effect, measureEffects } from '#core/explain/effects'
import { heldOutFits } from '#core/explain/held-out-fits'
import { type Importance, permutationImportance } from '#core/explain/importance'
import { featureShares, learntCurveOf } from '#core/explain/learnt-features'
import { preparedColumnNames } from '#core/features/preparation'
import { planFit } from '#core/pipeline/fit'
import { rankFeatures } from '#core/pipeline/select'
import { rankByRelevance, type RelevanceRanking } from '#core/relevance/relevance'
import { featureCurve } from '#core/search/feature-curve'
import { goalOf, targetShapeOf } from '#core/settings/goal'
import { settingsKey } from '#core/settings/settings'
import { holdoutSplit } from '#core/splits/split'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { readTarget } from '#core/tasks/tasks'
import { unstoppable } from '#core/work'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { storedEvaluator } from '../stored-evaluator'

// Estimated sizes in bytes, for the cache's memory limit.
const RANKED_COLUMN_BYTES = 100
const EFFECT_BYTES = 4000

/** Ranks the columns by their relevance on the training rows. The ranking is cached, so it must not be changed. */
export function trainingRelevance(
  input: CheckedInput<'features.relevance'>,
  context: JobContext
): Promise<RelevanceRanking> {
  const { versionId } = input
  const rank = async (): Promise<RelevanceRanking> => {
    const table = await context.table(versionId)
    const target = readTarget(table, { ...input, positive: null })
    const columns = table.columns.filter(({ name }) => name !== target.name)
    return rankByRelevance(
      columns,
      { table, target, rows: holdoutSplit(table, target, input).train },
      context.work
    )
  }
  const key = `relevance ${versionId} ${settingsKey(input)}`
  return context.cache.get(key, rank, ({ columns }) => RANKED_COLUMN_BYTES * columns.length)
}

async function measureImportance(
  { modelId, everyFeature }: CheckedInput<'features.importance'>,
  context: JobContext<ModelImportance>
): Promise<ModelImportance> {
  const stored = context.library.models.result(modelId, 'importance')
  if (stored && (stored.unmeasured === 0 || !everyFeature)) return stored

  const { work } = context
  const { plan, model } = await storedEvaluator(context, modelId)
  const { table, target, trainingRows, settings } = plan
  const features = model.preparation.features.map(({ name }) => name)
  // With the method 'top', `rankFeatures` returns all features in order of relevance and ignores `count`.
  const byRelevance = { method: 'top', count: 1 } as const
  const names = await rankFeatures(plan, trainingRows, { ...settings, features, select: byRelevance }, work)
  const fits = await heldOutFits(plan, model, work)
  const foldCount = plan.holdoutRows.length > 0 ? null : fits.length
  const options = {
    metric: goalOf(settings, targetShapeOf(target)),
    everyFeature,
    names,
    seed: settings.seed
  }
  const update = (soFar: Importance): void => context.update({ ...soFar, folds: foldCount })
  const measured = await permutationImportance(
    { table, target },
    fits,
    { ...options, onUpdate: update },
    work
  )
  const importance = { ...measured, folds: foldCount }
  if (!work.stopping) await context.storeResult(modelId, 'importance', importance)
  return importance
}

function effectsOfModel(
  { modelId, names }: CheckedInput<'features.effects'>,
  context: JobContext
): Promise<Effect[]> {
  const measure = async (): Promise<Effect[]> => {
    const evaluator = await storedEvaluator(context, modelId)
    const { plan, model } = evaluator
    // Without probabilities, a two-class model's scores are mapped through a sigmoid. It is fitted to the holdout or
    // out-of-fold predictions.
    const needsSigmoid = !model.calibration && positiveClassOf(model.fittedTarget) !== null
    let testPredictions = null
    if (needsSigmoid)
      testPredictions = (await evaluator.holdout()) ?? (await evaluator.testPredictions('crossValidation'))
    return measureEffects({ ...plan, model }, { names, tested: testPredictions }, unstoppable(context.work))
  }
  const key = `effects ${modelId} ${JSON.stringify(names)}`
  return context.cache.get(key, measure, (effects) => EFFECT_BYTES * effects.length)
}

export const featuresJobs = {
  'features.relevance': trainingRelevance,
  'features.importance': measureImportance,
  'features.effects': effectsOfModel,
  'features.scales': async ({ modelId }, context) => {
    const { preparation } = await context.model(modelId)
    const scales = preparation.features.flatMap((feature) => feature.scales ?? [])
    return preparedColumnNames(preparation)
      .map((name, column) => ({ name, scale: scales[column] ?? 1 }))
      .sort((a, b) => b.scale - a.scale)
  },
  'features.shares': async ({ modelId }, context) => featureShares(await context.model(modelId)) ?? [],
  'features.learntCurve': async ({ modelId, name, label }, context) =>
    learntCurveOf(await context.model(modelId), name, label),
  'features.curve': async ({ versionId, settings, method }, context) => {
    const plan = planFit(await context.table(versionId), settings, context.engine)
    const choice = { method, metric: goalOf(plan.settings, targetShapeOf(plan.target)) }
    return featureCurve(plan, choice, context.work, context.update)
  }
} satisfies Jobs
