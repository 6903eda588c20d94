// What it is worth to act on the rows that a two-class model ranks highest.
import { tabulate } from '../numeric/arrays'
import { type Dependence, effectiveRows, type Interval, shareInterval, wilson } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import { hasStakes, type Stakes } from '../settings/settings'
import { influencesOf } from '../tasks/estimator'
import { atThreshold, type ClassTestPredictions } from '../tasks/test-predictions'
import { type ThresholdCounts, thresholdCountsOf } from '../tasks/threshold-counts'
import type { Work } from '../work'
import { shortestBetween } from './threshold'

/** Of the rows acted on. The top of the list gets more of them, since a rare class lies there. */
const CURVE_SHARES = [0.002, 0.005, 0.01, 0.03, ...Array.from({ length: 50 }, (_, at) => (at + 1) / 50)]

/** An expected value, beside what as many rows taken at random would give. */
export interface Expected {
  value: number
  interval: Interval
  atRandom: number
}

/** Acting on so many rows of the population, from the top of its ranking. */
export interface Action {
  rows: number
  /** How many of them are of the positive class. */
  reached: Expected
  /** Successes times their worth, less the cost of all actions. Null until a success has a worth. */
  gain: Expected | null
}

export interface Plan extends Action {
  /** The number of rows that would gain most, whatever the capacity. Null where there is no gain to go by. */
  bestRows: number | null
  /** It predicts about that share of the rows as positive. Null for none or all, or where ties leave no such cut. */
  threshold: number | null
  /** The same action, reckoned from the held-out rows. They also say how many rows the threshold would take. */
  heldOut: (Action & { testedRows: number; rowsAtThreshold: number | null }) | null
}

export interface Decile {
  /** The positive class's share of this tenth of the ranking. */
  rate: number
  interval: Interval
  /** That over its share of all rows. */
  lift: number
  /** The share of the positive rows that lie in this tenth or above it. */
  found: number
}

/** Plain JSON. docs/reference/json.md describes it. */
export interface Worth {
  population: number
  /** The out-of-fold rows that it rests on, and the positive class's share of them. */
  rows: number
  rate: number
  /** The settings were tuned on those rows. */
  optimistic: boolean
  deciles: Decile[]
  curve: Action[]
  /** Null with neither a benefit nor a capacity. */
  plan: Plan | null
}

export interface TestRanking {
  tested: ClassTestPredictions
  dependence: Dependence
}

/** Tested rows from the highest score down. Shares are by weight, and tied rows are taken evenly. */
class Ranking {
  readonly rate: number
  /** How many independent rows they are worth. */
  readonly trials: number
  /** The share of all rows that each step takes, with those before it. */
  private readonly taken: Float64Array
  private readonly total: number

  private constructor(
    private readonly source: TestRanking,
    private readonly counts: ThresholdCounts
  ) {
    const { positives, negatives, hits, falseAlarms } = counts
    this.total = positives + negatives
    this.rate = positives / this.total
    this.taken = hits.map((own, step) => (own + falseAlarms[step]) / this.total)
    const { tested, dependence } = source
    this.trials = effectiveRows(Float64Array.from(tested.actual), dependence, tested.weights)
  }

  /** Null unless the rows hold both classes. */
  static of(source: TestRanking): Ranking | null {
    const counts = thresholdCountsOf(source.tested, 1)
    return counts && new Ranking(source, counts)
  }

  /** The step in which the top `share` ends, and how much of that step it takes. */
  private cutAt(share: number): { step: number; part: number } {
    const { taken } = this
    const step = taken.findIndex((own) => own >= share)
    const before = taken[step - 1] ?? 0
    return { step, part: (share - before) / (taken[step] - before) || 0 }
  }

  /** The share of all rows that are positive and in the top `share`. */
  hitsIn(share: number): number {
    const { hits } = this.counts
    const { step, part } = this.cutAt(share)
    const before = hits[step - 1] ?? 0
    return (before + part * (hits[step] - before)) / this.total
  }

  /**
   * For the positive class's share of the top `share`. The cut is itself an estimate, so a row above it counts by how
   * its class differs from the rate at the cut, whose rows it pushes out.
   */
  precisionInterval(share: number): Interval {
    const { tested, dependence } = this.source
    const { actual, weights } = tested
    const precision = Math.min(1, this.hitsIn(share) / share)
    const reach = 3 * Math.sqrt(share / actual.length)
    const from = Math.max(0, share - reach)
    const to = Math.min(1, share + reach)
    const atCut = (this.hitsIn(to) - this.hitsIn(from)) / (to - from)
    const { steps } = this.counts
    const { step, part } = this.cutAt(share)
    const slopes = tabulate(actual.length, (at) => {
      const taken = steps[at] < step ? 1 : steps[at] === step ? part : 0
      return (taken * (actual[at] - atCut)) / share - (precision - atCut)
    })
    return shareInterval(precision, influencesOf(slopes, weights), share * this.trials, dependence)
  }

  /** The least share with the greatest gain, where a positive row brings `reward` and every row costs `cost`. */
  bestShare(reward: number, cost: number): number {
    let best = 0
    let most = 0
    this.taken.forEach((share, step) => {
      const gain = reward * this.counts.hits[step] - cost * share * this.total
      if (gain > most + 1e-9 * reward) [best, most] = [share, gain]
    })
    return best
  }

  /** It takes the most rows that are not over `share` by more than half a row. */
  thresholdAt(share: number): number | null {
    const { cuts } = this.counts
    const step = this.taken.findLastIndex((own) => own <= share + 0.5 / this.source.tested.rows.length)
    return step < 0 || step === cuts.length - 1 ? null : shortestBetween(cuts[step + 1], cuts[step])
  }
}

function actionOn(ranking: Ranking, rows: number, population: number, stakes: Stakes): Action {
  const share = rows / population
  const [low, high] = rows > 0 ? ranking.precisionInterval(share) : [0, 0]
  const reached: Expected = {
    value: population * ranking.hitsIn(share),
    interval: [rows * low, rows * high],
    atRandom: rows * ranking.rate
  }
  const { benefit, successRate, actionCost } = stakes
  if (benefit === null) return { rows, reached, gain: null }
  const gainOf = (positives: number): number => positives * successRate * benefit - rows * actionCost
  const gain: Expected = {
    value: gainOf(reached.value),
    interval: [gainOf(reached.interval[0]), gainOf(reached.interval[1])],
    atRandom: gainOf(reached.atRandom)
  }
  return { rows, reached, gain }
}

function decilesOf(ranking: Ranking): Decile[] {
  return Array.from({ length: 10 }, (_, tenth) => {
    const hits = ranking.hitsIn((tenth + 1) / 10)
    const rate = Number((10 * (hits - ranking.hitsIn(tenth / 10))).toFixed(12))
    return {
      rate,
      interval: wilson(rate, ranking.trials / 10),
      lift: rate / ranking.rate,
      found: hits / ranking.rate
    }
  })
}

/** As many rows as gain most, within the capacity. Without a benefit, the capacity. */
function plannedRows(
  ranking: Ranking,
  population: number,
  { benefit, successRate, actionCost, capacity }: Stakes
): Pick<Plan, 'rows' | 'bestRows'> {
  const most = Math.min(population, capacity ?? population)
  if (benefit === null) return { rows: most, bestRows: null }
  const reward = benefit * successRate
  const bestRows = Math.round(population * ranking.bestShare(reward, actionCost))
  const rows = Math.min(most, bestRows)
  const pays = reward * population * ranking.hitsIn(rows / population) > actionCost * rows
  return { rows: pays ? rows : 0, bestRows }
}

export interface WorthRequest {
  stakes: Stakes
  /** The population, unless the stakes name another. */
  tableRows: number
  /** All is chosen on these. */
  outOfFold: TestRanking
  optimistic: boolean
  /** These only check the plan. */
  heldOut: TestRanking | null
  /** The out-of-fold evidence is of the kind that the model's threshold is on: both scores, or both probabilities. */
  sameScale: boolean
}

function planOf(ranking: Ranking, population: number, { stakes, heldOut, sameScale }: WorthRequest): Plan {
  const { rows, bestRows } = plannedRows(ranking, population, stakes)
  const threshold = sameScale && rows > 0 ? ranking.thresholdAt(rows / population) : null
  const check = heldOut && rows > 0 ? Ranking.of(heldOut) : null
  const takenOf = (tested: ClassTestPredictions, cut: number): number =>
    population * meanOf(atThreshold(tested, cut).labels, tested.weights)
  return {
    ...actionOn(ranking, rows, population, stakes),
    bestRows,
    threshold,
    heldOut: heldOut &&
      check && {
        ...actionOn(check, rows, population, stakes),
        testedRows: heldOut.tested.rows.length,
        rowsAtThreshold: threshold === null ? null : takenOf(heldOut.tested, threshold)
      }
  }
}

/** Null unless the out-of-fold rows hold both classes. */
export async function worthOf(request: WorthRequest, work: Work): Promise<Worth | null> {
  const { stakes, outOfFold, optimistic } = request
  const ranking = Ranking.of(outOfFold)
  if (!ranking) return null
  const population = stakes.population ?? request.tableRows
  const plan = hasStakes(stakes) ? planOf(ranking, population, request) : null
  const evenly = CURVE_SHARES.map((share) => Math.round(share * population))
  const counts = new Set([0, plan?.rows ?? 0, plan?.bestRows ?? 0, ...evenly])
  const curve: Action[] = []
  for (const rows of [...counts].sort((a, b) => a - b)) {
    work.report({ message: 'Reckoning the gain', fraction: curve.length / counts.size })
    await work.checkpoint()
    curve.push(actionOn(ranking, rows, population, stakes))
  }
  const rows = outOfFold.tested.rows.length
  return { population, rows, rate: ranking.rate, optimistic, deciles: decilesOf(ranking), curve, plan }
}
