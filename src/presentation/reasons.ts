// The reasons for one row's prediction, in words.
import type { Reason } from '#core/explain/reasons'
import { listed } from '#core/phrases'
import { formatValue } from './predictions'

const MAX_WORDS = 3
/** A word is listed only if its weight is at least this share of the strongest word's weight. */
const MIN_WORD_SHARE = 0.2

const wayWords: Record<NonNullable<Reason['way']>, string> = {
  high: 'high',
  low: 'low',
  rare: 'rare',
  odd: 'odd beside the rest'
}
const dateWords = { ...wayWords, high: 'late', low: 'early' }

/** Names the words that push the score in the same direction as the whole text does. */
function describeText({ feature, part, way, words = [] }: Reason): string {
  const { name } = feature
  if (way === 'rare') return `${name} (rare words)`
  const pushing = words.filter(({ weight }) => weight * part > 0)
  const strongest = pushing
    .filter(({ weight }) => weight / pushing[0].weight >= MIN_WORD_SHARE)
    .slice(0, MAX_WORDS)
  if (strongest.length === 0) return `${name} lacks the usual words`
  return `${name} has ${listed(strongest.map(({ word }) => `“${word}”`))}`
}

function formatFeatureValue({ feature }: Reason, value: string | number): string {
  if (typeof value === 'string') return value
  return formatValue(feature, value)
}

/** Returns a phrase such as "debt = 2.2 (high)", "day = 2016-01-03 (Sunday)" or "note has “refund” and “late”". */
export function describeReason(reason: Reason): string {
  const { feature, value, way, datePart } = reason
  if (value === null) return `${feature.name} is missing`
  if (feature.type === 'text') return describeText(reason)
  const fact = `${feature.name} = ${formatFeatureValue(reason, value)}`
  const remarks = feature.type === 'date' ? dateWords : wayWords
  const remark = datePart ?? (way && remarks[way])
  return remark ? `${fact} (${remark})` : fact
}

export function describeReasons(reasons: Reason[]): string {
  return reasons.length > 0 ? reasons.map(describeReason).join('; ') : 'no single column stands out'
}
