import { findNamed } from '#core/named'
import type { Rename } from '#core/table/read-options'
import { defineDatasetStore } from './dataset'

/**
 * The history of renames of a dataset's formula columns. Code that refers to a column by name looks up the new name
 * here if a version lacks the old one. Tabs can therefore receive a new version at different times.
 */
export const useColumnRenames = defineDatasetStore('renames', () => {
  /** The renames in the order in which they were made. */
  let renames: Rename[] = []

  /** Records that a new column uses this name, so that the name no longer resolves to the renamed column. */
  function recordReuse(name: string): void {
    renames = renames.filter(({ from }) => from !== name)
  }

  /**
   * Records a rename and then runs the request that performs it, so that the rename is known before the new version
   * arrives. Removes the record if the request fails.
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

  /** Applies the renames to `name` until it matches one of `columns`. For a deleted column, returns its last name. */
  function currentName(columns: readonly { name: string }[], name: string): string {
    let latest = name
    for (const { from, to } of renames) {
      if (from === latest && !findNamed(columns, latest)) latest = to
    }
    return latest
  }

  return { recordReuse, recordDuring, currentName }
})
