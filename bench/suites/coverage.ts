// How often 95% intervals contain the true value, and how often a test names a winner between equal models.
import { dependenceOverTime } from '#core/evaluate/dependence'
import { intervalWarnings } from '#core/evaluate/score-warnings'
import { computeTestMetrics } from '#core/evaluate/evaluation'
import { testOnHoldout } from '#core/evaluate/paired-tests'
import { type Dependence, independent } from '#core/numeric/intervals'
import { seededRandom } from '#core/numeric/random'
import { type MetricName, metrics, metricsFor, metricValuesOf } from '#core/tasks/metrics'
import { usualGoal } from '#core/tasks/tasks'
import type { TestPredictions } from '#core/tasks/test-predictions'
import { unattended } from '#core/work'
import type { Suite } from '../support/bench'
import { checkTarget, startTable } from '../support/report'
import { type Population, populations } from '../support/simulated-rows'

const INTERVAL_RUNS = 1000
const TEST_RUNS = 400
const TRUTH_ROWS = 500_000
const MIN_COVERAGE = 0.9
const MAX_FALSE_WINNERS = 0.08

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`

function dependenceOf({ structure, groupSize = 1 }: Population, models: TestPredictions[]): Dependence {
  const { rows } = models[0]
  if (structure === 'time') return dependenceOverTime(Float64Array.from(rows), models)
  return structure === 'groups'
    ? { groups: rows.map((row) => Math.floor(row / groupSize)), inflation: 1 }
    : independent
}

interface Rates {
  /** The share of runs that had a warning about their intervals. */
  warned: number
  /**
   * For each metric, the shares of runs in which the interval contained the true value, in which it did so or
   * there was a warning, and in which the test wrongly named a winner.
   */
  byMetric: Map<MetricName, { covered: number; coveredOrWarned: number; falseWinners: number }>
}

async function simulate(population: Population): Promise<Rates> {
  const random = seededRandom(1, population.name)
  const [large] = population.draw(TRUTH_ROWS, random)
  const truth = metricValuesOf(large)
  const rates: Rates = {
    warned: 0,
    byMetric: new Map(
      metricsFor(large.task).map((name) => [name, { covered: 0, coveredOrWarned: 0, falseWinners: 0 }])
    )
  }
  for (let run = 0; run < INTERVAL_RUNS; run++) {
    const [first, second] = population.draw(population.rows, random)
    const dependence = dependenceOf(population, [first])
    const { intervals } = computeTestMetrics(first, usualGoal(first.task), dependence)
    const warned = intervalWarnings(first, dependence).length > 0
    if (warned) rates.warned += 1 / INTERVAL_RUNS
    for (const [name, rate] of rates.byMetric) {
      // A metric that is not shown misleads nobody.
      const [low, high] = intervals[name] ?? metrics[name].range
      const trueValue = truth[name] ?? NaN
      const covered = low <= trueValue && trueValue <= high
      if (covered) rate.covered += 1 / INTERVAL_RUNS
      if (covered || warned) rate.coveredOrWarned += 1 / INTERVAL_RUNS
      if (run >= TEST_RUNS) continue
      const test = await testOnHoldout(
        [first, second],
        name,
        dependenceOf(population, [first, second]),
        unattended
      )
      if (test !== null && test.p < 0.05) rate.falseWinners += 1 / TEST_RUNS
    }
  }
  return rates
}

const suite: Suite = async (bench) => {
  const printRow = startTable(
    'Rows',
    'Metric'.padEnd(22),
    'Covered',
    'Warned',
    'Covered or warned',
    'False winners'
  )
  let worstCoverage = 1
  let worstFalseWinners = 0
  for (const population of populations.filter(({ name }) => bench.wants(name))) {
    const { warned, byMetric } = await simulate(population)
    for (const [name, { covered, coveredOrWarned, falseWinners }] of byMetric) {
      printRow(
        population.name,
        metrics[name].label,
        ...[covered, warned, coveredOrWarned, falseWinners].map(percent)
      )
      worstCoverage = Math.min(worstCoverage, coveredOrWarned)
      worstFalseWinners = Math.max(worstFalseWinners, falseWinners)
    }
  }
  checkTarget(
    `Lowest share covered or warned of: ${percent(worstCoverage)} (target ${percent(MIN_COVERAGE)})`,
    worstCoverage >= MIN_COVERAGE
  )
  checkTarget(
    `Most false winners: ${percent(worstFalseWinners)} (target ${percent(MAX_FALSE_WINNERS)})`,
    worstFalseWinners <= MAX_FALSE_WINNERS
  )
}

export default suite
