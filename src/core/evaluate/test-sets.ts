import type { Dependence } from '../numeric/intervals'
import { type FitPlan, planFit } from '../pipeline/fit'
import { learn } from '../pipeline/learn'
import type { Model } from '../pipeline/model'
import { predictRows } from '../pipeline/predict'
import { tuningEffect } from '../settings/tuned'
import { foldSplits, groupNumbers, type Split } from '../splits/split'
import type { Engine } from '../svm/engine'
import type { Table } from '../table/table'
import { metricValuesOf } from '../tasks/metrics'
import { readTarget, testedOn } from '../tasks/tasks'
import type { Tested } from '../tasks/tested'
import { stage, type Work } from '../work'
import { type Copies, copiesAmong, flatteringCopies } from './copies'
import { foldInflation, type OutOfFold, partsOf } from './cross-validation'
import { measure, type Measures, type TestSet } from './evaluation'

/** How a model is put to the test. For one that was refitted on all rows, this is the split that came before. */
export function planOfModel(table: Table, { settings, data, calibration }: Model, engine: Engine): FitPlan {
  const plan = settings.refit
    ? planFit(table, settings, engine)
    : { ...data, target: readTarget(table, settings) }
  const { target, trainingRows, holdoutRows } = plan
  // The folds stand for the model, so they do without the probabilities that it could not have.
  const asFitted =
    settings.probability && !calibration ? { ...settings, probability: false, threshold: null } : settings
  return { table, engine, target, trainingRows, holdoutRows, settings: asFitted }
}

/** Null without a holdout. A model that has seen those rows gives way to a fit without them. */
export async function testHoldout(plan: FitPlan, model: Model, work: Work): Promise<Tested | null> {
  const { table, target, trainingRows, holdoutRows, settings } = plan
  if (holdoutRows.length === 0) return null
  const predictor = model.settings.refit
    ? (await learn(plan, trainingRows, settings, stage(work, 0, 1, 'Fitting without the held-out rows')))
        .predictor
    : model
  return testedOn(target, holdoutRows, await predictRows(predictor, table, holdoutRows, work))
}

export function dependenceOf(
  { table, settings: { split } }: FitPlan,
  { rows }: Tested,
  inflation = 1
): Dependence {
  return { groups: split.by === 'group' ? groupNumbers(table, split.column, rows) : null, inflation }
}

/** The figures of one test set, and what is known against them. */
export interface Measured {
  measures: Measures
  copies: Copies | null
  /** How many groups the tested rows come from, if they were split by group. */
  groups: number | null
}

function measureOn(
  plan: FitPlan,
  testSet: TestSet,
  tested: Tested,
  splits: Split[],
  inflation: number
): Measured {
  const { table, settings } = plan
  const dependence = dependenceOf(plan, tested, inflation)
  const estimate = tuningEffect(settings)?.[testSet] ?? 'unseen'
  return {
    measures: { ...measure(tested, dependence), estimate, beforeRefit: settings.refit },
    copies: flatteringCopies(
      tested,
      splits.flatMap(({ train, test }) => copiesAmong(table, train, test))
    ),
    groups: dependence.groups && new Set(dependence.groups).size
  }
}

export function measureHoldout(plan: FitPlan, tested: Tested): Measured {
  return measureOn(plan, 'holdout', tested, [{ train: plan.trainingRows, test: tested.rows }], 1)
}

/** Null if no fold could be fitted. */
export function measureFolds(plan: FitPlan, outOfFold: OutOfFold): Measured | null {
  const { table, target, trainingRows, settings } = plan
  const { tested, folds } = outOfFold
  if (!tested) return null
  const splits = foldSplits(table, target, trainingRows, settings, settings.folds)
  const fitted = folds.map(({ index }) => splits[index])
  const measured = measureOn(plan, 'crossValidation', tested, fitted, foldInflation(folds))
  measured.measures.folds = partsOf(outOfFold).map((part, place) => {
    const { index, testedRows, trainingRows, converged } = folds[place]
    return { fold: index + 1, rows: testedRows, trainingRows, converged, ...metricValuesOf(part) }
  })
  return measured
}
