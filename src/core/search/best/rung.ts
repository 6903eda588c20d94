// A rung is one step of successive halving: a sample of the training rows, and its folds.
import type { FitPlan } from '../../pipeline/fit'
import { trainableFolds } from '../../pipeline/folds'
import { evenSample } from '../../relevance/training-rows'
import { type Split, stratifiedSample } from '../../splits/split'
import { hasClasses } from '../../tasks/by-task'
import { countByClass, hasRareClass } from '../../tasks/target'
import type { BestSearchContext } from './search-space'

export interface Rung {
  rows: Int32Array
  splits: Split[]
}

export interface RungSize {
  rowCount: number
  /** The approximate number of test rows wanted. Folds are dropped, or repeated with other seeds, to reach it. */
  testRowCount: number
}

const FOLDS_FOR_FEW_ROWS = 5
const FOLDS_FOR_MANY_ROWS = 3
/** From this many rows, three folds are about as informative as five. */
const MANY_ROWS = 1000
const MIN_SPLITS = 2
const MAX_REPEATS = 5
/**
 * A repeat on the same rows is less informative than new rows, so it uses this multiple of its row count from
 * `testRowCount`.
 */
const REPEAT_COST = 3
/** Small fits have a fixed overhead, so each is counted as having at least this many rows per class. */
const MIN_ROWS_PER_CLASS = 160

/**
 * Returns how many times to cross-validate with different seeds. A split by time does not depend on the seed, so it
 * runs once.
 */
function countRepeats({ target, settings }: FitPlan, rowCount: number, size: RungSize): number {
  if (settings.split.by === 'time') return 1
  const classCount = hasClasses(target) ? target.classes.length : 0
  const effectiveRowCount = Math.max(rowCount, MIN_ROWS_PER_CLASS * Math.max(2, classCount))
  const affordable = Math.floor(size.testRowCount / (REPEAT_COST * effectiveRowCount))
  return Math.max(1, Math.min(MAX_REPEATS, affordable))
}

/**
 * Samples a rung's rows and splits them into folds. The last rung always keeps the true class shares, since the
 * threshold is chosen on it.
 */
export function buildRung(context: BestSearchContext, size: RungSize, { isLast }: { isLast: boolean }): Rung {
  const { table, target, trainingRows, settings, goal, extremeRows } = context
  const isImbalanced = hasClasses(target) && hasRareClass(countByClass(target, trainingRows))
  // These two goals do not depend on the classes' shares, so a sample may keep all the rows of a rare class.
  const ignoresShares = goal === 'rocAuc' || goal === 'balancedAccuracy'
  const favoursRareClass = isImbalanced && ignoresShares && !isLast && trainingRows.length > size.rowCount
  const rows = favoursRareClass
    ? evenSample({ table, target, rows: trainingRows }, size.rowCount)
    : stratifiedSample(target, trainingRows, size.rowCount, settings.seed)

  const foldCount = rows.length >= MANY_ROWS ? FOLDS_FOR_MANY_ROWS : FOLDS_FOR_FEW_ROWS
  const repeatCount = countRepeats(context, rows.length, size)
  const splits: Split[] = []
  for (let repeat = 0; repeat < repeatCount; repeat++) {
    const seed = (settings.seed + repeat) % 2 ** 32
    for (const split of trainableFolds(context, rows, { ...settings, folds: foldCount, seed })) {
      const test = split.test.filter((row) => !extremeRows.has(row))
      if (test.length > 0) splits.push({ train: split.train, test })
    }
  }
  // With a rare class, keep every fold so that all of its rows are tested.
  if (isImbalanced) return { rows, splits }
  const splitCount = Math.max(MIN_SPLITS, Math.round((foldCount * size.testRowCount) / rows.length))
  return { rows, splits: splits.slice(-splitCount) }
}
