import { quotedList } from '#core/phrases'
import type { GiveAway } from '#core/relevance/give-away'
import { formatPercent } from './numbers'

export function describeGiveAway({ target, columns, gaps }: GiveAway): string {
  const how = gaps
    ? ` through its gaps: it ${gaps.empty ? 'is empty' : 'has a value'} in ${formatPercent(gaps.ownShare, 0)} of the training rows of “${gaps.className}”, and in ${formatPercent(gaps.otherShare, 0)} of the others`
    : ': on its own, it all but settles it'
  const [cause, it] =
    columns.length === 1
      ? [`gives “${target}” away${how}`, 'it is']
      : [`each give “${target}” away`, 'they are']
  return `${quotedList(columns)} ${cause}. If ${it} only known afterwards, or made from the target, the scores flatter the model and it will fail on new rows.`
}
