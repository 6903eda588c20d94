// A stored model's predictions on unseen rows, and its scores. Each is computed when first asked for, and kept.
import type { ModelSummary, StoredFacts } from '#contract/models'
import { FOLDS_DEFERRED } from '#contract/scores'
import { MarginError, refusalFrom } from '#core/errors'
import type { Evaluation, Evaluations, TestSet } from '#core/evaluate/evaluation'
import { withCodesAsLevels } from '#core/features/codes'
import { includingFormulas } from '#core/formulas/compute'
import {
  affecting,
  type FitWarning,
  type SettingName,
  settingsKey,
  stakeNames
} from '#core/settings/settings'
import type { TestPredictions } from '#core/tasks/test-predictions'
import type { Fitted } from '#core/view/scored-sample'
import { decodeModelFile } from '#files/model-file/model-file'
import type { Results } from '#library/results'
import { Evaluator, type Keep, type UnseenPredictions } from '#operations/evaluate'
import { describeSlowFolds } from '#presentation/fit-notes'
import type { JobContext } from './context'

function versionOf({ library }: JobContext, modelId: number): number {
  const { versionId, name } = library.models.get(modelId)
  if (versionId !== null) return versionId
  throw new MarginError('no-data', `“${name}” was imported without its data, so it has no rows to show.`)
}

/** A stored model with the table that it was fitted on. */
export async function fittedModel(context: JobContext, modelId: number): Promise<Fitted> {
  const table = await context.table(versionOf(context, modelId))
  const model = await context.model(modelId)
  // A model that was evaluated again may have formulas that its version lacks.
  return { table: withCodesAsLevels(includingFormulas(table, model.data.formulas), model.settings), model }
}

/** Re-typing a column keeps the rows' numbers. Reading the file another way may not, and nor may an update. */
export function rowsAreCurrent(context: JobContext, modelId: number): boolean {
  const { datasets } = context.library
  const { datasetId, rowCount, fileBlob } = datasets.version(versionOf(context, modelId))
  const current = datasets.version(datasets.get(datasetId).versionId)
  return current.rowCount === rowCount && current.fileBlob === fileBlob
}

/** Folds that are slow, or were cancelled, wait until the user asks for them. */
function checkFoldsMayStart(context: JobContext, modelId: number, evaluator: Evaluator): void {
  const { models } = context.library
  const own = models.get(modelId)
  const seconds = evaluator.slowFoldSeconds(own.warmStarted)
  if (seconds)
    throw new MarginError(
      FOLDS_DEFERRED,
      `${describeSlowFolds(seconds)}, so it waits until you press Cross-validate.`
    )
  if (
    [own, ...relatives(context, modelId, affecting('decision'))].some(({ id }) =>
      models.result(id, 'folds cancelled')
    )
  )
    throw new MarginError(
      FOLDS_DEFERRED,
      'Cross-validation was cancelled, so it waits until you press Cross-validate.'
    )
}

/** For what can do without the folds. */
export function unlessDeferred<Value>(needingFolds: Promise<Value>): Promise<Value | null> {
  return needingFolds.catch((error: unknown) => {
    if (error instanceof MarginError && error.code === FOLDS_DEFERRED) return null
    throw error
  })
}

/** Its predictions are kept in the library and in memory, and shared with the fits that would give the same. */
export async function storedEvaluator(
  context: JobContext,
  modelId: number,
  { foldsAsked = false } = {}
): Promise<Evaluator> {
  const { library, cache, engine, work } = context
  const { table, model } = await fittedModel(context, modelId)
  const shared: { [Kind in keyof UnseenPredictions]: () => Promise<UnseenPredictions[Kind] | undefined> } = {
    async holdout() {
      const before = relatives(context, modelId, ['refit', ...stakeNames]).find(
        ({ settings, status }) => !settings.refit && status.verdict !== 'unfinished'
      )
      return before && (await storedEvaluator(context, before.id)).holdout()
    },
    async folds() {
      for (const { id } of relatives(context, modelId, affecting('decision', 'worth'))) {
        const folds = library.models.result(id, 'folds')
        if (folds) return folds
      }
      if (!foldsAsked) checkFoldsMayStart(context, modelId, evaluator)
      return undefined
    }
  }
  const keep: Keep = (kind, compute) => {
    // A model that never saw its held-out rows predicts them sooner than they could be read.
    const quick = kind === 'holdout' && !model.settings.refit
    const load = (): Promise<UnseenPredictions[typeof kind]> =>
      keptResult(
        context,
        modelId,
        kind,
        async () => ((await shared[kind]()) ?? (await compute())) as Results[typeof kind]
      )
    return cache.get(`${kind} ${modelId}`, quick ? compute : load, bytesOf)
  }
  const evaluator = new Evaluator(table, model, engine, work, keep)
  return evaluator
}

export async function storedTestPredictions(
  context: JobContext,
  modelId: number,
  testSet: TestSet
): Promise<TestPredictions | null> {
  return (await storedEvaluator(context, modelId)).tested(testSet)
}

/** Fails with "no-folds" if cross-validation is on and no fold can be fitted, and with FOLDS_DEFERRED. */
export async function storedEvaluation(
  context: JobContext,
  modelId: number,
  testSet: TestSet
): Promise<Evaluation | null> {
  const { models } = context.library
  if (models.get(modelId).versionId === null) return (await storedEvaluations(context, modelId))[testSet]
  const refuse = (why: FitWarning): never => {
    throw refusalFrom(why)
  }
  return (
    models.result(modelId, 'evaluations')?.[testSet] ??
    (await storedEvaluator(context, modelId)).evaluation(testSet, refuse)
  )
}

/** Those of a model that was imported without its data are its file's. Deferred folds give no score, and then nothing is kept. */
export async function storedEvaluations(context: JobContext, modelId: number): Promise<Evaluations> {
  const { models } = context.library
  const both = keptResult(context, modelId, 'evaluations', async () =>
    models.get(modelId).versionId === null
      ? (decodeModelFile(models.file(modelId), 'in the library').scores ?? {
          holdout: null,
          crossValidation: null
        })
      : (await storedEvaluator(context, modelId)).evaluations()
  )
  return (
    (await unlessDeferred(both)) ?? {
      holdout: await storedEvaluation(context, modelId, 'holdout'),
      crossValidation: null
    }
  )
}

/** What a stop has cut short is never kept. */
export async function keptResult<Kind extends keyof Results>(
  context: JobContext,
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
function relatives({ library }: JobContext, modelId: number, free: SettingName[]): ModelSummary[] {
  const keyOf = ({ settings, hasProbabilities }: StoredFacts): string =>
    `${hasProbabilities} ${settingsKey(settings, free)}`
  const own = keyOf(library.models.get(modelId))
  return library.models.sharingData(modelId).filter((other) => keyOf(other) === own)
}

function bytesOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength
  return value && typeof value === 'object'
    ? Object.values(value).reduce((sum: number, part) => sum + bytesOf(part), 1 << 12)
    : 0
}
