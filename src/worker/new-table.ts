// A table that a join adds to a dataset: from files that the user chose, or from another dataset.
import type { NewTable } from '#contract/steps'
import { sumOf } from '#core/numeric/statistics'
import { unusedName } from '#core/phrases'
import { activeSteps } from '#core/steps/step'
import type { ReadWarning } from '#core/table/read-options'
import type { Table } from '#core/table/table'
import { type Definition, sourcesOf, type SourceTable } from '#library/definitions'
import { readStack, stackParts } from '#operations/stack/read-parts'
import { stemOf } from '#presentation/model-formats'
import { chosenParts } from './chosen-files'
import { type JobContext, tableBytes } from './context'
import { storeSources } from './store-dataset'

export interface OpenedTable {
  /** A name that none of the dataset's tables has. */
  name: string
  table: Table
  warnings: ReadWarning[]
  /** Puts the table's files in the library. */
  store(): Promise<SourceTable>
}

async function openFiles(context: JobContext, handles: string[]): Promise<OpenedTable> {
  const parts = await chosenParts(context, handles, { allSheets: false })
  // A preview asks for the same files at each change of the step.
  const key = `files:${JSON.stringify([handles, parts.map(({ source }) => source.stamp)])}`
  const { files, warnings, table } = await context.cache.get(
    key,
    async () => {
      const read = await readStack(parts, {}, context.work)
      return { ...read, table: stackParts(read.files) }
    },
    (read) => sumOf(read.files.map((file) => tableBytes(file.table)))
  )
  const name = stemOf(parts[0].source.name)
  const store = async (): Promise<SourceTable> => ({
    name,
    fileColumn: null,
    batches: [{ mode: 'stack', files: await storeSources(context, files) }]
  })
  return { name, table, warnings, store }
}

/** Opens another dataset to join. If it has no steps, its files are shared. Otherwise its current table is copied. */
async function openDataset(context: JobContext, versionId: number): Promise<OpenedTable> {
  const { datasets } = context.library
  const { datasetId, rowCount, tableBlob, columns } = datasets.version(versionId)
  const { name } = datasets.get(datasetId)
  const { tables, steps } = datasets.definitionOf(versionId)
  const { detected } = sourcesOf(tables[0])[0].reading
  const origin = { fileBlob: null, fileBytes: 0, fileRowCount: rowCount, subsetBlob: null }
  const copy = {
    rowCount,
    tableBlob,
    columns,
    ...origin,
    reading: { fileName: name, options: {}, detected, warnings: [] }
  }
  const stored: SourceTable =
    activeSteps(steps).length === 0
      ? tables[0]
      : { name, fileColumn: null, batches: [{ mode: 'stack', files: [copy] }] }
  return { name, table: await context.table(versionId), warnings: [], store: async () => stored }
}

export async function openNewTable(
  context: JobContext,
  { tables }: Definition,
  wanted: NewTable
): Promise<OpenedTable> {
  const opened = await (wanted.from === 'files'
    ? openFiles(context, wanted.files)
    : openDataset(context, wanted.versionId))
  const taken = tables.map((table) => table.name)
  const name = unusedName(opened.name, taken)
  return { ...opened, name, store: async () => ({ ...(await opened.store()), name }) }
}
