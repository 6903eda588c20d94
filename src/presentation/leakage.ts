import { quotedList } from '#core/phrases'
import type { Leakage } from '#core/relevance/leakage'
import { formatNumber, formatPercent } from './numbers'

export function describeMark({
  cell,
  equal,
  className,
  ownShare,
  otherShare
}: NonNullable<Leakage['mark']>): string {
  const fact =
    cell === null
      ? `: it ${equal ? 'is empty' : 'has a value'}`
      : `: it is other than ${typeof cell === 'number' ? formatNumber(cell) : `“${cell}”`}`
  return `${fact} in ${formatPercent(ownShare, 0)} of the training rows of “${className}”, and in ${formatPercent(otherShare, 0)} of the others`
}

export function describeLeakage({ target, columns, mark }: Leakage): string {
  const how = mark ? describeMark(mark) : ': on its own, it all but settles it'
  const [cause, it] =
    columns.length === 1
      ? [`gives “${target}” away${how}`, 'it is']
      : [`each give “${target}” away`, 'they are']
  return `${quotedList(columns)} ${cause}. If ${it} only known afterwards, or made from the target, the scores flatter the model and it will fail on new rows.`
}
