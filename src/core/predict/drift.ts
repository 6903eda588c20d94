// Detects drift by comparing new rows with the statistics that a model stores for each training column: the
// deciles of its values, or the shares of its levels.
import {
  levelNames,
  levelOffset,
  type LevelSource,
  type SourceColumn,
  type ValueSource
} from '../features/source-column'
import { type Column, hasLevels } from '../table/table'

/**
 * The largest change in one column. `code` names the rows concerned, such as rows above `value`, or rows with
 * a missing value ("gaps"). They make up `share` of the new rows and `trainingShare` of the training rows.
 * For "below" and "above", `trainingShare` is an upper bound.
 */
export type Drift = {
  column: string
  /** At least this share of the rows would have to change for the column to look as it did in training. */
  size: number
  share: number
  trainingShare: number
} & (
  | ({ code: 'below' | 'above'; value: number } & Pick<ValueSource, 'type' | 'hasTime'>)
  | { code: 'level'; level: string }
  | { code: 'gaps' | 'unseen' }
)

/** Smaller drift is not reported, even if it is statistically significant. */
const MIN_DRIFT = 0.1
/** The critical value of the Kolmogorov distribution at a significance level of 0.001. */
const CRITICAL_VALUE = 1.95
/** The mean of max(0, Z) for a standard normal Z, which is 1 / √(2π). */
const MEAN_POSITIVE_PART = 0.4
/**
 * Values are counted in 24 bins. Each of the 11 deciles (including the minimum and maximum) has two: one for
 * values between the previous decile and it, and one for values equal to it. The last two bins count values
 * above the maximum, and missing values.
 */
const VALUE_BINS = 24
const MISSING_BIN = VALUE_BINS - 1
/** A category's first bin counts the levels that did not occur in training. */
const UNSEEN_BIN = 0

function total(counts: Float64Array): number {
  return counts.reduce((sum, count) => sum + count, 0)
}

/** Returns the standard error of a difference between two shares, without its factor √(p(1 − p)). */
function errorScale(rowCount: number, trainingRowCount: number): number {
  return Math.sqrt(1 / rowCount + 1 / trainingRowCount)
}

function isNotable(size: number, significanceThreshold: number): boolean {
  return size >= MIN_DRIFT && size > significanceThreshold
}

function valueBin(deciles: number[], value: number): number {
  if (Number.isNaN(value)) return MISSING_BIN
  let decile = 0
  while (decile < deciles.length && value > deciles[decile]) decile++
  return value === deciles[decile] ? 2 * decile + 1 : 2 * decile
}

/**
 * Finds drift by the Kolmogorov–Smirnov distance, taken at the deciles. However many training values are tied at
 * decile k, at most k/10 of them lie strictly below it, and at most 1 − k/10 lie strictly above it.
 */
function valueDrift(source: ValueSource, counts: Float64Array, trainingRowCount: number): Drift[] {
  const { name: column, type, hasTime, deciles, gapShare: trainingMissingShare } = source
  const rowCount = total(counts)
  const rowsWithValue = rowCount - counts[MISSING_BIN]
  const trainingRowsWithValue = trainingRowCount * (1 - trainingMissingShare)
  const significanceThreshold = CRITICAL_VALUE * errorScale(rowsWithValue, trainingRowsWithValue)
  const drifts: Drift[] = []

  for (const [k, value] of deciles.entries()) {
    const bin = valueBin(deciles, value)
    const sides = [
      { code: 'below', count: total(counts.subarray(0, bin)), trainingShare: k / 10 },
      { code: 'above', count: total(counts.subarray(bin + 1, MISSING_BIN)), trainingShare: 1 - k / 10 }
    ] as const
    for (const { code, count, trainingShare } of sides) {
      const share = count / rowsWithValue
      const size = share - trainingShare
      if (isNotable(size, significanceThreshold))
        drifts.push({ code, column, type, hasTime, value, share, trainingShare, size })
    }
  }

  const missingShare = counts[MISSING_BIN] / rowCount
  const size = Math.abs(missingShare - trainingMissingShare)
  if (isNotable(size, CRITICAL_VALUE * errorScale(rowCount, trainingRowCount)))
    drifts.push({ code: 'gaps', column, size, share: missingShare, trainingShare: trainingMissingShare })
  return drifts
}

/**
 * Finds drift by the total variation distance, and names the level that grew most. Without any drift,
 * sampling noise makes that distance about 0.4 Σ √(p(1 − p)) times the `errorScale`.
 */
function levelDrift(source: LevelSource, counts: Float64Array, trainingRowCount: number): Drift[] {
  const rowCount = total(counts)
  const trainingShares = [0, ...source.shares]
  const changes = trainingShares.map((share, bin) => counts[bin] / rowCount - share)
  const size = changes.reduce((sum, change) => sum + Math.max(0, change), 0)
  const sumOfDeviations = trainingShares.reduce((sum, share) => sum + Math.sqrt(share * (1 - share)), 0)
  const expectedDistance = MEAN_POSITIVE_PART * sumOfDeviations
  const significanceThreshold =
    (expectedDistance + CRITICAL_VALUE - MEAN_POSITIVE_PART) * errorScale(rowCount, trainingRowCount)
  if (!isNotable(size, significanceThreshold)) return []

  const bin = changes.indexOf(Math.max(...changes))
  const details = {
    column: source.name,
    size,
    share: counts[bin] / rowCount,
    trainingShare: trainingShares[bin]
  }
  if (bin === UNSEEN_BIN) return [{ code: 'unseen', ...details }]
  return [{ code: 'level', level: levelNames(source)[bin - 1], ...details }]
}

/** Accumulates a small histogram for each column, so memory use does not depend on the number of rows. */
export class DriftMonitor {
  /**
   * The bin counts of each source column. A category has `UNSEEN_BIN`, and then one bin for each of its
   * `levelNames`.
   */
  private readonly counts: Float64Array[]

  constructor(
    private readonly sources: SourceColumn[],
    private readonly trainingRowCount: number
  ) {
    this.counts = sources.map(
      (source) => new Float64Array(source.type === 'category' ? source.shares.length + 1 : VALUE_BINS)
    )
  }

  /** Counts a batch of rows. `columns` has one column for each source, of the same type. */
  add(columns: Column[]): void {
    this.sources.forEach((source, index) => {
      const column = columns[index]
      const counts = this.counts[index]
      if (source.type === 'category' && hasLevels(column)) {
        // A missing cell has the code −1, so a code's bin is at `code + 1`.
        const bins = [null, ...column.levels].map((level) => levelOffset(source, level) + 1)
        for (const code of column.codes) counts[bins[code + 1]]++
      } else if ('deciles' in source && !hasLevels(column)) {
        for (const value of column.values) counts[valueBin(source.deciles, value)]++
      }
    })
  }

  /** Returns at most one drift for each column, with the largest first. */
  drift(): Drift[] {
    const largestFirst = (a: Drift, b: Drift): number => b.size - a.size
    const largest = this.sources.flatMap((source, index) => {
      if (source.type === 'text') return []
      const drifts =
        source.type === 'category'
          ? levelDrift(source, this.counts[index], this.trainingRowCount)
          : valueDrift(source, this.counts[index], this.trainingRowCount)
      return drifts.sort(largestFirst).slice(0, 1)
    })
    return largest.sort(largestFirst)
  }
}
