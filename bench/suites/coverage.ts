// How often 95% intervals hold the truth, and how often a test names a winner between equal models.
import { inStretches } from '#core/evaluate/dependence'
import { intervalWarnings } from '#core/evaluate/score-warnings'
import { measure } from '#core/evaluate/evaluation'
import { testOnHoldout } from '#core/evaluate/paired-tests'
import { type Dependence, independent } from '#core/numeric/intervals'
import { seededRandom } from '#core/numeric/random'
import { type MetricName, metrics, metricsFor, metricValuesOf } from '#core/tasks/metrics'
import { usualGoal } from '#core/tasks/tasks'
import type { TestPredictions } from '#core/tasks/test-predictions'
import { unattended } from '#core/work'
import type { Suite } from '../support/bench'
import { table, verdict } from '../support/report'
import { type Population, populations } from '../support/simulated-rows'

const INTERVAL_RUNS = 1000
const TEST_RUNS = 400
const TRUTH_ROWS = 500_000
const LEAST_COVERAGE = 0.9
const MOST_FALSE_WINNERS = 0.08

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`

function dependenceOf({ structure, groupSize = 1 }: Population, models: TestPredictions[]): Dependence {
  const { rows } = models[0]
  if (structure === 'time') return inStretches(Float64Array.from(rows), models)
  return structure === 'groups'
    ? { groups: rows.map((row) => Math.floor(row / groupSize)), inflation: 1 }
    : independent
}

interface Rates {
  noted: number
  /** By metric: the share of all runs that cover, that cover or carry a note, and that name a winner. */
  byMetric: Map<MetricName, { covered: number; honest: number; winners: number }>
}

async function simulate(population: Population): Promise<Rates> {
  const random = seededRandom(1, population.name)
  const [large] = population.draw(TRUTH_ROWS, random)
  const truth = metricValuesOf(large)
  const rates: Rates = {
    noted: 0,
    byMetric: new Map(metricsFor(large.task).map((name) => [name, { covered: 0, honest: 0, winners: 0 }]))
  }
  for (let run = 0; run < INTERVAL_RUNS; run++) {
    const [first, second] = population.draw(population.rows, random)
    const dependence = dependenceOf(population, [first])
    const { intervals } = measure(first, usualGoal(first.task), dependence)
    const noted = intervalWarnings(first, dependence).length > 0
    rates.noted += Number(noted) / INTERVAL_RUNS
    for (const [name, rate] of rates.byMetric) {
      // A metric that is not shown misleads nobody.
      const [low, high] = intervals[name] ?? metrics[name].range
      const covered = low <= (truth[name] ?? NaN) && (truth[name] ?? NaN) <= high
      rate.covered += Number(covered) / INTERVAL_RUNS
      rate.honest += Number(covered || noted) / INTERVAL_RUNS
      if (run >= TEST_RUNS) continue
      const test = await testOnHoldout(
        first,
        second,
        name,
        dependenceOf(population, [first, second]),
        unattended
      )
      rate.winners += Number(test !== null && test.p < 0.05) / TEST_RUNS
    }
  }
  return rates
}

const suite: Suite = async (bench) => {
  const row = table('Rows', 'Metric'.padEnd(22), 'Covered', 'Noted', 'Covered or noted', 'False winners')
  let least = 1
  let most = 0
  for (const population of populations.filter(({ name }) => bench.wants(name))) {
    const { noted, byMetric } = await simulate(population)
    for (const [name, { covered, honest, winners }] of byMetric) {
      row(population.name, metrics[name].label, ...[covered, noted, honest, winners].map(percent))
      least = Math.min(least, honest)
      most = Math.max(most, winners)
    }
  }
  verdict(
    `Least share covered or noted: ${percent(least)} (target ${percent(LEAST_COVERAGE)})`,
    least >= LEAST_COVERAGE
  )
  verdict(
    `Most false winners: ${percent(most)} (target ${percent(MOST_FALSE_WINNERS)})`,
    most <= MOST_FALSE_WINNERS
  )
}

export default suite
