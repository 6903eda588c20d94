// Estimates a two-class model's "worth": the expected gain from acting on the rows that it ranks highest. The "stakes"
// are the settings for that estimate, such as the benefit of a success, the cost of an action and the capacity.
import { type Interval, wilsonInterval } from '../numeric/intervals'
import { meanOf } from '../numeric/statistics'
import { hasStakes, type Stakes } from '../settings/settings'
import { ranksByGain } from '../settings/stakes'
import { relabelAtThreshold } from '../tasks/test-predictions'
import type { Work } from '../work'
import { Ranking, type TestRanking } from './ranking'

/** The shares of the rows at which the gain curve has a point. They are denser near 0, where a rare class is found. */
const CURVE_SHARES = [0.002, 0.005, 0.01, 0.03, ...Array.from({ length: 50 }, (_, at) => (at + 1) / 50)]
const DECILES = 10

/** An expected value. `atRandom` is the value for the same number of rows chosen at random. */
export interface ExpectedValue {
  value: number
  interval: Interval
  atRandom: number
}

/** The expected outcome of acting on the top `rows` rows of the population. */
export interface Action {
  rows: number
  /** The number of positive rows among them. */
  reached: ExpectedValue
  /** Successes × benefit − the cost of all actions. Null if no benefit is set. */
  gain: ExpectedValue | null
}

/** The action that Margin recommends. */
export interface Plan extends Action {
  /** The number of rows with the greatest gain, ignoring the capacity. Null if no benefit is set. */
  bestRows: number | null
  /**
   * A threshold that labels about the planned share of the rows as positive. Null if the plan takes no rows or all
   * rows, or if tied scores prevent it.
   */
  threshold: number | null
  /** The same action, estimated from the holdout. `rowsAtThreshold` estimates how many rows the threshold selects. */
  heldOut: (Action & { testedRows: number; rowsAtThreshold: number | null }) | null
}

export interface Decile {
  /** The positive class's share of this tenth of the ranking. */
  rate: number
  interval: Interval
  /** `rate` divided by the positive class's share of all rows. */
  lift: number
  /** The share of all positive rows that are in this tenth or a higher one. */
  found: number
}

/** The gain curve, the lift by decile and the recommended action. docs/reference/json.md describes the fields. */
export interface Worth {
  population: number
  /** The number of out-of-fold rows behind the estimate. `rate` is the share of them that are positive. */
  rows: number
  rate: number
  /** True if the settings were tuned on the same rows. */
  optimistic: boolean
  deciles: Decile[]
  curve: Action[]
  /** Null if neither a benefit nor a capacity is set. */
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
  const perRow = ranking.gainIn(share)
  if (perRow) {
    const interval = perRow.interval.map((end) => population * end) as Interval
    return {
      rows,
      reached,
      gain: { value: population * perRow.value, interval, atRandom: population * perRow.atRandom }
    }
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

/**
 * Chooses the number of rows with the greatest gain, up to the capacity. Without a benefit, uses the whole capacity.
 */
function chooseRowCount(
  ranking: Ranking,
  population: number,
  stakes: Stakes
): Pick<Plan, 'rows' | 'bestRows'> {
  const { benefit, successRate, actionCost, capacity } = stakes
  const limit = Math.min(population, capacity ?? population)
  if (ranksByGain(stakes)) {
    const paying = Math.round(population * ranking.shareAboveZero)
    return { rows: Math.min(limit, paying), bestRows: paying }
  }
  if (benefit === null) return { rows: limit, bestRows: null }
  const reward = benefit * successRate
  const bestRows = Math.round(population * ranking.bestShare(reward, actionCost))
  const rows = Math.min(limit, bestRows)
  const pays = reward * population * ranking.hitsIn(rows / population) > actionCost * rows
  return { rows: pays ? rows : 0, bestRows }
}

export interface WorthRequest {
  stakes: Stakes
  /** The table's row count, which is the default for `stakes.population`. */
  tableRows: number
  /** The predictions that the plan is chosen on. */
  outOfFold: TestRanking
  optimistic: boolean
  /** Independent predictions, used only to check the plan. */
  heldOut: TestRanking | null
  /** True if the out-of-fold predictions and the model's threshold are both scores, or both probabilities. */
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

/** Returns null unless the out-of-fold rows contain both classes. */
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
