// The metrics of classification, each with its 95% confidence interval.
//
// Most intervals are computed from the rows' influences (see estimator.ts) and from a number of "trials". That number
// is an effective sample size: a proportion from that many independent trials would be as precise as the metric. It
// prevents an interval of zero width when the influences are all 0, as for a perfect model.
import { tabulate, valuesAt } from '../numeric/arrays'
import {
  type Dependence,
  effectiveSampleSize,
  type Interval,
  intervalOfMeanShare,
  logInterval,
  shareInterval,
  wilsonInterval
} from '../numeric/intervals'
import { meanOf, sumOf } from '../numeric/statistics'
import { type ClassCounts, confusionOf, countsOf, matthewsTerms } from './confusion'
import { type Estimator, influencesOf, relativeInfluences } from './estimator'
import type { ClassTestPredictions } from './test-predictions'
import {
  type AreaSlopes,
  averagePrecision,
  averagePrecisionSlopes,
  rocArea,
  rocAreaSlopes,
  type ThresholdCounts,
  thresholdCountsOf
} from './threshold-counts'

type ClassEstimator = Estimator<ClassTestPredictions>

/** Keeps the log loss finite when the model gives a row's true class a probability of 0. */
const MIN_PROBABILITY = 1e-15

function classCounts(tested: ClassTestPredictions): ClassCounts[] {
  return countsOf(confusionOf(tested))
}

/** Picks the classes over which a one-vs-rest metric is averaged: all of them, or only the positive one of two. */
export function averagedClasses<Entry>(byClass: Entry[]): Entry[] {
  return byClass.length === 2 ? [byClass[1]] : byClass
}

/** Returns 1 for each row that is predicted wrongly, and 0 for the rest. */
export function mistakes({ labels, actual }: ClassTestPredictions): Float64Array {
  return tabulate(labels.length, (at) => (labels[at] === actual[at] ? 0 : 1))
}

/** Returns the effective sample size of each class. */
export function effectiveRowsByClass(tested: ClassTestPredictions, dependence: Dependence): number[] {
  const { actual, weights, classes } = tested
  const { groups } = dependence
  const errors = mistakes(tested)
  const positionsByClass = Map.groupBy(actual.keys(), (at) => actual[at])
  return classes.map((_, label) => {
    const positions = Int32Array.from(positionsByClass.get(label) ?? [])
    return effectiveSampleSize(
      valuesAt(errors, positions),
      { ...dependence, groups: groups && positions.map((at) => groups[at]) },
      weights && valuesAt(weights, positions)
    )
  })
}

/** Returns the effective number of trials of a mean over classes, given the number for each class. */
function trialsOfMean(trialsByClass: number[]): number {
  return trialsByClass.length ** 2 / sumOf(trialsByClass.map((trials) => 1 / trials))
}

/** Returns each row's influence. `slopeAt` gives the metric's derivative with respect to one row's weight. */
function influencesFromSlopes(
  { actual, weights }: ClassTestPredictions,
  slopeAt: (position: number) => number
): Float64Array {
  const totalWeight = weights ? sumOf(weights) : actual.length
  const slopes = tabulate(actual.length, (at) => totalWeight * slopeAt(at))
  return influencesOf(slopes, weights)
}

const accuracy: ClassEstimator = {
  compute({ labels, actual, weights }) {
    const hits = tabulate(labels.length, (at) => (labels[at] === actual[at] ? 1 : 0))
    return meanOf(hits, weights)
  },
  interval: (tested, value, dependence) =>
    wilsonInterval(value, effectiveSampleSize(mistakes(tested), dependence, tested.weights))
}

/** The mean recall of the classes that have any rows. */
const balancedAccuracy: ClassEstimator = {
  compute(tested) {
    const present = classCounts(tested).filter(({ rows }) => rows > 0)
    return meanOf(present.map(({ recall }) => recall))
  },
  interval(tested, _value, dependence) {
    const counts = classCounts(tested)
    const trials = effectiveRowsByClass(tested, dependence)
    const presentLabels = [...counts.keys()].filter((label) => counts[label].rows > 0)
    const recalls = presentLabels.map((label) => counts[label].recall)
    const intervals = presentLabels.map((label) => wilsonInterval(counts[label].recall, trials[label]))
    return intervalOfMeanShare(recalls, intervals)
  }
}

/** Lists the classes whose F1 is averaged. F1 is undefined for a class that never occurs and is never predicted. */
function labelsWithF1(counts: ClassCounts[]): number[] {
  return averagedClasses([...counts.keys()]).filter(
    (label) => counts[label].rows + counts[label].predicted > 0
  )
}

/**
 * Returns each row's influence on F1. The F1 of a class is 2 × correct / (rows + predicted), so a row affects both its
 * actual class and its predicted class.
 */
export function f1Influences(tested: ClassTestPredictions): Float64Array {
  const { actual, labels } = tested
  const counts = classCounts(tested)
  const averagedLabels = labelsWithF1(counts)
  const factors = counts.map(({ rows, predicted }, label) =>
    averagedLabels.includes(label) ? 1 / (averagedLabels.length * (rows + predicted)) : 0
  )
  const slopeThrough = (label: number, hit: number): number => (hit - counts[label].f1) * factors[label]
  return influencesFromSlopes(tested, (at) => {
    const hit = actual[at] === labels[at] ? 1 : 0
    return slopeThrough(actual[at], hit) + slopeThrough(labels[at], hit)
  })
}

const f1: ClassEstimator = {
  compute(tested) {
    const counts = classCounts(tested)
    return meanOf(labelsWithF1(counts).map((label) => counts[label].f1)) || 0
  },
  interval(tested, value, dependence) {
    const rowsByClass = averagedClasses(effectiveRowsByClass(tested, dependence)).filter((rows) => rows > 0)
    return shareInterval(value, f1Influences(tested), (1 + value) * trialsOfMean(rowsByClass), dependence)
  }
}

function matthewsCorrelation(counts: ClassCounts[]): number {
  const { covariance, actualVariance, predictedVariance } = matthewsTerms(counts)
  const denominator = Math.sqrt(actualVariance * predictedVariance)
  return denominator > 0 ? Math.max(-1, Math.min(1, covariance / denominator)) : 0
}

/** Differentiates covariance / √(actual variance × predicted variance) by each row's weight, with the quotient rule. */
export function mccInfluences(tested: ClassTestPredictions): Float64Array {
  const counts = classCounts(tested)
  const { total, correct, actualVariance, predictedVariance } = matthewsTerms(counts)
  const correlation = matthewsCorrelation(counts)
  const denominator = Math.sqrt(actualVariance * predictedVariance)
  return influencesFromSlopes(tested, (at) => {
    const actualClass = counts[tested.actual[at]]
    const predictedClass = counts[tested.labels[at]]
    const gainIfCorrect = actualClass === predictedClass ? total : 0
    const covarianceSlope = correct + gainIfCorrect - actualClass.predicted - predictedClass.rows
    const logDenominatorSlope =
      (total - actualClass.rows) / actualVariance + (total - predictedClass.predicted) / predictedVariance
    return denominator > 0 ? covarianceSlope / denominator - correlation * logDenominatorSlope : 0
  })
}

const mcc: ClassEstimator = {
  compute: (tested) => matthewsCorrelation(classCounts(tested)),
  interval(tested, value, dependence) {
    // The interval is computed for (1 + MCC) / 2, which runs from 0 to 1. Its precision depends mostly on the number of
    // rows outside the largest class.
    const rowsByClass = effectiveRowsByClass(tested, dependence)
    const trials = 3 * (sumOf(rowsByClass) - Math.max(...rowsByClass))
    const influences = mccInfluences(tested).map((influence) => influence / 2)
    const [low, high] = shareInterval((1 + value) / 2, influences, trials, dependence)
    return [2 * low - 1, 2 * high - 1]
  }
}

/** The area under a curve of one class against the rest. */
interface CurveArea {
  area(counts: ThresholdCounts): number
  slopes(counts: ThresholdCounts): AreaSlopes
  /** Returns the effective number of trials, which sets the interval's width when the area is perfect. */
  trials(classRows: number, otherRows: number): number
}

/** Lists the averaged classes that have a curve. A curve needs rows both inside and outside the class. */
function curvesByClass(tested: ClassTestPredictions): { label: number; counts: ThresholdCounts }[] {
  return averagedClasses([...tested.classes.keys()]).flatMap((label) => {
    const counts = thresholdCountsOf(tested, label)
    return counts ? [{ label, counts }] : []
  })
}

/** Makes the estimator for the mean area under a curve, over the averaged classes. */
function meanArea(
  curve: CurveArea
): ClassEstimator & { influences(tested: ClassTestPredictions): Float64Array } {
  function influences(tested: ClassTestPredictions): Float64Array {
    const curves = curvesByClass(tested)
    const slopeSums = new Float64Array(tested.actual.length)
    for (const { label, counts } of curves) {
      const { ofPositive, ofNegative } = curve.slopes(counts)
      counts.steps.forEach((step, at) => {
        slopeSums[at] += tested.actual[at] === label ? ofPositive[step] : ofNegative[step]
      })
    }
    return influencesFromSlopes(tested, (at) => slopeSums[at] / curves.length)
  }
  const estimator: ClassEstimator = {
    compute(tested) {
      const areas = curvesByClass(tested).map(({ counts }) => curve.area(counts))
      return areas.length > 0 ? meanOf(areas) : null
    },
    interval(tested, value, dependence): Interval {
      const rows = effectiveRowsByClass(tested, dependence)
      const trials = curvesByClass(tested).map(({ label }) =>
        curve.trials(rows[label], sumOf(rows) - rows[label])
      )
      return shareInterval(value, influences(tested), trialsOfMean(trials), dependence)
    }
  }
  return { ...estimator, influences }
}

function logLosses({ probabilities, actual, classes }: ClassTestPredictions): Float64Array | null {
  if (!probabilities) return null
  return tabulate(actual.length, (at) => {
    const probabilityOfActual = probabilities[at * classes.length + actual[at]]
    return -Math.log(Math.max(MIN_PROBABILITY, probabilityOfActual))
  })
}

const logLoss: ClassEstimator = {
  compute(tested) {
    const losses = logLosses(tested)
    return losses && meanOf(losses, tested.weights)
  },
  interval(tested, value, dependence) {
    const losses = logLosses(tested)
    return losses && logInterval(value, relativeInfluences(losses, tested.weights), dependence)
  }
}

export const classEstimators = {
  accuracy,
  balancedAccuracy,
  f1,
  mcc,
  rocAuc: meanArea({
    area: rocArea,
    slopes: rocAreaSlopes,
    trials: (classRows, otherRows) => 3 / (1 / classRows + 1 / otherRows)
  }),
  averagePrecision: meanArea({
    area: averagePrecision,
    slopes: averagePrecisionSlopes,
    trials: (classRows) => classRows
  }),
  logLoss
}
