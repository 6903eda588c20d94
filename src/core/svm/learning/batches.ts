// Draws the batches of rows on which a kernel is learnt, and cuts each into "runs": the small folds of consecutive rows
// that are left out in turn.
import { type Random, shuffle } from '../../numeric/random'
import { sumOf } from '../../numeric/statistics'
import { allRows } from '../../table/table'
import type { KernelProblem } from '../engine'

export interface DrawnBatch {
  rows: Int32Array
  /** The index in `rows` at which each run starts, and then the number of rows. */
  runStarts: number[]
}

/** A run has this many rows for each output. That keeps the gradient's products cheaper than the inverse. */
const RUN_ROWS_PER_OUTPUT = 8
/** A small batch has shorter runs, so that it still has this many. */
const MIN_RUNS = 24
/** Rows in time order are left out in long periods, so that none is predicted from its neighbours. */
const PERIODS = 8

export class BatchDrawer {
  /** The rows of each class, or all rows. A row of weight 0 is left out. */
  private readonly strata: Int32Array[]
  readonly rowCount: number

  constructor(
    private readonly problem: KernelProblem,
    private readonly random: Random
  ) {
    const { matrix, formulation } = problem
    const labels = 'labels' in formulation ? formulation.labels : null
    const rows = allRows(matrix.rows).filter((row) => formulation.rowWeights?.[row] !== 0)
    this.rowCount = rows.length
    const byLabel = Map.groupBy(rows, (row) => labels?.[row])
    this.strata = Array.from(byLabel.values(), (members) => Int32Array.from(members))
  }

  /** Draws at most `size` rows. There must be at least two to draw from. */
  draw(size: number, outputCount: number): DrawnBatch {
    const quotas = quotasFor(
      this.strata.map(({ length }) => length),
      size
    )
    const drawn = this.strata.flatMap((stratum, index) => [...this.sample(stratum, quotas[index])])
    const rows = shuffle(Int32Array.from(drawn), this.random)
    const runRows = Math.min(RUN_ROWS_PER_OUTPUT * outputCount, Math.ceil(rows.length / MIN_RUNS))
    return (
      this.cutByDependence(rows, runRows) ?? { rows, runStarts: cutIntoRuns(rows, runRows, (row) => row) }
    )
  }

  /** Shuffles just the first `count` rows (Fisher–Yates), so that the time does not depend on the stratum's size. */
  private sample(stratum: Int32Array, count: number): Int32Array {
    for (let at = 0; at < count; at++) {
      const chosen = at + Math.floor(this.random() * (stratum.length - at))
      const row = stratum[chosen]
      stratum[chosen] = stratum[at]
      stratum[at] = row
    }
    return stratum.subarray(0, count)
  }

  /** Keeps each group or time within one run. Returns null if the rows are independent, or would make only one run. */
  private cutByDependence(shuffled: Int32Array, runRows: number): DrawnBatch | null {
    const { dependence } = this.problem
    if (!dependence) return null
    const keyOf = (row: number): number => dependence.keys[row]
    const isByTime = dependence.by === 'time'
    const rows = isByTime
      ? shuffled.toSorted((a, b) => keyOf(a) - keyOf(b))
      : Int32Array.from([...Map.groupBy(shuffled, keyOf).values()].flat())
    const runStarts = cutIntoRuns(rows, isByTime ? rows.length / PERIODS : runRows, keyOf)
    return runStarts.length > 2 ? { rows, runStarts } : null
  }
}

/** Ends a run once it has `minRows` rows and the key changes. */
function cutIntoRuns(rows: Int32Array, minRows: number, keyOf: (row: number) => number): number[] {
  const starts = [0]
  for (let at = 1; at < rows.length; at++) {
    const isLongEnough = at - starts[starts.length - 1] >= minRows
    if (isLongEnough && keyOf(rows[at]) !== keyOf(rows[at - 1])) starts.push(at)
  }
  return [...starts, rows.length]
}

/** Shares a batch among classes in proportion to the square roots of their sizes, so that rare ones are seen more. */
function quotasFor(counts: number[], size: number): number[] {
  const quotas = counts.map(() => 0)
  const claims = counts.map((count) => Math.sqrt(count))
  let rowsLeft = size
  let claimsLeft = sumOf(claims)
  // The smallest classes go first, so that what they cannot fill goes to the others.
  for (const index of [...counts.keys()].sort((a, b) => counts[a] - counts[b])) {
    quotas[index] = Math.min(counts[index], Math.round((rowsLeft * claims[index]) / claimsLeft))
    rowsLeft -= quotas[index]
    claimsLeft -= claims[index]
  }
  return quotas
}
