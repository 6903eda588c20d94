// Leakage by a mark: one class can be told from the others by whether a cell is missing, or differs from the usual value.
import { sumOf } from '../numeric/statistics'
import { type Cell, cellAt, type Column, hasLevels, isMissing } from '../table/table'
import type { ClassTarget } from '../tasks/target'

export interface LeakMark {
  /** The cell that rows are compared with. Null stands for a missing value. */
  cell: Cell
  /** True if the marked rows are those that have this cell, and false if they are those that have any other. */
  equal: boolean
  className: string
  /** The share of that class's rows that are marked. */
  shareInClass: number
  /** The share of the other rows that are marked. */
  shareInOthers: number
}

/** One way in which a column might mark a class, and what it takes to count as leakage. */
interface MarkTest {
  /** A row that has the cell which the others are compared with. */
  exampleRow: number
  equal: boolean
  /** The mark must cover this share of its class. */
  leastCover: number
  /** The other classes may have this fraction of the share of marked rows that chance would give them. */
  mostStray: number
}

const MIN_COVER = 0.5
/** A cell that is filled only after the outcome is often left empty even then, so with two classes it may cover less. */
const MIN_COVER_BY_FILLING = 0.15
const MAX_STRAY_FOR_MISSING = 0.05
const MAX_STRAY_FOR_VALUES = 0.02
/** The chance that so many marked rows fall in one class by luck must be below this. */
const MAX_CHANCE = 1e-6

/** Finds a row with what the column holds where nothing has happened: the commonest level, or 0, or else the least number. */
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
    const byMissing = { exampleRow: missingRow, mostStray: MAX_STRAY_FOR_MISSING }
    tests.push({
      ...byMissing,
      equal: false,
      leastCover: classCount === 2 ? MIN_COVER_BY_FILLING : MIN_COVER
    })
    tests.push({ ...byMissing, equal: true, leastCover: MIN_COVER })
  }
  // With many classes, it is no surprise that a measurement or a trait is found in only one.
  if (classCount === 2) {
    const exampleRow = findUsualRow(column, sample)
    tests.push({ exampleRow, equal: false, leastCover: MIN_COVER, mostStray: MAX_STRAY_FOR_VALUES })
  }
  return tests
}

/** Returns the label of the class that the mark picks out, or null if it picks out none. */
function findMarkedClass(
  { leastCover, mostStray }: MarkTest,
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
  const coversClass = marked[label] >= leastCover * classSizes[label]
  const sparesOthers = strayShare <= mostStray * (1 - classShare)
  const isBeyondLuck = classShare ** marked[label] < MAX_CHANCE
  return coversClass && sparesOthers && isBeyondLuck ? label : null
}

/** Looks in the sample for a mark that covers much of one class and next to nothing else. Its shares are counted on all `rows`. */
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
