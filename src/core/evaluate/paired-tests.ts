// Whether two models differ, from their predictions for the same rows.
import { valuesAt } from '../numeric/arrays'
import { binomialTest, NORMAL_95, student95, studentTails } from '../numeric/distributions'
import { type Dependence, errorOfMean, type Interval } from '../numeric/intervals'
import { seededRandom } from '../numeric/random'
import { meanOf, quantile } from '../numeric/statistics'
import { byTask, hasClasses } from '../tasks/by-task'
import { classEstimators } from '../tasks/class-metrics'
import { type MetricName, metrics } from '../tasks/metrics'
import { lossesOf, usualGoal } from '../tasks/tasks'
import type { TestPredictions, ClassTestPredictions } from '../tasks/test-predictions'
import type { Work } from '../work'
import { foldInflation, type OutOfFold, partsOf } from './cross-validation'

export interface PairedTest {
  method: 'mcnemar' | 'delong' | 'bootstrap' | 'corrected-t'
  /** What counts as one independent observation. */
  unit: 'row' | 'group' | 'stretch' | 'fold'
  metric: MetricName
  rows: number
  scores: [first: number, second: number]
  /** The first's score less the second's. */
  difference: number
  interval: Interval
  /** The chance of a difference this large between two equally good models. */
  p: number
}

type Outcome = Pick<PairedTest, 'interval' | 'p'>

const FEWEST_SAMPLES = 400
const MOST_SAMPLES = 2000
const BOOTSTRAP_ROWS = 2e7
const ROWS_BETWEEN_CHECKPOINTS = 5e5
/** DeLong's test rests on a normal approximation, which needs this many rows of every class. */
const LEAST_FOR_DELONG = 10

/** Student's test of a mean against 0. Null with fewer than two rows, groups or folds. */
function tTest(differences: Float64Array, dependence: Dependence): Outcome | null {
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
        ? binomialTest(spread.freedom + 1, 0)
        : studentTails(mean / spread.error, spread.freedom)
  return { interval: [mean - reach, mean + reach], p }
}

/** McNemar's exact test, with Bonett and Price's interval, which adds one row to each kind of dispute. */
export function mcNemar(onlyFirstRight: number, onlySecondRight: number, rows: number): Outcome {
  const [first, second] = [onlyFirstRight, onlySecondRight].map((count) => (count + 1) / (rows + 2))
  const reach = NORMAL_95 * Math.sqrt((first + second - (first - second) ** 2) / (rows + 2))
  return {
    interval: [Math.max(-1, first - second - reach), Math.min(1, first - second + reach)],
    p: binomialTest(onlyFirstRight, onlySecondRight)
  }
}

/** These give a rare class as much say as a common one, and judge it by its labels alone. */
const BY_CLASS: MetricName[] = ['balancedAccuracy', 'f1', 'mcc']

/**
 * Adds two rows of the rarest class, of which each model gets one right, as Bonett and Price do for accuracy. Two models
 * may agree on all of a few rare rows by luck, and resampling alone would take their recalls for surely equal.
 */
function withDisputes(first: ClassTestPredictions, second: ClassTestPredictions): ClassTestPredictions[] {
  const byClass = [...Map.groupBy(first.actual.keys(), (at) => first.actual[at]).values()]
  const [rare, usual] = byClass
    .sort((a, b) => a.length - b.length)
    .filter((_, place) => place === 0 || place === byClass.length - 1)
  if (!usual) return [first, second]
  const right = first.actual[rare[0]]
  const wrong = first.actual[usual[0]]
  const weight = first.weights && meanOf(valuesAt(first.weights, Int32Array.from(rare)))
  return [first, second].map((tested, place) => ({
    ...tested,
    rows: Int32Array.from([...tested.rows, -1, -1]),
    actual: Int32Array.from([...tested.actual, right, right]),
    labels: Int32Array.from([...tested.labels, ...(place === 0 ? [right, wrong] : [wrong, right])]),
    weights: tested.weights && Float64Array.from([...tested.weights, weight ?? 1, weight ?? 1])
  }))
}

/**
 * The difference on random halves of the rows, or of their groups: the double-or-nothing bootstrap (Owen and Eckles, 2012).
 * For a mean it is the test that flips signs (Hartigan, 1969), which is exact however few the groups or heavy the tails.
 */
async function bootstrap(
  [one, another]: TestPredictions[],
  metric: MetricName,
  { groups }: Dependence,
  work: Work
): Promise<Outcome> {
  const [first, second] =
    hasClasses(one) && hasClasses(another) && BY_CLASS.includes(metric)
      ? withDisputes(one, another)
      : [one, another]
  const { length } = first.rows
  const real = one.rows.length
  const passes = metric === 'averagePrecision' && hasClasses(first) ? first.classes.length - 1 : 1
  const samples = Math.min(
    MOST_SAMPLES,
    Math.max(FEWEST_SAMPLES, Math.floor(BOOTSTRAP_ROWS / (length * passes)))
  )
  const random = seededRandom(0, 'paired bootstrap')
  const units = groups?.reduce((most, group) => Math.max(most, group + 1), 0) ?? real
  const unitOf = first.rows.map((_, at) => (at < real ? (groups?.[at] ?? at) : units + at - real))
  const taken = new Uint8Array(units + length - real)
  const weights = new Float64Array(length)
  const differences = new Float64Array(samples)
  const halves = [first, second].map((tested) => ({ ...tested, weights }))
  for (const sample of differences.keys()) {
    if (sample % Math.ceil(ROWS_BETWEEN_CHECKPOINTS / (length * passes)) === 0) {
      work.report({ message: 'Testing the difference', fraction: sample / samples })
      await work.checkpoint()
    }
    for (let unit = 0; unit < taken.length; unit++) taken[unit] = Number(random() < 0.5)
    for (let at = 0; at < length; at++) weights[at] = taken[unitOf[at]] * (first.weights?.[at] ?? 1)
    const [own, other] = halves.map((half) => metrics[metric].of(half) ?? NaN)
    // A half on which the metric is not defined speaks for neither model.
    differences[sample] = own - other || 0
  }
  const tail = Math.min(...[-1, 1].map((side) => differences.filter((value) => side * value >= 0).length))
  differences.sort()
  return {
    interval: [quantile(differences, 0.025), quantile(differences, 0.975)],
    p: Math.min(1, (2 * (tail + 1)) / (samples + 1))
  }
}

function isAmple({ actual, classes }: ClassTestPredictions, { groups }: Dependence): boolean {
  const units = (label: number): number =>
    new Set(Array.from(actual.keys()).flatMap((at) => (actual[at] === label ? [groups?.[at] ?? at] : [])))
      .size
  return classes.every((_, label) => units(label) === 0 || units(label) >= LEAST_FOR_DELONG)
}

/** In the task's usual metric where either model lacks the wanted one. Null with fewer than two rows or groups. */
export async function testOnHoldout(
  first: TestPredictions,
  second: TestPredictions,
  wanted: MetricName,
  dependence: Dependence,
  work: Work
): Promise<PairedTest | null> {
  const { groups, memory } = dependence
  if (new Set(groups ?? first.rows).size < 2) return null
  const metric = [first, second].every((tested) => metrics[wanted].of(tested) !== null)
    ? wanted
    : usualGoal(first.task)
  const [own, other] = [first, second].map((tested) => metrics[metric].of(tested) ?? 0)
  const unit = memory ? 'stretch' : groups ? 'group' : 'row'
  const described = {
    unit,
    metric,
    rows: first.rows.length,
    scores: [own, other],
    difference: own - other
  } satisfies Partial<PairedTest>
  if (metric === 'accuracy' && !groups && !first.weights) {
    const [wrong, otherWrong] = [first, second].map(lossesOf)
    const count = (sign: number): number => wrong.filter((loss, at) => loss - otherWrong[at] === sign).length
    return { method: 'mcnemar', ...described, ...mcNemar(count(-1), count(1), wrong.length) }
  }
  if (metric === 'rocAuc' && hasClasses(first) && hasClasses(second) && isAmple(first, dependence)) {
    const [influences, others] = [first, second].map(classEstimators.rocAuc.influences)
    const test = tTest(
      influences.map((value, at) => own - other + (value - others[at])),
      dependence
    )
    return test && { method: 'delong', ...described, ...test }
  }
  return {
    method: 'bootstrap',
    ...described,
    ...(await bootstrap([first, second], metric, dependence, work))
  }
}

/**
 * Nadeau and Bengio's corrected t-test, in the task's usual metric where some fold lacks the wanted one.
 * Null unless both models were fitted in the same two or more folds.
 */
export function testOnFolds(first: OutOfFold, second: OutOfFold, wanted: MetricName): PairedTest | null {
  const places = ({ folds }: OutOfFold): string => folds.map(({ index }) => index).join()
  if (!first.tested || places(first) !== places(second)) return null
  const parts = [first, second].map(partsOf)
  const metric = parts.flat().every((part) => metrics[wanted].of(part) !== null)
    ? wanted
    : usualGoal(first.tested.task)
  const [own, others] = parts.map((folds) =>
    Float64Array.from(folds, (fold) => metrics[metric].of(fold) ?? 0)
  )
  const differences = own.map((score, fold) => score - others[fold])
  const test = tTest(differences, { groups: null, inflation: foldInflation(first.folds) })
  const rows = first.tested.rows.length
  const scores: PairedTest['scores'] = [meanOf(own), meanOf(others)]
  return (
    test && {
      method: 'corrected-t',
      unit: 'fold',
      metric,
      rows,
      scores,
      difference: meanOf(differences),
      ...test
    }
  )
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

export function disputesOf(first: TestPredictions, second: TestPredictions): Disputes {
  const [own, others] = [first, second].map((tested) =>
    byTask<TestPredictions, ArrayLike<number>>(tested, {
      classify: ({ labels }) => labels,
      regress: ({ values }) => values
    })
  )
  const tolerance = byTask(first, {
    classify: () => 0,
    regress: () => Math.min(...[first, second].map((tested) => metrics.rmse.of(tested) ?? 0)) / 2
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
