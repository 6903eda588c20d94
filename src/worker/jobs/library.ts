// The jobs that preview, import and reread data files, and check a library file.
import { defaultTarget } from '#core/defaults/guess-target'
import { firstRows } from '#core/table/table'
import { fileSource } from '#files/read/bytes/source'
import { previewTable } from '#files/read/read-table'
import { headerOf } from '#library/column-codec'
import { inspectLibrary } from '#library/open'
import type { Jobs } from '../job-types'
import { importDataset, rereadDataset } from '../store-dataset'

const MIN_PREVIEW_ROWS = 5
const MAX_PREVIEW_ROWS = 1000
/** The approximate maximum number of cells in a preview. A wide table gets fewer rows. */
const PREVIEW_CELLS = 50_000

export const libraryJobs = {
  'import.preview': async ({ file, options }, context) => {
    const { path, name } = await context.file(file)
    const { table, detected, warnings, estimatedRows } = await previewTable(
      fileSource(path, name),
      options,
      context.work
    )
    const rowsThatFit = Math.floor(PREVIEW_CELLS / table.columns.length)
    const previewRows = Math.min(MAX_PREVIEW_ROWS, Math.max(MIN_PREVIEW_ROWS, rowsThatFit))
    const nameWithoutExtension = name.replace(/\..*/, '')
    return {
      detected,
      columns: table.columns.map(headerOf),
      rows: firstRows(table, previewRows),
      rowCount: table.rowCount,
      estimatedRows,
      target: table.columns.length > 1 ? defaultTarget(table, nameWithoutExtension) : null,
      warnings
    }
  },
  'dataset.import': async ({ file, options, ...destination }, context) => {
    const chosen = await context.file(file)
    return importDataset(context, destination, fileSource(chosen.path, chosen.name), options)
  },
  'dataset.reread': ({ datasetId, options }, context) => rereadDataset(context, datasetId, options),
  'internal.checkLibrary': ({ path }: { path: string }) => inspectLibrary(path, { checkEveryPage: true })
} satisfies Jobs
