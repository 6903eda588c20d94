import type { ModelSummary } from '#contract/models'
import { predictedClasses } from '#core/tasks/fitted-target'

/** The labels that a model gives, in its own order. */
export const classNames = ({ fittedTarget }: ModelSummary): string[] => predictedClasses(fittedTarget)
