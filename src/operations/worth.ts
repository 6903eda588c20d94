import { foldInflation } from '#core/evaluate/cross-validation'
import { dependenceOf } from '#core/evaluate/dependence'
import { type TestedRanking, type Worth, worthOf } from '#core/evaluate/worth'
import { tuningEffect } from '#core/settings/tuned'
import { hasClasses } from '#core/tasks/by-task'
import { positiveClassOf } from '#core/tasks/fitted-target'
import type { Tested } from '#core/tasks/tested'
import type { Work } from '#core/work'
import type { Evaluator } from './evaluate'

/** By the model's own stakes. Null unless it has two classes, and folds that tested both. */
export async function measureWorth(evaluator: Evaluator, work: Work): Promise<Worth | null> {
  const { table, model, plan } = evaluator
  if (positiveClassOf(model.fittedTarget) === null) return null
  const rankingOf = (tested: Tested | null, inflation: number): TestedRanking | null =>
    hasClasses(tested) && tested.classes.length === 2
      ? { tested, dependence: dependenceOf(table, plan.settings, [tested], inflation) }
      : null
  const folds = await evaluator.outOfFold()
  const outOfFold = folds && rankingOf(folds.tested, foldInflation(folds.folds))
  if (!outOfFold) return null
  const request = {
    stakes: model.settings,
    tableRows: table.rowCount,
    outOfFold,
    optimistic: tuningEffect(model.settings)?.crossValidation === 'optimistic',
    heldOut: rankingOf(await evaluator.holdout(), 1),
    sameScale: !model.calibration === !outOfFold.tested.probabilities
  }
  return worthOf(request, work)
}
