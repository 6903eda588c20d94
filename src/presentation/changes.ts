// How a new file differs from a dataset, in words.
import { counted, formatCount, listed, quoted } from '#core/phrases'
import type { Changes, SomeLevels } from '#core/update/changes'
import type { Succession } from '#core/update/unseen-rows'

const some = ({ names, count }: SomeLevels): string => listed(names.map(quoted), count)

export function describeRowChanges({ before, after, same, altered }: Changes['rows']): string {
  const sizes = `The file has ${counted(after, 'row')}, and the dataset ${formatCount(before)}.`
  if (same === null) return `${sizes} Their columns are too few to tell whether a row is in both.`
  const fresh = after - same - (altered?.count ?? 0)
  const are = (count: number): string => (count === 1 ? 'is' : 'are')
  const parts = [
    fresh > 0 && `${fresh === after ? 'all' : formatCount(fresh)} ${are(fresh)} new`,
    same > 0 && `${same === after ? 'all' : formatCount(same)} ${are(same)} in the dataset already`,
    altered &&
      `${formatCount(altered.count)} ${altered.count === 1 ? 'has' : 'have'} a known ${quoted(altered.column)} with other values`
  ]
  return `${sizes} Of the file’s, ${listed(parts.filter((part) => typeof part === 'string'))}.`
}

export function describeLevelChanges({ added, gone }: Changes['levels'][number]): string {
  return [added.count > 0 && `new: ${some(added)}`, gone.count > 0 && `not in the file: ${some(gone)}`]
    .filter(Boolean)
    .join('; ')
}

/** Which rows two models were compared on. A is the older, and B the newer. */
export function describeSuccession({ testSet, testedRows, rows, by }: Succession): string {
  const tested =
    testSet === 'holdout'
      ? counted(testedRows, 'held-out row')
      : `${counted(testedRows, 'row')}, each predicted out of fold`
  const learnt = testedRows - rows.length
  const how = `the same cells${by.map((name) => ` or the same ${quoted(name)}`).join('')}`
  return learnt === 0
    ? `Tested on B’s ${tested}. None of A’s training rows has ${how}.`
    : `Tested on ${formatCount(rows.length)} of B’s ${tested}. A has learnt from the other ${formatCount(learnt)}: one of its training rows has ${how}.`
}
