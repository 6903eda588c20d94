import type { ModelImportance } from '#contract/features'
import type { CheckedInput } from '#contract/index'
import { type Effect, featureEffects } from '#core/explain/effects'
import { heldOutFits } from '#core/explain/held-out-fits'
import { type Importance, permutationImportance } from '#core/explain/importance'
import { preparedColumnNames } from '#core/features/preparation'
import { planFit } from '#core/pipeline/fit'
import { rankFeatures } from '#core/pipeline/select'
import { rankByRelevance, type RelevanceRanking } from '#core/relevance/relevance'
import { featureCurve } from '#core/search/feature-curve'
import { goalOf, shapeOf } from '#core/settings/goal'
import { settingsKey } from '#core/settings/settings'
import { holdoutSplit } from '#core/splits/split'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { readTarget } from '#core/tasks/tasks'
import { unstoppable } from '#core/work'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { storedEvaluator } from '../stored-evaluations'

/** Cached, and so never to be changed. */
export function trainingRelevance(
  input: CheckedInput<'features.relevance'>,
  context: JobContext
): Promise<RelevanceRanking> {
  const { versionId } = input
  const rank = async (): Promise<RelevanceRanking> => {
    const table = await context.table(versionId)
    const target = readTarget(table, { ...input, positive: null })
    const columns = table.columns.filter(({ name }) => name !== target.name)
    return rankByRelevance(table, columns, target, holdoutSplit(table, target, input).train, context.work)
  }
  const key = `relevance ${versionId} ${settingsKey(input)}`
  return context.cache.get(key, rank, ({ columns }) => 100 * columns.length)
}

async function importanceOf(
  { modelId, everyFeature }: CheckedInput<'features.importance'>,
  context: JobContext<ModelImportance>
): Promise<ModelImportance> {
  const known = context.library.models.result(modelId, 'importance')
  if (known && (known.unmeasured === 0 || !everyFeature)) return known

  const { work } = context
  const { plan, model } = await storedEvaluator(context, modelId)
  const { table, target, trainingRows, settings } = plan
  const features = model.preparation.features.map(({ name }) => name)
  const byRelevance = { method: 'top', count: 1 } as const
  const names = await rankFeatures(plan, trainingRows, { ...settings, features }, byRelevance, work)
  const fits = await heldOutFits(plan, model, work)
  const folds = plan.holdoutRows.length > 0 ? null : fits.length
  const options = { metric: goalOf(settings, shapeOf(target)), everyFeature, names, seed: settings.seed }
  const update = (soFar: Importance): void => context.update({ ...soFar, folds })
  const importance = { ...(await permutationImportance(table, target, fits, options, work, update)), folds }
  if (!work.stopping) await context.storeResult(modelId, 'importance', importance)
  return importance
}

function effectsOf(
  { modelId, names }: CheckedInput<'features.effects'>,
  context: JobContext
): Promise<Effect[]> {
  const measure = async (): Promise<Effect[]> => {
    const { plan, model, tested } = await storedEvaluator(context, modelId)
    const needsSigmoid = !model.calibration && positiveClassOf(model.fittedTarget) !== null
    const unseen = needsSigmoid ? ((await tested('holdout')) ?? (await tested('crossValidation'))) : null
    return featureEffects({ ...plan, model }, { names, tested: unseen }, unstoppable(context.work))
  }
  return context.cache.get(
    `effects ${modelId} ${JSON.stringify(names)}`,
    measure,
    ({ length }) => 4000 * length
  )
}

export const featuresJobs = {
  'features.relevance': trainingRelevance,
  'features.importance': importanceOf,
  'features.effects': effectsOf,
  'features.scales': async ({ modelId }, context) => {
    const { preparation } = await context.model(modelId)
    const scales = preparation.features.flatMap((feature) => feature.scales ?? [])
    return preparedColumnNames(preparation)
      .map((name, column) => ({ name, scale: scales[column] ?? 1 }))
      .sort((a, b) => b.scale - a.scale)
  },
  'features.curve': async ({ versionId, settings: given, method }, context) => {
    const plan = planFit(await context.table(versionId), given, context.engine)
    const choice = { method, metric: goalOf(plan.settings, shapeOf(plan.target)) }
    return featureCurve(plan, plan.trainingRows, plan.settings, choice, context.work, context.update)
  }
} satisfies Jobs
