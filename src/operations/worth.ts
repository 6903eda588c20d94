import { usage } from '#core/errors'
import type { TestSet } from '#core/evaluate/evaluation'
import type { TestRanking } from '#core/evaluate/ranking'
import { takeTestedRows } from '#core/evaluate/segments'
import { isOnThresholdScale } from '#core/evaluate/threshold'
import { type Worth, worthOf } from '#core/evaluate/worth'
import { valuesAt } from '#core/numeric/arrays'
import { quoted } from '#core/phrases'
import { gainsOf, ranksByGain } from '#core/settings/stakes'
import { tuningEffect } from '#core/settings/tuned'
import { originalColumn } from '#core/table/numbers-as-levels'
import { allRows, columnNamed, type Table } from '#core/table/table'
import { hasClasses } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import { type ClassTestPredictions, evidenceFor } from '#core/tasks/test-predictions'
import type { Work } from '#core/work'
import type { Evaluator } from './evaluate'

async function twoClassRanking(evaluator: Evaluator, testSet: TestSet): Promise<TestRanking | null> {
  const tested = await evaluator.testPredictions(testSet)
  if (!hasClasses(tested) || tested.classes.length !== 2) return null
  const ranking = { tested, dependence: await evaluator.dependence(testSet, tested) }
  return ranksByGain(evaluator.model.settings) ? rankByGain(ranking, evaluator) : ranking
}

function stakeValues(table: Table, name: string): Float64Array {
  const column = originalColumn(columnNamed(table, name))
  if (column.type === 'number') return column.values
  throw usage(`${quoted(name)} must hold numbers, to give each row’s benefit or cost.`)
}

/** Replaces the scores by the expected gains. Rows that lack an amount are left out. */
function rankByGain({ tested, dependence }: TestRanking, { table, model }: Evaluator): TestRanking | null {
  if (!tested.probabilities) return null
  const valuesOf = (name: string): Float64Array => valuesAt(stakeValues(table, name), tested.rows)
  const scores = gainsOf(evidenceFor(tested, 1), model.settings, valuesOf)
  const gains = gainsOf(Float64Array.from(tested.actual), model.settings, valuesOf)
  const positions = allRows(scores.length).filter((at) => !Number.isNaN(scores[at]))
  const known = takeTestedRows({ ...tested, scores, probabilities: null }, dependence, positions)
  return { ...known, tested: known.tested as ClassTestPredictions, gains: valuesAt(gains, positions) }
}

/**
 * Estimates the gain from acting on the top-ranked rows, with the benefit, cost and capacity in the model's settings.
 * Returns null unless the model has two classes and its folds tested both.
 */
export async function measureWorth(evaluator: Evaluator, work: Work): Promise<Worth | null> {
  const { table, model } = evaluator
  if (positiveClassOf(model.fittedTarget) === null) return null
  const outOfFold = await twoClassRanking(evaluator, 'crossValidation')
  if (!outOfFold) return null
  const request = {
    stakes: model.settings,
    tableRows: table.rowCount,
    outOfFold,
    optimistic: tuningEffect(model.settings)?.crossValidation === 'optimistic',
    heldOut: await twoClassRanking(evaluator, 'holdout'),
    sameScale: !ranksByGain(model.settings) && isOnThresholdScale(outOfFold.tested, model)
  }
  return worthOf(request, work)
}
