// A stored model's predictions on unseen rows, and its scores. Each is computed when first asked for, and kept.
import type { ModelSummary, StoredFacts } from '#contract/models'
import { MarginError } from '#core/errors'
import { crossValidate, type OutOfFold, withThreshold } from '#core/evaluate/cross-validation'
import {
  foldEvaluation,
  holdoutEvaluation,
  planOfModel,
  testHoldout,
  type Trial
} from '#core/evaluate/evaluate-model'
import type { Evaluation, Evaluations, TestSet } from '#core/evaluate/evaluation'
import type { FitSettings } from '#core/settings/settings'
import type { Tested } from '#core/tasks/tested'
import { stage } from '#core/work'
import { decodeModelFile } from '#files/model-file/model-file'
import type { Results } from '#library/results'
import type { JobContext } from './context'

export type ScoringContext = Omit<JobContext, 'update'>

const noScores: Evaluations = { holdout: null, crossValidation: null }

export function versionOf({ library }: ScoringContext, modelId: number): number {
  const { versionId, name } = library.models.get(modelId)
  if (versionId !== null) return versionId
  throw new MarginError('no-data', `“${name}” was imported without its data, so it has no rows to show.`)
}

/** Re-typing a column keeps the rows' numbers. Reading the file another way may not. */
export function rowsAreCurrent(context: ScoringContext, modelId: number): boolean {
  const { datasets } = context.library
  const { datasetId, rowCount } = datasets.version(versionOf(context, modelId))
  return datasets.get(datasetId).rowCount === rowCount
}

export async function storedPlan(context: ScoringContext, modelId: number): Promise<Trial> {
  return planOfModel(
    await context.table(versionOf(context, modelId)),
    await context.model(modelId),
    context.engine
  )
}

/** Null without a holdout. For a model refitted on all rows, these come from the fit before. */
export function storedHoldout(context: ScoringContext, modelId: number): Promise<Tested | null> {
  const load = async (): Promise<Tested | null> => {
    const [plan, model] = [await storedPlan(context, modelId), await context.model(modelId)]
    if (!model.settings.refit) return testHoldout(plan, model, context.work)
    return keptResult(context, modelId, 'holdout', async () => {
      const earlier = relatives(context, modelId, ['refit']).find(
        ({ settings, status }) => !settings.refit && status.verdict !== 'unfinished'
      )
      return testHoldout(plan, earlier ? await context.model(earlier.id) : model, context.work)
    })
  }
  return context.cache.get(`holdout ${modelId}`, load, bytesOf)
}

/** Null with cross-validation off. */
export async function storedOutOfFold(context: ScoringContext, modelId: number): Promise<OutOfFold | null> {
  const plan = await storedPlan(context, modelId)
  const { settings } = plan
  if (settings.folds === 0) return null
  const compute = async (): Promise<OutOfFold> => {
    for (const { id } of relatives(context, modelId, ['refit', 'threshold'])) {
      const shared = context.library.models.result(id, 'folds')
      if (shared) return shared
    }
    return crossValidate(
      plan,
      plan.trainingRows,
      { ...settings, threshold: null },
      stage(context.work, 0, 1, 'Cross-validating')
    )
  }
  const load = (): Promise<OutOfFold> => keptResult(context, modelId, 'folds', compute)
  return withThreshold(
    await context.cache.get(`folds ${modelId}`, load, ({ tested }) => bytesOf(tested)),
    settings
  )
}

export async function storedTested(
  context: ScoringContext,
  modelId: number,
  source: TestSet
): Promise<Tested | null> {
  return source === 'holdout'
    ? storedHoldout(context, modelId)
    : ((await storedOutOfFold(context, modelId))?.tested ?? null)
}

export async function storedEvaluation(
  context: ScoringContext,
  modelId: number,
  source: TestSet
): Promise<Evaluation | null> {
  const known = context.library.models.result(modelId, 'evaluations')
  if (known) return known[source]
  if (context.library.models.get(modelId).versionId === null)
    return (await storedEvaluations(context, modelId))[source]
  const plan = await storedPlan(context, modelId)
  if (source === 'holdout') {
    const tested = await storedHoldout(context, modelId)
    return tested && holdoutEvaluation(plan, tested)
  }
  const outOfFold = await storedOutOfFold(context, modelId)
  return outOfFold && foldEvaluation(plan, outOfFold)
}

/** Both scores. Those of a model that was imported without its data are its file's. */
export function storedEvaluations(context: ScoringContext, modelId: number): Promise<Evaluations> {
  const { models } = context.library
  return keptResult(context, modelId, 'evaluations', async () =>
    models.get(modelId).versionId === null
      ? (decodeModelFile(models.file(modelId), 'in the library').scores ?? noScores)
      : {
          holdout: await storedEvaluation(context, modelId, 'holdout'),
          crossValidation: await storedEvaluation(context, modelId, 'crossValidation')
        }
  )
}

/** What a stop has cut short is never kept. */
export async function keptResult<Kind extends keyof Results>(
  context: ScoringContext,
  modelId: number,
  kind: Kind,
  compute: () => Promise<Results[Kind]>
): Promise<Results[Kind]> {
  const known = context.library.models.result(modelId, kind)
  if (known !== undefined) return known
  const value = await compute()
  if (context.work.stopping) throw new MarginError('cancelled', 'Stopped before the scores were ready.')
  await context.storeResult(modelId, kind, value)
  return value
}

/** Other fits of the same data, the newest first, whose settings differ at most in `free`. */
function relatives(
  { library }: ScoringContext,
  modelId: number,
  free: (keyof FitSettings)[]
): ModelSummary[] {
  const all = library.models.sharingData(modelId)

  const essence = ({ settings, hasProbabilities }: StoredFacts): string =>
    JSON.stringify([
      hasProbabilities,
      Object.entries(settings).filter(([key]) => !free.includes(key as keyof FitSettings))
    ])
  const own = essence(library.models.get(modelId))
  return all.filter((other) => essence(other) === own)
}

function bytesOf(tested: Tested | null): number {
  return Object.values(tested ?? {}).reduce(
    (sum: number, part) => sum + (ArrayBuffer.isView(part) ? part.byteLength : 0),
    1 << 16
  )
}
