import { MarginError } from '#core/errors'
import { dependenceOf } from '#core/evaluate/dependence'
import { disputesOf, testOnHoldout } from '#core/evaluate/paired-tests'
import { quoted } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { withinReach } from '#core/predict/within-reach'
import { allRows, type Table } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { spelt } from '#core/update/match-rows'
import type { MetricName } from '#core/tasks/metrics'
import { takePredictions } from '#core/tasks/predictions'
import { testPredictionsOf } from '#core/tasks/tasks'
import { asReadBy, learntRows, recognisedRows, type OldAndNewComparison } from '#core/update/unseen-rows'
import type { Work } from '#core/work'
import type { Evaluator } from './evaluate'

/** The older model's `table` is null if it came without one. */
export async function compareOldAndNew(
  older: { name: string; model: Model; table: Table | null },
  newer: Evaluator,
  metric: MetricName,
  work: Work
): Promise<OldAndNewComparison> {
  const { table, plan } = newer
  const holdout = await newer.holdout()
  const tested = holdout ?? (await newer.tested('crossValidation'))
  if (!tested)
    throw new MarginError(
      'no-unseen-rows',
      'The newer model has learnt from all its rows, so none is left to test on. Hold some out in Fit, and fit it again.'
    )
  const read = asReadBy(older.model, table, older.name)
  const known = older.table
    ? learntRows(older.model, older.table, table, tested.rows)
    : recognisedRows(older.model, table, read, tested.rows)
  if (!known)
    throw new MarginError(
      'unknown-rows',
      `${quoted(older.name)} came without its data, and cannot tell which rows it has learnt from, so a test could flatter it. Score rows that you know to be new with each model in Predict.`
    )
  const { learnt, by } = known
  const places = allRows(learnt.length).filter((at) => !learnt[at])
  const rows = places.map((at) => tested.rows[at])
  const found: OldAndNewComparison = {
    testSet: holdout ? 'holdout' : 'crossValidation',
    testedRows: learnt.length,
    rows,
    by,
    test: null,
    disputes: null
  }
  if (rows.length === 0) return found

  const reachable = withinReach(older.model.preparation.features, read)
  let target = plan.target
  let predicted = await predictRows(older.model, reachable, rows, work)
  if (hasClasses(target) && hasClasses(predicted)) {
    // The older model may spell a class otherwise, or know one that the newer rows lack.
    predicted = { ...predicted, classes: spelt(predicted.classes, target.classes) }
    target = { ...target, classes: [...new Set([...target.classes, ...predicted.classes])] }
  }
  const [first, second] = [predicted, takePredictions(tested, places)].map((own) =>
    testPredictionsOf(target, rows, own)
  )
  const test = await testOnHoldout(
    first,
    second,
    metric,
    dependenceOf(table, plan.settings, [first, second]),
    work
  )
  return { ...found, test, disputes: disputesOf(first, second) }
}
