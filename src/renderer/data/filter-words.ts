import type { Filter, FilterTest } from '#core/explore/filter'
import { quotedList } from '#core/phrases'
import { type ColumnType, formatDate } from '#core/table/table'
import { formatNumber } from '#presentation/numbers'

export const testLabels: Record<FilterTest['kind'], { plain: string; negated: string }> = {
  between: { plain: 'is between', negated: 'is not between' },
  among: { plain: 'is one of', negated: 'is none of' },
  contains: { plain: 'contains', negated: 'does not contain' },
  missing: { plain: 'is missing', negated: 'has a value' }
}

const MAX_NAMED_LEVELS = 3
const ALL_DIGITS = 15

/** Describes a filter as in "age is at least 18". */
export function describeFilter({ column, test, negated }: Filter, type: ColumnType | undefined): string {
  const verb = testLabels[test.kind][negated ? 'negated' : 'plain']
  const is = negated ? 'is not' : 'is'
  if (test.kind === 'missing') return `${column} ${verb}`
  if (test.kind === 'contains') return `${column} ${verb} “${test.text}”`
  if (test.kind === 'among') {
    const levels = quotedList(test.levels, MAX_NAMED_LEVELS)
    return `${column} ${test.levels.length === 1 ? is : verb} ${levels}`
  }

  const isDate = type === 'date'
  const format = (value: number): string =>
    isDate ? formatDate(value, false) : formatNumber(value, ALL_DIGITS)
  const from = test.from === null ? null : format(test.from)
  const to = test.to === null ? null : format(test.to)
  if (from === to) return `${column} ${is} ${from}`
  if (from === null) return isDate ? `${column} ${is} ${to} or earlier` : `${column} ${is} at most ${to}`
  if (to === null) return isDate ? `${column} ${is} ${from} or later` : `${column} ${is} at least ${from}`
  return `${column} ${verb} ${from} and ${to}`
}
