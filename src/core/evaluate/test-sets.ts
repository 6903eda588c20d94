// Predicts a model's held-out rows, and computes metrics and warnings from holdout or out-of-fold predictions.
import { sampleTrainingRows } from '../defaults/training-sample'
import { findSubjects } from '../defaults/subjects'
import { withCodesAsLevels } from '../features/codes'
import { valuesAt } from '../numeric/arrays'
import { type FitPlan, planFit } from '../pipeline/fit'
import { learn } from '../pipeline/learn'
import { type Model, type Predictor, wasStopped } from '../pipeline/model'
import { predictRows } from '../pipeline/predict'
import { goalOf, targetShapeOf } from '../settings/goal'
import type { FitSettings } from '../settings/settings'
import { tuningEffect } from '../settings/tuned'
import { foldSplits, groupNumbers, type Split, timesOf } from '../splits/split'
import type { Engine } from '../svm/engine'
import { allRows, columnsNamed, type Table } from '../table/table'
import { hasClasses, isRegression } from '../tasks/by-task'
import { metricValuesOf } from '../tasks/metrics'
import { readTarget, testPredictionsOf } from '../tasks/tasks'
import type { TestPredictions } from '../tasks/test-predictions'
import { stage, type Work } from '../work'
import { copiesWarning, findCopies } from './copies'
import { foldInflation, type OutOfFold, predictionsByFold } from './cross-validation'
import { dependenceOf } from './dependence'
import { type ScoreWarning, FEW_GROUPS, intervalWarnings } from './score-warnings'
import { widenForClassShift, widenForDrift } from './drift'
import { computeTestMetrics, type TestMetrics, type TestSet } from './evaluation'
import { averageOverFolds, lastValueMetrics } from './over-time'

/** A warning is given if the actual held-out share differs from the requested share by more than this factor. */
const NOTABLE_SHARE_RATIO = 1.3

/** Returns the plan for testing a model. For a model refitted on all rows, it has the split from before the refit. */
export function planOfModel(sourceTable: Table, model: Model, engine: Engine): FitPlan {
  const { settings, data } = model
  const table = withCodesAsLevels(sourceTable, settings)
  const { target, trainingRows, holdoutRows } = settings.refit
    ? planFit(table, settings, engine)
    : { ...data, target: readTarget(table, settings) }
  return { table, engine, target, trainingRows, holdoutRows, settings: settingsAsFitted(model) }
}

/**
 * Returns settings under which test fits behave like the model itself. Probabilities are off if the model could not be
 * calibrated. If the fit moved the threshold, the test fits use the moved threshold.
 */
function settingsAsFitted({ settings, fittedTarget, calibration, threshold, warnings }: Model): FitSettings {
  let asFitted = settings
  if (settings.probability && !calibration) asFitted = { ...asFitted, probability: false, threshold: null }
  const thresholdWasMoved =
    hasClasses(fittedTarget) && warnings.some(({ code }) => code === 'moved-threshold')
  return thresholdWasMoved ? { ...asFitted, threshold } : asFitted
}

/**
 * Returns a fit that has not seen the held-out rows: the model itself or, if it was refitted on all rows, a new fit.
 */
export async function fitWithoutHoldout(plan: FitPlan, model: Model, work: Work): Promise<Predictor> {
  if (!model.settings.refit) return model
  const fitting = stage(work, 0, 1, 'Fitting without the held-out rows')
  return (await learn(plan, plan.trainingRows, plan.settings, fitting)).predictor
}

/** Returns null if there is no holdout, or if a refitted model was stopped early, which a new fit cannot reproduce. */
export async function testHoldout(plan: FitPlan, model: Model, work: Work): Promise<TestPredictions | null> {
  const { table, target, holdoutRows } = plan
  if (holdoutRows.length === 0 || (model.settings.refit && wasStopped(model))) return null
  const predictor = await fitWithoutHoldout(plan, model, work)
  return testPredictionsOf(target, holdoutRows, await predictRows(predictor, table, holdoutRows, work))
}

/** The metrics of one test set, and the warnings about them. */
export interface TestSetResult {
  testMetrics: TestMetrics
  warnings: ScoreWarning[]
}

/** The holdout has one split, and cross-validation has one for each fold that could be fitted. */
interface TestSetRows {
  testSet: TestSet
  splits: Split[]
  /** The predictions of all splits, concatenated. `bySplit` has the same predictions for each split separately. */
  pooled: TestPredictions
  bySplit: TestPredictions[]
  /** A factor on every variance, which corrects for splits whose training rows overlap. */
  inflation: number
}

function measureTestSet(plan: FitPlan, rows: TestSetRows): TestSetResult {
  const { table, target, settings } = plan
  const { testSet, splits, pooled, inflation } = rows
  const dependence = dependenceOf(table, settings, [pooled], inflation)
  let testMetrics = computeTestMetrics(pooled, goalOf(settings, targetShapeOf(target)), dependence)
  const warnings = [
    copiesWarning(pooled, findCopies(table, settings.features, splits), testMetrics.goal),
    sharedIdentifierWarning(plan, splits),
    ...intervalWarnings(pooled, dependence)
  ].filter((warning) => warning !== null)

  if (settings.split.by === 'time') {
    const times = timesOf(table, settings.split.column)
    const count = new Set(valuesAt(times, pooled.rows)).size
    if (count < FEW_GROUPS) warnings.push({ code: 'few-times', count })
    testMetrics = adjustForTime(testMetrics, plan, rows, times)
  }
  const estimate = tuningEffect(settings)?.[testSet] ?? 'unseen'
  return { testMetrics: { ...testMetrics, estimate, beforeRefit: settings.refit }, warnings }
}

/**
 * Averages over the periods, widens the intervals for the next period, and gives a regression its last-value baseline.
 */
function adjustForTime(
  pooledMetrics: TestMetrics,
  { target }: FitPlan,
  { pooled, bySplit }: TestSetRows,
  times: Float64Array
): TestMetrics {
  let adjusted = pooledMetrics
  if (bySplit.length > 1) {
    const byPeriod = bySplit.map((period) => computeTestMetrics(period, pooledMetrics.goal))
    adjusted = averageOverFolds(pooledMetrics, byPeriod)
  }
  if (hasClasses(target)) adjusted = widenForClassShift(adjusted, target, times)
  if (isRegression(target) && isRegression(pooled)) {
    const lastValue = lastValueMetrics(pooled, bySplit.filter(isRegression), target, times)
    adjusted = { ...widenForDrift(adjusted, pooled, times), lastValue }
  }
  return adjusted
}

/** Names the column, if any, that identifies repeated subjects. */
function subjectColumnOf({ table, target, trainingRows, settings }: FitPlan): string | null {
  const features = columnsNamed(table, settings.features)
  const sample = sampleTrainingRows({ table, target, rows: trainingRows }, features)
  return findSubjects(sample).at(0)?.column ?? null
}

/** Warns if a random split has put rows about one subject, such as a customer, in both the training and test rows. */
function sharedIdentifierWarning(plan: FitPlan, splits: Split[]): ScoreWarning | null {
  const { table, settings } = plan
  const column = settings.split.by === 'random' ? subjectColumnOf(plan) : null
  if (column === null) return null
  const subjects = groupNumbers(table, column, allRows(table.rowCount))
  let count = 0
  for (const { train, test } of splits) {
    const trainedSubjects = new Set(train.map((row) => subjects[row]))
    count += test.filter((row) => trainedSubjects.has(subjects[row])).length
  }
  return count > 0 ? { code: 'shared-identifier', column, count } : null
}

export function measureHoldout(plan: FitPlan, tested: TestPredictions): TestSetResult {
  const { settings, target, trainingRows } = plan
  const splits = [{ train: trainingRows, test: tested.rows }]
  const result = measureTestSet(plan, {
    testSet: 'holdout',
    splits,
    pooled: tested,
    bySplit: [tested],
    inflation: 1
  })
  const share = tested.rows.length / target.rows.length
  const ratio = Math.max(share / settings.holdout, settings.holdout / share)
  if (settings.split.by !== 'random' && ratio > NOTABLE_SHARE_RATIO)
    result.warnings.push({ code: 'holdout-share', share })
  return result
}

/** Returns null if no fold could be fitted. */
export function measureFolds(plan: FitPlan, outOfFold: OutOfFold): TestSetResult | null {
  const { table, target, trainingRows, settings } = plan
  const { tested, folds } = outOfFold
  if (!tested) return null
  const allSplits = foldSplits(table, target, trainingRows, settings)
  const bySplit = predictionsByFold(outOfFold)
  const result = measureTestSet(plan, {
    testSet: 'crossValidation',
    splits: folds.map(({ index }) => allSplits[index]),
    pooled: tested,
    bySplit,
    inflation: foldInflation(folds)
  })
  result.testMetrics.folds = folds.map((fold, at) => ({
    fold: fold.index + 1,
    rows: fold.testedRows,
    trainingRows: fold.trainingRows,
    converged: fold.converged,
    ...metricValuesOf(bySplit[at])
  }))
  return result
}
