import type { TestSet } from '#core/evaluate/evaluation'
import { type TestRanking, type Worth, worthOf } from '#core/evaluate/worth'
import { tuningEffect } from '#core/settings/tuned'
import { hasClasses } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import type { Work } from '#core/work'
import type { Evaluator } from './evaluate'

/** By the model's own stakes. Null unless it has two classes, and folds that tested both. */
export async function measureWorth(evaluator: Evaluator, work: Work): Promise<Worth | null> {
  const { table, model } = evaluator
  if (positiveClassOf(model.fittedTarget) === null) return null
  async function rankingOf(testSet: TestSet): Promise<TestRanking | null> {
    const tested = await evaluator.tested(testSet)
    return hasClasses(tested) && tested.classes.length === 2
      ? { tested, dependence: await evaluator.dependence(testSet, tested) }
      : null
  }
  const outOfFold = await rankingOf('crossValidation')
  if (!outOfFold) return null
  const request = {
    stakes: model.settings,
    tableRows: table.rowCount,
    outOfFold,
    optimistic: tuningEffect(model.settings)?.crossValidation === 'optimistic',
    heldOut: await rankingOf('holdout'),
    sameScale: !model.calibration === !outOfFold.tested.probabilities
  }
  return worthOf(request, work)
}
