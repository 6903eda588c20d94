// Defines the ways in which a file can update a dataset, and the rules for recommending one.
import type { Changes } from './changes'

/**
 * "add" keeps the dataset's rows unchanged, and appends the file's new rows. "merge" also appends new rows,
 * but a row with a known identifier overwrites the dataset's row. "replace" keeps only the file's rows.
 */
export const updateModes = ['merge', 'add', 'replace'] as const
export type UpdateMode = (typeof updateModes)[number]

/** The reason why no mode is recommended, so that the user has to choose. */
export type UpdateWarning = 'other-table' | 'already-added' | 'unclear-changes'

export type UpdateAdvice =
  | { mode: Exclude<UpdateMode, 'replace'>; warning: null }
  | { mode: null; warning: UpdateWarning }

/** Altered rows count as corrections only if at least this share of their cells is unchanged. */
const MIN_UNCHANGED_SHARE = 0.5

/**
 * True if the file lacks most of the dataset's columns, or if at least as many columns may have been renamed
 * as are shared.
 */
function isOtherTable({ sharedColumnCount, missingColumns, addedColumns }: Changes): boolean {
  const possibleRenames = Math.min(missingColumns.length, addedColumns.length)
  return sharedColumnCount < missingColumns.length || sharedColumnCount <= possibleRenames
}

/**
 * Recommends an update mode. It never recommends "replace", which removes rows. It recommends "merge" only if
 * the altered rows are clearly corrections.
 */
export function adviseUpdate(changes: Changes): UpdateAdvice {
  const { alreadyPresent, isAlreadyAdded, altered } = changes.rows
  if (isOtherTable(changes)) return { mode: null, warning: 'other-table' }
  if (isAlreadyAdded) return { mode: null, warning: 'already-added' }
  if (!altered || altered.areLaterPeriod) return { mode: 'add', warning: null }
  const lookLikeCorrections = altered.unchangedShare >= MIN_UNCHANGED_SHARE
  if (lookLikeCorrections && (alreadyPresent ?? 0) > altered.count) return { mode: 'merge', warning: null }
  // Rows that share an identifier but few other values suggest that each file restarts its numbering.
  if (!lookLikeCorrections && alreadyPresent === 0) return { mode: 'add', warning: null }
  return { mode: null, warning: 'unclear-changes' }
}
