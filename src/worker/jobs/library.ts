import { defaultTarget } from '#core/defaults/guess-target'
import { firstRows } from '#core/table/table'
import { fileSource } from '#files/read/bytes/source'
import { previewTable } from '#files/read/read-table'
import { headerOf } from '#library/column-codec'
import { inspectLibrary } from '#library/open'
import type { Jobs } from '../job-types'
import { importDataset, rereadDataset } from '../store-dataset'

const SHOWN_ROWS = 1000
const SHOWN_CELLS = 50_000

export const libraryJobs = {
  'import.preview': async ({ file, options }, context) => {
    const { path, name } = await context.file(file)
    const { table, detected, warnings, estimatedRows } = await previewTable(
      fileSource(path, name),
      options,
      context.work
    )
    const shown = Math.min(SHOWN_ROWS, Math.max(5, Math.floor(SHOWN_CELLS / table.columns.length)))
    return {
      detected,
      columns: table.columns.map(headerOf),
      rows: firstRows(table, shown),
      rowCount: table.rowCount,
      estimatedRows,
      target: table.columns.length > 1 ? defaultTarget(table, name.replace(/\..*/, '')) : null,
      warnings
    }
  },
  'dataset.import': async ({ file, options, ...destination }, context) => {
    const chosen = await context.file(file)
    return importDataset(context, destination, fileSource(chosen.path, chosen.name), options)
  },
  'dataset.reread': ({ datasetId, options }, context) => rereadDataset(context, datasetId, options),
  'internal.checkLibrary': ({ path }: { path: string }) => inspectLibrary(path, true)
} satisfies Jobs
