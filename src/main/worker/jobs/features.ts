import type { ModelImportance } from '#contract/features'
import type { CheckedInput } from '#contract/index'
import { holdoutSplit } from '#core/evaluate/split'
import { planFit } from '#core/model/fit'
import { readTarget } from '#core/model/target'
import { featureCurve } from '#core/select/curve'
import { type Importance, permutationImportance } from '#core/select/importance'
import { rankByRelevance, type Ranking } from '#core/select/relevance'
import { rankFeatures } from '#core/select/select'
import { witnessesFor } from '#core/select/witnesses'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { storedTrial } from '../stored-scores'

/** Cached, and so never to be changed. */
export function trainingRelevance(
  input: CheckedInput<'features.relevance'>,
  context: Pick<JobContext, 'table' | 'cache' | 'work'>
): Promise<Ranking> {
  const { versionId, task, holdout, seed, split } = input
  const rank = async (): Promise<Ranking> => {
    const table = await context.table(versionId)
    const target = readTarget(table, { ...input, positive: null })
    const columns = table.columns.filter(({ name }) => name !== target.name)
    return rankByRelevance(table, columns, target, holdoutSplit(table, target, input).train, context.work)
  }
  const key = `relevance ${JSON.stringify([versionId, input.target, task, holdout, seed, split])}`
  return context.cache.get(key, rank, ({ columns }) => 100 * columns.length)
}

async function importanceOf(
  { modelId, metric, patient }: CheckedInput<'features.importance'>,
  context: JobContext<ModelImportance>
): Promise<ModelImportance> {
  const kind = `importance ${metric}`
  const known = context.library.models.result(modelId, kind) as ModelImportance | undefined
  if (known && (known.unmeasured === 0 || !patient)) return known

  const { work } = context
  const [trial, model] = [await storedTrial(context, modelId), await context.model(modelId)]
  const { table, target, trainingRows, settings } = trial
  const features = model.preparation.features.map(({ name }) => name)
  const names = await rankFeatures(
    trial,
    trainingRows,
    { ...settings, features },
    { method: 'top', count: 1 },
    work
  )
  const witnesses = await witnessesFor(trial, model, work)
  const folds = witnesses[0].predictor === model ? null : witnesses.length
  const options = { metric, patient, names, seed: settings.seed }
  const update = (soFar: Importance): void => context.update({ ...soFar, folds })
  const importance = {
    ...(await permutationImportance(table, target, witnesses, options, work, update)),
    folds
  }
  if (!work.stopping) await context.storeResult(modelId, kind, importance)
  return importance
}

export const featuresJobs = {
  'features.relevance': trainingRelevance,
  'features.importance': importanceOf,
  'features.curve': async ({ versionId, settings: given, ...choice }, context) => {
    const table = await context.table(versionId)
    const { settings, target, trainingRows } = planFit(table, given)
    return featureCurve(
      { table, target, engine: context.engine },
      trainingRows,
      settings,
      choice,
      context.work,
      context.update
    )
  }
} satisfies Jobs
