import type { ModelSummary } from '#contract/models'
import { hasClasses } from '#core/tasks/by-task'

/** A model's classes, in its own order. A model of another task has none. */
export function classNames({ fittedTarget }: ModelSummary): string[] {
  return hasClasses(fittedTarget) ? fittedTarget.classes : []
}
