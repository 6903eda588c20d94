// The goal is the metric by which a model is tuned, reported and compared.
import { hasClasses, type TaskName } from '../tasks/by-task'
import { type Goal, metricInWords, type MetricName, metrics } from '../tasks/metrics'
import { countByClass, hasRareClass, type Target } from '../tasks/target'
import { usualGoal } from '../tasks/tasks'
import { badSettings, type FitSettings } from './settings'

/** The properties of a target that determine its default goal. */
export interface TargetShape {
  task: TaskName
  /** How many rows each class has. */
  counts?: number[]
}

export function targetShapeOf(target: Target): TargetShape {
  return { task: target.task, counts: hasClasses(target) ? countByClass(target, target.rows) : [] }
}

/**
 * Returns the user's goal, or else the default. With a rare or weighted class the default is balanced accuracy, since
 * accuracy would reward ignoring that class.
 */
export function goalOf(
  { goal, classWeights }: Pick<FitSettings, 'goal' | 'classWeights'>,
  target: TargetShape
): Goal {
  if (goal !== null && metrics[goal].task === target.task) return goal
  const areClassesUneven =
    hasClasses(target) && (classWeights !== 'equal' || hasRareClass(target.counts ?? []))
  return areClassesUneven ? 'balancedAccuracy' : usualGoal(target.task)
}

/** True for a metric that depends only on the order of the scores, and not on a threshold. */
export function judgesRanking(metric: MetricName | null | undefined): boolean {
  return metric === 'rocAuc' || metric === 'averagePrecision'
}

/**
 * Returns the ranking metric for a model whose threshold maximises expected gain. Such a threshold deliberately
 * lowers accuracy and similar metrics.
 */
export function rankingGoal(goal: Goal | null): Goal {
  return goal && judgesRanking(goal) ? goal : 'rocAuc'
}

const targetContents: Record<TaskName, string> = {
  classify: 'classes',
  regress: 'numbers',
  outliers: 'known cases'
}

/** Throws if the goal is a metric of another task. */
export function checkGoal({ goal }: FitSettings, target: Target): void {
  if (goal === null || metrics[goal].task === target.task) return
  throw badSettings(
    `“${target.name}” holds ${targetContents[target.task]}, which ${metricInWords(goal)} cannot judge. Choose another metric.`,
    { label: 'Use the usual goal', change: { goal: null } }
  )
}

/** True if the optimal prediction for this goal is the mean. For the mean absolute error, it is the median. */
export function aimsAtMean({ goal }: Pick<FitSettings, 'goal'>): boolean {
  return goal === 'rmse' || goal === 'r2'
}
