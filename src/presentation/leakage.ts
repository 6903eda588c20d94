import { quotedList } from '#core/phrases'
import type { Leakage } from '#core/relevance/leakage'
import { formatNumber, formatPercent } from './numbers'

type Mark = NonNullable<Leakage['mark']>

function describeCondition({ cell, equal }: Mark): string {
  if (cell === null) return equal ? 'is empty' : 'has a value'
  return typeof cell === 'number' ? `is other than ${formatNumber(cell)}` : `is other than “${cell}”`
}

/** Says how a column's cells mark one class. The clause starts with a colon, to follow the column's name. */
export function describeMark(mark: Mark): string {
  const inClass = `${formatPercent(mark.shareInClass, 0)} of the training rows of “${mark.className}”`
  return `: it ${describeCondition(mark)} in ${inClass}, and in ${formatPercent(mark.shareInOthers, 0)} of the others`
}

export function describeLeakage({ target, columns, mark }: Leakage): string {
  const names = quotedList(columns)
  const consequence =
    'only known afterwards, or made from the target, the scores flatter the model and it will fail on new rows.'
  if (columns.length !== 1) return `${names} each give “${target}” away. If they are ${consequence}`
  const how = mark ? describeMark(mark) : ': on its own, it predicts the target almost perfectly'
  return `${names} gives “${target}” away${how}. If it is ${consequence}`
}
