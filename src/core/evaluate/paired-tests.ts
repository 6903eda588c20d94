// Whether two models differ, from their predictions for the same rows.
import { coinTails, NORMAL_95, student95, studentTails } from '../numeric/distributions'
import { type Dependence, errorOfMean, type Interval } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import { byTask, hasClasses } from '../tasks/by-task'
import { type MetricName, metrics } from '../tasks/metrics'
import { headlineMetric, lossesOf } from '../tasks/tasks'
import type { Tested } from '../tasks/tested'
import { foldInflation, type OutOfFold, partsOf } from './cross-validation'

export interface PairedTest {
  method: 'mcnemar' | 'paired-t' | 'grouped-t' | 'corrected-t'
  metric: MetricName
  rows: number
  scores: [first: number, second: number]
  /** The first's score less the second's. */
  difference: number
  interval: Interval
  /** The chance of a difference this large between two equally good models. */
  p: number
}

const headlineOf = (tested: Tested): number => metrics[headlineMetric(tested.task)].of(tested) ?? 0

function describe(
  first: Tested,
  second: Tested
): Pick<PairedTest, 'metric' | 'rows' | 'scores' | 'difference'> {
  const scores: PairedTest['scores'] = [headlineOf(first), headlineOf(second)]
  return {
    metric: headlineMetric(first.task),
    rows: first.rows.length,
    scores,
    difference: scores[0] - scores[1]
  }
}

/** Student's test of a mean against 0. Null with fewer than two rows, groups or folds. */
function tTest(differences: Float64Array, dependence: Dependence): Pick<PairedTest, 'interval' | 'p'> | null {
  const spread = errorOfMean(differences, dependence)
  if (!spread) return null
  const mean = meanOf(differences)
  const reach = student95(spread.freedom) * spread.error
  // Differences that are all the same have no spread to judge by, which leaves only their signs.
  const steady = spread.error <= 1e-12 * Math.abs(mean)
  const p =
    mean === 0
      ? 1
      : steady
        ? coinTails(spread.freedom + 1, 0)
        : studentTails(mean / spread.error, spread.freedom)
  return { interval: [mean - reach, mean + reach], p }
}

/** McNemar's exact test, with Bonett and Price's interval, which adds one row to each kind of dispute. */
export function mcNemar(
  onlyFirstRight: number,
  onlySecondRight: number,
  rows: number
): Pick<PairedTest, 'interval' | 'p'> {
  const [first, second] = [onlyFirstRight, onlySecondRight].map((count) => (count + 1) / (rows + 2))
  const reach = NORMAL_95 * Math.sqrt((first + second - (first - second) ** 2) / (rows + 2))
  return {
    interval: [Math.max(-1, first - second - reach), Math.min(1, first - second + reach)],
    p: coinTails(onlyFirstRight, onlySecondRight)
  }
}

/** McNemar's test assumes independent rows, so rows in groups get a t-test on the groups' totals. */
export function testOnHoldout(first: Tested, second: Tested, dependence: Dependence): PairedTest | null {
  const described = describe(first, second)
  const others = lossesOf(second)
  const excess = lossesOf(first).map((loss, at) => loss - others[at])
  if (hasClasses(first) && !dependence.groups) {
    const count = (sign: number): number => excess.filter((value) => value === sign).length
    return { method: 'mcnemar', ...described, ...mcNemar(count(-1), count(1), excess.length) }
  }
  // Accuracy is 1 − loss. For RMSE, a − b = (a² − b²) / (a + b), which turns squared errors into its units.
  const scale = byTask(first, {
    classify: () => -1,
    regress: () => 1 / (described.scores[0] + described.scores[1] || 1)
  })
  const test = tTest(
    excess.map((value) => scale * value),
    dependence
  )
  return test && { method: dependence.groups ? 'grouped-t' : 'paired-t', ...described, ...test }
}

/**
 * Nadeau and Bengio's corrected t-test, in the headline metric where some fold lacks the wanted one.
 * Null unless both models were fitted in the same two or more folds.
 */
export function testOnFolds(first: OutOfFold, second: OutOfFold, wanted: MetricName): PairedTest | null {
  const places = ({ folds }: OutOfFold): string => folds.map(({ index }) => index).join()
  if (!first.tested || places(first) !== places(second)) return null
  const parts = [first, second].map(partsOf)
  const metric = parts.flat().every((part) => metrics[wanted].of(part) !== null)
    ? wanted
    : headlineMetric(first.tested.task)
  const [own, others] = parts.map((folds) =>
    Float64Array.from(folds, (fold) => metrics[metric].of(fold) ?? 0)
  )
  const differences = own.map((score, fold) => score - others[fold])
  const test = tTest(differences, { groups: null, inflation: foldInflation(first.folds) })
  const rows = first.tested.rows.length
  const scores: PairedTest['scores'] = [meanOf(own), meanOf(others)]
  return test && { method: 'corrected-t', metric, rows, scores, difference: meanOf(differences), ...test }
}

/** The rows on which two models disagree. Classes are given by their place in `classes`. */
export interface Disputes {
  rows: Int32Array
  /** Null for regression. */
  classes: string[] | null
  /** Regression: predictions that lie closer than this count as agreeing. */
  tolerance: number
  actual: Float64Array
  predictions: [first: Float64Array, second: Float64Array]
  /** On how many of the rows each is right, or for regression closer. */
  wins: [first: number, second: number]
}

export function disputesOf(first: Tested, second: Tested): Disputes {
  const [own, others] = [first, second].map((tested) =>
    byTask<Tested, ArrayLike<number>>(tested, {
      classify: ({ labels }) => labels,
      regress: ({ values }) => values
    })
  )
  const tolerance = byTask(first, {
    classify: () => 0,
    regress: () => Math.min(headlineOf(first), headlineOf(second)) / 2
  })
  const disputed = [...first.rows.keys()]
    .filter((at) => Math.abs(own[at] - others[at]) > tolerance)
    .sort((a, b) => first.rows[a] - first.rows[b])
  const take = (values: ArrayLike<number>): Float64Array => Float64Array.from(disputed, (at) => values[at])
  const [ownLosses, otherLosses] = [first, second].map(lossesOf)
  const wins = (sign: number): number =>
    disputed.filter((at) => Math.sign(otherLosses[at] - ownLosses[at]) === sign).length
  return {
    rows: Int32Array.from(take(first.rows)),
    classes: hasClasses(first) ? first.classes : null,
    tolerance,
    actual: take(first.actual),
    predictions: [take(own), take(others)],
    wins: [wins(1), wins(-1)]
  }
}
