import { type FitPlan, planFit } from '../model/fit'
import { learn } from '../model/learn'
import type { FitWarning, Model } from '../model/model'
import { predictRows } from '../model/predict'
import type { FitSettings } from '../model/settings'
import { readTarget } from '../model/target'
import type { Engine } from '../svm/engine'
import type { Table } from '../table/table'
import { tuningEffect } from '../tune/tuned'
import { stage, type Work } from '../work'
import { copiesAmong } from './copies'
import { crossValidate, foldInflation, type OutOfFold, partsOf } from './cross-validation'
import { copiesNote, foldNotes, holdoutNotes, noFoldsNote } from './design-notes'
import type { Dependence } from './intervals'
import { metricValuesOf, type ModelScores, type Scores, scoresOf } from './scores'
import { foldSplits, groupNumbers } from './split'
import { type Tested, testedOn } from './tested'

/** How a model is put to the test. For one that was refitted on all rows, this is the split that came before. */
export interface Trial extends FitPlan {
  table: Table
  engine: Engine
}

export function trialOf(table: Table, { settings, data, calibration }: Model, engine: Engine): Trial {
  const plan = settings.refit ? planFit(table, settings) : { ...data, target: readTarget(table, settings) }
  const { target, trainingRows, holdoutRows } = plan
  // The folds stand for the model, so they do without the probabilities that it could not have.
  const asFitted =
    settings.probability && !calibration ? { ...settings, probability: false, threshold: null } : settings
  return { table, engine, target, trainingRows, holdoutRows, settings: asFitted }
}

/** Null without a holdout. A model that has seen those rows gives way to a fit without them. */
export async function testHoldout(trial: Trial, model: Model, work: Work): Promise<Tested | null> {
  const { table, target, trainingRows, holdoutRows, settings } = trial
  if (holdoutRows.length === 0) return null
  const predictor = model.settings.refit
    ? (await learn(trial, trainingRows, settings, stage(work, 0, 1, 'Fitting without the held-out rows')))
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

function withNotes(scores: Scores, notes: (FitWarning | null)[]): Scores {
  return { ...scores, notes: [...scores.notes, ...notes.filter((note) => note !== null)] }
}

function estimateOf(
  settings: FitSettings,
  source: keyof ModelScores
): Pick<Scores, 'estimate' | 'beforeRefit'> {
  return { estimate: tuningEffect(settings)?.[source] ?? 'unseen', beforeRefit: settings.refit }
}

export function holdoutScores(trial: Trial, tested: Tested): Scores {
  const dependence = dependenceOf(trial, tested)
  const scores = { ...scoresOf(tested, dependence), ...estimateOf(trial.settings, 'holdout') }
  const copies = copiesAmong(trial.table, trial.trainingRows, tested.rows)
  return withNotes(scores, [copiesNote(tested, copies), ...holdoutNotes(trial.settings, scores, dependence)])
}

/** Null if no fold could be fitted. */
export function foldScores(trial: Trial, outOfFold: OutOfFold): Scores | null {
  const { table, target, trainingRows, settings } = trial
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
    ...scoresOf(tested, dependenceOf(trial, tested, foldInflation(outOfFold.folds))),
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
): Promise<{ scores: ModelScores; warnings: FitWarning[] }> {
  const trial = trialOf(table, model, engine)
  const held = await testHoldout(trial, model, work)
  const usable = held && !(model.settings.refit && work.stopping)
  const outOfFold =
    trial.settings.folds > 0
      ? await crossValidate(trial, trial.trainingRows, trial.settings, stage(work, 0, 1, 'Cross-validating'))
      : null
  return {
    scores: {
      holdout: usable ? holdoutScores(trial, held) : null,
      crossValidation: outOfFold && foldScores(trial, outOfFold)
    },
    warnings: outOfFold && !outOfFold.tested ? [noFoldsNote(outOfFold)] : []
  }
}
