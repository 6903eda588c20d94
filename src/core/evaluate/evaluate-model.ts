import type { Dependence } from '../numeric/intervals'
import { type FitPlan, planFit } from '../pipeline/fit'
import { learn } from '../pipeline/learn'
import type { Model } from '../pipeline/model'
import { predictRows } from '../pipeline/predict'
import type { FitSettings, FitWarning } from '../settings/settings'
import { tuningEffect } from '../settings/tuned'
import { foldSplits, groupNumbers } from '../splits/split'
import type { Engine } from '../svm/engine'
import type { Table } from '../table/table'
import { readTarget } from '../tasks/target'
import { type Tested, testedOn } from '../tasks/tested'
import { stage, type Work } from '../work'
import { copiesAmong } from './copies'
import { crossValidate, foldInflation, type OutOfFold, partsOf } from './cross-validation'
import { copiesNote, foldNotes, holdoutNotes, noFoldsNote } from './design-notes'
import { type Evaluation, evaluationOf, type Evaluations, metricValuesOf } from './evaluation'

/** How a model is put to the test. For one that was refitted on all rows, this is the split that came before. */
export interface Trial extends FitPlan {
  table: Table
  engine: Engine
}

export function planOfModel(table: Table, { settings, data, calibration }: Model, engine: Engine): Trial {
  const plan = settings.refit ? planFit(table, settings) : { ...data, target: readTarget(table, settings) }
  const { target, trainingRows, holdoutRows } = plan
  // The folds stand for the model, so they do without the probabilities that it could not have.
  const asFitted =
    settings.probability && !calibration ? { ...settings, probability: false, threshold: null } : settings
  return { table, engine, target, trainingRows, holdoutRows, settings: asFitted }
}

/** Null without a holdout. A model that has seen those rows gives way to a fit without them. */
export async function testHoldout(plan: Trial, model: Model, work: Work): Promise<Tested | null> {
  const { table, target, trainingRows, holdoutRows, settings } = plan
  if (holdoutRows.length === 0) return null
  const predictor = model.settings.refit
    ? (await learn(plan, trainingRows, settings, stage(work, 0, 1, 'Fitting without the held-out rows')))
        .predictor
    : model
  return testedOn(target, holdoutRows, await predictRows(predictor, table, holdoutRows, work))
}

export function dependenceOf(
  { table, settings: { split } }: Trial,
  { rows }: Tested,
  inflation = 1
): Dependence {
  return { groups: split.by === 'group' ? groupNumbers(table, split.column, rows) : null, inflation }
}

function withNotes(scores: Evaluation, notes: (FitWarning | null)[]): Evaluation {
  return { ...scores, notes: [...scores.notes, ...notes.filter((note) => note !== null)] }
}

function estimateOf(
  settings: FitSettings,
  source: keyof Evaluations
): Pick<Evaluation, 'estimate' | 'beforeRefit'> {
  return { estimate: tuningEffect(settings)?.[source] ?? 'unseen', beforeRefit: settings.refit }
}

export function holdoutEvaluation(plan: Trial, tested: Tested): Evaluation {
  const dependence = dependenceOf(plan, tested)
  const scores = { ...evaluationOf(tested, dependence), ...estimateOf(plan.settings, 'holdout') }
  const copies = copiesAmong(plan.table, plan.trainingRows, tested.rows)
  return withNotes(scores, [copiesNote(tested, copies), ...holdoutNotes(plan.settings, scores, dependence)])
}

/** Null if no fold could be fitted. */
export function foldEvaluation(plan: Trial, outOfFold: OutOfFold): Evaluation | null {
  const { table, target, trainingRows, settings } = plan
  const { tested } = outOfFold
  if (!tested) return null
  const parts = partsOf(outOfFold)
  const folds = outOfFold.folds.map(({ index, testedRows, trainingRows, converged }, place) => ({
    fold: index + 1,
    rows: testedRows,
    trainingRows,
    converged,
    ...metricValuesOf(parts[place])
  }))
  const scores = {
    ...evaluationOf(tested, dependenceOf(plan, tested, foldInflation(outOfFold.folds))),
    ...estimateOf(settings, 'crossValidation'),
    folds
  }
  const splits = foldSplits(table, target, trainingRows, settings, settings.folds)
  const copies = outOfFold.folds.flatMap(({ index }) =>
    copiesAmong(table, splits[index].train, splits[index].test)
  )
  return withNotes(scores, [copiesNote(tested, copies), ...foldNotes(settings, outOfFold)])
}

/** Both scores, and why there is no cross-validated one if that was wanted. After a stop, nothing more is fitted. */
export async function evaluateModel(
  table: Table,
  model: Model,
  engine: Engine,
  work: Work
): Promise<{ scores: Evaluations; warnings: FitWarning[] }> {
  const plan = planOfModel(table, model, engine)
  const held = await testHoldout(plan, model, work)
  const usable = held && !(model.settings.refit && work.stopping)
  const outOfFold =
    plan.settings.folds > 0
      ? await crossValidate(plan, plan.trainingRows, plan.settings, stage(work, 0, 1, 'Cross-validating'))
      : null
  return {
    scores: {
      holdout: usable ? holdoutEvaluation(plan, held) : null,
      crossValidation: outOfFold && foldEvaluation(plan, outOfFold)
    },
    warnings: outOfFold && !outOfFold.tested ? [noFoldsNote(outOfFold)] : []
  }
}
