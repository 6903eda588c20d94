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
import { type Column, hasLevels } from '../table/table'
import { byTask } from '../tasks/by-task'
import { refuseWithoutTarget, type Target } from '../tasks/target'
import type { Work } from '../work'
import { groupByLevel, groupByQuantile, MAX_GROUPS, REST_GROUP } from './grouping'
import type { TrainingRows } from './training-rows'

export interface Relevance {
  name: string
  /** It is 0 if the column explains no more than chance would, and 1 if it determines the target. */
  relevance: number
}

export interface RelevanceRanking {
  /** The most relevant comes first. Those at 0 are still in the order of their shares, which are negative. */
  columns: Relevance[]
  /** How many rows were looked at: a long table is judged on a sample. */
  rows: number
  sampled: boolean
}

const SAMPLED_CELLS = 4_000_000
const MIN_SAMPLE_ROWS = 2000
const MAX_SAMPLE_ROWS = 50_000
const CELLS_PER_CHECKPOINT = 500_000
const STANDARD_ERRORS = 3
/** This cap on the allowance for chance matters only for a handful of rows, where it still lets the columns be told apart. */
const MAX_CHANCE_SHARE = 0.9

/**
 * The target as a vector of `width` numbers for each row, all zeros but for `amounts[row]` at `slots[row]`. For classes that
 * is a 1 at the row's label. For a number it is the row's rank, in the only slot.
 */
interface Response {
  width: number
  slots: Int32Array
  amounts: Float64Array
  sumOfSquares: number
  /** The sum of squares about the mean. */
  variation: number
}

/** Each group's number of rows, and the sum of their response vectors. */
interface GroupSums {
  counts: Float64Array
  sums: Float64Array
}

/** Ranks `columns` of the table on `rows`, which all have a target. No other row is looked at. */
export async function rankByRelevance(
  columns: Column[],
  { table, target, rows }: TrainingRows,
  work: Work
): Promise<RelevanceRanking> {
  // The sample's size goes by the whole table's width, so that a column's relevance does not depend on which others are ranked.
  const size = Math.max(MIN_SAMPLE_ROWS, Math.min(MAX_SAMPLE_ROWS, SAMPLED_CELLS / table.columns.length))
  const sample = stratifiedSample(target, rows, size, 0)
  const measure = measurerFor(responseOf(target, sample), sample)
  const stride = Math.ceil(CELLS_PER_CHECKPOINT / Math.max(MIN_SAMPLE_ROWS, sample.length))
  const shares: { name: string; share: number }[] = []
  for (const [index, column] of columns.entries()) {
    if (index % stride === 0) {
      work.report({ message: 'Ranking the features', fraction: index / columns.length })
      await work.checkpoint()
    }
    shares.push({ name: column.name, share: measure(column) })
  }
  // Two shares of −Infinity must compare as equal, and their difference is NaN.
  shares.sort((a, b) => (a.share === b.share ? 0 : b.share - a.share))
  return {
    columns: shares.map(({ name, share }) => ({ name, relevance: Math.max(0, Math.min(1, share)) })),
    rows: sample.length,
    sampled: sample.length < rows.length
  }
}

/** Returns a function that measures a column's share of the response. Its buffers are reused from column to column. */
function measurerFor(response: Response, rows: Int32Array): (column: Column) => number {
  const { width, slots, amounts } = response
  const groups = new Uint16Array(rows.length)
  const groupSums = {
    counts: new Float64Array(REST_GROUP + 1),
    sums: new Float64Array((REST_GROUP + 1) * width)
  }
  return (column) => {
    if (hasLevels(column)) groupByLevel(column, rows, groups)
    else groupByQuantile(column, rows, groups)
    groupSums.counts.fill(0)
    groupSums.sums.fill(0)
    for (let index = 0; index < rows.length; index++) {
      groupSums.counts[groups[index]]++
      groupSums.sums[groups[index] * width + slots[index]] += amounts[index]
    }
    let best = explainedShare(groupSums, response)
    if (hasLevels(column)) return best
    for (let span = 1; span < MAX_GROUPS / 2; span *= 2) {
      joinNeighbours(groupSums, width, span)
      best = Math.max(best, explainedShare(groupSums, response))
    }
    return best
  }
}

/** Halves the number of groups, by adding to every second one its neighbour `span` places on. */
function joinNeighbours({ counts, sums }: GroupSums, width: number, span: number): void {
  for (let kept = 0; kept < MAX_GROUPS; kept += 2 * span) {
    const joined = kept + span
    counts[kept] += counts[joined]
    counts[joined] = 0
    for (let slot = 0; slot < width; slot++) sums[kept * width + slot] += sums[joined * width + slot]
  }
}

/** The formula at the top of this file. It gives 1 for a perfect grouping, and less than 0 for one that chance explains. */
function explainedShare(
  { counts, sums }: GroupSums,
  { width, slots, sumOfSquares, variation }: Response
): number {
  const rows = slots.length
  let groups = 0
  let within = sumOfSquares
  for (let group = 0; group <= REST_GROUP; group++) {
    if (counts[group] === 0) continue
    groups++
    for (let at = group * width; at < (group + 1) * width; at++) within -= sums[at] ** 2 / counts[group]
  }
  if (groups < 2 || groups > rows / 2 || variation <= 0) return -Infinity
  const unexplained = within / (rows - groups) / (variation / (rows - 1))
  const chance = STANDARD_ERRORS * Math.sqrt((2 * (groups - 1)) / ((rows - 1) * (rows - groups)))
  return 1 - unexplained / (1 - Math.min(chance, MAX_CHANCE_SHARE))
}

function responseOf(target: Target, rows: Int32Array): Response {
  const { width, slots, amounts } = byTask(target, {
    outliers: refuseWithoutTarget,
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
  for (let index = 0; index < rows.length; index++) totals[slots[index]] += amounts[index]
  const sumOfSquares = amounts.reduce((sum, amount) => sum + amount ** 2, 0)
  let variation = sumOfSquares
  for (const total of totals) variation -= total ** 2 / rows.length
  return { width, slots, amounts, sumOfSquares, variation }
}

/** Ranks keep a few huge values from deciding the matter. Equal values share the middle of their ranks. */
function centredRanks(values: Float64Array): Float64Array {
  const sorted = values.toSorted()
  const rankOf = new Map<number, number>()
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (sorted[end] === sorted[first]) end++
    rankOf.set(sorted[first], (first + end - sorted.length) / 2)
  }
  return values.map((value) => rankOf.get(value) ?? 0)
}
