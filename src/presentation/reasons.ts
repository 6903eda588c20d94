import type { Reason } from '#core/explain/reasons'
import { listed } from '#core/phrases'
import { formatDate } from '#core/table/table'
import { formatNumber } from './numbers'

const MOST_WORDS = 3
/** Of the strongest word's part. */
const LEAST_WORD = 0.2

const wayWords: Record<NonNullable<Reason['way']>, string> = {
  high: 'high',
  low: 'low',
  rare: 'rare',
  odd: 'odd beside the rest'
}
const dateWords = { ...wayWords, high: 'late', low: 'early' }

/** By the words that push the way that the whole text does. */
function describeText({ feature: { name }, part, way, words = [] }: Reason): string {
  if (way === 'rare') return `${name} (rare words)`
  const pushing = words.filter(({ weight }) => weight * part > 0)
  const strongest = pushing
    .filter(({ weight }) => weight / pushing[0].weight >= LEAST_WORD)
    .slice(0, MOST_WORDS)
  if (strongest.length === 0) return `${name} lacks the usual words`
  return `${name} has ${listed(strongest.map(({ word }) => `“${word}”`))}`
}

/** "plan = monthly", "debt = 2.2 (high)", "day = 2016-01-03 (Sunday)", "note has “refund” and “late”". */
export function describeReason(reason: Reason): string {
  const { feature, value, way, datePart } = reason
  if (value === null) return `${feature.name} is a gap`
  if (feature.type === 'text') return describeText(reason)
  const isDate = feature.type === 'date'
  const written =
    typeof value === 'string' ? value : isDate ? formatDate(value, !!feature.hasTime) : formatNumber(value, 6)
  const remark = datePart ?? (way && (isDate ? dateWords : wayWords)[way])
  return `${feature.name} = ${written}${remark ? ` (${remark})` : ''}`
}

export const describeReasons = (reasons: Reason[]): string =>
  reasons.map(describeReason).join('; ') || 'no one column'
