import { goalOf, shapeOf } from '#core/settings/goal'
import { affecting, pickSettings, settingsKey } from '#core/settings/settings'
import { hasClasses } from '#core/tasks/by-task'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import type { Evaluator } from '#operations/evaluate'
import { type KeepYardstick, measureYardsticks } from '#operations/yardsticks'
import type { JobContext } from './context'
import { keptResult, storedEvaluator } from './stored-evaluations'

/** In this process's memory, for all models of the same rows, features and goal. */
export function keepYardsticks(context: JobContext, modelId: number, { plan }: Evaluator): KeepYardstick {
  const { settings, target, table } = plan
  const shared = pickSettings(settings, [
    ...affecting('target', 'holdout', 'folds'),
    'features',
    'positive',
    'weightBy'
  ])
  const key = `${context.library.models.get(modelId).versionId} ${goalOf(settings, shapeOf(target))} ${settingsKey(shared)}`
  const bytes = (): number => 8 * table.rowCount * (3 + (hasClasses(target) ? target.classes.length : 0))
  return (name, compute) => context.cache.get(`${name} ${key}`, compute, bytes)
}

export function storedYardsticks(context: JobContext, modelId: number): Promise<Yardsticks | null> {
  return keptResult(context, modelId, 'yardsticks', async () => {
    const evaluator = await storedEvaluator(context, modelId)
    return measureYardsticks(evaluator, context.work, keepYardsticks(context, modelId, evaluator))
  })
}
