import { findNamed } from '#core/named'
import type { Rename } from '#core/table/read-options'
import { defineDatasetStore } from './dataset'

/**
 * The history of renames of a dataset's columns. Code that refers to a column by name looks up the new name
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
   * Records renames and then runs the request that performs them, so that they are known before the new version
   * arrives. Removes the record if the request fails.
   */
  async function recordDuring<Value>(made: Rename[], request: () => Promise<Value>): Promise<Value> {
    renames.push(...made)
    try {
      return await request()
    } catch (error) {
      renames = renames.filter((other) => !made.includes(other))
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
