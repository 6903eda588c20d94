// Builds the messages that say how a new file differs from a dataset.
import { counted, formatCount, listed, quoted, quotedList } from '#core/phrases'
import type { Changes, LevelChanges, LevelExamples } from '#core/update/changes'
import type { UpdateMode, UpdateWarning } from '#core/update/modes'
import type { RowChanges } from '#core/update/row-changes'
import type { OldAndNewComparison } from '#core/update/training-overlap'

const MAX_NAMED_COLUMNS = 3

export function describeRowChanges({ before, after, alreadyPresent, altered }: RowChanges): string {
  const sizes = `The file has ${counted(after, 'row')}, and the dataset has ${formatCount(before)}.`
  if (alreadyPresent === null) return `${sizes} They share too few columns to tell whether a row is in both.`

  const rowsAre = (count: number): string => {
    const subject = count === after && count > 1 ? 'all' : formatCount(count)
    return `${subject} ${count === 1 ? 'is' : 'are'}`
  }
  const newCount = after - alreadyPresent - (altered?.count ?? 0)
  const parts: string[] = []
  if (newCount > 0) parts.push(`${rowsAre(newCount)} new`)
  if (alreadyPresent > 0) parts.push(`${rowsAre(alreadyPresent)} in the dataset already`)
  if (altered) {
    const rowsHave = counted(altered.count, 'has', 'have')
    const changedColumns = quotedList(altered.changedColumns, MAX_NAMED_COLUMNS)
    parts.push(`${rowsHave} a known ${quoted(altered.column)} but different values in ${changedColumns}`)
  }
  return `${sizes} Of the file’s rows, ${listed(parts)}.`
}

/** Says why Margin has not chosen a way of updating for the user. */
export function describeUpdateWarning(warning: UpdateWarning, changes: Changes): string {
  const { rows, sharedColumnCount, missingColumns } = changes
  switch (warning) {
    case 'other-table': {
      const shared = sharedColumnCount === 0 ? 'none' : `only ${formatCount(sharedColumnCount)}`
      const all = counted(sharedColumnCount + missingColumns.length, 'column')
      return `This file does not look like this dataset’s: it has ${shared} of the dataset’s ${all}. Check that it is the right file. If the columns were renamed, pair them below.`
    }
    case 'already-added': {
      const order = rows.alreadyPresent === null ? ', in the same order' : ''
      return `This file seems to have been added already: the dataset has all of its rows${order}.`
    }
    case 'unclear-changes':
      return 'Margin cannot tell whether the rows with different values are corrections or new records. Choose what to do with them.'
  }
}

export interface ModeDescription {
  mode: UpdateMode
  label: string
  /** What happens to the rows, with counts. */
  effect: string
}

/** Describes the ways of updating that apply to this file. */
export function describeUpdateModes(rows: RowChanges): ModeDescription[] {
  const modes: ModeDescription[] = []
  if (rows.altered) {
    const label = 'Correct the known rows and add the new ones'
    modes.push({ mode: 'merge', label, effect: describeMerging(rows) })
  }
  modes.push({ mode: 'add', label: 'Add its rows', effect: describeAdding(rows) })
  modes.push({ mode: 'replace', label: 'Replace the rows', effect: describeReplacing(rows) })
  return modes
}

function describeMerging({ before, after, alreadyPresent, altered }: RowChanges): string {
  const correctedCount = altered?.count ?? 0
  const newCount = after - (alreadyPresent ?? 0) - correctedCount
  const effect = `Overwrites ${counted(correctedCount, 'row')} with the file’s values, and adds ${countOrNone(newCount)}.`
  return `${effect} ${describeFinalSize(before + newCount)}`
}

function describeAdding({ before, after, alreadyPresent, altered }: RowChanges): string {
  const addedCount = after - (alreadyPresent ?? 0)
  if (addedCount === 0) return 'There are no rows to add.'
  const sentences = [`Keeps the dataset’s ${counted(before, 'row')}, and adds ${formatCount(addedCount)}.`]
  if (altered)
    sentences.push(`${counted(altered.count, 'value')} of ${quoted(altered.column)} will appear twice.`)
  sentences.push(describeFinalSize(before + addedCount))
  return sentences.join(' ')
}

function describeReplacing({ before, after, alreadyPresent, altered }: RowChanges): string {
  const removedCount = before - (alreadyPresent ?? 0) - (altered?.count ?? 0)
  const removed = removedCount === before ? 'all' : countOrNone(removedCount)
  const overwrites = altered ? ` overwrites ${formatCount(altered.count)},` : ''
  const effect = `Removes ${removed} of the dataset’s ${counted(before, 'row')},${overwrites} and keeps only what the file has.`
  return `${effect} ${describeFinalSize(after)}`
}

function describeFinalSize(rowCount: number): string {
  return `The dataset will have ${counted(rowCount, 'row')}.`
}

function countOrNone(count: number): string {
  return count > 0 ? formatCount(count) : 'none'
}

export function describeLevelChanges({ added, removed }: LevelChanges): string {
  const list = ({ names, count }: LevelExamples): string => listed(names.map(quoted), count)
  const parts: string[] = []
  if (added.count > 0) parts.push(`new: ${list(added)}`)
  if (removed.count > 0) parts.push(`not in the file: ${list(removed)}`)
  return parts.join('; ')
}

/** Says which rows two models were compared on. A is the older model, and B is the newer. */
export function describeOldAndNew({ testSet, testedRows, rows, by }: OldAndNewComparison): string {
  const testRows =
    testSet === 'holdout'
      ? counted(testedRows, 'held-out row')
      : `${counted(testedRows, 'row')}, each predicted out of fold`
  const excludedCount = testedRows - rows.length
  const alike = ['the same cells', ...by.map((name) => `the same ${quoted(name)}`)].join(' or ')
  if (excludedCount === 0)
    return `Tested on B’s ${testRows}. None of A’s training rows has ${alike} as any of them.`
  return `Tested on ${formatCount(rows.length)} of B’s ${testRows}. A has learnt from the other ${formatCount(excludedCount)}, since each has ${alike} as one of its training rows.`
}
