import { crossValidate, foldInflation, type OutOfFold, withThreshold } from '#core/evaluate/cross-validation'
import { dependenceOf } from '#core/evaluate/dependence'
import type { Evaluation, Evaluations, TestSet } from '#core/evaluate/evaluation'
import { foldWarnings, holdoutWarnings } from '#core/evaluate/score-warnings'
import { measureFolds, measureHoldout, planOfModel, testHoldout } from '#core/evaluate/test-sets'
import type { Dependence } from '#core/numeric/intervals'
import type { FitPlan } from '#core/pipeline/fit'
import { isFinished, type Model } from '#core/pipeline/model'
import { keepFeatures } from '#core/pipeline/select'
import { durationsOf } from '#core/pipeline/slow-fit'
import { prepareTraining } from '#core/pipeline/training'
import type { FitWarning } from '#core/settings/settings'
import type { Engine } from '#core/svm/engine'
import type { Table } from '#core/table/table'
import type { TestPredictions } from '#core/tasks/test-predictions'
import { stage, type Work } from '#core/work'
import type { YardstickName } from '#core/yardsticks/yardsticks'
import { describeNoFolds, withNotes } from '#presentation/evaluation-notes'

const SLOW_FOLD_SECONDS = 20

/** Predictions for rows that were not trained on. Computing them may need extra fits. */
export interface UnseenPredictions {
  holdout: TestPredictions | null
  /** Computed without a threshold, so that they can be reused for any threshold. */
  folds: OutOfFold
}

/**
 * Computes a model's holdout and out-of-fold predictions, and the evaluations from them. Each set of predictions is
 * computed once. The window's subclass overrides the two `cached…` methods to keep them between requests.
 */
export class Evaluator {
  readonly plan: FitPlan
  /** The table with the column types that the model uses. */
  readonly table: Table
  private readonly memory = new Map<keyof UnseenPredictions | YardstickName, Promise<unknown>>()

  constructor(
    table: Table,
    readonly model: Model,
    engine: Engine,
    private readonly work: Work
  ) {
    this.plan = planOfModel(table, model, engine)
    this.table = this.plan.table
  }

  /**
   * Returns an evaluator for the same SVM with another threshold or goal. It reuses the predictions that are still
   * valid.
   */
  forDecision(model: Model): Evaluator {
    const evaluator = new Evaluator(this.table, model, this.plan.engine, this.work)
    const folds = this.memory.get('folds')
    if (folds) evaluator.memory.set('folds', folds)
    const holdout = this.memory.get('holdout')
    if (holdout && model.threshold === this.model.threshold) evaluator.memory.set('holdout', holdout)
    return evaluator
  }

  /** Returns null if there is no holdout, or if the extra fit that a refitted model needs was stopped early. */
  holdout(): Promise<TestPredictions | null> {
    const { plan, model, work } = this
    return this.cachedPredictions('holdout', async () => {
      const tested = await testHoldout(plan, model, work)
      return model.settings.refit && work.stopping ? null : tested
    })
  }

  /** Estimates the duration of cross-validation in seconds. Returns null if it is under SLOW_FOLD_SECONDS. */
  slowFoldSeconds(warmStarted = false): number | null {
    const { table, target, settings } = this.plan
    if (settings.folds === 0) return null
    const { preparation, fitSeconds, data } = this.model
    const featureNames = preparation.features.map(({ name }) => name)
    const fittedSettings = keepFeatures(settings, featureNames)
    // The duration of a warm-started or unfinished fit does not predict the duration of a fold.
    const measuredSeconds = warmStarted || !isFinished(this.model) ? undefined : fitSeconds
    const training = prepareTraining(table, target, data.trainingRows, fittedSettings)
    const { foldSeconds } = durationsOf(training, fittedSettings, measuredSeconds)
    return foldSeconds >= SLOW_FOLD_SECONDS ? foldSeconds : null
  }

  /** True if cross-validation must wait until the user asks for it. Only the window defers it. */
  foldsAreDeferred(): boolean {
    return false
  }

  /** Returns null if cross-validation is off. */
  async outOfFold(): Promise<OutOfFold | null> {
    const { plan } = this
    if (plan.settings.folds === 0) return null
    const work = stage(this.work, 0, 1, 'Cross-validating')
    const folds = await this.cachedPredictions('folds', () =>
      crossValidate(plan, plan.trainingRows, { ...plan.settings, threshold: null }, work)
    )
    return withThreshold(folds, plan.settings)
  }

  async testPredictions(testSet: TestSet): Promise<TestPredictions | null> {
    if (testSet === 'holdout') return this.holdout()
    const outOfFold = await this.outOfFold()
    return outOfFold?.tested ?? null
  }

  /** Says how the rows of that test set depend on each other. */
  async dependence(testSet: TestSet, tested: TestPredictions): Promise<Dependence> {
    const outOfFold = testSet === 'holdout' ? null : await this.outOfFold()
    const inflation = outOfFold ? foldInflation(outOfFold.folds) : 1
    return dependenceOf(this.table, this.plan.settings, [tested], inflation)
  }

  /**
   * Returns null if the test set is off. If no fold could be fitted, calls `onNoFolds` with the reason and returns
   * null.
   */
  evaluation(testSet: TestSet, onNoFolds?: (warning: FitWarning) => void): Promise<Evaluation | null> {
    return testSet === 'holdout' ? this.evaluateHoldout() : this.evaluateFolds(onNoFolds)
  }

  async evaluations(onNoFolds?: (warning: FitWarning) => void): Promise<Evaluations> {
    return { holdout: await this.evaluateHoldout(), crossValidation: await this.evaluateFolds(onNoFolds) }
  }

  /** Returns a yardstick's predictions for each split, and calls `compute` only if they are not known. */
  cachedYardstick(
    name: YardstickName,
    compute: () => Promise<TestPredictions[]>
  ): Promise<TestPredictions[]> {
    return this.remember(name, compute)
  }

  /** Returns the model's predictions of this kind, and calls `compute` only if they are not known. */
  protected cachedPredictions<Kind extends keyof UnseenPredictions>(
    kind: Kind,
    compute: () => Promise<UnseenPredictions[Kind]>
  ): Promise<UnseenPredictions[Kind]> {
    return this.remember(kind, compute)
  }

  private remember<Value>(
    key: keyof UnseenPredictions | YardstickName,
    compute: () => Promise<Value>
  ): Promise<Value> {
    if (!this.memory.has(key)) this.memory.set(key, compute())
    return this.memory.get(key) as Promise<Value>
  }

  private async evaluateHoldout(): Promise<Evaluation | null> {
    const tested = await this.holdout()
    if (!tested) return null
    const { testMetrics, warnings } = measureHoldout(this.plan, tested)
    return withNotes(testMetrics, [...warnings, ...holdoutWarnings(this.plan.settings, testMetrics)])
  }

  private async evaluateFolds(onNoFolds?: (warning: FitWarning) => void): Promise<Evaluation | null> {
    const outOfFold = await this.outOfFold()
    if (!outOfFold) return null
    const result = measureFolds(this.plan, outOfFold)
    if (!result) {
      onNoFolds?.(describeNoFolds(outOfFold))
      return null
    }
    return withNotes(result.testMetrics, [...result.warnings, ...foldWarnings(this.plan.settings, outOfFold)])
  }
}
