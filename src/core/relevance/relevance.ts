/*
 * Relevance is the share of the target's variation that one column explains on its own.
 *
 * The column divides the rows into groups: a category by level, and a number or date by quantile. With n rows in
 * k groups, the share is
 *
 *     1 − (within / (n − k)) / (total / (n − 1))
 *
 * where "within" and "total" are sums of squares. A numeric target uses its ranks (Kelley's ε²). A class target uses
 * its class indicators (Goodman and Kruskal's τ, with the same adjustment). An unrelated column averages 0 for any k.
 *
 * The share is then lowered by three standard errors to allow for chance. A numeric column is tried with 2, 4 … 256
 * groups, and gets its highest share.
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
  /** From 0, if the column explains no more than chance would, to 1, if it determines the target. */
  relevance: number
}

export interface RelevanceRanking {
  /**
   * In descending order of relevance. Columns with relevance 0 are ordered by their negative shares before clamping.
   */
  columns: Relevance[]
  /** The number of rows used. A long table is sampled. */
  rows: number
  sampled: boolean
}

const SAMPLED_CELLS = 4_000_000
const MIN_SAMPLE_ROWS = 2000
const MAX_SAMPLE_ROWS = 50_000
const CELLS_PER_CHECKPOINT = 500_000
const STANDARD_ERRORS = 3
/**
 * The cap on the correction for chance. It applies only with very few rows, where it keeps the columns' shares
 * distinct.
 */
const MAX_CHANCE_SHARE = 0.9

/**
 * The target as a vector of `width` numbers for each row. Each vector is zero except for the value `amounts[row]` at
 * the index `slots[row]`. Classes are one-hot encoded. A numeric target has width 1, and the value is the row's
 * centred rank.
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

/** Ranks `columns` by relevance, using only `rows`. None of the rows may have a missing target. */
export async function rankByRelevance(
  columns: Column[],
  { table, target, rows }: TrainingRows,
  work: Work
): Promise<RelevanceRanking> {
  // The sample size depends on the whole table's width, so that a column's relevance is the same whichever columns are
  // ranked.
  const size = Math.max(MIN_SAMPLE_ROWS, Math.min(MAX_SAMPLE_ROWS, SAMPLED_CELLS / table.columns.length))
  const sample = stratifiedSample(target, rows, size, 0)
  const shareOf = createShareCalculator(responseOf(target, sample), sample)
  const stride = Math.ceil(CELLS_PER_CHECKPOINT / Math.max(MIN_SAMPLE_ROWS, sample.length))
  const shares: { name: string; share: number }[] = []
  for (const [index, column] of columns.entries()) {
    if (index % stride === 0) {
      work.report({ message: 'Ranking the features', fraction: index / columns.length })
      await work.checkpoint()
    }
    shares.push({ name: column.name, share: shareOf(column) })
  }
  // Two shares of −Infinity must compare as equal, and their difference is NaN.
  shares.sort((a, b) => (a.share === b.share ? 0 : b.share - a.share))
  return {
    columns: shares.map(({ name, share }) => ({ name, relevance: Math.max(0, Math.min(1, share)) })),
    rows: sample.length,
    sampled: sample.length < rows.length
  }
}

/**
 * Returns a function that computes the share of the response that a column explains. It reuses its buffers between
 * calls.
 */
function createShareCalculator(response: Response, rows: Int32Array): (column: Column) => number {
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

/**
 * Halves the number of groups by merging pairs. `span` is the index distance between the groups that remain from
 * earlier merges.
 */
function joinNeighbours({ counts, sums }: GroupSums, width: number, span: number): void {
  for (let kept = 0; kept < MAX_GROUPS; kept += 2 * span) {
    const joined = kept + span
    counts[kept] += counts[joined]
    counts[joined] = 0
    for (let slot = 0; slot < width; slot++) sums[kept * width + slot] += sums[joined * width + slot]
  }
}

/**
 * Computes the formula at the top of this file. Returns 1 for a perfect grouping, and less than 0 if chance explains
 * it.
 */
function explainedShare(
  { counts, sums }: GroupSums,
  { width, slots, sumOfSquares, variation }: Response
): number {
  const rowCount = slots.length
  let groupCount = 0
  let within = sumOfSquares
  for (let group = 0; group <= REST_GROUP; group++) {
    if (counts[group] === 0) continue
    groupCount++
    for (let at = group * width; at < (group + 1) * width; at++) within -= sums[at] ** 2 / counts[group]
  }
  if (groupCount < 2 || groupCount > rowCount / 2 || variation <= 0) return -Infinity
  const unexplained = within / (rowCount - groupCount) / (variation / (rowCount - 1))
  const chance =
    STANDARD_ERRORS * Math.sqrt((2 * (groupCount - 1)) / ((rowCount - 1) * (rowCount - groupCount)))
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

/** Returns ranks centred on 0, which limit the influence of extreme values. Equal values get their average rank. */
function centredRanks(values: Float64Array): Float64Array {
  const sorted = values.toSorted()
  const rankOf = new Map<number, number>()
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (sorted[end] === sorted[first]) end++
    rankOf.set(sorted[first], (first + end - sorted.length) / 2)
  }
  return values.map((value) => rankOf.get(value) ?? 0)
}
