import { findNamed } from '#core/named'
import type { Rename } from '#core/table/read-options'
import { defineDatasetStore } from './dataset'

/**
 * The names that a dataset's formulas have been given. Whatever remembers a column by name asks here when a
 * version lacks that name, so it does not matter when each tab hears of the new version.
 */
export const useColumnRenames = defineDatasetStore('renames', () => {
  /** The renames in the order in which they were made. */
  let renames: Rename[] = []

  /** Records that a column has this name again. From now on the name no longer leads to the column that had it before. */
  function recordReuse(name: string): void {
    renames = renames.filter(({ from }) => from !== name)
  }

  /**
   * Records a rename and then runs the request that makes it, so that it is known before the new version arrives.
   * A failure forgets it.
   */
  async function recordDuring(rename: Rename, request: () => Promise<unknown>): Promise<void> {
    renames.push(rename)
    try {
      await request()
    } catch (error) {
      renames = renames.filter((other) => other !== rename)
      throw error
    }
  }

  /** Follows a name through the renames until it is among these columns. A column that is gone keeps its last name. */
  function currentName(columns: readonly { name: string }[], name: string): string {
    let latest = name
    for (const { from, to } of renames) {
      if (from === latest && !findNamed(columns, latest)) latest = to
    }
    return latest
  }

  return { recordReuse, recordDuring, currentName }
})
