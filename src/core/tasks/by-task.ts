export const taskNames = ['classify', 'regress', 'outliers'] as const
export type TaskName = (typeof taskNames)[number]

/** Targets, fitted targets, predictions and evaluations all say which task they are of. */
interface OfTask {
  task: TaskName
}

/** Predictions and evaluations are never of that task, and need no case for it. */
type OutlierCase<Value extends OfTask, Result> = 'outliers' extends Value['task']
  ? { outliers: (value: Value & { task: 'outliers' }) => NoInfer<Result> }
  : unknown

/** Chooses among the tasks, so that the compiler lists every choice that a new task lacks. */
export function byTask<Value extends OfTask, Result>(
  value: Value,
  cases: { [Name in JudgedTask]: (value: Value & { task: Name }) => Result } & OutlierCase<Value, Result>
): Result {
  return (cases as Record<TaskName, (value: Value) => Result>)[value.task](value)
}

/** For what only classes have. Where another task needs something in its place, use `byTask`. */
export function hasClasses<Value extends OfTask>(
  value: Value | null | undefined
): value is Value & { task: 'classify' } {
  return value?.task === 'classify'
}

/** For what only regression has, likewise. */
export function isRegression<Value extends OfTask>(
  value: Value | null | undefined
): value is Value & { task: 'regress' } {
  return value?.task === 'regress'
}

/** For what only the search for unusual rows has, likewise. It takes settings too, whose task may be open. */
export function findsOutliers<Value extends { task: TaskName | null }>(
  value: Value | null | undefined
): value is Value & { task: 'outliers' } {
  return value?.task === 'outliers'
}

/** The tasks whose predictions can be set beside a target. Rows are called usual or unusual as two classes are. */
export type JudgedTask = Exclude<TaskName, 'outliers'>
