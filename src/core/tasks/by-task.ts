export const taskNames = ['classify', 'regress'] as const
export type TaskName = (typeof taskNames)[number]

/** Targets, fitted targets, predictions and evaluations all say which task they are of. */
interface OfTask {
  task: TaskName
}

/** Chooses among the tasks, so that the compiler lists every choice that a new task lacks. */
export function byTask<Value extends OfTask, Result>(
  value: Value,
  cases: { [Name in TaskName]: (value: Value & { task: Name }) => Result }
): Result {
  return cases[value.task](value as never)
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
