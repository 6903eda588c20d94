import { evidenceFrom } from '../defaults/evidence'
import { findSubjects } from '../defaults/subjects'
import { withCodesAsLevels } from '../features/codes'
import { valuesAt } from '../numeric/arrays'
import { type FitPlan, planFit } from '../pipeline/fit'
import { learn } from '../pipeline/learn'
import type { Model, Predictor } from '../pipeline/model'
import { predictRows } from '../pipeline/predict'
import { goalOf, shapeOf } from '../settings/goal'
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
import { copiesAmong, flatteringCopies } from './copies'
import { foldInflation, type OutOfFold, partsOf } from './cross-validation'
import { dependenceOf } from './dependence'
import { type ScoreWarning, FEW_GROUPS, intervalWarnings } from './score-warnings'
import { withRoomForDrift, withRoomForShift } from './drift'
import { measure, type Measures, type TestSet } from './evaluation'
import { atLastValue, lastValueMetrics, withinFolds } from './over-time'

/** The held-out share is worth a note when it is this many times that asked for, or this many times less. */
const ODD_SHARE = 1.3

/** How a model is put to the test. For one that was refitted on all rows, this is the split that came before. */
export function planOfModel(read: Table, model: Model, engine: Engine): FitPlan {
  const { settings, data } = model
  const table = withCodesAsLevels(read, settings)
  const { target, trainingRows, holdoutRows } = settings.refit
    ? planFit(table, settings, engine)
    : { ...data, target: readTarget(table, settings) }
  return { table, engine, target, trainingRows, holdoutRows, settings: settingsAsFitted(model) }
}

/** The tests stand for the model. So they do without probabilities that it could not have, and share a threshold that was moved. */
function settingsAsFitted({ settings, fittedTarget, calibration, threshold, warnings }: Model): FitSettings {
  const isMoved = hasClasses(fittedTarget) && warnings.some(({ code }) => code === 'moved-threshold')
  const asFitted =
    settings.probability && !calibration ? { ...settings, probability: false, threshold: null } : settings
  return isMoved ? { ...asFitted, threshold } : asFitted
}

/** The model or, if it has been refitted on all rows, the fit before that, which has not seen the held-out rows. */
export async function fitWithoutHoldout(plan: FitPlan, model: Model, work: Work): Promise<Predictor> {
  if (!model.settings.refit) return model
  const fitting = stage(work, 0, 1, 'Fitting without the held-out rows')
  return (await learn(plan, plan.trainingRows, plan.settings, fitting)).predictor
}

/** Null without a holdout. A refitted model that was stopped has none either, since no other fit can stand for it. */
export async function testHoldout(plan: FitPlan, model: Model, work: Work): Promise<TestPredictions | null> {
  const { table, target, holdoutRows } = plan
  const wasStopped = model.svm.machines.some(({ exit }) => exit === 'stopped')
  if (holdoutRows.length === 0 || (model.settings.refit && wasStopped)) return null
  const predictor = await fitWithoutHoldout(plan, model, work)
  return testPredictionsOf(target, holdoutRows, await predictRows(predictor, table, holdoutRows, work))
}

/** The figures of one test set, and what is known against them. */
export interface TestSetMetrics {
  measures: Measures
  warnings: ScoreWarning[]
}

/** `parts` are the tested rows of each split. */
function measureOn(
  plan: FitPlan,
  testSet: TestSet,
  tested: TestPredictions,
  parts: TestPredictions[],
  splits: Split[],
  inflation: number
): TestSetMetrics {
  const { table, target, settings } = plan
  const dependence = dependenceOf(table, settings, [tested], inflation)
  let measures = measure(tested, goalOf(settings, shapeOf(target)), dependence)
  const doubts = [
    flatteringCopies(tested, copiesAmong(table, settings.features, splits), measures.goal),
    sharedIdentifier(plan, splits),
    ...intervalWarnings(tested, dependence)
  ]
  if (settings.split.by === 'time') {
    const times = timesOf(table, settings.split.column)
    const count = new Set(valuesAt(times, tested.rows)).size
    if (count < FEW_GROUPS) doubts.push({ code: 'few-times', count })
    if (parts.length > 1)
      measures = withinFolds(
        measures,
        parts.map((part) => measure(part, measures.goal))
      )
    if (hasClasses(target)) measures = withRoomForShift(measures, target, times)
    if (isRegression(target) && isRegression(tested)) {
      const [pooled, ...each] = [tested, ...parts.filter(isRegression)].map((own) =>
        atLastValue(own, target, times)
      )
      measures = { ...withRoomForDrift(measures, tested, times), lastValue: lastValueMetrics(each, pooled) }
    }
  }
  const estimate = tuningEffect(settings)?.[testSet] ?? 'unseen'
  return {
    measures: { ...measures, estimate, beforeRefit: settings.refit },
    warnings: doubts.filter((doubt) => doubt !== null)
  }
}

function sharedIdentifier(
  { table, target, trainingRows, settings }: FitPlan,
  splits: Split[]
): ScoreWarning | null {
  if (settings.split.by !== 'random') return null
  const evidence = evidenceFrom({ table, target, rows: trainingRows }, columnsNamed(table, settings.features))
  const column = findSubjects(evidence).at(0)?.column
  if (column === undefined) return null
  const groups = groupNumbers(table, column, allRows(table.rowCount))
  const count = splits.reduce((sum, { train, test }) => {
    const met = new Set(train.map((row) => groups[row]))
    return sum + test.filter((row) => met.has(groups[row])).length
  }, 0)
  return count > 0 ? { code: 'shared-identifier', column, count } : null
}

export function measureHoldout(plan: FitPlan, tested: TestPredictions): TestSetMetrics {
  const { settings, target, trainingRows } = plan
  const measured = measureOn(
    plan,
    'holdout',
    tested,
    [tested],
    [{ train: trainingRows, test: tested.rows }],
    1
  )
  const share = tested.rows.length / target.rows.length
  if (
    settings.split.by !== 'random' &&
    Math.max(share / settings.holdout, settings.holdout / share) > ODD_SHARE
  )
    measured.warnings.push({ code: 'holdout-share', share })
  return measured
}

/** Null if no fold could be fitted. */
export function measureFolds(plan: FitPlan, outOfFold: OutOfFold): TestSetMetrics | null {
  const { table, target, trainingRows, settings } = plan
  const { tested, folds } = outOfFold
  if (!tested) return null
  const splits = foldSplits(table, target, trainingRows, settings, settings.folds)
  const fitted = folds.map(({ index }) => splits[index])
  const parts = partsOf(outOfFold)
  const measured = measureOn(plan, 'crossValidation', tested, parts, fitted, foldInflation(folds))
  measured.measures.folds = parts.map((part, place) => {
    const { index, testedRows, trainingRows, converged } = folds[place]
    return { fold: index + 1, rows: testedRows, trainingRows, converged, ...metricValuesOf(part) }
  })
  return measured
}
