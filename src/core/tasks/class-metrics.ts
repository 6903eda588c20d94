import { tabulate, valuesAt } from '../numeric/arrays'
import {
  type Dependence,
  effectiveRows,
  type Interval,
  intervalOfMeanShare,
  logInterval,
  shareInterval,
  wilson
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

/** Keeps the loss of a class that the model thinks impossible finite. */
const LEAST_PROBABILITY = 1e-15

const counts = (tested: ClassTestPredictions): ClassCounts[] => countsOf(confusionOf(tested))

/** The classes that a one-class figure is averaged over: the positive one of two, else all. */
export function judgedClasses<Entry>(byClass: Entry[]): Entry[] {
  return byClass.length === 2 ? [byClass[1]] : byClass
}

export function mistakes({ labels, actual }: ClassTestPredictions): Float64Array {
  return tabulate(labels.length, (at) => Number(labels[at] !== actual[at]))
}

/** How many independent rows each class's own are worth. */
export function effectiveRowsByClass(tested: ClassTestPredictions, dependence: Dependence): number[] {
  const { actual, weights, classes } = tested
  const wrong = mistakes(tested)
  const byClass = Map.groupBy(actual.keys(), (at) => actual[at])
  return classes.map((_, label) => {
    const own = Int32Array.from(byClass.get(label) ?? [])
    const { groups } = dependence
    return effectiveRows(
      valuesAt(wrong, own),
      { ...dependence, groups: groups && own.map((at) => groups[at]) },
      weights && valuesAt(weights, own)
    )
  })
}

/** What a mean over some classes is worth, where each class's figure rests on so many trials. */
function trialsOfMean(trials: number[]): number {
  return trials.length ** 2 / sumOf(trials.map((own) => 1 / own))
}

/** `slopeAt` is the derivative by the weight of the row at a position. */
function influencesBy(
  { actual, weights }: ClassTestPredictions,
  slopeAt: (at: number) => number
): Float64Array {
  const total = weights ? sumOf(weights) : actual.length
  return influencesOf(
    tabulate(actual.length, (at) => total * slopeAt(at)),
    weights
  )
}

const accuracy: Estimator<ClassTestPredictions> = {
  of: (tested) =>
    meanOf(
      tabulate(tested.labels.length, (at) => Number(tested.labels[at] === tested.actual[at])),
      tested.weights
    ),
  interval: (tested, value, dependence) =>
    wilson(value, effectiveRows(mistakes(tested), dependence, tested.weights))
}

const balancedAccuracy: Estimator<ClassTestPredictions> = {
  of: (tested) => meanOf(counts(tested).flatMap(({ rows, recall }) => (rows > 0 ? [recall] : []))),
  interval(tested, _value, dependence) {
    const trials = effectiveRowsByClass(tested, dependence)
    const present = counts(tested).flatMap(({ rows, recall }, label) =>
      rows > 0 ? [{ recall, interval: wilson(recall, trials[label]) }] : []
    )
    return intervalOfMeanShare(
      present.map(({ recall }) => recall),
      present.map(({ interval }) => interval)
    )
  }
}

function metLabels(byClass: ClassCounts[]): number[] {
  return judgedClasses([...byClass.keys()]).filter(
    (label) => byClass[label].rows + byClass[label].predicted > 0
  )
}

/** F1 is 2 × correct / (rows + predicted). */
export function f1Influences(tested: ClassTestPredictions): Float64Array {
  const { actual, labels } = tested
  const byClass = counts(tested)
  const met = metLabels(byClass)
  const shares = byClass.map(({ rows, predicted }, label) =>
    met.includes(label) ? 1 / (met.length * (rows + predicted)) : 0
  )
  const term = (label: number, right: boolean): number => (Number(right) - byClass[label].f1) * shares[label]
  return influencesBy(
    tested,
    (at) => term(actual[at], actual[at] === labels[at]) + term(labels[at], actual[at] === labels[at])
  )
}

const f1: Estimator<ClassTestPredictions> = {
  of(tested) {
    const byClass = counts(tested)
    return meanOf(metLabels(byClass).map((label) => byClass[label].f1)) || 0
  },
  interval(tested, value, dependence) {
    const rows = judgedClasses(effectiveRowsByClass(tested, dependence)).filter((own) => own > 0)
    return shareInterval(value, f1Influences(tested), (1 + value) * trialsOfMean(rows), dependence)
  }
}

function matthews(byClass: ClassCounts[]): number {
  const { covariance, actualVariance, predictedVariance } = matthewsTerms(byClass)
  const spread = Math.sqrt(actualVariance * predictedVariance)
  return spread > 0 ? Math.max(-1, Math.min(1, covariance / spread)) : 0
}

export function mccInfluences(tested: ClassTestPredictions): Float64Array {
  const byClass = counts(tested)
  const { all, correct, actualVariance, predictedVariance } = matthewsTerms(byClass)
  const value = matthews(byClass)
  const spread = Math.sqrt(actualVariance * predictedVariance)
  return influencesBy(tested, (at) => {
    const own = byClass[tested.actual[at]]
    const taken = byClass[tested.labels[at]]
    const covariance = correct + (own === taken ? all : 0) - own.predicted - taken.rows
    const growth = (all - own.rows) / actualVariance + (all - taken.predicted) / predictedVariance
    return spread > 0 ? covariance / spread - value * growth : 0
  })
}

const mcc: Estimator<ClassTestPredictions> = {
  of: (tested) => matthews(counts(tested)),
  interval(tested, value, dependence) {
    const rows = effectiveRowsByClass(tested, dependence)
    // As a share, (1 + MCC) / 2. It rests on the rows outside the largest class.
    const trials = 3 * (sumOf(rows) - Math.max(...rows))
    const [low, high] = shareInterval(
      (1 + value) / 2,
      mccInfluences(tested).map((own) => own / 2),
      trials,
      dependence
    )
    return [2 * low - 1, 2 * high - 1]
  }
}

/** The mean of an area over the judged classes. `trialsOf` a class's rows and the others' is what a perfect area rests on. */
function meanArea(
  area: (counted: ThresholdCounts) => number,
  slopesOf: (counted: ThresholdCounts) => AreaSlopes,
  trialsOf: (own: number, others: number) => number
): Estimator<ClassTestPredictions> & { influences(tested: ClassTestPredictions): Float64Array } {
  const eachClass = (tested: ClassTestPredictions): { label: number; counted: ThresholdCounts }[] =>
    judgedClasses([...tested.classes.keys()]).flatMap((label) => {
      const counted = thresholdCountsOf(tested, label)
      return counted ? [{ label, counted }] : []
    })
  function influences(tested: ClassTestPredictions): Float64Array {
    const classes = eachClass(tested)
    const sums = new Float64Array(tested.actual.length)
    for (const { label, counted } of classes) {
      const [own, other] = slopesOf(counted)
      counted.steps.forEach((step, at) => (sums[at] += (tested.actual[at] === label ? own : other)[step]))
    }
    return influencesBy(tested, (at) => sums[at] / classes.length)
  }
  return {
    influences,
    of(tested) {
      const areas = eachClass(tested).map(({ counted }) => area(counted))
      return areas.length > 0 ? meanOf(areas) : null
    },
    interval(tested, value, dependence): Interval {
      const rows = effectiveRowsByClass(tested, dependence)
      const trials = eachClass(tested).map(({ label }) => trialsOf(rows[label], sumOf(rows) - rows[label]))
      return shareInterval(value, influences(tested), trialsOfMean(trials), dependence)
    }
  }
}

function logLosses({ probabilities, actual, classes }: ClassTestPredictions): Float64Array | null {
  return (
    probabilities &&
    tabulate(
      actual.length,
      (at) => -Math.log(Math.max(LEAST_PROBABILITY, probabilities[at * classes.length + actual[at]]))
    )
  )
}

const logLoss: Estimator<ClassTestPredictions> = {
  of(tested) {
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
  rocAuc: meanArea(rocArea, rocAreaSlopes, (own, others) => 3 / (1 / own + 1 / others)),
  averagePrecision: meanArea(averagePrecision, averagePrecisionSlopes, (own) => own),
  logLoss
}
