// The counts behind the ROC and precision–recall curves, and the areas under both.
import { type ClassTestPredictions, evidenceFor } from './test-predictions'

/**
 * The thresholds of a curve, from high to low. Step k predicts the class for rows whose evidence is at least `cuts[k]`.
 */
interface ThresholdSteps {
  /** The distinct thresholds, in descending order. */
  cuts: Float64Array
  /** For each row, the first step at which it is predicted to have the class. */
  steps: Int32Array
}

/** One class against the rest, at every threshold. Each row counts by its weight. */
export interface ThresholdCounts extends ThresholdSteps {
  positives: number
  negatives: number
  /** The true positives at each step. */
  hits: Float64Array
  /** The false positives at each step. */
  falseAlarms: Float64Array
}

/** Caches the sorted steps, because a bootstrap counts the same rows with thousands of different weights. */
const stepsByEvidence = new WeakMap<object, ThresholdSteps[]>()

function stepsOf(tested: ClassTestPredictions, label: number): ThresholdSteps {
  const cacheKey = tested.probabilities ?? tested.votes ?? tested.scores ?? tested
  const stepsByClass = stepsByEvidence.get(cacheKey) ?? []
  stepsByEvidence.set(cacheKey, stepsByClass)
  stepsByClass[label] ??= sortIntoSteps(evidenceFor(tested, label))
  return stepsByClass[label]
}

function sortIntoSteps(evidence: Float64Array): ThresholdSteps {
  const cuts = evidence
    .toSorted()
    .filter((value, at, sorted) => value !== sorted[at - 1])
    .reverse()
  const steps = new Int32Array(evidence.length).map((_, at) => {
    // A binary search finds the row's value among the cuts.
    let low = 0
    let high = cuts.length - 1
    while (low < high) {
      const middle = (low + high) >> 1
      if (cuts[middle] > evidence[at]) low = middle + 1
      else high = middle
    }
    return low
  })
  return { cuts, steps }
}

/** Returns null unless there are rows both inside and outside the class. */
export function thresholdCountsOf(tested: ClassTestPredictions, label: number): ThresholdCounts | null {
  const { actual, weights } = tested
  const { cuts, steps } = stepsOf(tested, label)
  const hits = new Float64Array(cuts.length)
  const falseAlarms = new Float64Array(cuts.length)
  for (let at = 0; at < steps.length; at++) {
    const counts = actual[at] === label ? hits : falseAlarms
    counts[steps[at]] += weights?.[at] ?? 1
  }
  for (let step = 1; step < cuts.length; step++) {
    hits[step] += hits[step - 1]
    falseAlarms[step] += falseAlarms[step - 1]
  }
  const positives = hits.at(-1)
  const negatives = falseAlarms.at(-1)
  return positives && negatives ? { positives, negatives, cuts, steps, hits, falseAlarms } : null
}

/** The derivative of an area with respect to a row's weight, at each step, for a positive and for a negative row. */
export interface AreaSlopes {
  ofPositive: Float64Array
  ofNegative: Float64Array
}

/** Sums trapezoids, so that a tie between a positive and a negative row counts as half. */
export function rocArea({ positives, negatives, hits, falseAlarms }: ThresholdCounts): number {
  let area = falseAlarms[0] * hits[0]
  for (let step = 1; step < hits.length; step++)
    area += (falseAlarms[step] - falseAlarms[step - 1]) * (hits[step] + hits[step - 1])
  return Math.min(1, area / (2 * positives * negatives))
}

/**
 * A row's slope is proportional to the share of the opposite class that it is ranked correctly against, minus the area
 * (DeLong, DeLong and Clarke-Pearson, 1988).
 */
export function rocAreaSlopes(counts: ThresholdCounts): AreaSlopes {
  const { positives, negatives, hits, falseAlarms } = counts
  const area = rocArea(counts)
  // Rows that are tied at the step count as half above it.
  const rankedAbove = (totals: Float64Array, step: number): number =>
    (totals[step] + (totals[step - 1] ?? 0)) / 2
  return {
    ofPositive: hits.map((_, step) => (1 - rankedAbove(falseAlarms, step) / negatives - area) / positives),
    ofNegative: hits.map((_, step) => (rankedAbove(hits, step) / positives - area) / negatives)
  }
}

/** Sums the area under the precision–recall curve as steps. Joining its points with lines would overstate it. */
export function averagePrecision({ positives, hits, falseAlarms }: ThresholdCounts): number {
  let area = 0
  let previousHits = 0
  for (let step = 0; step < hits.length; step++) {
    const newHits = hits[step] - previousHits
    if (newHits > 0) area += (newHits * hits[step]) / (hits[step] + falseAlarms[step])
    previousHits = hits[step]
  }
  return Math.min(1, area / positives)
}

/** A row affects the precision at its own step and at every later one. A positive row also adds a term to the sum. */
export function averagePrecisionSlopes(counts: ThresholdCounts): AreaSlopes {
  const { positives, hits, falseAlarms } = counts
  const area = averagePrecision(counts)
  const ofPositive = new Float64Array(hits.length)
  const ofNegative = new Float64Array(hits.length)
  let gainFromPositive = 0
  let lossFromNegative = 0
  for (let step = hits.length - 1; step >= 0; step--) {
    const newHits = hits[step] - (hits[step - 1] ?? 0)
    const predicted = hits[step] + falseAlarms[step] || 1
    gainFromPositive += (newHits * falseAlarms[step]) / predicted ** 2
    lossFromNegative += (newHits * hits[step]) / predicted ** 2
    ofPositive[step] = (hits[step] / predicted + gainFromPositive - area) / positives
    ofNegative[step] = -lossFromNegative / positives
  }
  return { ofPositive, ofNegative }
}

/** An automatic threshold must predict each class for at least a quarter as many rows as truly have that class. */
export const MIN_FOUND_SHARE = 0.25
