// The tasks by name, and the three ways in which other code may depend on a task.

export const taskNames = ['classify', 'regress', 'outliers'] as const
export type TaskName = (typeof taskNames)[number]

/**
 * The tasks that learn from a target. Outlier detection has no target. Its predictions are the two classes "usual" and
 * "unusual".
 */
export type SupervisedTask = Exclude<TaskName, 'outliers'>

/** Narrows a union, such as `Target`, to its members of one task. */
export type ForTask<Value, Name extends TaskName> = Extract<Value, { task: Name }>

/** Targets, fitted targets, predictions and evaluations all say which task they belong to. */
interface HasTask {
  task: TaskName
}

/** Settings and choices have no task until a target is chosen. */
interface MayHaveTask {
  task?: TaskName | null
}

/** The `outliers` case of `byTask`. Predictions and evaluations never have that task, so they do not need the case. */
type OutlierCase<Value extends HasTask, Result> = 'outliers' extends Value['task']
  ? { outliers: (value: Value & { task: 'outliers' }) => NoInfer<Result> }
  : unknown

type Cases<Value extends HasTask, Result> = {
  [Name in SupervisedTask]: (value: Value & { task: Name }) => Result
} & OutlierCase<Value, Result>

/** An exhaustive switch as an expression. Use it wherever each task needs an answer of its own. */
export function byTask<Value extends HasTask, Result>(value: Value, cases: Cases<Value, Result>): Result {
  return (cases as Record<TaskName, (value: Value) => Result>)[value.task](value)
}

const learnsFromTarget: Record<TaskName, boolean> = { classify: true, regress: true, outliers: false }

/** True if the task has a target, as a holdout, a goal or a search requires. Also true if no task is chosen yet. */
export function needsTarget({ task }: MayHaveTask): boolean {
  return !task || learnsFromTarget[task]
}

/**
 * True for classification. Use it around code that only this task has, such as probabilities. If the other tasks need
 * code of their own, use `byTask`.
 */
export function hasClasses<Value extends MayHaveTask>(
  value: Value | null | undefined
): value is Value & { task: 'classify' } {
  return value?.task === 'classify'
}

/** True for regression. Use it around code that only this task has, such as prediction intervals. */
export function isRegression<Value extends MayHaveTask>(
  value: Value | null | undefined
): value is Value & { task: 'regress' } {
  return value?.task === 'regress'
}

/** True for outlier detection. Use it around code that only this task has, such as known cases. */
export function findsOutliers<Value extends MayHaveTask>(
  value: Value | null | undefined
): value is Value & { task: 'outliers' } {
  return value?.task === 'outliers'
}
