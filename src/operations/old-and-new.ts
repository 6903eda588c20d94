import { MarginError } from '#core/errors'
import { dependenceOf } from '#core/evaluate/dependence'
import { disputesOf, testOnHoldout } from '#core/evaluate/paired-tests'
import { quoted } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { clipExtremeValues } from '#core/predict/clip-extreme-values'
import { allRows, type Table } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { matchSpellings } from '#core/update/match-rows'
import type { MetricName } from '#core/tasks/metrics'
import { takePredictions } from '#core/tasks/predictions'
import { testPredictionsOf } from '#core/tasks/tasks'
import {
  readForModel,
  findTrainingOverlap,
  findOverlapByHashes,
  type OldAndNewComparison
} from '#core/update/training-overlap'
import type { Work } from '#core/work'
import type { Evaluator } from './evaluate'

/**
 * Compares an older model with a newer one, on the newer model's test rows that neither was trained on. `older.table`
 * is null if the older model was imported without its data.
 */
export async function compareOldAndNew(
  older: { name: string; model: Model; table: Table | null },
  newer: Evaluator,
  metric: MetricName,
  work: Work
): Promise<OldAndNewComparison> {
  const { table, plan } = newer
  const holdout = await newer.holdout()
  const tested = holdout ?? (await newer.testPredictions('crossValidation'))
  if (!tested)
    throw new MarginError(
      'no-unseen-rows',
      'The newer model has learnt from all its rows, so none is left to test on. Hold some out in Fit, and fit it again.'
    )
  const tableForOlder = readForModel(older.model, table, older.name)
  const overlap = older.table
    ? findTrainingOverlap(older.model, older.table, table, tested.rows)
    : findOverlapByHashes(older.model, table, tableForOlder, tested.rows)
  if (!overlap)
    throw new MarginError(
      'unknown-rows',
      `${quoted(older.name)} came without its data, and cannot tell which rows it has learnt from, so a test could flatter it. Score rows that you know to be new with each model in Predict.`
    )
  const { trainedOn, by } = overlap
  const unseenPositions = allRows(trainedOn.length).filter((at) => !trainedOn[at])
  const rows = unseenPositions.map((at) => tested.rows[at])
  const comparison: OldAndNewComparison = {
    testSet: holdout ? 'holdout' : 'crossValidation',
    testedRows: trainedOn.length,
    rows,
    by,
    test: null,
    disputes: null
  }
  if (rows.length === 0) return comparison

  const clippedTable = clipExtremeValues(older.model.preparation.features, tableForOlder)
  let target = plan.target
  let predictions = await predictRows(older.model, clippedTable, rows, work)
  if (hasClasses(target) && hasClasses(predictions)) {
    // The older model may spell a class differently, or have a class that the newer rows lack.
    predictions = { ...predictions, classes: matchSpellings(predictions.classes, target.classes) }
    target = { ...target, classes: [...new Set([...target.classes, ...predictions.classes])] }
  }
  const olderTested = testPredictionsOf(target, rows, predictions)
  const newerTested = testPredictionsOf(target, rows, takePredictions(tested, unseenPositions))
  const dependence = dependenceOf(table, plan.settings, [olderTested, newerTested])
  const test = await testOnHoldout([olderTested, newerTested], metric, dependence, work)
  return { ...comparison, test, disputes: disputesOf(olderTested, newerTested) }
}
