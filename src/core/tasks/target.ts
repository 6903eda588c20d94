import { usage } from '../errors'

export const MAX_CLASSES = 200

interface TargetBase {
  name: string
  /** These rows have a value. Only they are fitted or tested. */
  rows: Int32Array
  /** Each table row counts this much, in a fit and in its metrics. */
  weights?: Float64Array
}

/** With two classes the positive one comes second; more are in the order of their names. */
export interface ClassTarget extends TargetBase {
  task: 'classify'
  classes: string[]
  /** Each table row has the index of its class, or MISSING. */
  labels: Int32Array
}

export interface NumberTarget extends TargetBase {
  task: 'regress'
  values: Float64Array
}

/** There is nothing to predict, and every row is used. */
export interface OutlierTarget extends TargetBase {
  task: 'outliers'
  /** A column may mark known cases, to judge the result by. Each table row's label is 1 for a case, 0 or MISSING. */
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

/** A class is rare with under a fifth of an even share: a tenth of the rows, for two classes. */
export const RARE_SHARE = 0.2

/** A class of fewer rows is a stray label or a typing mistake more often than something to find. */
export const MIN_CLASS_ROWS = 5

/** Says how many rows a class needs to be taken seriously. Of only two classes, neither is a stray label. */
export function minRowsOfClass(classCount: number): number {
  return classCount === 2 ? 2 : MIN_CLASS_ROWS
}

export function hasRareClass(counts: number[]): boolean {
  const evenCount = counts.reduce((sum, count) => sum + count, 0) / counts.length
  return counts.some((count) => count >= minRowsOfClass(counts.length) && count < RARE_SHARE * evenCount)
}

/** Refuses work that needs something to predict. It serves as the `outliers` case of `byTask`. */
export function refuseWithoutTarget(): never {
  throw usage(
    'A search for unusual rows has no target, and this needs one. Choose a column to predict.',
    'no-target'
  )
}
