import { MarginError } from '../errors'
import { type Random, seededRandom, shuffle } from '../numeric/random'
import { quotedList } from '../phrases'
import { rowKeys } from '../table/row-keys'
import { columnNamed, columnsNamed, hasLevels, isMissing, type Table } from '../table/table'

/** Table rows, each list ascending. */
export interface Split {
  train: Int32Array
  test: Int32Array
}

/** The rows to split and, where they have classes, each table row's. Every part keeps the classes' shares. */
export interface Population {
  rows: Int32Array
  labels?: Int32Array
  classes?: string[]
}

/** Copies are rows that agree in all of some columns. They stay together, as the rows of a group do. */
export type SplitRule =
  { by: 'random' } | { by: 'group' | 'time'; column: string } | { by: 'copies'; columns: string[] }

interface SplitSettings {
  seed: number
  split: SplitRule
}

/** The column that names the groups or the times, if the rule has one. */
export function splitColumn(split: SplitRule): string | null {
  return 'column' in split ? split.column : null
}

/** Every column that the rule reads. */
export function splitColumns(split: SplitRule): string[] {
  if (split.by === 'random') return []
  return split.by === 'copies' ? split.columns : [split.column]
}

/** The same rule, with each of its columns under another name. */
export function withSplitNames(split: SplitRule, nameFor: (name: string) => string): SplitRule {
  if (split.by === 'random') return split
  return split.by === 'copies'
    ? { ...split, columns: split.columns.map(nameFor) }
    : { ...split, column: nameFor(split.column) }
}

const atRandom = { remedies: [{ label: 'Split at random', change: { split: { by: 'random' } } }] }

/** Sets aside about `holdout` of the rows that have a target. Features play no part in it. */
export function holdoutSplit(
  table: Table,
  target: Population,
  settings: SplitSettings & { holdout: number }
): Split {
  const { rows } = target
  const { split, holdout: share } = settings
  if (share === 0) return { train: rows, test: new Int32Array(0) }
  const random = seededRandom(settings.seed, 'holdout')
  if (split.by === 'time') return timeSplit(table, split.column, rows, 1 - share, 1)
  const held = new Uint8Array(table.rowCount)
  const groups = groupsOf(table, split, rows)
  if (groups) {
    const parts = dealGroups(groups, target, [1 - share, share], random)
    for (const row of parts[1]) held[row] = 1
  } else {
    // Rounding is carried from one stratum to the next, and each keeps a row to learn from.
    let owed = 0.5
    for (const stratum of strata(target, rows, random)) {
      owed += share * stratum.length
      const count = Math.min(Math.floor(owed), stratum.length - 1)
      owed = (owed - count) % 1
      for (const row of stratum.subarray(0, count)) held[row] = 1
    }
  }
  return { train: rows.filter((row) => !held[row]), test: rows.filter((row) => held[row]) }
}

/**
 * At most `count` folds of `rows`, none with an empty side. By time, each fold learns from the past
 * and is tested on the next stretch, so the first stretch is never tested.
 */
export function foldSplits(
  table: Table,
  target: Population,
  rows: Int32Array,
  settings: SplitSettings,
  count: number
): Split[] {
  const { split } = settings
  const random = seededRandom(settings.seed, 'folds')
  const foldOf = new Uint8Array(table.rowCount)
  const groups = groupsOf(table, split, rows)
  if (groups) {
    const shares = Array.from({ length: count }, () => 1 / count)
    dealGroups(groups, target, shares, random).forEach((part, fold) => {
      for (const row of part) foldOf[row] = fold
    })
  } else if (split.by === 'random') {
    let dealt = 0
    for (const stratum of strata(target, rows, random))
      for (const row of stratum) foldOf[row] = dealt++ % count
  }
  return Array.from({ length: count }, (_, fold) =>
    split.by === 'time'
      ? timeSplit(table, split.column, rows, (fold + 1) / (count + 1), (fold + 2) / (count + 1))
      : {
          train: rows.filter((row) => foldOf[row] !== fold),
          test: rows.filter((row) => foldOf[row] === fold)
        }
  ).filter(({ train, test }) => train.length > 0 && test.length > 0)
}

/** About `size` of the rows, in which every class keeps its share and at least one row. */
export function stratifiedSample(
  target: Population,
  rows: Int32Array,
  size: number,
  seed: number
): Int32Array {
  if (rows.length <= size) return rows
  const kept = strata(target, rows, seededRandom(seed, 'sample')).flatMap((stratum) =>
    Array.from(stratum.subarray(0, Math.max(1, Math.round((stratum.length * size) / rows.length))))
  )
  return Int32Array.from(kept).sort()
}

/** Each class's rows, shuffled. The order of the strata must not depend on which class is positive. */
function strata({ labels }: Population, rows: Int32Array, random: Random): Int32Array[] {
  if (!labels) return [shuffle(rows.slice(), random)]
  const byClass = Map.groupBy(rows, (row) => labels[row])
  return Array.from(byClass.values(), (members) => shuffle(Int32Array.from(members), random))
}

/** Numbers the keys from 0, in the order in which they first appear. */
function numbered(keys: ArrayLike<number | string>): Int32Array {
  const numbers = new Map<number | string, number>()
  return Int32Array.from(keys, (key) => {
    if (!numbers.has(key)) numbers.set(key, numbers.size)
    return numbers.get(key) ?? 0
  })
}

/** Each row's group, numbered from 0 in the order in which they appear. A row with no value is a group of its own. */
export function groupNumbers(table: Table, name: string, rows: Int32Array): Int32Array {
  const column = columnNamed(table, name)
  const cells = hasLevels(column) ? column.codes : column.values
  return numbered(Array.from(rows, (row) => (isMissing(column, row) ? `row ${row}` : cells[row])))
}

/** Likewise for the rows that a rule keeps together. Null for a rule that has no groups. */
export function splitGroups(table: Table, split: SplitRule, rows: Int32Array): Int32Array | null {
  if (split.by === 'group') return groupNumbers(table, split.column, rows)
  return split.by === 'copies' ? numbered(rowKeys(columnsNamed(table, split.columns), rows)) : null
}

function groupsOf(table: Table, split: SplitRule, rows: Int32Array): number[][] | null {
  const numbers = splitGroups(table, split, rows)
  if (!numbers) return null
  const groups: number[][] = []
  numbers.forEach((group, at) => (groups[group] ??= []).push(rows[at]))
  if (groups.length < 2) {
    const message = `All rows have the same ${quotedList(splitColumns(split))}, so no group can be held out. Choose another column.`
    throw new MarginError('one-group', message, atRandom)
  }
  return groups
}

/** Gives each group, the large ones first, to the part that most lacks the group's classes. */
function dealGroups(groups: number[][], target: Population, shares: number[], random: Random): number[][] {
  const classOf = (row: number): number => target.labels?.[row] ?? 0
  const totals = new Float64Array(target.classes?.length ?? 1)
  for (const group of groups) for (const row of group) totals[classOf(row)]++
  const parts = shares.map((share) => ({
    share,
    rows: [] as number[],
    counts: new Float64Array(totals.length)
  }))
  // Only the size's order of magnitude counts, which leaves the seed a say.
  const magnitude = (group: number[]): number => Math.floor(Math.log2(group.length))
  for (const group of shuffle(groups, random).sort((a, b) => magnitude(b) - magnitude(a))) {
    const fullness = parts.map(({ share, counts }) =>
      group.reduce((sum, row) => sum + counts[classOf(row)] / (share * totals[classOf(row)]), 0)
    )
    const least = Math.min(...fullness)
    const emptiest = parts
      .filter((_, index) => fullness[index] === least)
      .reduce((a, b) => (b.rows.length / b.share < a.rows.length / a.share ? b : a))
    for (const row of group) {
      emptiest.rows.push(row)
      emptiest.counts[classOf(row)]++
    }
  }
  return parts.map((part) => part.rows)
}

/** By table row. A column of text has none. */
export function timesOf(table: Table, name: string): Float64Array {
  const column = columnNamed(table, name)
  return hasLevels(column) ? new Float64Array(0) : column.values
}

/**
 * Tests on the rows between two quantiles of time, and trains on all before them. Rows of one moment
 * stay together; undated rows are only ever trained on.
 */
function timeSplit(table: Table, name: string, rows: Int32Array, from: number, to: number): Split {
  const times = timesOf(table, name)
  const sorted = Float64Array.from(rows, (row) => times[row] ?? NaN)
    .filter((time) => !Number.isNaN(time))
    .sort()
  if (!(sorted[0] < sorted[sorted.length - 1])) {
    const message = `Holding out the latest rows needs dates or numbers that differ, and “${name}” has none.`
    throw new MarginError('no-times', message, atRandom)
  }
  const second = sorted.find((time) => time > sorted[0]) ?? Infinity
  const at = (share: number): number =>
    share >= 1
      ? Infinity
      : Math.max(second, sorted[Math.min(sorted.length - 1, Math.round(share * sorted.length))])
  const start = at(from)
  const end = at(to)
  return {
    train: rows.filter((row) => !(times[row] >= start)),
    test: rows.filter((row) => times[row] >= start && times[row] < end)
  }
}
