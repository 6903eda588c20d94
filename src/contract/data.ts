// The requests of the Data tab.

import { z } from 'zod'
import { filterSchema } from '#core/explore/filter'
import type { PageRow } from '#core/explore/list-rows'
import { choicesSchema } from '#core/defaults/decide'
import type { TableDifferences } from '#core/table/differences'
import type { Profile } from '#presentation/explore'
import { id, takes } from './endpoint'
import { type DatasetSummary, displayName, rereadRequest } from './library'
import { rowRule } from './steps'

const index = z.number().int().min(0)

export const dataContract = {
  /**
   * Returns the indexes of the matching rows, in sorted order. The window then requests the cells of the visible rows.
   */
  'data.rows': takes(
    z.object({
      versionId: id,
      search: z.string().max(1000),
      filters: z.array(filterSchema),
      sort: z.object({ column: z.string(), descending: z.boolean() }).nullable()
    })
  ).returns<Int32Array>(),
  'data.page': takes(
    z.object({
      versionId: id,
      rows: z.array(index).max(1000),
      firstColumn: index,
      columnCount: index.max(1000)
    })
  ).returns<PageRow[]>(),
  'data.profiles': takes(z.object({ versionId: id, columns: z.array(z.string()).max(100) })).returns<
    Profile[]
  >(),
  /** Returns the most frequent levels that contain `text`, and the total number of such levels. */
  'data.levels': takes(z.object({ versionId: id, column: z.string(), text: z.string().max(1000) })).returns<{
    levels: Profile['bars']
    total: number
  }>(),
  /**
   * Returns the extra changes that "dataset.reread" would cause because an older version of Margin imported the file.
   */
  'data.unaskedChanges': takes(rereadRequest).returns<TableDifferences | null>(),
  /** A new dataset with this version's files and steps, and one more step. Its settings start from `choices`. */
  'data.subset': takes(
    z.object({
      versionId: id,
      name: displayName,
      choices: choicesSchema.nullable().default(null),
      rule: rowRule
    })
  ).returns<DatasetSummary>()
}
