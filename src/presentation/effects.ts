// Puts a feature's effect into words.
import { directionOf } from '#core/explain/effect-direction'
import { type Effect, spanOf } from '#core/explain/effects'
import { listed } from '#core/phrases'
import { formatClock } from '#core/table/clock'
import { formatDate } from '#core/table/table'
import { formatNumber, formatPercent } from './numbers'

/**
 * A feature's proxies are mentioned only if its effect in the model is at most this share of its effect in the data.
 */
const MAX_KEPT_SHARE = 0.5
/** If a line's shares span less than this, the percentages get one decimal place. */
const NARROW_SPAN = 0.05

/** Names an effect, such as "tenure" or "date (weekday)". */
export const effectName = ({ feature, datePart }: Effect): string =>
  datePart ? `${feature.name} (${datePart})` : feature.name

/** Names what an effect's line measures, such as "chance of churn = Yes" or "predicted price". */
export function effectSubject({ measure, target, lines }: Effect, line = lines[0]): string {
  if (measure === 'value') return `predicted ${target}`
  return measure === 'share' ? `share predicted as ${line.label}` : `chance of ${target} = ${line.label}`
}

/** Writes one of the feature's values. */
export function formatFeatureValue({ feature }: Effect, value: number | string): string {
  if (typeof value === 'string') return value
  if (feature.clock) return formatClock(Math.round(value * 60) / 60, 'minutes')
  return feature.type === 'date' ? formatDate(value, false) : formatNumber(value)
}

/** Writes a prediction or an actual mean, with enough digits to tell the line's ends apart. */
export function formatOutcome(
  { measure, lines }: Effect,
  outcome: number,
  line = lines[0].predicted
): string {
  const span = spanOf(line)
  if (measure !== 'value') return formatPercent(outcome, span < NARROW_SPAN ? 1 : 0)
  const neededDigits = 2 + Math.floor(Math.log10(Math.abs(outcome) / span || 1))
  const digits = Math.max(3, Math.min(8, neededDigits))
  return formatNumber(Number(outcome.toPrecision(digits)), 8)
}

/** Writes a value with its preposition: "for monthly", "on 2024-03-28" or "at 72". */
function valuePhrase(effect: Effect, index: number): string {
  const value = effect.values[index]
  if (typeof value === 'string') return `for ${value}`
  return `${effect.feature.type === 'date' ? 'on' : 'at'} ${formatFeatureValue(effect, value)}`
}

/**
 * Says which way and how far `effectSubject` moves, in a phrase that can follow it:
 * "falls as tenure grows, from 45% at 1 to 12% at 72", or "is highest for Month-to-month (34%), lowest for Two year
 * (12%)".
 */
export function describeDirection(effect: Effect): string {
  const { shape, lowest, highest } = directionOf(effect)
  const { predicted } = effect.lines[0]
  const low = formatOutcome(effect, predicted[lowest])
  const high = formatOutcome(effect, predicted[highest])
  const whereLow = valuePhrase(effect, lowest)
  const whereHigh = valuePhrase(effect, highest)
  const along = effect.feature.type === 'date' ? 'over time' : `as ${effect.feature.name} grows`
  const extremes = `highest ${whereHigh} (${high}), lowest ${whereLow} (${low})`
  const phrases: Record<typeof shape, string> = {
    flat: 'hardly moves',
    levels: `is ${extremes}`,
    rises: `rises ${along}, from ${low} ${whereLow} to ${high} ${whereHigh}`,
    falls: `falls ${along}, from ${high} ${whereHigh} to ${low} ${whereLow}`,
    peaks: `rises, then falls: ${extremes}`,
    dips: `falls, then rises: ${extremes}`,
    wavers: `goes up and down: ${extremes}`
  }
  return phrases[shape]
}

/**
 * Explains that the model barely uses a feature because other features hold the same information. Returns null if this
 * does not apply.
 */
export function describeProxies(effect: Effect): string | null {
  const { proxies } = effect
  if (proxies.length === 0) return null
  const [line] = effect.lines
  const { predicted, actual } = line
  // Find the values at which the actual mean is lowest and highest.
  const { lowest, highest } = directionOf({ ...effect, lines: [{ ...line, predicted: actual }] })
  const actualRise = actual[highest] - actual[lowest]
  const predictedRise = predicted[highest] - predicted[lowest]
  if (predictedRise > MAX_KEPT_SHARE * actualRise) return null

  const describeActual = (index: number): string =>
    `${formatOutcome(effect, actual[index], actual)} ${valuePhrase(effect, index)}`
  const standIn = proxies.length > 1 ? 'say much the same, and stand in' : 'says much the same, and stands in'
  return `In the data it makes more difference: ${describeActual(highest)}, against ${describeActual(lowest)}. But ${listed(proxies)} ${standIn} for it.`
}
