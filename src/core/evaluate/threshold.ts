// What each threshold of a two-class model would do, and which is best. A "step" is an index into the threshold
// counts: at step k, the rows with the k + 1 highest distinct scores are called positive.
import type { Predictor } from '../pipeline/model'
import { confusionOf, countsOf } from '../tasks/confusion'
import type { Goal } from '../tasks/metrics'
import { relabelAtThreshold, type ClassTestPredictions } from '../tasks/test-predictions'
import { MIN_FOUND_SHARE, type ThresholdCounts, thresholdCountsOf } from '../tasks/threshold-counts'
import { visibleSteps } from './curves'

const MAX_STEPS = 200
const POSITIVE_LABEL = 1
/** The number of significant digits that distinguishes any two doubles. */
const DOUBLE_DIGITS = 17

/** The counts and metrics of the positive class at one threshold. */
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
  /** The thresholds ascend. They include the model's own threshold and the best for each metric. */
  steps: ThresholdStep[]
}

/** True if the predictions and the model's threshold are on the same scale: both scores, or both probabilities. */
export function isOnThresholdScale(
  tested: ClassTestPredictions,
  model: Pick<Predictor, 'calibration'>
): boolean {
  return Boolean(model.calibration) === Boolean(tested.probabilities)
}

function indexOfLargest(values: number[]): number {
  return values.reduce((best, value, at) => (value > values[best] ? at : best), 0)
}

/** Lists thresholds for the user to choose among. Returns null unless the rows contain both classes. */
export function tradeOffOf(tested: ClassTestPredictions, currentThreshold: number): TradeOff | null {
  const counts = thresholdCountsOf(tested, POSITIVE_LABEL)
  if (!counts) return null
  const { positives, negatives, cuts } = counts
  const measureStep = (threshold: number, hits: number, falseAlarms: number): ThresholdStep => ({
    threshold,
    hits,
    falseAlarms,
    precision: hits / (hits + falseAlarms || 1),
    recall: hits / positives,
    f1: (2 * hits) / (positives + hits + falseAlarms),
    balancedAccuracy: (hits / positives + 1 - falseAlarms / negatives) / 2,
    accuracy: (hits + negatives - falseAlarms) / (positives + negatives)
  })
  // `cuts` are the distinct scores, descending. A threshold lies between two of them, so the last cut has no step.
  const allSteps = Array.from(cuts.subarray(0, -1), (cut, step) =>
    measureStep(cut, counts.hits[step], counts.falseAlarms[step])
  )
  const listedSteps = new Set(visibleSteps(counts, MAX_STEPS))
  for (const metric of ['f1', 'balancedAccuracy', 'accuracy'] as const)
    listedSteps.add(indexOfLargest(allSteps.map((step) => step[metric])))
  const steps = [...listedSteps]
    .filter((step) => step < allSteps.length)
    .map((step) => ({ ...allSteps[step], threshold: shortestBetween(cuts[step + 1], cuts[step]) }))

  // The current threshold replaces any step with the same counts.
  const [negativeRows, positiveRows] = confusionOf(relabelAtThreshold(tested, currentThreshold))
  const current = measureStep(currentThreshold, positiveRows[POSITIVE_LABEL], negativeRows[POSITIVE_LABEL])
  const others = steps.filter(
    ({ hits, falseAlarms }) => hits !== current.hits || falseAlarms !== current.falseAlarms
  )
  return { positives, negatives, steps: [...others, current].sort((a, b) => a.threshold - b.threshold) }
}

/** Returns a number strictly between `low` and `high`: their midpoint, rounded to as few digits as possible. */
export function shortestBetween(low: number, high: number): number {
  const middle = (low + high) / 2
  for (let digits = 2; digits < DOUBLE_DIGITS; digits++) {
    const rounded = Number(middle.toPrecision(digits))
    if (rounded > low && rounded < high) return rounded
  }
  return middle
}

/** The radius of the moving average over thresholds, as a share of the rarer class's rows. */
const SMOOTHING = 0.15

/**
 * Returns a value that ranks the steps in the same order as the goal metric. A ranking goal, such as the ROC area, does
 * not depend on the threshold, so Youden's J (recall − false-alarm rate) is used instead.
 */
function goalAtStep(
  { positives, negatives, hits, falseAlarms }: ThresholdCounts,
  goal: Goal,
  step: number
): number {
  const calledPositive = hits[step] + falseAlarms[step]
  if (goal === 'accuracy') return hits[step] - falseAlarms[step]
  if (goal === 'f1') return hits[step] / (positives + calledPositive)
  const youden = hits[step] / positives - falseAlarms[step] / negatives
  const calledNegative = positives + negatives - calledPositive
  return goal === 'mcc' ? youden / Math.sqrt(calledPositive * calledNegative || 1) : youden
}

/** Returns a centred moving average. Near either end its window narrows, so that it stays centred. */
function movingAverage(values: number[], radius: number): number[] {
  const runningSums = [0]
  for (let at = 0; at < values.length; at++) runningSums.push(runningSums[at] + values[at])
  return values.map((_, at) => {
    const reach = Math.min(radius, at, values.length - 1 - at)
    return (runningSums[at + reach + 1] - runningSums[at - reach]) / (2 * reach + 1)
  })
}

/**
 * Finds the threshold that maximises a moving average of the goal metric, because the raw maximum is mostly noise.
 * Prefers thresholds that predict both classes, even if a constant prediction would do better. Returns null unless the
 * rows contain both classes.
 */
export function bestThreshold(tested: ClassTestPredictions, goal: Goal): number | null {
  const counts = thresholdCountsOf(tested, POSITIVE_LABEL)
  if (!counts || counts.cuts.length < 2) return null
  const { positives, negatives, cuts, hits, falseAlarms } = counts
  const steps = Array.from({ length: cuts.length - 1 }, (_, step) => step)
  const radius = Math.round(
    (SMOOTHING * cuts.length * Math.min(positives, negatives)) / (positives + negatives)
  )
  const values = steps.map((step) => goalAtStep(counts, goal, step))
  const smoothed = movingAverage(values, radius)

  const predictingBoth = steps.filter((step) => {
    const calledPositive = hits[step] + falseAlarms[step]
    const calledNegative = positives + negatives - calledPositive
    return calledPositive >= MIN_FOUND_SHARE * positives && calledNegative >= MIN_FOUND_SHARE * negatives
  })
  const allowed = predictingBoth.length > 0 ? predictingBoth : steps
  const best = allowed[indexOfLargest(allowed.map((step) => smoothed[step]))]
  return shortestBetween(cuts[best + 1], cuts[best])
}

/** Tells whether some class is predicted far less often than it occurs. */
export function neglectsClass(tested: ClassTestPredictions): boolean {
  return countsOf(confusionOf(tested)).some(({ rows, predicted }) => predicted < (MIN_FOUND_SHARE / 2) * rows)
}
