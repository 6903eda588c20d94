import { groupRows, refineGroups } from '../table/group-rows'
import { allRows, type Column } from '../table/table'
import type { Work } from '../work'

export interface Duplicates {
  /** The rows that repeat an earlier row. */
  repeats: Int32Array
  /** The repeats together with the rows that they repeat. */
  repeatsAndOriginals: Int32Array
}

/** Finds the rows that are equal in all of `columns`. */
export async function findDuplicates(columns: Column[], rowCount: number, work: Work): Promise<Duplicates> {
  let groups = groupRows([], rowCount)
  for (const column of columns) {
    groups = refineGroups(groups, column)
    await work.checkpoint()
  }
  const { groupOfRow, firstRows } = groups
  const rows = allRows(rowCount)
  const repeats = rows.filter((row) => firstRows[groupOfRow[row]] !== row)
  const isRepeated = new Uint8Array(firstRows.length)
  for (const row of repeats) isRepeated[groupOfRow[row]] = 1
  return { repeats, repeatsAndOriginals: rows.filter((row) => isRepeated[groupOfRow[row]]) }
}
