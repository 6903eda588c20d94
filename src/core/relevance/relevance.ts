/*
 * Relevance is the share of the target's variation that one column explains on its own.
 *
 * The column puts the rows into groups: a category by level, a number or date by quantile. With n
 * rows in k groups, the share is 1 − (within / (n − k)) / (total / (n − 1)), from the sums of squares
 * of the target's ranks (Kelley's ε²) or of its classes' indicators (Goodman and Kruskal's τ, adjusted
 * likewise). An unrelated column averages 0 whatever k is. Three standard errors of chance come off
 * as well, and a number is judged at the best of 2, 4 … 256 groups.
 */
import { valuesAt } from '../numeric/arrays'
import { stratifiedSample } from '../splits/split'
import { type Column, hasLevels, type Table } from '../table/table'
import { byTask } from '../tasks/by-task'
import { noTarget, type Target } from '../tasks/target'
import type { Work } from '../work'
import { groupByLevel, groupByQuantile, MOST_GROUPS, REST } from './grouping'

export interface Relevance {
  name: string
  /** From 0, no more than chance gives, to 1, the column settles the target. */
  relevance: number
}

export interface RelevanceRanking {
  /** The most relevant first. Those at 0 are still in the order of their evidence. */
  columns: Relevance[]
  /** How many rows were looked at: a long table is judged on a sample. */
  rows: number
  sampled: boolean
}

const CELLS_TO_JUDGE = 4_000_000
const LEAST_SAMPLE = 2000
const MOST_SAMPLE = 50_000
const CELLS_PER_CHECKPOINT = 500_000
const STANDARD_ERRORS = 3

/** The target as a vector for each row, all zeros but for `amounts[row]` at `slots[row]`. */
interface Response {
  width: number
  slots: Int32Array
  amounts: Float64Array
  squares: number
  /** The sum of squares about the mean. */
  variation: number
}

/** Each group's rows, and the sum of their response vectors. */
interface GroupSums {
  counts: Float64Array
  sums: Float64Array
}

/** Ranks `columns` of the table on `rows`, which all have a target. No other row is looked at. */
export async function rankByRelevance(
  table: Table,
  columns: Column[],
  target: Target,
  rows: Int32Array,
  work: Work
): Promise<RelevanceRanking> {
  // The sample goes by the table's width, so that a column's relevance does not depend on its company.
  const size = Math.max(LEAST_SAMPLE, Math.min(MOST_SAMPLE, CELLS_TO_JUDGE / table.columns.length))
  const sample = stratifiedSample(target, rows, size, 0)
  const judge = judgeFor(responseOf(target, sample), sample)
  const stride = Math.ceil(CELLS_PER_CHECKPOINT / Math.max(LEAST_SAMPLE, sample.length))
  const judged: { name: string; evidence: number }[] = []
  for (const [index, column] of columns.entries()) {
    if (index % stride === 0) {
      work.report({ message: 'Ranking the features', fraction: index / columns.length })
      await work.checkpoint()
    }
    judged.push({ name: column.name, evidence: judge(column) })
  }
  judged.sort((a, b) => (a.evidence === b.evidence ? 0 : b.evidence - a.evidence))
  return {
    columns: judged.map(({ name, evidence }) => ({ name, relevance: Math.max(0, Math.min(1, evidence)) })),
    rows: sample.length,
    sampled: sample.length < rows.length
  }
}

function judgeFor(response: Response, rows: Int32Array): (column: Column) => number {
  const { width, slots, amounts } = response
  const groups = new Uint16Array(rows.length)
  const groupSums = { counts: new Float64Array(REST + 1), sums: new Float64Array((REST + 1) * width) }
  return (column) => {
    if (hasLevels(column)) groupByLevel(column, rows, groups)
    else groupByQuantile(column, rows, groups)
    groupSums.counts.fill(0)
    groupSums.sums.fill(0)
    for (let index = 0; index < rows.length; index++) {
      groupSums.counts[groups[index]]++
      groupSums.sums[groups[index] * width + slots[index]] += amounts[index]
    }
    let best = evidenceIn(groupSums, response)
    if (hasLevels(column)) return best
    for (let span = 1; span < MOST_GROUPS / 2; span *= 2) {
      joinNeighbours(groupSums, width, span)
      best = Math.max(best, evidenceIn(groupSums, response))
    }
    return best
  }
}

function joinNeighbours({ counts, sums }: GroupSums, width: number, span: number): void {
  for (let kept = 0; kept < MOST_GROUPS; kept += 2 * span) {
    const joined = kept + span
    counts[kept] += counts[joined]
    counts[joined] = 0
    for (let slot = 0; slot < width; slot++) sums[kept * width + slot] += sums[joined * width + slot]
  }
}

/** 1 for a perfect grouping, and below 0 for one that chance explains. */
function evidenceIn({ counts, sums }: GroupSums, { width, slots, squares, variation }: Response): number {
  const rows = slots.length
  let groups = 0
  let within = squares
  for (let group = 0; group <= REST; group++) {
    if (counts[group] === 0) continue
    groups++
    for (let at = group * width; at < (group + 1) * width; at++) within -= sums[at] ** 2 / counts[group]
  }
  if (groups < 2 || groups > rows / 2 || variation <= 0) return -Infinity
  const unexplained = within / (rows - groups) / (variation / (rows - 1))
  const chance = STANDARD_ERRORS * Math.sqrt((2 * (groups - 1)) / ((rows - 1) * (rows - groups)))
  // The cap only matters for a handful of rows, where it still lets the columns be told apart.
  return 1 - unexplained / (1 - Math.min(chance, 0.9))
}

function responseOf(target: Target, rows: Int32Array): Response {
  const { width, slots, amounts } = byTask(target, {
    outliers: noTarget,
    classify: ({ classes, labels }): Pick<Response, 'width' | 'slots' | 'amounts'> => ({
      width: classes.length,
      slots: rows.map((row) => labels[row]),
      amounts: new Float64Array(rows.length).fill(1)
    }),
    regress: ({ values }) => ({
      width: 1,
      slots: new Int32Array(rows.length),
      amounts: centredRanks(valuesAt(values, rows))
    })
  })
  const totals = new Float64Array(width)
  amounts.forEach((amount, index) => (totals[slots[index]] += amount))
  const squares = amounts.reduce((sum, amount) => sum + amount ** 2, 0)
  return {
    width,
    slots,
    amounts,
    squares,
    variation: totals.reduce((left, total) => left - total ** 2 / rows.length, squares)
  }
}

/** Ranks keep a few huge values from deciding the matter. Equal values share the middle of theirs. */
function centredRanks(values: Float64Array): Float64Array {
  const sorted = values.toSorted()
  const rankOf = new Map<number, number>()
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (sorted[end] === sorted[first]) end++
    rankOf.set(sorted[first], (first + end - sorted.length) / 2)
  }
  return values.map((value) => rankOf.get(value) ?? 0)
}
