// What it is worth to act on the rows that a two-class model ranks highest.
import { type Interval, wilsonInterval } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import { hasStakes, type Stakes } from '../settings/settings'
import { relabelAtThreshold } from '../tasks/test-predictions'
import type { Work } from '../work'
import { Ranking, type TestRanking } from './ranking'

/** The gain curve has a point at each of these shares of the rows. They crowd at the top, since a rare class lies there. */
const CURVE_SHARES = [0.002, 0.005, 0.01, 0.03, ...Array.from({ length: 50 }, (_, at) => (at + 1) / 50)]
const DECILES = 10

/** An expected value, beside what as many rows taken at random would give. */
export interface ExpectedValue {
  value: number
  interval: Interval
  atRandom: number
}

/** Acting on so many rows of the population, from the top of its ranking. */
export interface Action {
  rows: number
  /** So many of them are of the positive class. */
  reached: ExpectedValue
  /** The gain is the successes times their benefit, less the cost of all actions. It is null without a benefit. */
  gain: ExpectedValue | null
}

/** The action that Margin recommends. */
export interface Plan extends Action {
  /** So many rows would gain most, whatever the capacity. It is null without a benefit. */
  bestRows: number | null
  /** This threshold calls about the planned share of the rows positive. It is null for none or all, or if ties prevent it. */
  threshold: number | null
  /** This is the same action, estimated from the held-out rows. They also say how many rows the threshold would take. */
  heldOut: (Action & { testedRows: number; rowsAtThreshold: number | null }) | null
}

export interface Decile {
  /** This is the positive class's share of this tenth of the ranking. */
  rate: number
  interval: Interval
  /** The lift is that rate, divided by the class's share of all rows. */
  lift: number
  /** This share of the positive rows lies in this tenth or above it. */
  found: number
}

/** This is plain JSON, which docs/reference/json.md describes. */
export interface Worth {
  population: number
  /** It rests on so many out-of-fold rows, of which the share `rate` is positive. */
  rows: number
  rate: number
  /** This is true if the settings were tuned on those rows. */
  optimistic: boolean
  deciles: Decile[]
  curve: Action[]
  /** This is null if the stakes have neither a benefit nor a capacity. */
  plan: Plan | null
}

function estimateAction(ranking: Ranking, rows: number, population: number, stakes: Stakes): Action {
  const share = rows / population
  const [low, high] = rows > 0 ? ranking.precisionInterval(share) : [0, 0]
  const reached: ExpectedValue = {
    value: population * ranking.hitsIn(share),
    interval: [rows * low, rows * high],
    atRandom: rows * ranking.positiveRate
  }
  const { benefit, successRate, actionCost } = stakes
  if (benefit === null) return { rows, reached, gain: null }
  const gainOf = (positives: number): number => positives * successRate * benefit - rows * actionCost
  const gain: ExpectedValue = {
    value: gainOf(reached.value),
    interval: [gainOf(reached.interval[0]), gainOf(reached.interval[1])],
    atRandom: gainOf(reached.atRandom)
  }
  return { rows, reached, gain }
}

function decilesOf(ranking: Ranking): Decile[] {
  return Array.from({ length: DECILES }, (_, decile) => {
    const hitsAbove = ranking.hitsIn(decile / DECILES)
    const hits = ranking.hitsIn((decile + 1) / DECILES)
    // Rounding keeps the subtraction's error from pushing the rate past 0 or 1.
    const rate = Number((DECILES * (hits - hitsAbove)).toFixed(12))
    return {
      rate,
      interval: wilsonInterval(rate, ranking.effectiveRows / DECILES),
      lift: rate / ranking.positiveRate,
      found: hits / ranking.positiveRate
    }
  })
}

/** Plans for as many rows as gain most, within the capacity. Without a benefit, it plans for the whole capacity. */
function chooseRowCount(
  ranking: Ranking,
  population: number,
  stakes: Stakes
): Pick<Plan, 'rows' | 'bestRows'> {
  const { benefit, successRate, actionCost, capacity } = stakes
  const limit = Math.min(population, capacity ?? population)
  if (benefit === null) return { rows: limit, bestRows: null }
  const reward = benefit * successRate
  const bestRows = Math.round(population * ranking.bestShare(reward, actionCost))
  const rows = Math.min(limit, bestRows)
  const pays = reward * population * ranking.hitsIn(rows / population) > actionCost * rows
  return { rows: pays ? rows : 0, bestRows }
}

export interface WorthRequest {
  stakes: Stakes
  /** The table's rows are the population, unless the stakes name another. */
  tableRows: number
  /** The plan is chosen on these rows. */
  outOfFold: TestRanking
  optimistic: boolean
  /** These rows only check the plan. */
  heldOut: TestRanking | null
  /** This is true if the out-of-fold predictions and the model's threshold are both scores, or both probabilities. */
  sameScale: boolean
}

function makePlan(ranking: Ranking, population: number, request: WorthRequest): Plan {
  const { stakes, heldOut, sameScale } = request
  const { rows, bestRows } = chooseRowCount(ranking, population, stakes)
  const threshold = sameScale && rows > 0 ? ranking.thresholdAt(rows / population) : null
  const plan: Plan = {
    ...estimateAction(ranking, rows, population, stakes),
    bestRows,
    threshold,
    heldOut: null
  }
  if (!heldOut || rows === 0) return plan

  const heldOutRanking = Ranking.from(heldOut)
  if (!heldOutRanking) return plan
  const { tested } = heldOut
  const rowsAtThreshold =
    threshold === null
      ? null
      : population * meanOf(relabelAtThreshold(tested, threshold).labels, tested.weights)
  const action = estimateAction(heldOutRanking, rows, population, stakes)
  return { ...plan, heldOut: { ...action, testedRows: tested.rows.length, rowsAtThreshold } }
}

/** Returns null unless the out-of-fold rows hold both classes. */
export async function worthOf(request: WorthRequest, work: Work): Promise<Worth | null> {
  const { stakes, outOfFold, optimistic } = request
  const ranking = Ranking.from(outOfFold)
  if (!ranking) return null
  const population = stakes.population ?? request.tableRows
  const plan = hasStakes(stakes) ? makePlan(ranking, population, request) : null
  const curveRows = CURVE_SHARES.map((share) => Math.round(share * population))
  const rowCounts = new Set([0, plan?.rows ?? 0, plan?.bestRows ?? 0, ...curveRows])
  const curve: Action[] = []
  for (const rows of [...rowCounts].sort((a, b) => a - b)) {
    work.report({ message: 'Estimating the gain', fraction: curve.length / rowCounts.size })
    await work.checkpoint()
    curve.push(estimateAction(ranking, rows, population, stakes))
  }
  const rows = outOfFold.tested.rows.length
  return {
    population,
    rows,
    rate: ranking.positiveRate,
    optimistic,
    deciles: decilesOf(ranking),
    curve,
    plan
  }
}
