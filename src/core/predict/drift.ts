// Compares new rows with what a model remembers of its training columns: deciles, and shares of levels.
import {
  levelNames,
  levelOffset,
  type LevelSource,
  type SourceColumn,
  type ValueSource
} from '../features/source-column'
import { type Column, hasLevels } from '../table/table'

/** `share` of the new rows are as `code` says, against `trainingShare`, which beyond a value is an upper bound. */
export type Drift = {
  column: string
  /** The least share of the rows that would have to change for the column to look as it did in training. */
  size: number
  share: number
  trainingShare: number
} & (
  | ({ code: 'below' | 'above'; value: number } & Pick<ValueSource, 'type' | 'hasTime'>)
  | { code: 'level'; level: string }
  | { code: 'gaps' | 'unseen' }
)

/** Less drift is not worth a mention, however many rows prove it. */
const LEAST_DRIFT = 0.1
/** Kolmogorov's distribution passes this once in 1,000 times. */
const BEYOND_CHANCE = 1.95
/** Below the minimum, at it, between it and the next decile, … at the maximum, above it; and then the gaps. */
const VALUE_BINS = 24

function total(counts: Float64Array): number {
  return counts.reduce((sum, count) => sum + count, 0)
}

/** The standard error of a difference between shares, but for its factor √(p(1 − p)). */
function noise(rows: number, trainingRows: number): number {
  return Math.sqrt(1 / rows + 1 / trainingRows)
}

function matters(size: number, byChance: number): boolean {
  return size >= LEAST_DRIFT && size > byChance
}

function valueBin(deciles: number[], value: number): number {
  if (Number.isNaN(value)) return VALUE_BINS - 1
  let passed = 0
  while (passed < deciles.length && value > deciles[passed]) passed++
  return 2 * passed + Number(value === deciles[passed])
}

/**
 * Kolmogorov and Smirnov's distance, at the deciles. Of the training values at most k/10 lie strictly
 * below decile k and at most 1 − k/10 strictly above it, however many are tied there.
 */
function valueDrift(source: ValueSource, counts: Float64Array, trainingRows: number): Drift[] {
  const { name: column, type, hasTime, deciles, gapShare: gapShare } = source
  const rows = total(counts)
  const gaps = counts[VALUE_BINS - 1]
  const beyond = (
    code: 'below' | 'above',
    value: number,
    bins: Float64Array,
    trainingShare: number
  ): Drift => {
    const share = total(bins) / (rows - gaps)
    return { code, column, type, hasTime, value, share, trainingShare, size: share - trainingShare }
  }
  const byChance = BEYOND_CHANCE * noise(rows - gaps, trainingRows * (1 - gapShare))
  const found = deciles
    .flatMap((decile, tenth) => [
      beyond('below', decile, counts.subarray(0, valueBin(deciles, decile)), tenth / 10),
      beyond('above', decile, counts.subarray(valueBin(deciles, decile) + 1, -1), 1 - tenth / 10)
    ])
    .filter(({ size }) => matters(size, byChance))
  const size = Math.abs(gaps / rows - gapShare)
  if (matters(size, BEYOND_CHANCE * noise(rows, trainingRows)))
    found.push({ code: 'gaps', column, size, share: gaps / rows, trainingShare: gapShare })
  return found
}

/** The total variation distance. Chance alone makes it about 0.4 Σ √(p(1 − p)) times the noise. */
function levelDrift(source: LevelSource, counts: Float64Array, trainingRows: number): Drift[] {
  const rows = total(counts)
  const shares = [0, ...source.shares]
  const changes = shares.map((share, bin) => counts[bin] / rows - share)
  const size = changes.reduce((sum, change) => sum + Math.max(0, change), 0)
  const expected = 0.4 * shares.reduce((sum, share) => sum + Math.sqrt(share * (1 - share)), 0)
  if (!matters(size, (expected + BEYOND_CHANCE - 0.4) * noise(rows, trainingRows))) return []
  const bin = changes.indexOf(Math.max(...changes))
  const figures = { column: source.name, size, share: counts[bin] / rows, trainingShare: shares[bin] }
  return [
    bin === 0
      ? { code: 'unseen', ...figures }
      : { code: 'level', level: levelNames(source)[bin - 1], ...figures }
  ]
}

/** Counts rows into a few bins for each column, so its memory does not grow with them. */
export class DriftMonitor {
  /** For a category, the unseen levels and then each of its `levelNames`. */
  private readonly counts: Float64Array[]

  constructor(
    private readonly sources: SourceColumn[],
    private readonly trainingRows: number
  ) {
    this.counts = sources.map(
      (source) => new Float64Array(source.type === 'category' ? source.shares.length + 1 : VALUE_BINS)
    )
  }

  /** One column for each source, of its type. */
  add(columns: Column[]): void {
    this.sources.forEach((source, index) => {
      const column = columns[index]
      const counts = this.counts[index]
      if (source.type === 'category' && hasLevels(column)) {
        const bins = [null, ...column.levels].map((level) => levelOffset(source, level) + 1)
        for (const code of column.codes) counts[bins[code + 1]]++
      } else if ('deciles' in source && !hasLevels(column)) {
        for (const value of column.values) counts[valueBin(source.deciles, value)]++
      }
    })
  }

  /** At most one for each column, the largest first. */
  drift(): Drift[] {
    const largestFirst = (a: Drift, b: Drift): number => b.size - a.size
    const largest = this.sources.flatMap((source, index) => {
      if (source.type === 'text') return []
      const found =
        source.type === 'category'
          ? levelDrift(source, this.counts[index], this.trainingRows)
          : valueDrift(source, this.counts[index], this.trainingRows)
      return found.sort(largestFirst).slice(0, 1)
    })
    return largest.sort(largestFirst)
  }
}
