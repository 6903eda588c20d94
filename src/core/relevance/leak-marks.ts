// Detects leakage by a "mark": a simple condition on one column that identifies one class. The condition is that the
// cell is missing, is not missing, or differs from the column's usual value. Rows that meet it are "marked".
import { sumOf } from '../numeric/statistics'
import { type Cell, cellAt, type Column, hasLevels, isMissing } from '../table/table'
import type { ClassTarget } from '../tasks/target'

/** A condition on a column that is true for much of one class, and for almost no other rows. */
export interface LeakMark {
  /** The cell that rows are compared with. Null stands for a missing value. */
  cell: Cell
  /** True if the marked rows equal `cell`, and false if they differ from it. */
  equal: boolean
  className: string
  /** The share of that class's rows that are marked. */
  shareInClass: number
  /** The share of the other rows that are marked. */
  shareInOthers: number
}

/** A possible mark, with the thresholds that it must meet to count as leakage. */
interface MarkTest {
  /** The row whose cell all rows are compared with. */
  exampleRow: number
  equal: boolean
  /** The minimum share of the class's rows that must be marked. */
  minCoverage: number
  /** The maximum share of marked rows in other classes, as a fraction of the share expected by chance. */
  maxStrayRatio: number
}

const MIN_COVERAGE = 0.5
/**
 * A lower minimum for "is not missing" with two classes. A field that is filled in after the outcome is often left
 * empty anyway.
 */
const MIN_COVERAGE_WHEN_FILLED = 0.15
const MAX_STRAY_FOR_MISSING = 0.05
const MAX_STRAY_FOR_VALUES = 0.02
/** The maximum probability that the class's marked rows would all fall in that class by chance. */
const MAX_P_VALUE = 1e-6

/**
 * Returns a row with the column's usual value: the most common level or, for numbers, 0 if it occurs and otherwise
 * the minimum.
 */
function findUsualRow(column: Column, sample: Int32Array): number {
  if (hasLevels(column)) {
    const rowsByLevel = [...Map.groupBy(sample, (row) => column.codes[row]).values()]
    const commonest = rowsByLevel.reduce((most, rows) => (rows.length > most.length ? rows : most))
    return commonest[0]
  }
  const { values } = column
  return (
    sample.find((row) => values[row] === 0) ??
    sample.reduce((least, row) => (values[least] <= values[row] || Number.isNaN(values[row]) ? least : row))
  )
}

function markTestsFor(column: Column, classCount: number, sample: Int32Array): MarkTest[] {
  const tests: MarkTest[] = []
  const missingRow = sample.find((row) => isMissing(column, row))
  if (missingRow !== undefined) {
    const byMissing = { exampleRow: missingRow, maxStrayRatio: MAX_STRAY_FOR_MISSING }
    tests.push({
      ...byMissing,
      equal: false,
      minCoverage: classCount === 2 ? MIN_COVERAGE_WHEN_FILLED : MIN_COVERAGE
    })
    tests.push({ ...byMissing, equal: true, minCoverage: MIN_COVERAGE })
  }
  // Only test values with two classes. With more, it is normal for a value to occur in only one class.
  if (classCount === 2) {
    const exampleRow = findUsualRow(column, sample)
    tests.push({ exampleRow, equal: false, minCoverage: MIN_COVERAGE, maxStrayRatio: MAX_STRAY_FOR_VALUES })
  }
  return tests
}

/** Returns the label of the class that the mark identifies, or null if there is none. */
function findMarkedClass(
  { minCoverage, maxStrayRatio }: MarkTest,
  isMarked: (row: number) => boolean,
  { classes, labels }: ClassTarget,
  sample: Int32Array
): number | null {
  const classSizes = new Int32Array(classes.length)
  const marked = new Int32Array(classes.length)
  for (const row of sample) {
    classSizes[labels[row]]++
    if (isMarked(row)) marked[labels[row]]++
  }
  const label = marked.indexOf(Math.max(...marked))
  const classShare = classSizes[label] / sample.length
  const strayShare = 1 - marked[label] / sumOf(marked)
  const coversClass = marked[label] >= minCoverage * classSizes[label]
  const isRareInOthers = strayShare <= maxStrayRatio * (1 - classShare)
  const isSignificant = classShare ** marked[label] < MAX_P_VALUE
  return coversClass && isRareInOthers && isSignificant ? label : null
}

/**
 * Searches `sample` for a mark that covers much of one class and almost no other rows. The reported shares are
 * computed on all `rows`.
 */
export function findLeakMark(
  column: Column,
  target: ClassTarget,
  sample: Int32Array,
  rows: Int32Array
): LeakMark | null {
  const cells = hasLevels(column) ? column.codes : column.values
  for (const test of markTestsFor(column, target.classes.length, sample)) {
    const { exampleRow, equal } = test
    // Object.is takes two NaNs as equal, and adding 0 turns −0 into 0.
    const isMarked = (row: number): boolean => Object.is(cells[row] + 0, cells[exampleRow] + 0) === equal
    const label = findMarkedClass(test, isMarked, target, sample)
    if (label === null) continue
    const markedShareOf = (group: Int32Array): number => group.filter(isMarked).length / group.length
    return {
      cell: cellAt(column, exampleRow),
      equal,
      className: target.classes[label],
      shareInClass: markedShareOf(rows.filter((row) => target.labels[row] === label)),
      shareInOthers: markedShareOf(rows.filter((row) => target.labels[row] !== label))
    }
  }
  return null
}
