// The ways in which a file can update a dataset, and which of them is safe to choose for the user.
import type { Changes } from './changes'

/**
 * "add" keeps every row of the dataset as it is, and appends those that it lacks. "merge" does the same, except that
 * a row with a known identifier corrects the dataset's row. "replace" keeps only the file's rows.
 */
export const updateModes = ['merge', 'add', 'replace'] as const
export type UpdateMode = (typeof updateModes)[number]

/** Why the user has to choose. */
export type UpdateWarning = 'other-table' | 'already-added' | 'unclear-changes'

export type UpdateAdvice =
  { mode: Exclude<UpdateMode, 'replace'>; warning: null } | { mode: null; warning: UpdateWarning }

/** True if the file lacks most of the dataset's columns, or has little else in common with it. */
function isOtherTable({ sharedColumnCount, missingColumns, addedColumns }: Changes): boolean {
  const unmatched = Math.min(missingColumns.length, addedColumns.length)
  return sharedColumnCount < missingColumns.length || sharedColumnCount <= unmatched
}

/** Replacing is never advised, since it removes rows. Merging is advised only for what are plainly corrections. */
export function adviseUpdate(changes: Changes): UpdateAdvice {
  const { same, repeated, altered } = changes.rows
  if (isOtherTable(changes)) return { mode: null, warning: 'other-table' }
  if (repeated) return { mode: null, warning: 'already-added' }
  if (!altered || altered.areLater) return { mode: 'add', warning: null }
  const areAlike = altered.keptShare >= 0.5
  if (areAlike && (same ?? 0) > altered.count) return { mode: 'merge', warning: null }
  // Identifiers that start again in each file are shared by rows that have little else in common.
  if (!areAlike && same === 0) return { mode: 'add', warning: null }
  return { mode: null, warning: 'unclear-changes' }
}
