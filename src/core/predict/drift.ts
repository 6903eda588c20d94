// Compares new rows with what a model remembers of its training columns: deciles, and shares of levels.
import { formatPercent } from '#presentation/numbers'
import type { CategoryFeature } from '../features/category-feature'
import type { Feature } from '../features/preparation'
import { levelNames, levelOffset } from '../features/source-column'
import type { ValueFeature } from '../features/value-feature'
import { type Column, hasLevels } from '../table/table'
import { formatValue } from './notes'

export interface Shift {
  column: string
  /** The least share of the rows that would have to change for the column to look as it did in training. */
  size: number
  /** "62% are above 45.2, against at most 30% in training". */
  description: string
}

/** A smaller shift is not worth a mention, however many rows prove it. */
const LEAST_SHIFT = 0.1
/** Kolmogorov's distribution passes this once in 1,000 times. */
const BEYOND_CHANCE = 1.95
/** Below the minimum, at it, between it and the next decile, … at the maximum, above it; and then the gaps. */
const VALUE_BINS = 24

const percent = (share: number): string => formatPercent(share, 0)

function total(counts: Float64Array): number {
  return counts.reduce((sum, count) => sum + count, 0)
}

/** The standard error of a difference between shares, but for its factor √(p(1 − p)). */
function noise(rows: number, trainingRows: number): number {
  return Math.sqrt(1 / rows + 1 / trainingRows)
}

function matters(size: number, byChance: number): boolean {
  return size >= LEAST_SHIFT && size > byChance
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
function valueShifts(
  feature: ValueFeature,
  counts: Float64Array,
  trainingRows: number
): Omit<Shift, 'column'>[] {
  const [rows, gaps] = [total(counts), counts[VALUE_BINS - 1]]
  const sides = feature.deciles.flatMap((decile, tenth) => {
    const at = valueBin(feature.deciles, decile)
    return [
      {
        decile,
        side: feature.type === 'date' ? 'before' : 'below',
        count: total(counts.subarray(0, at)),
        most: tenth / 10
      },
      {
        decile,
        side: feature.type === 'date' ? 'after' : 'above',
        count: total(counts.subarray(at + 1, -1)),
        most: 1 - tenth / 10
      }
    ]
  })
  const byChance = BEYOND_CHANCE * noise(rows - gaps, trainingRows * (1 - feature.gapShare))
  const shifts = sides
    .map(({ decile, side, count, most }) => {
      const share = count / (rows - gaps)
      const before = most > 0 ? `at most ${percent(most)}` : 'none'
      return {
        size: share - most,
        description: `${percent(share)} are ${side} ${formatValue(feature, decile)}, against ${before} in training`
      }
    })
    .filter(({ size }) => matters(size, byChance))
  const size = Math.abs(gaps / rows - feature.gapShare)
  const description = `${percent(gaps / rows)} are gaps, against ${percent(feature.gapShare)} in training`
  return matters(size, BEYOND_CHANCE * noise(rows, trainingRows))
    ? [...shifts, { size, description }]
    : shifts
}

/** The total variation distance. Chance alone makes it about 0.4 Σ √(p(1 − p)) times the noise. */
function levelShifts(
  feature: CategoryFeature,
  counts: Float64Array,
  trainingRows: number
): Omit<Shift, 'column'>[] {
  const rows = total(counts)
  const shares = [0, ...feature.shares]
  const changes = shares.map((share, bin) => counts[bin] / rows - share)
  const size = changes.reduce((sum, change) => sum + Math.max(0, change), 0)
  const expected = 0.4 * shares.reduce((sum, share) => sum + Math.sqrt(share * (1 - share)), 0)
  if (!matters(size, (expected + BEYOND_CHANCE - 0.4) * noise(rows, trainingRows))) return []
  const bin = changes.indexOf(Math.max(...changes))
  const what =
    bin === 0
      ? 'levels that training never saw'
      : `“${levelNames(feature)[bin - 1]}”, against ${percent(shares[bin])} in training`
  return [{ size, description: `${percent(counts[bin] / rows)} are ${what}` }]
}

/** Counts rows into a few bins for each feature, so its memory does not grow with them. */
export class DriftWatch {
  /** For a category, the unseen levels and then each of its prepared columns. */
  private readonly counts: Float64Array[]

  constructor(
    private readonly features: Feature[],
    private readonly trainingRows: number
  ) {
    this.counts = features.map(
      (feature) => new Float64Array(feature.type === 'category' ? feature.shares.length + 1 : VALUE_BINS)
    )
  }

  /** One column for each feature, of its type. */
  add(columns: Column[]): void {
    this.features.forEach((feature, index) => {
      const [column, counts] = [columns[index], this.counts[index]]
      if (feature.type === 'category' && hasLevels(column)) {
        const bins = [null, ...column.levels].map((level) => levelOffset(feature, level) + 1)
        for (const code of column.codes) counts[bins[code + 1]]++
      } else if (feature.type !== 'category' && !hasLevels(column)) {
        for (const value of column.values) counts[valueBin(feature.deciles, value)]++
      }
    })
  }

  /** The largest first. */
  shifts(): Shift[] {
    const largestFirst = (a: { size: number }, b: { size: number }): number => b.size - a.size
    return this.features
      .flatMap((feature, index) => {
        const counts = this.counts[index]
        const found =
          feature.type === 'category'
            ? levelShifts(feature, counts, this.trainingRows)
            : valueShifts(feature, counts, this.trainingRows)
        return found
          .sort(largestFirst)
          .slice(0, 1)
          .map((shift) => ({ column: feature.name, ...shift }))
      })
      .sort(largestFirst)
  }
}
