// The tested rows of a two-class model, from the highest score down, and how many positive rows lie at the top.
import { tabulate } from '../numeric/arrays'
import { type Dependence, effectiveSampleSize, type Interval, shareInterval } from '../numeric/intervals'
import { influencesOf } from '../tasks/estimator'
import type { ClassTestPredictions } from '../tasks/test-predictions'
import { type ThresholdCounts, thresholdCountsOf } from '../tasks/threshold-counts'
import { shortestBetween } from './threshold'

/** The positive rate at a cut is averaged over this many of the cut's standard errors to either side. */
const WINDOW_ERRORS = 3
/** Two gains that differ by less than this share of one reward differ only by rounding. */
const GAIN_TOLERANCE = 1e-9

export interface TestRanking {
  tested: ClassTestPredictions
  dependence: Dependence
}

/** A "step" holds the rows of one distinct score. Shares are by weight, and the rows of one step are taken evenly. */
export class Ranking {
  /** This is the positive class's share of all rows. */
  readonly positiveRate: number
  /** The rows are worth so many independent ones. */
  readonly effectiveRows: number
  /** For each step, this is the share of all rows that lie in it or above it. */
  private readonly cumulativeShares: Float64Array
  private readonly totalWeight: number

  private constructor(
    private readonly source: TestRanking,
    private readonly counts: ThresholdCounts
  ) {
    const { positives, negatives, hits, falseAlarms } = counts
    this.totalWeight = positives + negatives
    this.positiveRate = positives / this.totalWeight
    this.cumulativeShares = hits.map((hitCount, step) => (hitCount + falseAlarms[step]) / this.totalWeight)
    const { tested, dependence } = source
    this.effectiveRows = effectiveSampleSize(Float64Array.from(tested.actual), dependence, tested.weights)
  }

  /** Returns null unless the rows hold both classes. */
  static from(source: TestRanking): Ranking | null {
    const counts = thresholdCountsOf(source.tested, 1)
    return counts && new Ranking(source, counts)
  }

  /** Finds the step in which the top `share` ends, and the fraction of that step that it takes. */
  private cutAt(share: number): { step: number; fraction: number } {
    const shares = this.cumulativeShares
    const step = shares.findIndex((cumulative) => cumulative >= share)
    const shareAbove = shares[step - 1] ?? 0
    // The quotient is NaN for a step with no weight.
    return { step, fraction: (share - shareAbove) / (shares[step] - shareAbove) || 0 }
  }

  /** Returns the share of all rows that are positive and in the top `share`. */
  hitsIn(share: number): number {
    const { hits } = this.counts
    const { step, fraction } = this.cutAt(share)
    const hitsAbove = hits[step - 1] ?? 0
    return (hitsAbove + fraction * (hits[step] - hitsAbove)) / this.totalWeight
  }

  /**
   * Returns the 95% interval of the positive class's share of the top `share`. The cut is itself an estimate: a row above
   * it pushes out a row at the cut. So a row's influence is how its class differs from the positive rate at the cut.
   */
  precisionInterval(share: number): Interval {
    const { tested, dependence } = this.source
    const { actual, weights } = tested
    const precision = Math.min(1, this.hitsIn(share) / share)
    const radius = WINDOW_ERRORS * Math.sqrt(share / actual.length)
    const from = Math.max(0, share - radius)
    const to = Math.min(1, share + radius)
    const rateAtCut = (this.hitsIn(to) - this.hitsIn(from)) / (to - from)

    const stepOfRow = this.counts.steps
    const cut = this.cutAt(share)
    const slopes = tabulate(actual.length, (at) => {
      let taken = 0
      if (stepOfRow[at] < cut.step) taken = 1
      else if (stepOfRow[at] === cut.step) taken = cut.fraction
      return (taken * (actual[at] - rateAtCut)) / share - (precision - rateAtCut)
    })
    return shareInterval(precision, influencesOf(slopes, weights), share * this.effectiveRows, dependence)
  }

  /** Finds the least share with the greatest gain, where a positive row brings `reward` and every row costs `cost`. */
  bestShare(reward: number, cost: number): number {
    let bestShare = 0
    let bestGain = 0
    this.cumulativeShares.forEach((share, step) => {
      const gain = reward * this.counts.hits[step] - cost * share * this.totalWeight
      if (gain > bestGain + GAIN_TOLERANCE * reward) {
        bestShare = share
        bestGain = gain
      }
    })
    return bestShare
  }

  /**
   * Finds the threshold that takes the most rows without passing `share` by more than half a row. Gives null if that
   * would take no row, or every row.
   */
  thresholdAt(share: number): number | null {
    const { cuts } = this.counts
    const limit = share + 0.5 / this.source.tested.rows.length
    const step = this.cumulativeShares.findLastIndex((cumulative) => cumulative <= limit)
    if (step < 0 || step === cuts.length - 1) return null
    return shortestBetween(cuts[step + 1], cuts[step])
  }
}
