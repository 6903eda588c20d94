// One step of successive halving: a sample of the training rows, and its folds.
import type { FitPlan } from '../../pipeline/fit'
import { trainableFolds } from '../../pipeline/folds'
import { evenSample } from '../../relevance/training-rows'
import { type Split, stratifiedSample } from '../../splits/split'
import { hasClasses } from '../../tasks/by-task'
import type { Goal } from '../../tasks/metrics'
import { countByClass, hasRareClass } from '../../tasks/target'

export interface Rung {
  rows: Int32Array
  splits: Split[]
}

export interface RungSize {
  rows: number
  /** Folds are left out, or repeated on other splits, to test on about this many rows. */
  testedRows: number
}

const FOLDS = 5
const MOST_REPEATS = 5
/** Another split of the same rows says less than as many new rows would. */
const REPEAT_COST = 3
/** However few its rows, a fit takes as long as one of this many for each class. */
const ROWS_IN_A_FIT = 160
/** From this many rows, a fit on two thirds of them says as much as one on four fifths. */
const ROWS_FOR_THREE_FOLDS = 1000

/** `untested` rows are learnt from but never scored. */
export function rungOf(
  plan: FitPlan,
  goal: Goal,
  size: RungSize,
  last: boolean,
  untested: Set<number>
): Rung {
  const { table, target, trainingRows, settings } = plan
  const counts = hasClasses(target) ? countByClass(target, trainingRows) : []
  const rare = hasRareClass(counts)
  // These two goals do not depend on the classes' shares, so a sample may keep all of a rare class.
  const typical =
    last || trainingRows.length <= size.rows || !rare || (goal !== 'rocAuc' && goal !== 'balancedAccuracy')
  const rows = typical
    ? stratifiedSample(target, trainingRows, size.rows, settings.seed)
    : evenSample({ table, target, rows: trainingRows }, size.rows)
  const folds = rows.length >= ROWS_FOR_THREE_FOLDS ? 3 : FOLDS
  const repeats =
    settings.split.by === 'time'
      ? 1
      : Math.max(
          1,
          Math.min(
            MOST_REPEATS,
            Math.floor(
              size.testedRows /
                (REPEAT_COST * Math.max(rows.length, ROWS_IN_A_FIT * Math.max(2, counts.length)))
            )
          )
        )
  const splits = Array.from({ length: repeats }, (_, repeat) =>
    trainableFolds(plan, rows, { ...settings, folds, seed: (settings.seed + repeat) % 2 ** 32 })
  )
    .flat()
    .map(({ train, test }) => ({ train, test: test.filter((row) => !untested.has(row)) }))
    .filter(({ test }) => test.length > 0)
  return {
    rows,
    splits: rare ? splits : splits.slice(-Math.max(2, Math.round((folds * size.testedRows) / rows.length)))
  }
}
