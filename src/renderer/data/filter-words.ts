import type { Filter, FilterTest } from '#core/explore/filter'
import { quotedList } from '#core/phrases'
import { type ColumnType, formatDate } from '#core/table/table'
import { formatNumber } from '#presentation/numbers'

/** Each test's name, plain and negated. */
export const testWords: Record<FilterTest['kind'], [string, string]> = {
  between: ['is between', 'is not between'],
  among: ['is one of', 'is none of'],
  contains: ['contains', 'does not contain'],
  gap: ['is a gap', 'has a value']
}

export function filterWords({ column, test, negated }: Filter, type: ColumnType | undefined): string {
  const verb = testWords[test.kind][Number(negated)]
  const is = negated ? 'is not' : 'is'
  if (test.kind === 'gap') return `${column} ${verb}`
  if (test.kind === 'contains') return `${column} ${verb} “${test.text}”`
  if (test.kind === 'among')
    return `${column} ${test.levels.length === 1 ? is : verb} ${quotedList(test.levels, 3)}`
  const words = (value: number): string =>
    type === 'date' ? formatDate(value, false) : formatNumber(value, 15)
  const [from, to] = [test.from, test.to].map((end) => (end === null ? null : words(end)))
  if (from === to) return `${column} ${is} ${from}`
  if (from !== null && to !== null) return `${column} ${verb} ${from} and ${to}`
  if (type === 'date') return `${column} ${is} ${from ?? to} or ${from === null ? 'earlier' : 'later'}`
  return `${column} ${is} ${from === null ? 'at most' : 'at least'} ${from ?? to}`
}
