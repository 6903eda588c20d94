// A feature's effect in words.
import { directionOf, type Effect, spanOf } from '#core/explain/effects'
import { listed } from '#core/phrases'
import { formatDate } from '#core/table/table'
import { formatNumber, formatPercent } from './numbers'

/** The model must make this much less of a feature than its rows show, before its being covered for is worth saying. */
const COVERED_SHARE = 0.5

/** "tenure", "date (weekday)". */
export const effectName = ({ feature, datePart }: Effect): string =>
  datePart ? `${feature.name} (${datePart})` : feature.name

/** "chance of churn = Yes", "predicted price". */
export function effectSubject({ measure, target, lines }: Effect, line = lines[0]): string {
  if (measure === 'value') return `predicted ${target}`
  return measure === 'share' ? `share predicted as ${line.label}` : `chance of ${target} = ${line.label}`
}

export function effectValue({ feature }: Effect, value: number | string): string {
  if (typeof value === 'string') return value
  return feature.type === 'date' ? formatDate(value, false) : formatNumber(value)
}

/** A prediction or an actual mean, with the digits that tell a line's ends apart. */
export function formatOutcome(
  { measure, lines }: Effect,
  outcome: number,
  line = lines[0].predicted
): string {
  const span = spanOf(line)
  if (measure !== 'value') return formatPercent(outcome, span < 0.05 ? 1 : 0)
  const digits = 2 + Math.floor(Math.log10(Math.abs(outcome) / span || 1))
  return formatNumber(Number(outcome.toPrecision(Math.max(3, Math.min(8, digits)))), 8)
}

/**
 * Which way and how far `effectSubject` moves,, in a phrase that can follow it:
 * "falls as tenure grows, from 45% at 1 to 12% at 72", "is highest for Month-to-month (34%), lowest for Two year (12%)".
 */
export function describeDirection(effect: Effect): string {
  const { shape, lowest, highest } = directionOf(effect)
  const { values, feature } = effect
  const { predicted } = effect.lines[0]
  const outcome = (at: number): string => formatOutcome(effect, predicted[at])
  const value = (at: number): string => effectValue(effect, values[at])
  const at = feature.type === 'date' ? 'on' : 'at'
  const place = (point: number): string => `${outcome(point)} ${at} ${value(point)}`
  const along = feature.type === 'date' ? 'over time' : `as ${feature.name} grows`
  const extremes = (word: string): string =>
    `highest ${word} ${value(highest)} (${outcome(highest)}), lowest ${word} ${value(lowest)} (${outcome(lowest)})`
  const phrases: Record<typeof shape, string> = {
    flat: 'hardly moves',
    levels: `is ${extremes(typeof values[0] === 'string' ? 'for' : at)}`,
    rises: `rises ${along}, from ${place(lowest)} to ${place(highest)}`,
    falls: `falls ${along}, from ${place(highest)} to ${place(lowest)}`,
    peaks: `rises, then falls: ${extremes(at)}`,
    dips: `falls, then rises: ${extremes(at)}`,
    wavers: `goes up and down: ${extremes(at)}`
  }
  return phrases[shape]
}

/** Null unless other features hold much of what this one says, and the model makes less of it for that. */
export function describeCover(effect: Effect): string | null {
  const { coveredBy, values } = effect
  const { predicted, actual } = effect.lines[0]
  const { lowest, highest } = directionOf({ ...effect, lines: [{ ...effect.lines[0], predicted: actual }] })
  const [own, kept] = [actual, predicted].map((line) => line[highest] - line[lowest])
  if (coveredBy.length === 0 || kept > COVERED_SHARE * own) return null
  const word = typeof values[0] === 'string' ? 'for' : effect.feature.type === 'date' ? 'on' : 'at'
  const [high, low] = [highest, lowest].map(
    (at) => `${formatOutcome(effect, actual[at], actual)} ${word} ${effectValue(effect, values[at])}`
  )
  const [say, cover] = coveredBy.length > 1 ? ['say', 'cover'] : ['says', 'covers']
  return `In the data it makes more difference: ${high}, against ${low}. But ${listed(coveredBy)} ${say} much the same, and ${cover} for it.`
}
