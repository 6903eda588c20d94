// Tests whether two models differ, from their predictions for the same rows.
import { valuesAt } from '../numeric/arrays'
import { binomialTest, NORMAL_95, tQuantile95, tTestPValue } from '../numeric/distributions'
import { type Dependence, standardErrorOfMean, type Interval } from '../numeric/intervals'
import { seededRandom } from '../numeric/random'
import { meanOf, quantile } from '../numeric/statistics'
import { byTask, hasClasses } from '../tasks/by-task'
import { classEstimators } from '../tasks/class-metrics'
import { type MetricName, metrics } from '../tasks/metrics'
import { lossesOf, usualGoal } from '../tasks/tasks'
import type { TestPredictions, ClassTestPredictions } from '../tasks/test-predictions'
import type { Work } from '../work'
import { foldInflation, type OutOfFold, predictionsByFold } from './cross-validation'

export interface PairedTest {
  method: 'mcnemar' | 'delong' | 'bootstrap' | 'corrected-t'
  /** What counts as one independent observation. A stretch is a block of rows that are consecutive in time. */
  unit: 'row' | 'group' | 'stretch' | 'fold'
  metric: MetricName
  rows: number
  /** The value of `metric` for each model. */
  scores: [first: number, second: number]
  /** The first value minus the second. */
  difference: number
  interval: Interval
  /** The p-value: the probability of a difference this large between two equally good models. */
  p: number
}

type TestResult = Pick<PairedTest, 'interval' | 'p'>

const MIN_SAMPLES = 400
const MAX_SAMPLES = 2000
/** The bootstrap's budget of samples × rows. The number of samples stays between MIN_SAMPLES and MAX_SAMPLES. */
const BOOTSTRAP_ROWS = 2e7
const ROWS_BETWEEN_CHECKPOINTS = 5e5
/** The minimum number of rows or groups per class for the normal approximation in DeLong's test. */
const MIN_FOR_DELONG = 10
/** A standard error below this share of the mean is only rounding. */
const ROUNDING = 1e-12

/** Runs Student's test of a mean against 0. Returns null with fewer than two rows, groups or folds. */
function tTest(differences: Float64Array, dependence: Dependence): TestResult | null {
  const spread = standardErrorOfMean(differences, dependence)
  if (!spread) return null
  const { error, degreesOfFreedom } = spread
  const mean = meanOf(differences)
  const margin = tQuantile95(degreesOfFreedom) * error
  const interval: Interval = [mean - margin, mean + margin]
  if (mean === 0) return { interval, p: 1 }
  // Identical differences have no variance, so a sign test is used instead.
  if (error <= ROUNDING * Math.abs(mean)) return { interval, p: binomialTest(degreesOfFreedom + 1, 0) }
  return { interval, p: tTestPValue(mean / error, degreesOfFreedom) }
}

/** Runs McNemar's exact test. The Bonett–Price interval adds one row to each of the two disagreement counts. */
export function mcNemar(onlyFirstRight: number, onlySecondRight: number, rowCount: number): TestResult {
  const firstShare = (onlyFirstRight + 1) / (rowCount + 2)
  const secondShare = (onlySecondRight + 1) / (rowCount + 2)
  const difference = firstShare - secondShare
  const margin = NORMAL_95 * Math.sqrt((firstShare + secondShare - difference ** 2) / (rowCount + 2))
  return {
    interval: [Math.max(-1, difference - margin), Math.min(1, difference + margin)],
    p: binomialTest(onlyFirstRight, onlySecondRight)
  }
}

/** Metrics that weight a rare class as heavily as a common one, and use only the predicted labels. */
const classBalancedMetrics: MetricName[] = ['balancedAccuracy', 'f1', 'mcc']

/**
 * Adds two artificial rows of the rarest class, and each model gets one of them right, as in the Bonett–Price interval.
 * Two models may agree on a few rare rows by luck, and resampling alone would then find no uncertainty in the
 * difference between their recalls.
 */
function addDisputedRows(first: ClassTestPredictions, second: ClassTestPredictions): ClassTestPredictions[] {
  const positionsByClass = [...Map.groupBy(first.actual.keys(), (at) => first.actual[at]).values()]
  if (positionsByClass.length < 2) return [first, second]
  positionsByClass.sort((a, b) => a.length - b.length)
  const rarest = positionsByClass[0]
  const commonest = positionsByClass[positionsByClass.length - 1]
  const right = first.actual[rarest[0]]
  const wrong = first.actual[commonest[0]]
  const weight = first.weights ? meanOf(valuesAt(first.weights, Int32Array.from(rarest))) : 1
  const append = (tested: ClassTestPredictions, labels: number[]): ClassTestPredictions => ({
    ...tested,
    rows: Int32Array.from([...tested.rows, -1, -1]),
    actual: Int32Array.from([...tested.actual, right, right]),
    labels: Int32Array.from([...tested.labels, ...labels]),
    weights: tested.weights && Float64Array.from([...tested.weights, weight, weight])
  })
  return [append(first, [right, wrong]), append(second, [wrong, right])]
}

/**
 * Measures the difference on random halves of the rows, or of their groups: the double-or-nothing bootstrap (Owen and
 * Eckles, 2012). For a mean it is the test that flips signs (Hartigan, 1969), which is exact however few the groups or
 * heavy the tails.
 */
async function bootstrap(
  pair: TestPredictions[],
  metric: MetricName,
  { groups }: Dependence,
  work: Work
): Promise<TestResult> {
  let [first, second] = pair
  const realRowCount = first.rows.length
  if (hasClasses(first) && hasClasses(second) && classBalancedMetrics.includes(metric))
    [first, second] = addDisputedRows(first, second)
  const rowCount = first.rows.length

  // Average precision makes a pass over the rows for each class.
  const passes = metric === 'averagePrecision' && hasClasses(first) ? first.classes.length - 1 : 1
  const affordableSamples = Math.floor(BOOTSTRAP_ROWS / (rowCount * passes))
  const samples = Math.min(MAX_SAMPLES, Math.max(MIN_SAMPLES, affordableSamples))
  const samplesBetweenCheckpoints = Math.ceil(ROWS_BETWEEN_CHECKPOINTS / (rowCount * passes))

  // The sampling unit is a group if there are groups, and otherwise a row. Each artificial row is a separate unit.
  const realUnitCount = groups?.reduce((count, group) => Math.max(count, group + 1), 0) ?? realRowCount
  const unitOfRow = first.rows.map((_, at) => {
    if (at >= realRowCount) return realUnitCount + at - realRowCount
    return groups ? groups[at] : at
  })
  const isDrawn = new Uint8Array(realUnitCount + rowCount - realRowCount)

  // A half is made by giving the other rows no weight. Both models share the one array of weights.
  const weights = new Float64Array(rowCount)
  const firstHalf = { ...first, weights }
  const secondHalf = { ...second, weights }
  const random = seededRandom(0, 'paired bootstrap')
  const differences = new Float64Array(samples)
  for (let sample = 0; sample < samples; sample++) {
    if (sample % samplesBetweenCheckpoints === 0) {
      work.report({ message: 'Testing the difference', fraction: sample / samples })
      await work.checkpoint()
    }
    // Sets 1 if the random number is below ½, and otherwise 0. A branch would be mispredicted half of the time.
    for (let unit = 0; unit < isDrawn.length; unit++) isDrawn[unit] = 1 - Math.floor(2 * random())
    for (let at = 0; at < rowCount; at++) weights[at] = isDrawn[unitOfRow[at]] * (first.weights?.[at] ?? 1)
    const difference =
      (metrics[metric].compute(firstHalf) ?? NaN) - (metrics[metric].compute(secondHalf) ?? NaN)
    // If the metric is undefined on this half, the difference counts as 0.
    differences[sample] = difference || 0
  }

  const atMostZero = differences.filter((value) => value <= 0).length
  const atLeastZero = differences.filter((value) => value >= 0).length
  const smallerTail = Math.min(atMostZero, atLeastZero)
  differences.sort()
  return {
    interval: [quantile(differences, 0.025), quantile(differences, 0.975)],
    p: Math.min(1, (2 * (smallerTail + 1)) / (samples + 1))
  }
}

function hasEnoughForDeLong({ actual, classes }: ClassTestPredictions, { groups }: Dependence): boolean {
  const unitsByClass = classes.map(() => new Set<number>())
  actual.forEach((label, at) => unitsByClass[label]?.add(groups ? groups[at] : at))
  return unitsByClass.every(({ size }) => size === 0 || size >= MIN_FOR_DELONG)
}

function independentUnit({ groups, memory }: Dependence): PairedTest['unit'] {
  if (memory) return 'stretch'
  return groups ? 'group' : 'row'
}

/** Returns `wanted`, or the task's default metric if `wanted` is undefined for any of the predictions. */
function commonMetric(wanted: MetricName, predictions: TestPredictions[]): MetricName {
  const isDefined = predictions.every((tested) => metrics[wanted].compute(tested) !== null)
  return isDefined ? wanted : usualGoal(predictions[0].task)
}

/**
 * Chooses the test that suits the metric and the rows, and runs it. Returns null with fewer than two rows or groups.
 */
export async function testOnHoldout(
  [first, second]: [TestPredictions, TestPredictions],
  wantedMetric: MetricName,
  dependence: Dependence,
  work: Work
): Promise<PairedTest | null> {
  const { groups } = dependence
  if (new Set(groups ?? first.rows).size < 2) return null
  const metric = commonMetric(wantedMetric, [first, second])
  const firstValue = metrics[metric].compute(first) ?? 0
  const secondValue = metrics[metric].compute(second) ?? 0
  const difference = firstValue - secondValue
  const summary: Omit<PairedTest, 'method' | keyof TestResult> = {
    unit: independentUnit(dependence),
    metric,
    rows: first.rows.length,
    scores: [firstValue, secondValue],
    difference
  }

  if (metric === 'accuracy' && !groups && !first.weights) {
    // A row's loss is 1 if its class is predicted wrongly, and else 0.
    const firstLosses = lossesOf(first)
    const secondLosses = lossesOf(second)
    const onlyFirstRight = firstLosses.filter((loss, at) => loss < secondLosses[at]).length
    const onlySecondRight = firstLosses.filter((loss, at) => loss > secondLosses[at]).length
    return { method: 'mcnemar', ...summary, ...mcNemar(onlyFirstRight, onlySecondRight, firstLosses.length) }
  }

  if (
    metric === 'rocAuc' &&
    hasClasses(first) &&
    hasClasses(second) &&
    hasEnoughForDeLong(first, dependence)
  ) {
    // Adding the difference to each row's influence gives values whose mean is that difference, so a t-test applies.
    const firstInfluences = classEstimators.rocAuc.influences(first)
    const secondInfluences = classEstimators.rocAuc.influences(second)
    const differences = firstInfluences.map(
      (influence, at) => difference + (influence - secondInfluences[at])
    )
    const result = tTest(differences, dependence)
    return result && { method: 'delong', ...summary, ...result }
  }

  const result = await bootstrap([first, second], metric, dependence, work)
  return { method: 'bootstrap', ...summary, ...result }
}

/**
 * Runs Nadeau and Bengio's corrected t-test. Returns null unless both models were fitted in the same two or more folds.
 */
export function testOnFolds(
  first: OutOfFold,
  second: OutOfFold,
  wantedMetric: MetricName
): PairedTest | null {
  const foldIndexes = ({ folds }: OutOfFold): string => folds.map(({ index }) => index).join()
  if (!first.tested || foldIndexes(first) !== foldIndexes(second)) return null
  const firstFolds = predictionsByFold(first)
  const secondFolds = predictionsByFold(second)
  const metric = commonMetric(wantedMetric, [...firstFolds, ...secondFolds])
  const firstValues = Float64Array.from(firstFolds, (fold) => metrics[metric].compute(fold) ?? 0)
  const secondValues = Float64Array.from(secondFolds, (fold) => metrics[metric].compute(fold) ?? 0)
  const differences = firstValues.map((value, fold) => value - secondValues[fold])
  const result = tTest(differences, { groups: null, inflation: foldInflation(first.folds) })
  if (!result) return null
  return {
    method: 'corrected-t',
    unit: 'fold',
    metric,
    rows: first.tested.rows.length,
    scores: [meanOf(firstValues), meanOf(secondValues)],
    difference: meanOf(differences),
    ...result
  }
}

/** The rows on which two models disagree. A class is given as its index in `classes`. */
export interface Disputes {
  rows: Int32Array
  /** Null for a regression. */
  classes: string[] | null
  /** In a regression, predictions that lie closer than this count as agreeing. */
  tolerance: number
  actual: Float64Array
  predictions: [first: Float64Array, second: Float64Array]
  /** For each model, the number of these rows where it is right or, in a regression, closer. */
  wins: [first: number, second: number]
}

function predictedValues(tested: TestPredictions): ArrayLike<number> {
  return byTask<TestPredictions, ArrayLike<number>>(tested, {
    classify: ({ labels }) => labels,
    regress: ({ values }) => values
  })
}

export function disputesOf(first: TestPredictions, second: TestPredictions): Disputes {
  const firstValues = predictedValues(first)
  const secondValues = predictedValues(second)
  const tolerance = byTask(first, {
    classify: () => 0,
    regress: () => Math.min(metrics.rmse.compute(first) ?? 0, metrics.rmse.compute(second) ?? 0) / 2
  })
  const disputed = [...first.rows.keys()]
    .filter((at) => Math.abs(firstValues[at] - secondValues[at]) > tolerance)
    .sort((a, b) => first.rows[a] - first.rows[b])
  const takeDisputed = (values: ArrayLike<number>): Float64Array =>
    Float64Array.from(disputed, (at) => values[at])
  const firstLosses = lossesOf(first)
  const secondLosses = lossesOf(second)
  const firstWins = disputed.filter((at) => firstLosses[at] < secondLosses[at]).length
  const secondWins = disputed.filter((at) => secondLosses[at] < firstLosses[at]).length
  return {
    rows: Int32Array.from(disputed, (at) => first.rows[at]),
    classes: hasClasses(first) ? first.classes : null,
    tolerance,
    actual: takeDisputed(first.actual),
    predictions: [takeDisputed(firstValues), takeDisputed(secondValues)],
    wins: [firstWins, secondWins]
  }
}
