import { type Dispute, disputedLabels } from '#core/labels/disputes'
import { hasClasses } from '#core/tasks/by-task'
import type { Evaluator } from './evaluate'

/** The folds test the training rows, and the holdout tests the others. */
export async function findDisputes(evaluator: Evaluator): Promise<Dispute[]> {
  const testSets = [
    await evaluator.testPredictions('crossValidation'),
    await evaluator.testPredictions('holdout')
  ]
  return disputedLabels(testSets.flatMap((tested) => (hasClasses(tested) ? [tested] : [])))
}
