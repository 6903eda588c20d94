import { firstRows } from '#core/table/table'
import { fileSource } from '#files/read/bytes/source'
import { previewTable } from '#files/read/read-table'
import { headerOf } from '#library/column-codec'
import type { Jobs } from '../job-types'

const SHOWN_ROWS = 1000
const SHOWN_CELLS = 50_000

export const importJobs = {
  'import.preview': async ({ file, options }, context) => {
    const { path, name } = await context.file(file)
    const { table, detected, warnings, estimatedRows } = await previewTable(
      fileSource(path, name),
      options,
      context.work
    )
    const shown = Math.min(SHOWN_ROWS, Math.max(10, Math.floor(SHOWN_CELLS / table.columns.length)))
    return {
      detected,
      columns: table.columns.map(headerOf),
      rows: firstRows(table, shown),
      rowCount: table.rowCount,
      estimatedRows,
      warnings
    }
  }
} satisfies Jobs
