/*
 * Grows one regression tree on binned columns, from histograms of the loss's derivatives. It always splits the leaf
 * with the largest gain next (Ke and others, 2017).
 *
 * Let G and H be the sums of the first and second derivatives over a leaf's rows. The leaf's Newton step is −G / (H +
 * ridge), and it lowers the loss in proportion to G² / (H + ridge). A split's gain is the sum of that quantity over
 * the two children, minus its value for the parent.
 *
 * A "term" is a word, word pair or run of letters in a text feature. Each term is a column with two bins: absent and
 * present. Few rows have any given term, so these columns are handled sparsely.
 */
import { allRows } from '../table/table'
import { type BinnedColumn, MAX_BINS, MISSING_BIN } from './binned'

export interface TreeShape {
  maxLeafCount: number
  minLeafRows: number
}

/** The first and second derivatives of the loss, for each training row. */
export interface Derivatives {
  gradients: Float64Array
  hessians: Float64Array
}

/** Keeps a leaf's step finite when its hessian is near 0, which happens where the model is already confident. */
const RIDGE = 0.1
/** A larger ridge for sorting the levels of a category. It moves rare levels towards the middle of the order. */
const LEVEL_RIDGE = 10
/** A smaller gain than this is treated as rounding error. */
const MIN_GAIN = 1e-9

// A histogram is one flat array with the bins of each column, one column after another. Each bin has `BIN_SIZE`
// entries, at these offsets: the sum of gradients, the sum of hessians and the row count.
const GRADIENT = 0
const HESSIAN = 1
const ROW_COUNT = 2
const BIN_SIZE = 3
/** The offset of a term column's second bin, which has the rows that contain the term. */
const PRESENT_BIN_OFFSET = BIN_SIZE

interface LeafSplit {
  gain: number
  column: BinnedColumn
  /** The bins whose rows go to the left child. */
  leftBins: Int32Array
}

interface Leaf {
  /** The leaf's training rows, as positions among all the training rows. */
  train: Int32Array
  /** The leaf's test rows, as positions among all the test rows. */
  test: Int32Array
  histogram: Float64Array
  gradient: number
  hessian: number
  /** The best way to split it, if there is any. */
  split: LeafSplit | null
}

export class TreeGrower {
  /** Where each column's bins start in a histogram. */
  private readonly starts: number[] = []
  private readonly histogramSize: number
  /** For each ordered column, the orders in which to scan its bins for splits. */
  private readonly binOrders: Int32Array[][]
  /** Where each term's column starts in a histogram. */
  private readonly termStarts: number[] = []
  /** For each training row, the histogram offsets of the term columns that are present in the row. */
  private readonly termStartsByRow: number[][] = []

  // These buffers are reused, since a fit grows thousands of trees.
  private readonly levelOrder = new Int32Array(MAX_BINS)
  private readonly levelSortKeys = new Float64Array(MAX_BINS)
  private readonly spareHistograms: Float64Array[] = []

  constructor(
    private readonly columns: BinnedColumn[],
    private readonly shape: TreeShape
  ) {
    let start = 0
    for (const column of columns) {
      this.starts.push(start)
      if (column.isTerm) this.indexTerm(column, start)
      start += BIN_SIZE * column.binCount
    }
    this.histogramSize = start
    this.binOrders = columns.map(binOrdersOf)
  }

  /**
   * Grows a tree, and calls `onLeaf` with each leaf's Newton step and the positions of its rows. It needs at least one
   * column.
   */
  grow(derivatives: Derivatives, onLeaf: (step: number, train: Int32Array, test: Int32Array) => void): void {
    const train = allRows(this.columns[0].train.length)
    const test = allRows(this.columns[0].test.length)
    const leaves = [this.makeLeaf(train, test, this.buildHistogram(train, derivatives))]
    while (leaves.length < this.shape.maxLeafCount) {
      const best = leaves.reduce((most, leaf) => (gainOf(leaf) > gainOf(most) ? leaf : most))
      if (!best.split) break
      leaves.splice(leaves.indexOf(best), 1, ...this.splitLeaf(best, best.split, derivatives))
    }
    for (const leaf of leaves) {
      onLeaf(-leaf.gradient / (leaf.hessian + RIDGE), leaf.train, leaf.test)
      this.spareHistograms.push(leaf.histogram)
    }
  }

  private indexTerm({ train }: BinnedColumn, start: number): void {
    this.termStarts.push(start)
    for (let row = 0; row < train.length; row++) {
      if (train[row] === 0) continue
      this.termStartsByRow[row] ??= []
      this.termStartsByRow[row].push(start)
    }
  }

  private splitLeaf(parent: Leaf, { column, leftBins }: LeafSplit, derivatives: Derivatives): Leaf[] {
    const goesLeft = new Uint8Array(column.binCount)
    for (let at = 0; at < leftBins.length; at++) goesLeft[leftBins[at]] = 1
    const trainSides = partition(parent.train, column.train, goesLeft)
    const testSides = partition(parent.test, column.test, goesLeft)
    const smaller = trainSides[1].length < trainSides[0].length ? 1 : 0
    const larger = 1 - smaller

    // Visit only the smaller child's rows. The larger child's histogram is the parent's histogram minus the smaller
    // one.
    const smallerHistogram = this.buildHistogram(trainSides[smaller], derivatives)
    const largerHistogram = parent.histogram
    for (let at = 0; at < this.histogramSize; at++) largerHistogram[at] -= smallerHistogram[at]
    return [
      this.makeLeaf(trainSides[smaller], testSides[smaller], smallerHistogram),
      this.makeLeaf(trainSides[larger], testSides[larger], largerHistogram)
    ]
  }

  private buildHistogram(rows: Int32Array, derivatives: Derivatives): Float64Array {
    const { gradients, hessians } = derivatives
    const histogram = this.spareHistograms.pop()?.fill(0) ?? new Float64Array(this.histogramSize)
    this.columns.forEach(({ train: bins, isTerm }, column) => {
      if (isTerm) return
      const start = this.starts[column]
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at]
        const bin = start + BIN_SIZE * bins[row]
        histogram[bin + GRADIENT] += gradients[row]
        histogram[bin + HESSIAN] += hessians[row]
        histogram[bin + ROW_COUNT]++
      }
    })
    if (this.termStarts.length > 0) this.addTerms(histogram, rows, derivatives)
    return histogram
  }

  /**
   * Fills the bins of the term columns. Only the "present" bins are summed. Each "absent" bin is the total minus the
   * "present" bin.
   */
  private addTerms(histogram: Float64Array, rows: Int32Array, { gradients, hessians }: Derivatives): void {
    let totalGradient = 0
    let totalHessian = 0
    for (const row of rows) {
      totalGradient += gradients[row]
      totalHessian += hessians[row]
      for (const start of this.termStartsByRow[row] ?? []) {
        const withTerm = start + PRESENT_BIN_OFFSET
        histogram[withTerm + GRADIENT] += gradients[row]
        histogram[withTerm + HESSIAN] += hessians[row]
        histogram[withTerm + ROW_COUNT]++
      }
    }
    for (const withoutTerm of this.termStarts) {
      const withTerm = withoutTerm + PRESENT_BIN_OFFSET
      histogram[withoutTerm + GRADIENT] = totalGradient - histogram[withTerm + GRADIENT]
      histogram[withoutTerm + HESSIAN] = totalHessian - histogram[withTerm + HESSIAN]
      histogram[withoutTerm + ROW_COUNT] = rows.length - histogram[withTerm + ROW_COUNT]
    }
  }

  /** Makes a leaf, and finds its best split. */
  private makeLeaf(train: Int32Array, test: Int32Array, histogram: Float64Array): Leaf {
    const { minLeafRows } = this.shape
    const leaf: Leaf = { train, test, histogram, gradient: 0, hessian: 0, split: null }
    // The bins of any one column add up to the leaf's totals.
    for (let bin = 0; bin < BIN_SIZE * this.columns[0].binCount; bin += BIN_SIZE) {
      leaf.gradient += histogram[bin + GRADIENT]
      leaf.hessian += histogram[bin + HESSIAN]
    }
    if (train.length < 2 * minLeafRows) return leaf
    this.columns.forEach(({ isTerm, isOrdered }, column) => {
      // Skip a term that too few of the leaf's rows contain.
      if (isTerm && histogram[this.starts[column] + PRESENT_BIN_OFFSET + ROW_COUNT] < minLeafRows) return
      if (isOrdered) {
        for (const order of this.binOrders[column]) this.scanSplits(leaf, column, order, order.length)
      } else {
        const levelCount = this.sortLevels(histogram, column)
        this.scanSplits(leaf, column, this.levelOrder, levelCount)
      }
    })
    return leaf
  }

  /**
   * Writes the non-empty levels of a category to `levelOrder`, sorted by G / (H + ridge), and returns their count.
   * The best split of a category is a cut in this order (Fisher, 1958). Uses insertion sort.
   */
  private sortLevels(histogram: Float64Array, column: number): number {
    const { levelOrder, levelSortKeys } = this
    const { binCount } = this.columns[column]
    let count = 0
    for (let level = 0, bin = this.starts[column]; level < binCount; level++, bin += BIN_SIZE) {
      if (histogram[bin + ROW_COUNT] === 0) continue
      levelSortKeys[level] = histogram[bin + GRADIENT] / (histogram[bin + HESSIAN] + LEVEL_RIDGE)
      let position = count
      while (position > 0 && levelSortKeys[levelOrder[position - 1]] > levelSortKeys[level]) {
        levelOrder[position] = levelOrder[position - 1]
        position--
      }
      levelOrder[position] = level
      count++
    }
    return count
  }

  /**
   * Tries a split after each of the first `count` bins in `order`. Replaces `leaf.split` if one of them has a larger
   * gain.
   */
  private scanSplits(leaf: Leaf, column: number, order: Int32Array, count: number): void {
    const { histogram, gradient, hessian } = leaf
    const start = this.starts[column]
    const minLeftRows = this.shape.minLeafRows
    const maxLeftRows = leaf.train.length - minLeftRows
    const unsplitValue = gradient ** 2 / (hessian + RIDGE)
    let bestValue = unsplitValue + (leaf.split?.gain ?? MIN_GAIN)
    let bestBinCount = 0
    let leftGradient = 0
    let leftHessian = 0
    let leftRowCount = 0
    for (let at = 0; at < count; at++) {
      const bin = start + BIN_SIZE * order[at]
      if (histogram[bin + ROW_COUNT] === 0) continue
      leftGradient += histogram[bin + GRADIENT]
      leftHessian += histogram[bin + HESSIAN]
      leftRowCount += histogram[bin + ROW_COUNT]
      if (leftRowCount > maxLeftRows) break
      if (leftRowCount < minLeftRows) continue
      const rightGradient = gradient - leftGradient
      const value =
        (leftGradient * leftGradient) / (leftHessian + RIDGE) +
        (rightGradient * rightGradient) / (hessian - leftHessian + RIDGE)
      if (value <= bestValue) continue
      bestValue = value
      bestBinCount = at + 1
    }
    if (bestBinCount === 0) return
    leaf.split = {
      gain: bestValue - unsplitValue,
      column: this.columns[column],
      leftBins: order.slice(0, bestBinCount)
    }
  }
}

function gainOf({ split }: Leaf): number {
  return split?.gain ?? 0
}

/**
 * Returns the orders in which to scan a column's bins. The first groups missing values with the smallest values. If
 * the column has missing values, a second order groups them with the largest.
 */
function binOrdersOf({ binCount, train, isTerm }: BinnedColumn): Int32Array[] {
  const missingFirst = allRows(binCount)
  if (isTerm || !train.includes(MISSING_BIN)) return [missingFirst]
  const missingLast = missingFirst.map((bin) => (bin + 1) % binCount)
  return [missingFirst, missingLast]
}

/** Reorders the rows in place, and returns the left rows and the right rows. */
function partition(rows: Int32Array, bins: Uint8Array, goesLeft: Uint8Array): [Int32Array, Int32Array] {
  let leftCount = 0
  // Every row is swapped, and only the count depends on its side. This avoids an unpredictable branch.
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]
    rows[at] = rows[leftCount]
    rows[leftCount] = row
    leftCount += goesLeft[bins[row]]
  }
  return [rows.subarray(0, leftCount), rows.subarray(leftCount)]
}
