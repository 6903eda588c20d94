// Ranks the test rows of a two-class model by score, and counts the positive rows in any top share of that ranking.
import { tabulate } from '../numeric/arrays'
import { tQuantile95 } from '../numeric/distributions'
import {
  type Dependence,
  effectiveSampleSize,
  type Interval,
  shareInterval,
  standardErrorOfMean
} from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import { influencesOf } from '../tasks/estimator'
import type { ClassTestPredictions } from '../tasks/test-predictions'
import { type ThresholdCounts, thresholdCountsOf } from '../tasks/threshold-counts'
import { shortestBetween } from './threshold'

/** The half-width of the window for estimating the positive rate at a cut-off, in standard errors of the cut-off. */
const WINDOW_ERRORS = 3
/** Gains are treated as equal if they differ by less than this share of one reward. */
const GAIN_TOLERANCE = 1e-9
const POSITIVE_LABEL = 1

export interface TestRanking {
  tested: ClassTestPredictions
  dependence: Dependence
  /**
   * What acting on each row would really have gained, if the stakes differ from row to row. The scores are then the
   * expected gains.
   */
  gains?: Float64Array
}

/**
 * A "step" is the set of rows with one distinct score. Shares are weighted. A cut-off inside a step takes the same
 * fraction of each of its rows.
 */
export class Ranking {
  /** The positive class's share of all rows. */
  readonly positiveRate: number
  /** The effective sample size, which allows for weights and for dependence between rows. */
  readonly effectiveRows: number
  /** For each step, the share of all rows that are in that step or a higher one. */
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

  /** Returns null unless the rows contain both classes. */
  static from(source: TestRanking): Ranking | null {
    const counts = thresholdCountsOf(source.tested, POSITIVE_LABEL)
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
   * Returns the 95% interval of the precision in the top `share`. The cut-off is itself an estimate: each row above it
   * displaces a row at the cut-off. A row's influence is therefore its label minus the positive rate at the cut-off.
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

  /** The share of the rows whose score is above 0. */
  get shareAboveZero(): number {
    return this.cumulativeShares[this.counts.cuts.findLastIndex((cut) => cut > 0)] ?? 0
  }

  /**
   * Returns the gain from the top `share`, for each row of the population, with its 95% interval. Returns null unless
   * the rows have gains of their own. As for the precision, each row above the cut-off displaces one at the cut-off.
   */
  gainIn(share: number): { value: number; interval: Interval; atRandom: number } | null {
    const { tested, dependence, gains } = this.source
    if (!gains) return null
    const { steps, cuts } = this.counts
    const cut = this.cutAt(Math.min(share, this.cumulativeShares[cuts.length - 1]))
    const taken = tabulate(gains.length, (at) => {
      if (steps[at] === cut.step) return cut.fraction
      return steps[at] < cut.step ? 1 : 0
    })
    const value = meanOf(
      gains.map((gain, at) => taken[at] * gain),
      tested.weights
    )
    const slopes = gains.map(
      (gain, at) => taken[at] * (gain - cuts[cut.step]) - (value - share * cuts[cut.step])
    )
    const spread = standardErrorOfMean(influencesOf(slopes, tested.weights), dependence)
    const margin = spread?.error ? spread.error * tQuantile95(spread.effectiveFreedom) : 0
    return {
      value,
      interval: [value - margin, value + margin],
      atRandom: share * meanOf(gains, tested.weights)
    }
  }

  /**
   * Finds the smallest share with the greatest gain, where a positive row earns `reward` and every row costs `cost`.
   */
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
   * Finds the threshold that takes the most rows without exceeding `share` by more than half a row. Returns null if
   * that would take no row, or every row.
   */
  thresholdAt(share: number): number | null {
    const { cuts } = this.counts
    const limit = share + 0.5 / this.source.tested.rows.length
    const step = this.cumulativeShares.findLastIndex((cumulative) => cumulative <= limit)
    if (step < 0 || step === cuts.length - 1) return null
    return shortestBetween(cuts[step + 1], cuts[step])
  }
}
