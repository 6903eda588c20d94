// How a new file differs from a dataset, in words.
import { counted, formatCount, listed, quoted, quotedList } from '#core/phrases'
import type { Changes, SomeLevels } from '#core/update/changes'
import type { UpdateMode, UpdateWarning } from '#core/update/modes'
import type { RowChanges } from '#core/update/row-changes'
import type { OldAndNewComparison } from '#core/update/unseen-rows'

const some = ({ names, count }: SomeLevels): string => listed(names.map(quoted), count)

export function describeRowChanges({ before, after, same, altered }: RowChanges): string {
  const sizes = `The file has ${counted(after, 'row')}, and the dataset ${formatCount(before)}.`
  if (same === null) return `${sizes} Their columns are too few to tell whether a row is in both.`
  const fresh = after - same - (altered?.count ?? 0)
  const are = (count: number): string => (count === 1 ? 'is' : 'are')
  const parts = [
    fresh > 0 && `${fresh === after ? 'all' : formatCount(fresh)} ${are(fresh)} new`,
    same > 0 && `${same === after ? 'all' : formatCount(same)} ${are(same)} in the dataset already`,
    altered &&
      `${formatCount(altered.count)} ${altered.count === 1 ? 'has' : 'have'} a known ${quoted(altered.column)} with other values in ${quotedList(altered.changedColumns, 3)}`
  ]
  return `${sizes} Of the file’s, ${listed(parts.filter((part) => typeof part === 'string'))}.`
}

/** Why no way of updating has been chosen for the user. */
export function describeUpdateWarning(warning: UpdateWarning, changes: Changes): string {
  const { rows, sharedColumnCount, missingColumns } = changes
  switch (warning) {
    case 'other-table': {
      const shared = sharedColumnCount === 0 ? 'none' : `only ${formatCount(sharedColumnCount)}`
      const all = counted(sharedColumnCount + missingColumns.length, 'column')
      return `This file does not look like this dataset’s: it has ${shared} of the dataset’s ${all}. Check that it is the right file. If the columns were renamed, pair them below.`
    }
    case 'already-added':
      return `This file seems to have been added already: the dataset has all of its rows${rows.same === null ? ', in the same order' : ''}.`
    case 'unclear-changes':
      return 'Margin cannot tell whether the rows with other values are corrections or further records. Choose what to do with them.'
  }
}

export interface ModeDescription {
  mode: UpdateMode
  label: string
  /** What it does to the rows, with counts. */
  effect: string
}

/** The ways of updating that apply to this file. */
export function describeUpdateModes({ before, after, same, altered }: RowChanges): ModeDescription[] {
  const unknown = after - (same ?? 0)
  const corrected = altered?.count ?? 0
  const leaves = (count: number): string => `The dataset will have ${counted(count, 'row')}.`
  const modes: ModeDescription[] = []
  if (altered) {
    const fresh = unknown - corrected
    const adds = fresh > 0 ? `adds ${formatCount(fresh)}` : 'adds none'
    modes.push({
      mode: 'merge',
      label: 'Correct the known rows and add the new ones',
      effect: `Overwrites ${counted(corrected, 'row')} with the file’s values, and ${adds}. ${leaves(before + fresh)}`
    })
  }
  const twice = altered
    ? ` ${counted(corrected, 'value')} of ${quoted(altered.column)} will be there twice.`
    : ''
  modes.push({
    mode: 'add',
    label: 'Add its rows',
    effect:
      unknown === 0
        ? 'There are no rows to add.'
        : `Keeps the dataset’s ${counted(before, 'row')}, and adds ${formatCount(unknown)}.${twice} ${leaves(before + unknown)}`
  })
  const removed = before - (same ?? 0) - corrected
  const removes =
    removed === before
      ? `Removes all of the dataset’s ${counted(before, 'row')}`
      : `Removes ${removed === 0 ? 'none' : formatCount(removed)} of the dataset’s ${counted(before, 'row')}`
  const overwrites = altered ? ` overwrites ${formatCount(corrected)},` : ''
  modes.push({
    mode: 'replace',
    label: 'Replace the rows',
    effect: `${removes},${overwrites} and keeps only what the file has. ${leaves(after)}`
  })
  return modes
}

export function describeLevelChanges({ added, gone }: Changes['levels'][number]): string {
  return [added.count > 0 && `new: ${some(added)}`, gone.count > 0 && `not in the file: ${some(gone)}`]
    .filter(Boolean)
    .join('; ')
}

/** Which rows two models were compared on. A is the older, and B the newer. */
export function describeOldAndNew({ testSet, testedRows, rows, by }: OldAndNewComparison): string {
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
