import { usage } from '../errors'

export const MOST_CLASSES = 200

interface KnownRows {
  name: string
  /** The rows that have a value. Only these are fitted or scored. */
  rows: Int32Array
  /** By table row: how much each counts, in a fit and in its metrics. */
  weights?: Float64Array
}

/** With two classes the positive one comes second; more are in the order of their names. */
export interface ClassTarget extends KnownRows {
  task: 'classify'
  classes: string[]
  /** By table row; GAP where there is no value. */
  labels: Int32Array
}

export interface NumberTarget extends KnownRows {
  task: 'regress'
  values: Float64Array
}

/** There is nothing to predict, and every row is used. */
export interface OutlierTarget extends KnownRows {
  task: 'outliers'
  /** A column that marks known cases, by which to judge the result. By table row: 1 for a case, 0 for none, or GAP. */
  known: { column: string; mark: string; labels: Int32Array } | null
}

export type Target = ClassTarget | NumberTarget | OutlierTarget

export function countByClass(target: ClassTarget, rows: Int32Array): number[] {
  const counts = target.classes.map(() => 0)
  for (const row of rows) counts[target.labels[row]]++
  return counts
}

/** As `countByClass`, where each row counts by its weight. */
export function weightByClass({ classes, labels, weights }: ClassTarget, rows: Int32Array): number[] {
  const sums = classes.map(() => 0)
  for (const row of rows) sums[labels[row]] += weights?.[row] ?? 1
  return sums
}

/** A class is rare with under a fifth of an even share: a tenth of the rows, for two classes. */
export const RARE_SHARE = 0.2

/** A class of fewer rows is a stray label or a typing mistake more often than something to find. */
export const LEAST_CLASS_ROWS = 5

/** Of only two classes, neither is a stray label. */
export function leastRowsOfClass(classCount: number): number {
  return classCount === 2 ? 2 : LEAST_CLASS_ROWS
}

export function hasRareClass(counts: number[]): boolean {
  const even = counts.reduce((sum, count) => sum + count, 0) / counts.length
  return counts.some((count) => count >= leastRowsOfClass(counts.length) && count < RARE_SHARE * even)
}

/** The case of `byTask` for work that needs something to predict. */
export function noTarget(): never {
  throw usage(
    'A search for unusual rows has no target, and this needs one. Choose a column to predict.',
    'no-target'
  )
}
