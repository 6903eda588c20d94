// Messages about columns that leak the target.
import { quotedList } from '#core/phrases'
import type { Leakage } from '#core/relevance/leakage'
import { formatNumber, formatPercent } from './numbers'

/** A condition on a column's cells that identifies one class, such as being empty. */
type ClassIndicator = NonNullable<Leakage['mark']>

function describeCondition({ cell, equal }: ClassIndicator): string {
  if (cell === null) return equal ? 'is empty' : 'has a value'
  return typeof cell === 'number' ? `is other than ${formatNumber(cell)}` : `is other than “${cell}”`
}

/** Describes how a column's cells identify one class. The clause starts with a colon, to follow the column's name. */
export function describeMark(mark: ClassIndicator): string {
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
