// A stored model's predictions on unseen rows, and its scores. Each is computed when first asked for, and kept.
import type { StoredFacts } from '#contract/models'
import { MarginError } from '#core/errors'
import { crossValidate, type OutOfFold, withThreshold } from '#core/evaluate/cross-validation'
import { foldScores, holdoutScores, testHoldout, type Trial, trialOf } from '#core/evaluate/evaluation'
import type { ModelScores, Scores, ScoreSource } from '#core/evaluate/scores'
import type { Tested } from '#core/evaluate/tested'
import type { FitSettings } from '#core/model/settings'
import { stage } from '#core/work'
import { decodeModelFile } from '#files/model-file/model-file'
import type { JobContext } from './context'

export type ScoringContext = Omit<JobContext, 'update'>

const noScores: ModelScores = { holdout: null, crossValidation: null }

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

export async function storedTrial(context: ScoringContext, modelId: number): Promise<Trial> {
  return trialOf(
    await context.table(versionOf(context, modelId)),
    await context.model(modelId),
    context.engine
  )
}

/** Null without a holdout. For a model refitted on all rows, these come from the fit before. */
export function storedHoldout(context: ScoringContext, modelId: number): Promise<Tested | null> {
  const load = async (): Promise<Tested | null> => {
    const [trial, model] = [await storedTrial(context, modelId), await context.model(modelId)]
    if (!model.settings.refit) return testHoldout(trial, model, context.work)
    return keptResult(context, modelId, 'holdout', async () => {
      const earlier = relatives(context, modelId, ['refit']).find(
        ({ settings, status }) => !settings.refit && status.verdict !== 'unfinished'
      )
      return testHoldout(trial, earlier ? await context.model(earlier.id) : model, context.work)
    })
  }
  return context.cache.get(`holdout ${modelId}`, load, bytesOf)
}

/** Null with cross-validation off. */
export async function storedOutOfFold(context: ScoringContext, modelId: number): Promise<OutOfFold | null> {
  const trial = await storedTrial(context, modelId)
  const { settings } = trial
  if (settings.folds === 0) return null
  const compute = async (): Promise<OutOfFold> => {
    for (const { id } of relatives(context, modelId, ['refit', 'threshold'])) {
      const shared = context.library.models.result(id, 'folds')
      if (shared) return shared as OutOfFold
    }
    return crossValidate(
      trial,
      trial.trainingRows,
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
  source: ScoreSource
): Promise<Tested | null> {
  return source === 'holdout'
    ? storedHoldout(context, modelId)
    : ((await storedOutOfFold(context, modelId))?.tested ?? null)
}

export async function storedSourceScores(
  context: ScoringContext,
  modelId: number,
  source: ScoreSource
): Promise<Scores | null> {
  const known = context.library.models.result(modelId, 'scores') as ModelScores | undefined
  if (known) return known[source]
  if (context.library.models.get(modelId).versionId === null)
    return (await storedScores(context, modelId))[source]
  const trial = await storedTrial(context, modelId)
  if (source === 'holdout') {
    const tested = await storedHoldout(context, modelId)
    return tested && holdoutScores(trial, tested)
  }
  const outOfFold = await storedOutOfFold(context, modelId)
  return outOfFold && foldScores(trial, outOfFold)
}

/** Both scores. Those of a model that was imported without its data are its file's. */
export function storedScores(context: ScoringContext, modelId: number): Promise<ModelScores> {
  const { models } = context.library
  return keptResult(context, modelId, 'scores', async () =>
    models.get(modelId).versionId === null
      ? (decodeModelFile(models.file(modelId), 'in the library').scores ?? noScores)
      : {
          holdout: await storedSourceScores(context, modelId, 'holdout'),
          crossValidation: await storedSourceScores(context, modelId, 'crossValidation')
        }
  )
}

/** What a stop has cut short is never kept. */
export async function keptResult<Value>(
  context: ScoringContext,
  modelId: number,
  kind: string,
  compute: () => Promise<Value>
): Promise<Value> {
  const known = context.library.models.result(modelId, kind)
  if (known !== undefined) return known as Value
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
): (StoredFacts & { id: number })[] {
  const all = library.models
    .sharingData(modelId)
    .map(({ id, summary }) => ({ ...(summary as StoredFacts), id }))
  const essence = ({ settings, hasProbabilities }: StoredFacts): string =>
    JSON.stringify([
      hasProbabilities,
      Object.entries(settings).filter(([key]) => !free.includes(key as keyof FitSettings))
    ])
  const own = essence(library.models.get(modelId).summary as StoredFacts)
  return all.filter((other) => essence(other) === own)
}

function bytesOf(tested: Tested | null): number {
  return Object.values(tested ?? {}).reduce(
    (sum: number, part) => sum + (ArrayBuffer.isView(part) ? part.byteLength : 0),
    1 << 16
  )
}
