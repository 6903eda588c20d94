import { findNamed } from '#core/named'
import type { Rename } from '#core/table/read-options'
import { defineDatasetStore } from './dataset'

/**
 * The names that a dataset's formulas have been given. Whatever remembers a column by name asks here when a
 * version lacks that name, so it does not matter when each tab hears of the new version.
 */
export const useColumnRenames = defineDatasetStore('renames', () => {
  /** The latest comes last. */
  let renames: Rename[] = []

  /** Notes that a column has this name again, so that it no longer stands for the one that had it before. */
  function reuse(name: string): void {
    renames = renames.filter(({ from }) => from !== name)
  }

  /** Notes the rename that `request` makes, from before its version can arrive. It is forgotten if that fails. */
  async function during(rename: Rename, request: () => Promise<unknown>): Promise<void> {
    renames.push(rename)
    try {
      await request()
    } catch (error) {
      renames = renames.filter((other) => other !== rename)
      throw error
    }
  }

  /** The name that a column has among these columns. One that is gone keeps the last name that it had. */
  function nameAmong(columns: readonly { name: string }[], name: string): string {
    let latest = name
    for (const { from, to } of renames) if (from === latest && !findNamed(columns, latest)) latest = to
    return latest
  }

  return { reuse, during, nameAmong }
})
