// Splits rows into training and test sets: a holdout, or the folds of cross-validation.
import { MarginError } from '../errors'
import { type Random, seededRandom, shuffle } from '../numeric/random'
import { quotedList } from '../phrases'
import { rowKeys } from '../table/row-keys'
import { columnNamed, columnsNamed, hasLevels, isMissing, type Table } from '../table/table'

/** The table rows on each side of a split. Both lists are in ascending order. */
export interface Split {
  train: Int32Array
  test: Int32Array
}

/**
 * The rows that have a target and, for classes, each table row's label. Every part of a split keeps the classes'
 * shares.
 */
export interface SplitTarget {
  rows: Int32Array
  labels?: Int32Array
  classes?: string[]
  /** The rows that active learning chose for labelling. They are not a random sample, so they are never test rows. */
  chosenRows?: ReadonlySet<number>
}

/**
 * How rows are split. With `copies`, rows that are equal in all the listed columns form a group. A group is
 * never split.
 */
export type SplitRule =
  | { by: 'random' }
  | { by: 'group' | 'time'; column: string }
  | { by: 'copies'; columns: string[] }

interface SplitSettings {
  seed: number
  split: SplitRule
}

/** Returns the column that names the groups or the times, if the rule has one. */
export function splitColumn(split: SplitRule): string | null {
  return 'column' in split ? split.column : null
}

/** Returns every column that the rule reads. */
export function splitColumns(split: SplitRule): string[] {
  if (split.by === 'random') return []
  return split.by === 'copies' ? split.columns : [split.column]
}

/** Returns the same rule, with each of its columns under another name. */
export function withSplitNames(split: SplitRule, nameFor: (name: string) => string): SplitRule {
  if (split.by === 'random') return split
  return split.by === 'copies'
    ? { ...split, columns: split.columns.map(nameFor) }
    : { ...split, column: nameFor(split.column) }
}

const splitAtRandomRemedy = { remedies: [{ label: 'Split at random', change: { split: { by: 'random' } } }] }

/**
 * Sets aside about the share `holdout` of the rows that have a target. The split does not depend on the chosen
 * features.
 */
export function holdoutSplit(
  table: Table,
  target: SplitTarget,
  settings: SplitSettings & { holdout: number }
): Split {
  const { rows } = target
  const { split, holdout } = settings
  if (holdout === 0) return { train: rows, test: new Int32Array(0) }
  if (target.chosenRows) {
    const others = withoutChosenRows(target, rows)
    return withChosenRows(holdoutSplit(table, others, settings), { table, target, rows }, split)
  }
  if (split.by === 'time') return timeSplit(table, split.column, rows, { from: 1 - holdout, to: 1 })
  const random = seededRandom(settings.seed, 'holdout')
  const isHeldOut = new Uint8Array(table.rowCount)
  const groups = groupedRows(table, split, rows)
  if (groups) {
    const [, testRows] = dealGroups(groups, target, [1 - holdout, holdout], random)
    for (const row of testRows) isHeldOut[row] = 1
  } else {
    // The rounding error is carried from one stratum to the next, and each stratum keeps a row to train on.
    let rowsOwed = 0.5
    for (const stratum of shuffledStrata(target, rows, random)) {
      rowsOwed += holdout * stratum.length
      const count = Math.min(Math.floor(rowsOwed), stratum.length - 1)
      rowsOwed = (rowsOwed - count) % 1
      for (const row of stratum.subarray(0, count)) isHeldOut[row] = 1
    }
  }
  return { train: rows.filter((row) => !isHeldOut[row]), test: rows.filter((row) => isHeldOut[row]) }
}

/**
 * Splits `rows` into at most `folds` folds, none with an empty side. By time, each fold trains on the past and
 * is tested on the next period, so the first period is never tested.
 */
export function foldSplits(
  table: Table,
  target: SplitTarget,
  rows: Int32Array,
  settings: SplitSettings & { folds: number }
): Split[] {
  const { split, folds } = settings
  if (target.chosenRows) {
    const others = withoutChosenRows(target, rows)
    return foldSplits(table, others, others.rows, settings).map((fold) =>
      withChosenRows(fold, { table, target, rows }, split)
    )
  }
  const splits: Split[] = []
  if (split.by === 'time') {
    for (let fold = 0; fold < folds; fold++) {
      const stretch = { from: (fold + 1) / (folds + 1), to: (fold + 2) / (folds + 1) }
      splits.push(timeSplit(table, split.column, rows, stretch))
    }
  } else {
    const foldByRow = assignFolds(table, target, rows, settings)
    for (let fold = 0; fold < folds; fold++) {
      const train = rows.filter((row) => foldByRow[row] !== fold)
      const test = rows.filter((row) => foldByRow[row] === fold)
      splits.push({ train, test })
    }
  }
  return splits.filter(({ train, test }) => train.length > 0 && test.length > 0)
}

function withoutChosenRows({ chosenRows, ...target }: SplitTarget, rows: Int32Array): SplitTarget {
  return { ...target, rows: rows.filter((row) => !chosenRows?.has(row)) }
}

/**
 * Adds the chosen rows among `rows` to a split's training side. Those that share a group with a test row, or that are
 * no earlier than the test rows, stay out.
 */
function withChosenRows(
  { train, test }: Split,
  { table, target, rows }: { table: Table; target: SplitTarget; rows: Int32Array },
  split: SplitRule
): Split {
  let chosen = rows.filter((row) => target.chosenRows?.has(row))
  if (split.by === 'time') {
    const times = timesOf(table, split.column)
    const start = test.reduce((earliest, row) => Math.min(earliest, times[row]), Infinity)
    chosen = chosen.filter((row) => !(times[row] >= start))
  }
  const groups = splitGroups(table, split, Int32Array.from([...chosen, ...test]))
  if (groups) {
    const testedGroups = new Set(groups.subarray(chosen.length))
    chosen = chosen.filter((_, at) => !testedGroups.has(groups[at]))
  }
  return { train: Int32Array.from([...train, ...chosen]).sort(), test }
}

/**
 * Returns the fold in which each table row is tested. Groups are assigned whole. Without groups, each class's
 * rows are assigned to the folds in turn.
 */
function assignFolds(
  table: Table,
  target: SplitTarget,
  rows: Int32Array,
  { split, seed, folds }: SplitSettings & { folds: number }
): Uint8Array {
  const random = seededRandom(seed, 'folds')
  const foldByRow = new Uint8Array(table.rowCount)
  const groups = groupedRows(table, split, rows)
  if (groups) {
    const shares = Array.from({ length: folds }, () => 1 / folds)
    dealGroups(groups, target, shares, random).forEach((part, fold) => {
      for (const row of part) foldByRow[row] = fold
    })
  } else {
    let dealt = 0
    for (const stratum of shuffledStrata(target, rows, random))
      for (const row of stratum) foldByRow[row] = dealt++ % folds
  }
  return foldByRow
}

/** Draws about `size` of the rows. Every class keeps its share, and at least one row. */
export function stratifiedSample(
  target: SplitTarget,
  rows: Int32Array,
  size: number,
  seed: number
): Int32Array {
  if (rows.length <= size) return rows
  const kept = shuffledStrata(target, rows, seededRandom(seed, 'sample')).flatMap((stratum) => {
    const count = Math.max(1, Math.round((stratum.length * size) / rows.length))
    return Array.from(stratum.subarray(0, count))
  })
  return Int32Array.from(kept).sort()
}

/** Returns each class's rows, shuffled. The order of the strata must not depend on which class is positive. */
function shuffledStrata({ labels }: SplitTarget, rows: Int32Array, random: Random): Int32Array[] {
  if (!labels) return [shuffle(rows.slice(), random)]
  const byClass = Map.groupBy(rows, (row) => labels[row])
  return Array.from(byClass.values(), (members) => shuffle(Int32Array.from(members), random))
}

/** Numbers the keys from 0, in the order in which they first appear. */
function numberKeys(keys: ArrayLike<number | string>): Int32Array {
  const numbers = new Map<number | string, number>()
  return Int32Array.from(keys, (key) => {
    if (!numbers.has(key)) numbers.set(key, numbers.size)
    return numbers.get(key) ?? 0
  })
}

/**
 * Numbers the rows' groups from 0, in the order in which they appear. A row whose value is missing is a group of its
 * own.
 */
export function groupNumbers(table: Table, name: string, rows: Int32Array): Int32Array {
  const column = columnNamed(table, name)
  const cells = hasLevels(column) ? column.codes : column.values
  return numberKeys(Array.from(rows, (row) => (isMissing(column, row) ? `row ${row}` : cells[row])))
}

/** Numbers the groups of rows that a rule keeps together. Returns null for a rule that has no groups. */
export function splitGroups(table: Table, split: SplitRule, rows: Int32Array): Int32Array | null {
  if (split.by === 'group') return groupNumbers(table, split.column, rows)
  return split.by === 'copies' ? numberKeys(rowKeys(columnsNamed(table, split.columns), rows)) : null
}

/** Lists the rows of each group, or returns null for a rule that has no groups. */
function groupedRows(table: Table, split: SplitRule, rows: Int32Array): number[][] | null {
  const numbers = splitGroups(table, split, rows)
  if (!numbers) return null
  const groups: number[][] = []
  numbers.forEach((group, at) => {
    groups[group] ??= []
    groups[group].push(rows[at])
  })
  if (groups.length < 2) {
    const message = `All rows have the same ${quotedList(splitColumns(split))}, so no group can be held out. Choose another column.`
    throw new MarginError('one-group', message, splitAtRandomRemedy)
  }
  return groups
}

/**
 * Distributes the groups over parts with the given shares of the rows. Large groups go first. Each goes to the
 * part that is furthest below its quota for the group's classes. A tie goes to the part with the fewest rows
 * relative to its share.
 */
function dealGroups(groups: number[][], target: SplitTarget, shares: number[], random: Random): number[][] {
  const classOf = (row: number): number => target.labels?.[row] ?? 0
  const totals = new Float64Array(target.classes?.length ?? 1)
  for (const group of groups) for (const row of group) totals[classOf(row)]++
  const parts = shares.map((share) => ({
    share,
    rows: [] as number[],
    counts: new Float64Array(totals.length)
  }))
  // Only the size's order of magnitude counts, so that the seed still changes the result.
  const magnitude = (group: number[]): number => Math.floor(Math.log2(group.length))
  const largestFirst = shuffle(groups, random).sort((a, b) => magnitude(b) - magnitude(a))
  for (const group of largestFirst) {
    const fullness = parts.map(({ share, counts }) =>
      group.reduce((sum, row) => sum + counts[classOf(row)] / (share * totals[classOf(row)]), 0)
    )
    const minFullness = Math.min(...fullness)
    const emptiest = parts
      .filter((_, index) => fullness[index] === minFullness)
      .reduce((a, b) => (b.rows.length / b.share < a.rows.length / a.share ? b : a))
    for (const row of group) {
      emptiest.rows.push(row)
      emptiest.counts[classOf(row)]++
    }
  }
  return parts.map((part) => part.rows)
}

/** Returns a column's times, one for each table row. A column of text has none. */
export function timesOf(table: Table, name: string): Float64Array {
  const column = columnNamed(table, name)
  return hasLevels(column) ? new Float64Array(0) : column.values
}

/**
 * Tests on the rows between two quantiles of time, and trains on all before them. Rows with equal times stay
 * together. Rows with a missing time are used only for training.
 */
function timeSplit(
  table: Table,
  name: string,
  rows: Int32Array,
  { from, to }: { from: number; to: number }
): Split {
  const times = timesOf(table, name)
  const sorted = Float64Array.from(rows, (row) => times[row] ?? NaN)
    .filter((time) => !Number.isNaN(time))
    .sort()
  if (!(sorted[0] < sorted[sorted.length - 1])) {
    const message = `Holding out the latest rows needs dates or numbers that differ, and “${name}” has none.`
    throw new MarginError('no-times', message, splitAtRandomRemedy)
  }
  // Testing starts no earlier than the second distinct time, so that there is always something to train on.
  const secondTime = sorted.find((time) => time > sorted[0]) ?? Infinity
  const timeAt = (share: number): number => {
    if (share >= 1) return Infinity
    const rank = Math.min(sorted.length - 1, Math.round(share * sorted.length))
    return Math.max(secondTime, sorted[rank])
  }
  const start = timeAt(from)
  const end = timeAt(to)
  return {
    train: rows.filter((row) => !(times[row] >= start)),
    test: rows.filter((row) => times[row] >= start && times[row] < end)
  }
}
