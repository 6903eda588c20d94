import { crossValidate, foldInflation, type OutOfFold, withThreshold } from '#core/evaluate/cross-validation'
import { dependenceOf } from '#core/evaluate/dependence'
import type { Evaluation, Evaluations, TestSet } from '#core/evaluate/evaluation'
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
import { hasClasses } from '#core/tasks/by-task'
import { likeliest } from '#core/tasks/class-rule'
import type { TestPredictions } from '#core/tasks/test-predictions'
import { stage, type Work } from '#core/work'
import { foldNotes, holdoutNotes, noFoldsNote, withNotes } from '#presentation/evaluation-notes'

const SLOW_FOLD_SECONDS = 20

/** The predictions for unseen rows that may take fits of their own to make. */
export interface UnseenPredictions {
  holdout: TestPredictions | null
  /** Made without a threshold, so that they serve every threshold. */
  folds: OutOfFold
}

/** Gives what `compute` would, from wherever it may have been kept. */
export type Keep = <Kind extends keyof UnseenPredictions>(
  kind: Kind,
  compute: () => Promise<UnseenPredictions[Kind]>
) => Promise<UnseenPredictions[Kind]>

/** A model from a file of version 1 follows its probabilities whatever its weights, and so must the folds that stand for it. */
function labelledAs(
  { calibration, labelWeights, settings }: Model,
  tested: TestPredictions
): TestPredictions {
  if (!calibration || labelWeights || !hasClasses(tested)) return tested
  return tested.classes.length === 2 && settings.classWeights === 'balanced'
    ? tested
    : { ...tested, labels: likeliest(tested) }
}

/** The one route from a model and its table to its evaluations, for the window and the command. */
export class Evaluator {
  readonly plan: FitPlan
  /** The table as the model reads it. */
  readonly table: Table

  constructor(
    table: Table,
    readonly model: Model,
    engine: Engine,
    private readonly work: Work,
    private readonly keep: Keep = (_kind, compute) => compute()
  ) {
    this.plan = planOfModel(table, model, engine)
    this.table = this.plan.table
  }

  /** Null without a holdout, or if a stop cut short the fit that a refitted model needs for it. */
  holdout(): Promise<TestPredictions | null> {
    const { plan, model, work } = this
    return this.keep('holdout', async () => {
      const tested = await testHoldout(plan, model, work)
      return model.settings.refit && work.stopping ? null : tested
    })
  }

  /** How long cross-validation may take, if that is worth saying beforehand. A warm start tells nothing of a fold's time. */
  slowFoldSeconds(warmStarted = false): number | null {
    const { table, target, settings } = this.plan
    if (settings.folds === 0) return null
    const { preparation, svm, fitSeconds, data } = this.model
    const kept = keepFeatures(
      settings,
      preparation.features.map(({ name }) => name)
    )
    const measured = warmStarted || !isFinished(svm) ? undefined : fitSeconds
    const { foldSeconds } = durationsOf(
      prepareTraining(table, target, data.trainingRows, kept),
      kept,
      measured
    )
    return foldSeconds >= SLOW_FOLD_SECONDS ? foldSeconds : null
  }

  /** Null with cross-validation off. */
  async outOfFold(): Promise<OutOfFold | null> {
    const { plan } = this
    if (plan.settings.folds === 0) return null
    const work = stage(this.work, 0, 1, 'Cross-validating')
    const folds = await this.keep('folds', () =>
      crossValidate(plan, plan.trainingRows, { ...plan.settings, threshold: null }, work)
    )
    return withThreshold(
      { ...folds, tested: folds.tested && labelledAs(this.model, folds.tested) },
      plan.settings
    )
  }

  readonly tested = async (testSet: TestSet): Promise<TestPredictions | null> =>
    testSet === 'holdout' ? this.holdout() : ((await this.outOfFold())?.tested ?? null)

  /** How the rows of that test depend on each other. */
  async dependence(testSet: TestSet, tested: TestPredictions): Promise<Dependence> {
    const folds = testSet === 'holdout' ? null : await this.outOfFold()
    return dependenceOf(this.table, this.plan.settings, [tested], folds ? foldInflation(folds.folds) : 1)
  }

  /** Null where that test is off. `onFailure` is told why, if it was wanted and gave nothing. */
  async evaluation(testSet: TestSet, onFailure?: (why: FitWarning) => void): Promise<Evaluation | null> {
    const { plan } = this
    if (testSet === 'holdout') {
      const tested = await this.holdout()
      if (!tested) return null
      const { measures, warnings: doubts } = measureHoldout(plan, tested)
      return withNotes(measures, doubts, holdoutNotes(plan.settings, measures))
    }
    const outOfFold = await this.outOfFold()
    if (!outOfFold) return null
    const measured = measureFolds(plan, outOfFold)
    if (!measured) onFailure?.(noFoldsNote(outOfFold))
    return measured && withNotes(measured.measures, measured.warnings, foldNotes(plan.settings, outOfFold))
  }

  async evaluations(onFailure?: (why: FitWarning) => void): Promise<Evaluations> {
    return {
      holdout: await this.evaluation('holdout'),
      crossValidation: await this.evaluation('crossValidation', onFailure)
    }
  }
}
