// The tasks by name, and the three ways in which other code may depend on a task.

export const taskNames = ['classify', 'regress', 'outliers'] as const
export type TaskName = (typeof taskNames)[number]

/** The tasks that learn from a target. Finding unusual rows has none, and its predictions take the form of two classes. */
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

/** Predictions and evaluations never have the task "outliers", so a choice among them needs no case for it. */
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

/** Guards all that needs a target, such as a holdout, a goal or a search. A task that is still open needs one too. */
export function needsTarget({ task }: MayHaveTask): boolean {
  return !task || learnsFromTarget[task]
}

/** Guards what only classification has, such as probabilities. The other tasks must need nothing in its place. */
export function hasClasses<Value extends MayHaveTask>(
  value: Value | null | undefined
): value is Value & { task: 'classify' } {
  return value?.task === 'classify'
}

/** Guards what only regression has, such as prediction intervals. */
export function isRegression<Value extends MayHaveTask>(
  value: Value | null | undefined
): value is Value & { task: 'regress' } {
  return value?.task === 'regress'
}

/** Guards what only the search for unusual rows has, such as known cases. */
export function findsOutliers<Value extends MayHaveTask>(
  value: Value | null | undefined
): value is Value & { task: 'outliers' } {
  return value?.task === 'outliers'
}
