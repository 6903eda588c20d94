import { confusionOf, countsOf } from '../tasks/confusion'
import type { Goal } from '../tasks/metrics'
import { atThreshold, type ClassTestPredictions } from '../tasks/test-predictions'
import { LEAST_FOUND_SHARE, thresholdCountsOf } from '../tasks/threshold-counts'
import { visibleSteps } from './curves'

const MOST_STEPS = 200

/** What one threshold does to the rows of the positive class. */
export interface ThresholdStep {
  threshold: number
  hits: number
  falseAlarms: number
  precision: number
  recall: number
  f1: number
  balancedAccuracy: number
  accuracy: number
}

export interface TradeOff {
  positives: number
  negatives: number
  /** Ascending. They include the model's own threshold and the best for each metric. */
  steps: ThresholdStep[]
}

/** Null unless the rows hold both classes. */
export function tradeOffOf(tested: ClassTestPredictions, current: number): TradeOff | null {
  const counted = thresholdCountsOf(tested, 1)
  if (!counted) return null
  const { positives, negatives, cuts } = counted
  const stepWith = (threshold: number, hits: number, falseAlarms: number): ThresholdStep => ({
    threshold,
    hits,
    falseAlarms,
    precision: hits / (hits + falseAlarms || 1),
    recall: hits / positives,
    f1: (2 * hits) / (positives + hits + falseAlarms),
    balancedAccuracy: (hits / positives + 1 - falseAlarms / negatives) / 2,
    accuracy: (hits + negatives - falseAlarms) / (positives + negatives)
  })
  // The last cut takes every row, and has no next one to lie above.
  const all = Array.from(cuts.subarray(0, -1), (cut, step) =>
    stepWith(cut, counted.hits[step], counted.falseAlarms[step])
  )
  const best = (['f1', 'balancedAccuracy', 'accuracy'] as const).map((name) =>
    all.reduce((top, step, at) => (step[name] > all[top][name] ? at : top), 0)
  )
  const kept = [...new Set([...visibleSteps(counted, MOST_STEPS), ...best])].filter(
    (step) => step < all.length
  )
  const steps = kept.map((step) => ({ ...all[step], threshold: shortestBetween(cuts[step + 1], cuts[step]) }))
  const [[, falseAlarms], [, hits]] = confusionOf(atThreshold(tested, current))
  const others = steps.filter((step) => step.hits !== hits || step.falseAlarms !== falseAlarms)
  return {
    positives,
    negatives,
    steps: [...others, stepWith(current, hits, falseAlarms)].sort((a, b) => a.threshold - b.threshold)
  }
}

/** A number near the middle, with as few digits as keep it strictly between the two. */
export function shortestBetween(low: number, high: number): number {
  const middle = (low + high) / 2
  for (let digits = 2; digits < 17; digits++) {
    const rounded = Number(middle.toPrecision(digits))
    if (rounded > low && rounded < high) return rounded
  }
  return middle
}

/** How far to either side, as a share of the rarer class's rows, a threshold's neighbours count. */
const SMOOTHING = 0.15

/**
 * The threshold at which the goal is highest, on average with its neighbours, since the very highest is mostly luck.
 * It predicts both classes, even where one answer for every row would score higher. A goal that only ranks gets the one that treats the classes alike. Null unless the rows hold both classes.
 */
export function bestThreshold(tested: ClassTestPredictions, goal: Goal): number | null {
  const counted = thresholdCountsOf(tested, 1)
  if (!counted || counted.cuts.length < 2) return null
  const { positives, negatives, cuts, hits, falseAlarms } = counted
  const valueAt = (step: number): number => {
    const hit = hits[step]
    const alarm = falseAlarms[step]
    const taken = hit + alarm
    const all = positives + negatives
    if (goal === 'accuracy') return hit - alarm
    if (goal === 'f1') return hit / (positives + taken)
    const lift = hit / positives - alarm / negatives
    return goal === 'mcc' ? lift / Math.sqrt(taken * (all - taken) || 1) : lift
  }
  const sums = [0]
  for (let step = 0; step + 1 < cuts.length; step++) sums.push(sums[step] + valueAt(step))
  const reach = Math.round(
    (SMOOTHING * cuts.length * Math.min(positives, negatives)) / (positives + negatives)
  )
  const smoothed = sums.slice(1).map((_, step) => {
    const width = Math.min(reach, step, sums.length - 2 - step)
    return (sums[step + width + 1] - sums[step - width]) / (2 * width + 1)
  })
  const findsBoth = (step: number): boolean => {
    const taken = hits[step] + falseAlarms[step]
    return (
      taken >= LEAST_FOUND_SHARE * positives && positives + negatives - taken >= LEAST_FOUND_SHARE * negatives
    )
  }
  const steps = [...smoothed.keys()]
  const allowed = steps.some(findsBoth) ? steps.filter(findsBoth) : steps
  const best = allowed.reduce((top, step) => (smoothed[step] > smoothed[top] ? step : top))
  return shortestBetween(cuts[best + 1], cuts[best])
}

/** True if some class is predicted far less often than it occurs. */
export function neglectsClass(tested: ClassTestPredictions): boolean {
  return countsOf(confusionOf(tested)).some(
    ({ rows, predicted }) => predicted < (LEAST_FOUND_SHARE / 2) * rows
  )
}
