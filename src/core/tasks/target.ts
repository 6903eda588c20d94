// The target of each task as it is read from a table, and the rules for rare classes.
import { usage } from '../errors'

export const MAX_CLASSES = 200

interface TargetBase {
  name: string
  /** The rows in which the target is not missing. Only these rows are fitted or tested. */
  rows: Int32Array
  /** The weight of each table row, in fits and in metrics. */
  weights?: Float64Array
  /** The rows that a model chose for labelling. They are learnt from, and never tested on. */
  chosenRows?: ReadonlySet<number>
}

/** With two classes the positive one comes second; more are in the order of their names. */
export interface ClassTarget extends TargetBase {
  task: 'classify'
  classes: string[]
  /** The class index of each table row, or MISSING. */
  labels: Int32Array
}

export interface NumberTarget extends TargetBase {
  task: 'regress'
  values: Float64Array
}

/** Outlier detection has no column to predict, and uses every row. */
export interface OutlierTarget extends TargetBase {
  task: 'outliers'
  /**
   * An optional column of rows known to be unusual ("cases"), used only to evaluate the model. `mark` is the cell value
   * that identifies a case. Each table row's label is 1 for a case, 0 for any other value, or MISSING.
   */
  known: { column: string; mark: string; labels: Int32Array } | null
}

export type Target = ClassTarget | NumberTarget | OutlierTarget

export function countByClass(target: ClassTarget, rows: Int32Array): number[] {
  const counts = target.classes.map(() => 0)
  for (const row of rows) counts[target.labels[row]]++
  return counts
}

/** Sums the rows' weights by class. Without weights, each row counts as 1. */
export function weightByClass({ classes, labels, weights }: ClassTarget, rows: Int32Array): number[] {
  const sums = classes.map(() => 0)
  for (const row of rows) sums[labels[row]] += weights?.[row] ?? 1
  return sums
}

/** A class is rare if it has under a fifth of the average class size. With two classes, that is a tenth of the rows. */
export const RARE_SHARE = 0.2

/** A class with fewer rows is usually a stray label or a typing mistake. */
export const MIN_CLASS_ROWS = 5

/**
 * Returns the fewest rows that a class needs in order not to count as a stray label. The limit is lower for two
 * classes, since both are clearly intended.
 */
export function minRowsOfClass(classCount: number): number {
  return classCount === 2 ? 2 : MIN_CLASS_ROWS
}

export function hasRareClass(counts: number[]): boolean {
  const meanCount = counts.reduce((sum, count) => sum + count, 0) / counts.length
  return counts.some((count) => count >= minRowsOfClass(counts.length) && count < RARE_SHARE * meanCount)
}

/** Throws the error for an operation that needs a target. Pass it as the `outliers` case of `byTask`. */
export function refuseWithoutTarget(): never {
  throw usage(
    'A search for unusual rows has no target, and this needs one. Choose a column to predict.',
    'no-target'
  )
}
