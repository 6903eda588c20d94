// The evaluator for a model in the library. It keeps predictions between requests, and shares them between equivalent
// fits.
import type { ModelSummary } from '#contract/models'
import { FOLDS_DEFERRED } from '#contract/scores'
import { MarginError } from '#core/errors'
import { type OutOfFold, relabelled } from '#core/evaluate/cross-validation'
import { isFinished } from '#core/pipeline/model'
import { goalOf, targetShapeOf } from '#core/settings/goal'
import {
  settingsAffecting,
  pickSettings,
  type SettingName,
  settingsKey,
  stakeNames
} from '#core/settings/settings'
import { hasClasses } from '#core/tasks/by-task'
import type { TestPredictions } from '#core/tasks/test-predictions'
import type { ModelWithTable } from '#core/view/scored-sample'
import type { YardstickName } from '#core/yardsticks/yardsticks'
import type { Results } from '#library/results'
import { Evaluator, type UnseenPredictions } from '#operations/evaluate'
import { describeSlowFolds } from '#presentation/fit-notes'
import type { JobContext } from './context'
import { loadModelAndTable, storedResult } from './stored-model'

/** The estimated size in bytes of an object without its typed arrays, for the cache's memory limit. */
const OBJECT_BYTES = 4096
/** The approximate size of one row's prediction in doubles, not counting one more for each class. */
const NUMBERS_PER_PREDICTION = 3

/** A yardstick's predictions depend on these settings, on the data and on the goal, but not on the SVM. */
const yardstickSettings: SettingName[] = [
  ...settingsAffecting('target', 'holdout', 'folds'),
  'features',
  'positive',
  'weightBy'
]

/**
 * Returns the model's evaluator. Cross-validation that is slow or was cancelled is deferred until the user asks for it.
 * Unless `foldsAsked` is set, any method that needs deferred folds fails with FOLDS_DEFERRED.
 */
export async function storedEvaluator(
  context: JobContext,
  modelId: number,
  { foldsAsked = false } = {}
): Promise<Evaluator> {
  return new StoredEvaluator(context, modelId, await loadModelAndTable(context, modelId), foldsAsked)
}

/** Awaits the promise, and returns null if it fails with FOLDS_DEFERRED. */
export async function unlessDeferred<Value>(needingFolds: Promise<Value>): Promise<Value | null> {
  try {
    return await needingFolds
  } catch (error) {
    if (error instanceof MarginError && error.code === FOLDS_DEFERRED) return null
    throw error
  }
}

class StoredEvaluator extends Evaluator {
  constructor(
    private readonly context: JobContext,
    private readonly modelId: number,
    { table, model }: ModelWithTable,
    private readonly foldsAsked: boolean
  ) {
    super(table, model, context.engine, context.work)
  }

  override foldsAreDeferred(): boolean {
    const existingFolds = this.context.library.models.result(this.modelId, 'folds') ?? this.borrowFolds()
    return !existingFolds && this.reasonToDeferFolds() !== null
  }

  /** Keeps the predictions in this process's memory, for all models of the same rows, features and goal. */
  override cachedYardstick(
    name: YardstickName,
    compute: () => Promise<TestPredictions[]>
  ): Promise<TestPredictions[]> {
    const { settings, target, table } = this.plan
    const { versionId } = this.context.library.models.get(this.modelId)
    const goal = goalOf(settings, targetShapeOf(target))
    const key = `${name} ${versionId} ${goal} ${settingsKey(pickSettings(settings, yardstickSettings))}`
    const numbersPerRow = NUMBERS_PER_PREDICTION + (hasClasses(target) ? target.classes.length : 0)
    return this.context.cache.get(
      key,
      compute,
      () => Float64Array.BYTES_PER_ELEMENT * numbersPerRow * table.rowCount
    )
  }

  /** Looks in this process's cache, then in the library, and then in other fits that have the same predictions. */
  protected override cachedPredictions<Kind extends keyof UnseenPredictions>(
    kind: Kind,
    compute: () => Promise<UnseenPredictions[Kind]>
  ): Promise<UnseenPredictions[Kind]> {
    const { context, modelId } = this
    const borrowOrCompute = async (): Promise<Results[Kind]> => {
      const borrowed = kind === 'holdout' ? await this.borrowHoldout() : this.borrowFolds()
      if (!borrowed && kind === 'folds') this.checkFoldsMayStart()
      return (borrowed ?? (await compute())) as Results[Kind]
    }
    const load = (): Promise<UnseenPredictions[Kind]> => storedResult(context, modelId, kind, borrowOrCompute)
    // Without a refit, predicting the holdout is faster than reading stored predictions.
    const isQuick = kind === 'holdout' && !this.model.settings.refit
    return context.cache.get(`${kind} ${modelId}`, isQuick ? compute : load, estimateBytes)
  }

  /**
   * A refitted model is tested by a second fit, without the held-out rows. That is spared if the library has the test
   * of a model that differs only in its decision, or a model with the same settings but no refit.
   */
  private async borrowHoldout(): Promise<TestPredictions | null> {
    const { settings: wanted } = this.plan
    const candidates = isFinished(this.model) ? this.similarFits(['goal', 'threshold', ...stakeNames]) : []
    for (const { id, settings, threshold } of candidates) {
      const decidesAlike = settings.threshold === wanted.threshold && threshold === this.model.threshold
      const stored = this.context.library.models.result(id, 'holdout')
      const tested = stored && (decidesAlike ? stored : relabelled(stored, wanted))
      if (tested) return tested
    }

    const beforeRefit = this.similarFits(['refit', ...stakeNames]).find(
      ({ settings, status }) => !settings.refit && status.verdict !== 'unfinished'
    )
    if (!beforeRefit) return null
    const evaluator = await storedEvaluator(this.context, beforeRefit.id)
    return evaluator.holdout()
  }

  private borrowFolds(): OutOfFold | null {
    for (const { id } of this.similarFits(settingsAffecting('decision', 'worth'))) {
      const folds = this.context.library.models.result(id, 'folds')
      if (folds) return folds
    }
    return null
  }

  private checkFoldsMayStart(): void {
    const reason = this.reasonToDeferFolds()
    if (reason === null) return
    throw new MarginError(FOLDS_DEFERRED, `${reason}, so it waits until you press Cross-validate.`)
  }

  /** Returns null if cross-validation may start now. */
  private reasonToDeferFolds(): string | null {
    if (this.foldsAsked) return null
    const { models } = this.context.library
    const summary = models.get(this.modelId)
    const seconds = this.slowFoldSeconds(summary.warmStarted)
    if (seconds) return describeSlowFolds(seconds)
    const fits = [summary, ...this.similarFits(settingsAffecting('decision'))]
    const wasCancelled = fits.some(({ id }) => models.result(id, 'folds cancelled'))
    return wasCancelled ? 'Cross-validation was cancelled' : null
  }

  /** Lists the other fits of the same data whose settings differ at most in `mayDiffer`, the newest first. */
  private similarFits(mayDiffer: SettingName[]): ModelSummary[] {
    const { models } = this.context.library
    const keyOf = ({ settings, hasProbabilities }: ModelSummary): string =>
      `${hasProbabilities} ${settingsKey(settings, mayDiffer)}`
    const key = keyOf(models.get(this.modelId))
    return models.sharingData(this.modelId).filter((other) => keyOf(other) === key)
  }
}

function estimateBytes(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength
  if (value === null || typeof value !== 'object') return 0
  return Object.values(value).reduce((sum: number, part) => sum + estimateBytes(part), OBJECT_BYTES)
}
