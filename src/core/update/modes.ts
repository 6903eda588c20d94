// These are the ways in which a file can update a dataset, and the rules for choosing one for the user.
import type { Changes } from './changes'

/**
 * "add" keeps every row of the dataset as it is, and appends those that it lacks. "merge" does the same, except that
 * a row with a known identifier corrects the dataset's row. "replace" keeps only the file's rows.
 */
export const updateModes = ['merge', 'add', 'replace'] as const
export type UpdateMode = (typeof updateModes)[number]

/** A warning says why the user has to choose. */
export type UpdateWarning = 'other-table' | 'already-added' | 'unclear-changes'

export type UpdateAdvice =
  { mode: Exclude<UpdateMode, 'replace'>; warning: null } | { mode: null; warning: UpdateWarning }

/** Corrections leave at least this share of their rows' cells unchanged. */
const MIN_UNCHANGED_SHARE = 0.5

/** True if the file lacks most of the dataset's columns, or has little else in common with it. */
function isOtherTable({ sharedColumnCount, missingColumns, addedColumns }: Changes): boolean {
  const possibleRenames = Math.min(missingColumns.length, addedColumns.length)
  return sharedColumnCount < missingColumns.length || sharedColumnCount <= possibleRenames
}

/** Replacing is never advised, since it removes rows. Merging is advised only for what are plainly corrections. */
export function adviseUpdate(changes: Changes): UpdateAdvice {
  const { alreadyPresent, isAlreadyAdded, altered } = changes.rows
  if (isOtherTable(changes)) return { mode: null, warning: 'other-table' }
  if (isAlreadyAdded) return { mode: null, warning: 'already-added' }
  if (!altered || altered.areLaterPeriod) return { mode: 'add', warning: null }
  const lookLikeCorrections = altered.unchangedShare >= MIN_UNCHANGED_SHARE
  if (lookLikeCorrections && (alreadyPresent ?? 0) > altered.count) return { mode: 'merge', warning: null }
  // Identifiers that start again in each file are shared by rows that have little else in common.
  if (!lookLikeCorrections && alreadyPresent === 0) return { mode: 'add', warning: null }
  return { mode: null, warning: 'unclear-changes' }
}
