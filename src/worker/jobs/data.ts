// The worker's handlers for the requests in contract/data.ts.

import { listRows, pageOf } from '#core/explore/list-rows'
import { commonestLevels, profileOf } from '#core/explore/profile'
import { sortRows } from '#core/explore/sort-rows'
import { reopenSettings } from '#core/defaults/edit-choices'
import { columnNamed, columnsNamed, hasLevels } from '#core/table/table'
import { describeProfile, type Profile } from '#presentation/explore'
import { editDefinition } from '../edit-definition'
import type { Jobs } from '../job-types'
import { firstUnaskedChanges } from '../reread'
import { storeVersion } from '../store-dataset'

const LEVELS_OFFERED = 200

export const dataJobs = {
  'data.rows': async ({ versionId, sort, ...query }, context) => {
    const table = await context.table(versionId)
    context.work.report({ message: sort ? 'Sorting' : 'Filtering', fraction: null })
    if (!sort) return listRows(table, query, null, context.work)
    const order = await context.cache.get(
      `order:${versionId}:${sort.descending}:${sort.column}`,
      () => sortRows(columnNamed(table, sort.column), sort.descending),
      (rows) => rows.byteLength
    )
    return listRows(table, query, order, context.work)
  },

  'data.page': async ({ versionId, rows, firstColumn, columnCount }, context) => {
    const table = await context.table(versionId)
    return pageOf(table, rows, table.columns.slice(firstColumn, firstColumn + columnCount))
  },

  'data.profiles': async ({ versionId, columns }, context) => {
    const table = await context.table(versionId)
    const profiles: Profile[] = []
    for (const column of columnsNamed(table, columns)) {
      profiles.push(describeProfile(column, profileOf(column)))
      await context.work.checkpoint()
    }
    return profiles
  },

  'data.levels': async ({ versionId, column: name, text }, context) => {
    const column = columnNamed(await context.table(versionId), name)
    if (!hasLevels(column)) return { levels: [], total: 0 }
    const { bars, distinct } = describeProfile(column, commonestLevels(column, LEVELS_OFFERED, text))
    return { levels: bars, total: distinct }
  },

  'data.unaskedChanges': (request, context) => firstUnaskedChanges(context, request),

  'data.subset': async ({ versionId, name, rule, choices }, context) => {
    const { definition } = await editDefinition(context, versionId, rule)
    // A threshold on the score is specific to a fit on all the rows, so it is reset. A probability threshold is kept.
    const subsetChoices = choices
      ? reopenSettings(choices, choices.probability ? [] : ['threshold'])
      : undefined
    return storeVersion(context, { name, choices: subsetChoices }, definition, 'making the subset')
  }
} satisfies Jobs
