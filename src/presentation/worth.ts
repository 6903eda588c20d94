// Sentences and tables about a model's "worth": the expected gain from acting on its top-ranked rows. The "stakes" are
// the user's costs, benefit and capacity, and the "plan" is the recommended number of rows to act on.
import type { Action, ExpectedValue, Plan, Worth } from '#core/evaluate/worth'
import { wilsonInterval } from '#core/numeric/intervals'
import { counted, formatCount } from '#core/phrases'
import type { Stakes } from '#core/settings/settings'
import { ranksByGain, stakeAmounts } from '#core/settings/stakes'
import type { WarningCode } from '#core/warning-codes'
import { formatInterval } from './evaluation'
import { formatNumber, formatPercent } from './numbers'

/** No warning is given if the number of rows that a threshold selects is within this share of the planned number. */
const ROW_COUNT_TOLERANCE = 0.2

/** Rounds an estimate to three significant digits, to avoid false precision. */
function formatAmount(amount: number): string {
  return formatNumber(Number(amount.toPrecision(3)))
}

function formatRows(rows: number): string {
  return rows < 1000 ? formatCount(rows) : formatAmount(rows)
}

/** Returns an action's payoff: its gain or, if no benefit is set, the number of positive rows that it reaches. */
export function payoffOf({ gain, reached }: Action): ExpectedValue {
  return gain ?? reached
}

function formatPayoff(action: Action, value: number): string {
  return action.gain ? formatAmount(value) : formatRows(value)
}

/** Writes the 95% interval of an action's payoff, such as "15,900 to 19,500". */
export function describeInterval(action: Action): string {
  const [low, high] = payoffOf(action).interval
  return `${formatPayoff(action, low)} to ${formatPayoff(action, high)}`
}

export interface WorthTile {
  label: string
  value: string
  context: string
}

function payoffTile(label: string, action: Action): WorthTile {
  return {
    label,
    value: formatPayoff(action, payoffOf(action).value),
    context: `95%: ${describeInterval(action)}`
  }
}

/**
 * Returns tiles for the plan's payoff, the payoff on the held-out rows, and the payoff of the same number of random
 * rows.
 */
export function worthTiles(plan: Plan, positive: string): WorthTile[] {
  const { gain, heldOut } = plan
  const tiles = [payoffTile(gain ? 'Expected gain' : `Rows reached that are “${positive}”`, plan)]
  if (heldOut) tiles.push(payoffTile(`Checked on ${counted(heldOut.testedRows, 'held-out row')}`, heldOut))
  tiles.push({
    label: 'Without the model',
    value: formatPayoff(plan, payoffOf(plan).atRandom),
    context: `${counted(plan.rows, 'row')} taken at random`
  })
  return tiles
}

/** Says how many rows to act on, and the expected result. */
export function describePlan({ rows, reached, gain }: Plan, { population }: Worth, positive: string): string {
  if (rows === 0) return 'Act on no row: even at the top of the ranking, an action costs more than it gains.'
  const forGain = gain ? `, for a net gain of about ${formatAmount(gain.value)}` : ''
  const found = `About ${formatRows(reached.value)} of them are “${positive}”`
  return rows === population
    ? `Act on all ${counted(population, 'row')}${forGain}. That needs no model. ${found}.`
    : `Act on the top ${formatCount(rows)} of ${counted(population, 'row')}${forGain}. ${found}, against ${formatRows(reached.atRandom)} in a random pick.`
}

/** States the assumptions behind the gain. Returns null if no benefit is set, since there is then no gain. */
export function describeStakes(stakes: Stakes, positive: string): string | null {
  const { benefit, cost } = stakeAmounts(stakes)
  if (benefit === null) return null
  const share = stakes.successRate < 1 ? `${formatNumber(100 * stakes.successRate)}% of the` : 'all'
  const sentences = [
    `An action costs ${describeAmount(cost, stakes.costBy)}, and succeeds with ${share} rows that are “${positive}”.`,
    `A success is worth ${describeAmount(benefit, stakes.benefitBy)}.`
  ]
  if (ranksByGain(stakes)) sentences.push('The rows are ranked by their expected gain.')
  return sentences.join(' ')
}

function describeAmount(amount: number, column: string | null): string {
  if (column === null) return formatNumber(amount, 8)
  return amount === 1 ? `the row’s “${column}”` : `${formatNumber(amount, 8)} × “${column}”`
}

/**
 * Returns remarks on the plan's sensitivity: the break-even success rate, and the gain that more capacity would give.
 */
export function planRemarks(plan: Plan, { curve }: Worth, stakes: Stakes): string[] {
  const { benefit, cost } = stakeAmounts(stakes)
  const { rows, reached, gain, bestRows } = plan
  if (!gain || benefit === null || rows === 0) return []
  const remarks: string[] = []
  if (cost > 0 && !ranksByGain(stakes)) {
    const breakEvenRate = (rows * cost) / (reached.value * benefit)
    remarks.push(`It pays as long as the success rate is over ${formatNumber(100 * breakEvenRate, 2)}%.`)
  }
  const peak = curve.find((action) => action.rows === bestRows)
  if (peak?.gain && peak.gain.value > gain.interval[1]) {
    remarks.push(
      `With more capacity, the gain would peak at about ${formatAmount(peak.gain.value)}, near ${formatAmount(peak.rows)} rows.`
    )
  }
  return remarks
}

/**
 * True if the gain's interval includes a loss. Also true if the held-out interval includes a loss and the held-out
 * gain is under half the expected gain.
 */
function mayBeLoss(gain: ExpectedValue, heldOut: ExpectedValue | null): boolean {
  if (gain.interval[0] < 0) return true
  return heldOut !== null && heldOut.interval[0] < 0 && heldOut.value < gain.value / 2
}

/** True if the held-out payoff falls short by more than the two margins of error together. */
function fallsShort(heldOut: ExpectedValue, expected: ExpectedValue): boolean {
  const marginOfError = Math.hypot(expected.value - expected.interval[0], heldOut.interval[1] - heldOut.value)
  return expected.value - heldOut.value > marginOfError
}

export interface WorthWarning {
  code: WarningCode<'decision'>
  message: string
}

/** Lists the reasons to doubt the plan's payoff. */
export function worthWarnings(plan: Plan, { optimistic }: Worth, { successRate }: Stakes): WorthWarning[] {
  const { rows, gain } = plan
  if (rows === 0) return []
  const heldOut = plan.heldOut && payoffOf(plan.heldOut)
  const warnings: WorthWarning[] = []
  if (gain && successRate === 1) {
    warnings.push({
      code: 'every-action-succeeds',
      message: 'This gain assumes that every action succeeds. Enter a realistic success rate.'
    })
  }
  if (gain && mayBeLoss(gain, heldOut)) {
    warnings.push({ code: 'may-not-pay', message: 'The gain is so uncertain that it may be a loss.' })
  }
  if (!heldOut) {
    const weakness = optimistic
      ? 'It is optimistic, since the settings were tuned on the same rows.'
      : 'It comes from the same rows that the plan was chosen on.'
    warnings.push({ code: 'worth-unchecked', message: `No held-out rows check this figure. ${weakness}` })
  } else if (fallsShort(heldOut, payoffOf(plan))) {
    warnings.push({
      code: 'worth-not-confirmed',
      message: 'The held-out rows give clearly less than expected. Go by their figure.'
    })
  }
  return warnings
}

/**
 * Warns if the threshold selects far more or fewer rows than planned. The threshold is chosen on the folds' models, so
 * this can happen in the final model when many rows have similar scores.
 */
export function thresholdWarning({ rows, heldOut }: Plan, { population }: Worth): string | null {
  if (!heldOut || heldOut.rowsAtThreshold === null) return null
  const { rowsAtThreshold, testedRows } = heldOut
  const [low, high] = wilsonInterval(rowsAtThreshold / population, testedRows).map(
    (share) => share * population
  )
  const isBeyondChance = rows < low || rows > high
  const isLarge = Math.abs(rowsAtThreshold - rows) > ROW_COUNT_TOLERANCE * rows
  if (!isBeyondChance || !isLarge) return null
  return `By the held-out rows, the threshold takes about ${counted(rowsAtThreshold, 'row')} and not ${formatCount(rows)}. For a list of just ${formatCount(rows)}, predict the top rows.`
}

/** Says which rows the curve and the deciles come from. */
export function describeWorthBasis({ rows, optimistic }: Worth): string {
  return `Out-of-fold scores of ${counted(rows, 'training row')}${optimistic ? ', which the settings were tuned on' : ''}`
}

export function decileTable({ deciles }: Worth, positive: string): { headings: string[]; rows: string[][] } {
  return {
    headings: ['Decile', `Are “${positive}”`, '95% interval', 'Lift', 'Found so far'],
    rows: deciles.map(({ rate, interval, lift, found }, tenth) => [
      `${tenth + 1}${tenth === 0 ? ' (top)' : ''}`,
      formatPercent(rate),
      formatInterval('accuracy', interval),
      `${lift.toFixed(2)}×`,
      formatPercent(found)
    ])
  }
}
