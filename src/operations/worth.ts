import type { TestSet } from '#core/evaluate/evaluation'
import type { TestRanking } from '#core/evaluate/ranking'
import { isOnThresholdScale } from '#core/evaluate/threshold'
import { type Worth, worthOf } from '#core/evaluate/worth'
import { tuningEffect } from '#core/settings/tuned'
import { hasClasses } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import type { Work } from '#core/work'
import type { Evaluator } from './evaluate'

async function twoClassRanking(evaluator: Evaluator, testSet: TestSet): Promise<TestRanking | null> {
  const tested = await evaluator.testPredictions(testSet)
  if (!hasClasses(tested) || tested.classes.length !== 2) return null
  return { tested, dependence: await evaluator.dependence(testSet, tested) }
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
    sameScale: isOnThresholdScale(outOfFold.tested, model)
  }
  return worthOf(request, work)
}
