// Drift is found by comparing new rows with what a model remembers of its training columns: the deciles of its
// values, or the shares of its levels.
import {
  levelNames,
  levelOffset,
  type LevelSource,
  type SourceColumn,
  type ValueSource
} from '../features/source-column'
import { type Column, hasLevels } from '../table/table'

/**
 * This is the largest change in one column. `code` names a kind of row, such as those above `value`. That kind
 * makes up `share` of the new rows and `trainingShare` of the training rows. For "below" and "above",
 * `trainingShare` is an upper bound.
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

/** Less drift is not worth a mention, however many rows prove it. */
const MIN_DRIFT = 0.1
/** Kolmogorov's distribution exceeds this value once in 1,000 times. */
const CRITICAL_VALUE = 1.95
/** The positive part of a standard normal variable has about this mean, which is 1 / √(2π). */
const MEAN_POSITIVE_PART = 0.4
/**
 * Values are counted in 24 bins. For each of the 11 deciles, from the minimum to the maximum, one bin holds the
 * values just below it and one holds those equal to it. The last two hold values above the maximum, and missing ones.
 */
const VALUE_BINS = 24
const MISSING_BIN = VALUE_BINS - 1
/** A category's first bin counts the levels that training never saw. */
const UNSEEN_BIN = 0

function total(counts: Float64Array): number {
  return counts.reduce((sum, count) => sum + count, 0)
}

/** Returns the standard error of a difference between two shares, without its factor √(p(1 − p)). */
function errorScale(rows: number, trainingRows: number): number {
  return Math.sqrt(1 / rows + 1 / trainingRows)
}

function isNotable(size: number, chanceLimit: number): boolean {
  return size >= MIN_DRIFT && size > chanceLimit
}

function valueBin(deciles: number[], value: number): number {
  if (Number.isNaN(value)) return MISSING_BIN
  let passed = 0
  while (passed < deciles.length && value > deciles[passed]) passed++
  return value === deciles[passed] ? 2 * passed + 1 : 2 * passed
}

/**
 * Finds drift by the Kolmogorov–Smirnov distance, taken at the deciles. However many training values are tied at
 * decile k, at most k/10 of them lie strictly below it, and at most 1 − k/10 lie strictly above it.
 */
function valueDrift(source: ValueSource, counts: Float64Array, trainingRows: number): Drift[] {
  const { name: column, type, hasTime, deciles, gapShare: trainingMissingShare } = source
  const rows = total(counts)
  const rowsWithValue = rows - counts[MISSING_BIN]
  const trainingRowsWithValue = trainingRows * (1 - trainingMissingShare)
  const chanceLimit = CRITICAL_VALUE * errorScale(rowsWithValue, trainingRowsWithValue)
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
      if (isNotable(size, chanceLimit))
        drifts.push({ code, column, type, hasTime, value, share, trainingShare, size })
    }
  }

  const missingShare = counts[MISSING_BIN] / rows
  const size = Math.abs(missingShare - trainingMissingShare)
  if (isNotable(size, CRITICAL_VALUE * errorScale(rows, trainingRows)))
    drifts.push({ code: 'gaps', column, size, share: missingShare, trainingShare: trainingMissingShare })
  return drifts
}

/**
 * Finds drift by the total variation distance, and names the level that grew most. Chance alone makes that
 * distance about 0.4 Σ √(p(1 − p)) times the `errorScale`.
 */
function levelDrift(source: LevelSource, counts: Float64Array, trainingRows: number): Drift[] {
  const rows = total(counts)
  const trainingShares = [0, ...source.shares]
  const changes = trainingShares.map((share, bin) => counts[bin] / rows - share)
  const size = changes.reduce((sum, change) => sum + Math.max(0, change), 0)
  const sumOfDeviations = trainingShares.reduce((sum, share) => sum + Math.sqrt(share * (1 - share)), 0)
  const expected = MEAN_POSITIVE_PART * sumOfDeviations
  const chanceLimit = (expected + CRITICAL_VALUE - MEAN_POSITIVE_PART) * errorScale(rows, trainingRows)
  if (!isNotable(size, chanceLimit)) return []

  const bin = changes.indexOf(Math.max(...changes))
  const figures = { column: source.name, size, share: counts[bin] / rows, trainingShare: trainingShares[bin] }
  if (bin === UNSEEN_BIN) return [{ code: 'unseen', ...figures }]
  return [{ code: 'level', level: levelNames(source)[bin - 1], ...figures }]
}

/** Counts rows into a few bins for each column, so its memory does not grow with them. */
export class DriftMonitor {
  /** Each source has its own bins. A category has `UNSEEN_BIN`, and then one for each of its `levelNames`. */
  private readonly counts: Float64Array[]

  constructor(
    private readonly sources: SourceColumn[],
    private readonly trainingRows: number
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
          ? levelDrift(source, this.counts[index], this.trainingRows)
          : valueDrift(source, this.counts[index], this.trainingRows)
      return drifts.sort(largestFirst).slice(0, 1)
    })
    return largest.sort(largestFirst)
  }
}
