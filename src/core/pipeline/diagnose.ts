// Looks for what is wrong with a fit or its data. Each check gives a list of notes, which is empty if all is well.
import { sampleRows, seededRandom } from '../numeric/random'
import type { Svm } from '../svm/svm'
import type { Table } from '../table/table'
import { byTask, hasClasses, isRegression } from '../tasks/by-task'
import { negativeRows } from '../tasks/regression'
import type { Work } from '../work'
import {
  checkClasses,
  checkExtremeTarget,
  checkLeakage,
  checkMissingTarget,
  checkPreparation,
  checkUndefinedValues
} from './diagnose-data'
import { checkSupportVectors } from './diagnose-support'
import { solverStatus } from './facts'
import { isFinished, type ModelWithoutWarnings } from './model'
import type { FitNote } from './notes'
import { predictRows } from './predict'
import type { FitContext } from './training'

const NEGATIVE_CHECK_ROWS = 1000
/**
 * Increasing sample sizes. Nearly every model predicts a second class in the first sample, so the others are seldom
 * needed.
 */
const ONE_CLASS_CHECK_ROWS = [64, 1000, 20_000]

/** Runs the checks that apply to the model's task. The most important notes come first. */
export async function diagnose(
  model: ModelWithoutWarnings,
  context: FitContext,
  work: Work
): Promise<FitNote[]> {
  const { table } = context
  const { preparation, settings, svm } = model
  const rows = model.data.trainingRows
  const denseFeatures = preparation.features.filter(({ type }) => type !== 'text').map(({ name }) => name)
  return byTask(context.target, {
    classify: async (target) => [
      ...checkFinished(svm),
      ...(await checkLeakage(denseFeatures, { table, target, rows }, work)),
      ...checkMissingTarget(table, target),
      ...checkClasses(target, model),
      ...checkPreparation(table, preparation),
      ...checkUndefinedValues(table, [target.name, ...denseFeatures]),
      ...(await checkOneClassPredicted(model, table, work)),
      ...checkSupportVectors(model, 'cost')
    ],
    regress: async (target) => [
      ...checkFinished(svm),
      ...(await checkLeakage(denseFeatures, { table, target, rows }, work)),
      ...checkExtremeTarget(target),
      ...checkMissingTarget(table, target),
      ...checkPreparation(table, preparation),
      ...checkUndefinedValues(table, [target.name, ...denseFeatures]),
      ...(await checkNegativePredictions(model, table, work)),
      ...checkSupportVectors(model, 'epsilon')
    ],
    outliers: async (target) => [
      ...checkFinished(svm),
      ...checkUnrankedRows(target.rows.length - rows.length),
      ...checkPreparation(table, preparation),
      ...checkUndefinedValues(table, settings.features)
    ]
  })
}

function checkFinished(svm: Svm): FitNote[] {
  return isFinished({ svm }) ? [] : [{ code: 'unfinished', exit: solverStatus(svm).exit }]
}

/** An outlier model that was fitted on a sample has not ranked the other rows. */
function checkUnrankedRows(count: number): FitNote[] {
  return count > 0 ? [{ code: 'unranked-rows', rows: count }] : []
}

/**
 * Adds a note if some predictions are negative although no training value was. A logarithm or a floor prevents that.
 */
async function checkNegativePredictions(
  model: ModelWithoutWarnings,
  table: Table,
  work: Work
): Promise<FitNote[]> {
  const { fittedTarget, data, settings } = model
  if (!isRegression(fittedTarget) || !fittedTarget.neverNegative || fittedTarget.log || fittedTarget.floored)
    return []
  const sample = sampleRows(data.trainingRows, NEGATIVE_CHECK_ROWS, seededRandom(settings.seed, 'diagnosis'))
  const count = negativeRows(fittedTarget, await predictRows(model, table, sample, work)).length
  return count > 0 ? [{ code: 'negative-predictions', rows: count, checkedRows: sample.length }] : []
}

/** Adds a note if a classifier predicts the same class for every sampled training row. */
export async function checkOneClassPredicted(
  model: ModelWithoutWarnings,
  table: Table,
  work: Work
): Promise<FitNote[]> {
  if (!hasClasses(model.fittedTarget)) return []
  let notes: FitNote[] = []
  for (const size of ONE_CLASS_CHECK_ROWS) {
    const sample = sampleRows(model.data.trainingRows, size, seededRandom(model.settings.seed, 'diagnosis'))
    const predictions = await predictRows(model, table, sample, work)
    if (!hasClasses(predictions)) return []
    const { classes, labels } = predictions
    if (labels.some((label) => label !== labels[0])) return []
    notes = [{ code: 'one-prediction', name: classes[labels[0]], checkedRows: sample.length }]
  }
  return notes
}
