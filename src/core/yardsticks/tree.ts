// One regression tree on binned columns, grown best leaf first from histograms of the loss's derivatives (Ke and others, 2017).
import { allRows } from '../table/table'
import { type Binned, BINS } from './binned'

export interface TreeShape {
  leaves: number
  leastLeafRows: number
}

/** Added to a leaf's curvature, which keeps its step finite where the model is already sure. */
const RIDGE = 0.1
/** A level's own step is shrunk by this much curvature before levels are put in order. */
const LEVEL_RIDGE = 10
/** A bin holds the sums of slopes, curvatures and rows. */
const SUMS = 3

interface Cut {
  gain: number
  column: Binned
  left: ArrayLike<number>
}

interface Leaf {
  /** Its stretches of the training rows and of the test rows. */
  train: Int32Array
  test: Int32Array
  histogram: Float64Array
  slope: number
  curvature: number
  cut: Cut | null
}

export class TreeGrower {
  private readonly starts: number[] = []
  private readonly size: number
  private readonly order = new Int32Array(BINS)
  private readonly steps = new Float64Array(BINS)
  private readonly spare: Float64Array[] = []
  /** For each ordered column, its bins with the gap first and, if it has gaps, with the gap last. */
  private readonly orders: Int32Array[][]
  /** Where each term's column starts in a histogram. */
  private readonly termStarts: number[]
  /** For each training row, the same for the terms that it has. */
  private readonly termsByRow: number[][] = []

  constructor(
    private readonly columns: Binned[],
    private readonly shape: TreeShape
  ) {
    this.size = columns.reduce((end, { count }) => (this.starts.push(end), end + SUMS * count), 0)
    this.orders = columns.map(({ count, train, isTerm }) => [
      allRows(count),
      ...(!isTerm && train.includes(0) ? [allRows(count).map((bin) => (bin + 1) % count)] : [])
    ])
    this.termStarts = this.starts.filter((_, column) => columns[column].isTerm)
    columns.forEach(({ train, isTerm }, column) => {
      if (!isTerm) return
      for (let row = 0; row < train.length; row++)
        if (train[row] === 1) (this.termsByRow[row] ??= []).push(this.starts[column])
    })
  }

  /** Calls `onLeaf` with each leaf's Newton step and its rows' places. It reorders `train` and `test`. */
  grow(
    train: Int32Array,
    test: Int32Array,
    slopes: Float64Array,
    curvatures: Float64Array,
    onLeaf: (step: number, train: Int32Array, test: Int32Array) => void
  ): void {
    const leaves = [this.leafOf(train, test, this.histogramOf(train, slopes, curvatures))]
    while (leaves.length < this.shape.leaves) {
      const best = leaves.reduce((a, b) => ((b.cut?.gain ?? 0) > (a.cut?.gain ?? 0) ? b : a))
      if (!best.cut) break
      const { column, left } = best.cut
      const goesLeft = new Uint8Array(column.count)
      for (let at = 0; at < left.length; at++) goesLeft[left[at]] = 1
      const trains = partition(best.train, column.train, goesLeft)
      const tests = partition(best.test, column.test, goesLeft)
      // The larger child's histogram is what the smaller leaves of their parent's.
      const small = Number(trains[1].length < trains[0].length)
      const histogram = this.histogramOf(trains[small], slopes, curvatures)
      for (let at = 0; at < this.size; at++) best.histogram[at] -= histogram[at]
      leaves.splice(
        leaves.indexOf(best),
        1,
        this.leafOf(trains[small], tests[small], histogram),
        this.leafOf(trains[1 - small], tests[1 - small], best.histogram)
      )
    }
    for (const leaf of leaves) {
      onLeaf(-leaf.slope / (leaf.curvature + RIDGE), leaf.train, leaf.test)
      this.spare.push(leaf.histogram)
    }
  }

  private histogramOf(rows: Int32Array, slopes: Float64Array, curvatures: Float64Array): Float64Array {
    const histogram = this.spare.pop()?.fill(0) ?? new Float64Array(this.size)
    this.columns.forEach(({ train: bins, isTerm }, column) => {
      if (isTerm) return
      const start = this.starts[column]
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at]
        const cell = start + SUMS * bins[row]
        histogram[cell] += slopes[row]
        histogram[cell + 1] += curvatures[row]
        histogram[cell + 2]++
      }
    })
    if (this.termStarts.length > 0) this.addTerms(histogram, rows, slopes, curvatures)
    return histogram
  }

  /** Visits only the terms that each row has. The sums of the rows without a term are what those leave of the totals. */
  private addTerms(
    histogram: Float64Array,
    rows: Int32Array,
    slopes: Float64Array,
    curvatures: Float64Array
  ): void {
    let totalSlope = 0
    let totalCurvature = 0
    for (const row of rows) {
      totalSlope += slopes[row]
      totalCurvature += curvatures[row]
      for (const start of this.termsByRow[row] ?? []) {
        histogram[start + SUMS] += slopes[row]
        histogram[start + SUMS + 1] += curvatures[row]
        histogram[start + SUMS + 2]++
      }
    }
    for (const start of this.termStarts) {
      histogram[start] = totalSlope - histogram[start + SUMS]
      histogram[start + 1] = totalCurvature - histogram[start + SUMS + 1]
      histogram[start + 2] = rows.length - histogram[start + SUMS + 2]
    }
  }

  private leafOf(train: Int32Array, test: Int32Array, histogram: Float64Array): Leaf {
    const leaf: Leaf = { train, test, histogram, slope: 0, curvature: 0, cut: null }
    for (let cell = 0; cell < SUMS * this.columns[0].count; cell += SUMS) {
      leaf.slope += histogram[cell]
      leaf.curvature += histogram[cell + 1]
    }
    if (train.length < 2 * this.shape.leastLeafRows) return leaf
    this.columns.forEach((column, index) => {
      const start = this.starts[index]
      if (column.isTerm && histogram[start + SUMS + 2] < this.shape.leastLeafRows) return
      if (column.ordered)
        return this.orders[index].forEach((order) => this.scan(leaf, column, start, order, order.length))
      // The best cut among levels lies along the order of their own steps (Fisher, 1958).
      const { order, steps } = this
      let count = 0
      for (let bin = 0, cell = start; bin < column.count; bin++, cell += SUMS) {
        if (histogram[cell + 2] === 0) continue
        steps[bin] = histogram[cell] / (histogram[cell + 1] + LEVEL_RIDGE)
        let place = count++
        for (; place > 0 && steps[order[place - 1]] > steps[bin]; place--) order[place] = order[place - 1]
        order[place] = bin
      }
      this.scan(leaf, column, start, order, count)
    })
    return leaf
  }

  private scan(leaf: Leaf, column: Binned, start: number, order: Int32Array, count: number): void {
    const { histogram, slope, curvature } = leaf
    const least = this.shape.leastLeafRows
    const most = leaf.train.length - least
    const whole = slope ** 2 / (curvature + RIDGE)
    let best = whole + (leaf.cut?.gain ?? 1e-9)
    let end = 0
    for (let at = 0, leftSlope = 0, leftCurvature = 0, rows = 0; at < count; at++) {
      const cell = start + SUMS * order[at]
      if (histogram[cell + 2] === 0) continue
      leftSlope += histogram[cell]
      leftCurvature += histogram[cell + 1]
      rows += histogram[cell + 2]
      if (rows > most) break
      if (rows < least) continue
      const rightSlope = slope - leftSlope
      const both =
        (leftSlope * leftSlope) / (leftCurvature + RIDGE) +
        (rightSlope * rightSlope) / (curvature - leftCurvature + RIDGE)
      if (both <= best) continue
      best = both
      end = at + 1
    }
    if (end > 0) leaf.cut = { gain: best - whole, column, left: order.slice(0, end) }
  }
}

/** In place: the rows that go left, and the others. */
function partition(rows: Int32Array, bins: Uint8Array, goesLeft: Uint8Array): [Int32Array, Int32Array] {
  let end = 0
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]
    rows[at] = rows[end]
    rows[end] = row
    end += goesLeft[bins[row]]
  }
  return [rows.subarray(0, end), rows.subarray(end)]
}
