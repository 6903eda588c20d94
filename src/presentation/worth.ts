// "What is it worth?"
import type { Action, Expected, Plan, Worth } from '#core/evaluate/worth'
import { wilson } from '#core/numeric/intervals'
import { counted, formatCount } from '#core/phrases'
import type { Stakes } from '#core/settings/settings'
import { formatInterval } from './evaluation'
import { formatNumber, formatPercent } from './numbers'

/** A threshold may take this share more or fewer rows than planned without a warning. */
const ASTRAY = 0.2

/** An estimate has three digits at most, so that it claims no more than is known. */
function formatAmount(amount: number): string {
  return formatNumber(Number(amount.toPrecision(3)))
}

const formatRows = (rows: number): string => (rows < 1000 ? formatCount(rows) : formatAmount(rows))

/** "15,900 to 19,500": of the gain if there is one, else of the positive rows reached. */
export function describeRange({ gain, reached }: Action): string {
  return (gain ? gain.interval.map(formatAmount) : reached.interval.map(formatRows)).join(' to ')
}

/** What an action is judged by: its gain or, until a success has a worth, the positive rows that it reaches. */
export const measureOf = ({ gain, reached }: Action): Expected => gain ?? reached

export function measureTitle({ gain }: Action, positive: string): string {
  return gain ? 'Expected gain' : `Rows reached that are “${positive}”`
}

const formatMeasure = (action: Action, value: number): string =>
  (action.gain ? formatAmount : formatRows)(value)

export interface WorthTile {
  label: string
  value: string
  context: string
}

/** The plan's figure, its check, and that of rows taken at random. */
export function worthTiles(plan: Plan, positive: string): WorthTile[] {
  const { heldOut } = plan
  const tile = (label: string, action: Action): WorthTile => ({
    label,
    value: formatMeasure(action, measureOf(action).value),
    context: `95%: ${describeRange(action)}`
  })
  return [
    tile(measureTitle(plan, positive), plan),
    ...(heldOut ? [tile(`Checked on ${counted(heldOut.testedRows, 'held-out row')}`, heldOut)] : []),
    {
      label: 'Without the model',
      value: formatMeasure(plan, measureOf(plan).atRandom),
      context: `${counted(plan.rows, 'row')} taken at random`
    }
  ]
}

/** What to do, and what comes of it. */
export function describePlan({ rows, reached, gain }: Plan, { population }: Worth, positive: string): string {
  if (rows === 0) return 'Act on no row: even at the top of the ranking, an action costs more than it gains.'
  const gaining = gain ? `, for a net gain of about ${formatAmount(gain.value)}` : ''
  const found = `About ${formatRows(reached.value)} of them are “${positive}”`
  return rows === population
    ? `Act on all ${counted(population, 'row')}${gaining}. That needs no model. ${found}.`
    : `Act on the top ${formatCount(rows)} of ${counted(population, 'row')}${gaining}. ${found}, against ${formatRows(reached.atRandom)} in a random pick.`
}

/** What the gain takes as given. Null without one. */
export function describeStakes(
  { actionCost, benefit, successRate }: Stakes,
  positive: string
): string | null {
  if (benefit === null) return null
  const succeeds = successRate < 1 ? `${formatNumber(100 * successRate)}% of the` : 'all'
  return `An action costs ${formatNumber(actionCost, 8)}, and succeeds with ${succeeds} rows that are “${positive}”. A success is worth ${formatNumber(benefit, 8)}.`
}

/** How the plan stands with other stakes: the least success rate that pays, and what more capacity would bring. */
export function planRemarks(plan: Plan, { curve }: Worth, { actionCost, benefit }: Stakes): string[] {
  const { rows, reached, gain, bestRows } = plan
  if (!gain || benefit === null || rows === 0) return []
  const breakEven = (rows * actionCost) / (reached.value * benefit)
  const best = curve.find((action) => action.rows === bestRows)?.gain
  const remarks = [
    actionCost > 0 && `It pays as long as the success rate is over ${formatNumber(100 * breakEven, 2)}%.`,
    best &&
      best.value > gain.interval[1] &&
      `With more capacity, the gain would peak at about ${formatAmount(best.value)}, near ${formatAmount(bestRows ?? 0)} rows.`
  ]
  return remarks.filter((remark) => typeof remark === 'string')
}

/** What is known against the plan's figure. */
export function worthWarnings(
  plan: Plan,
  { optimistic }: Worth,
  { successRate }: Stakes
): { code: string; message: string }[] {
  const { rows, gain, heldOut } = plan
  if (rows === 0) return []
  const expected = measureOf(plan)
  const checked = heldOut && measureOf(heldOut)
  const warnings = {
    'every-action-succeeds':
      gain &&
      successRate === 1 &&
      'The gain takes every action as a success, which few are. It needs a true success rate.',
    'may-not-pay':
      gain &&
      (gain.interval[0] < 0 || (checked && checked.interval[0] < 0 && checked.value < gain.value / 2)) &&
      'The gain is so uncertain that it may be a loss.',
    'worth-not-confirmed':
      checked &&
      expected.value - checked.value >
        Math.hypot(expected.value - expected.interval[0], checked.interval[1] - checked.value) &&
      'The held-out rows give clearly less than expected. Go by their figure.',
    'worth-unchecked':
      !heldOut &&
      `No held-out rows check this figure, and it is ${optimistic ? 'optimistic, since the settings were tuned on its rows' : 'from the rows that the plan was chosen on'}.`
  }
  return Object.entries(warnings).flatMap(([code, message]) => (message ? [{ code, message }] : []))
}

/** Where many rows score nearly alike, a cut that suits the folds' models can take far more or fewer of the final one's. */
export function thresholdWarning({ rows, heldOut }: Plan, { population }: Worth): string | null {
  if (!heldOut || heldOut.rowsAtThreshold === null) return null
  const { rowsAtThreshold: taken, testedRows } = heldOut
  const [low, high] = wilson(taken / population, testedRows).map((share) => share * population)
  return (rows < low || rows > high) && Math.abs(taken - rows) > ASTRAY * rows
    ? `By the held-out rows, the threshold takes about ${counted(taken, 'row')} and not ${formatCount(rows)}. For a list of just ${formatCount(rows)}, predict the top rows.`
    : null
}

/** Up to where the loss dwarfs the best gain, which a chart of it all would flatten. */
export function chartedCurve({ curve, plan }: Worth): Action[] {
  const gains = curve.map(({ gain }) => gain?.value ?? 0)
  const best = Math.max(...gains)
  const last = gains.findLastIndex((gain) => gain >= -2 * best)
  return plan && plan.rows > 0 ? curve.slice(0, last + 2) : curve
}

/** Which rows the curve and the deciles are from. */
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
