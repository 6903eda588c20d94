import type { ModelSummary } from '#contract/models'
import { predictedClasses } from '#core/tasks/fitted-target'

/** The names of the classes that a model predicts, in the model's order. */
export const classNames = ({ fittedTarget }: ModelSummary): string[] => predictedClasses(fittedTarget)
