// Stores files as sources, and the table of a definition as a version of a dataset.
import type { DatasetSummary, Reading } from '#contract/library'
import type { StepEffect } from '#core/steps/run'
import { joinedTables } from '#core/steps/step'
import type { Table } from '#core/table/table'
import { stage } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { cellsOf, encodeColumn, headerOf, type StoredTable } from '#library/column-codec'
import type { Destination, NewVersion, Version } from '#library/datasets'
import { type Definition, type Origin, type SourceRecord, sourcesOf } from '#library/definitions'
import type { ReadPart } from '#operations/stack/read-parts'
import type { JobContext } from './context'
import { loadedCells } from './loaded-cells'
import { askMain } from './main-link'
import { runDefinition } from './run-definition'
import { storeBlob } from './store-blob'
import { storeFile } from './stored-file'

/** The share of a progress bar for reading files. The rest is for storing. */
export const READING_SHARE = 0.9

/** Stores a table's cells as a blob. If one of the `known` tables has the same cells, its blob is reused. */
async function storeTable(
  context: JobContext,
  table: Table,
  known: StoredTable[] = []
): Promise<StoredTable> {
  const work = stage(context.work, READING_SHARE, 1)
  async function* encodeColumns(): AsyncGenerator<Uint8Array> {
    for (const [index, column] of table.columns.entries()) {
      work.report({ message: 'Storing the table', fraction: index / table.columns.length })
      await work.checkpoint()
      yield* encodeColumn(column)
    }
  }
  const cells = cellsOf(table)
  const twin = known.find(({ tableBlob }) => loadedCells.holds(tableBlob, cells))
  const tableBlob = twin?.tableBlob ?? (await storeBlob(encodeColumns()))
  if (!twin) loadedCells.keep(tableBlob, cells, table)
  return { rowCount: table.rowCount, tableBlob, columns: table.columns.map(headerOf) }
}

export async function storeSource(
  context: JobContext,
  file: ReadPart,
  origin: Origin
): Promise<SourceRecord> {
  const { source, table, options, detected, warnings } = file
  const reading: Reading = { fileName: source.name, options, detected, warnings }
  const record = { ...(await storeTable(context, table)), ...origin, reading }
  await context.sourceTable(record)
  return record
}

/** Stores the bytes of each file once, however many of its sheets are read. */
export async function storeFiles(sources: Source[], signal?: AbortSignal): Promise<Map<Source, number>> {
  const blobs = new Map<Source, number>()
  for (const source of new Set(sources)) blobs.set(source, await storeFile(source, signal))
  return blobs
}

export async function storeSources(
  context: JobContext,
  files: ReadPart[],
  knownBlobs?: Map<Source, number>
): Promise<SourceRecord[]> {
  const blobs = knownBlobs ?? (await storeFiles(files.map(({ source }) => source)))
  const records: SourceRecord[] = []
  for (const file of files) {
    const { source, table } = file
    const origin = {
      fileBlob: blobs.get(source) ?? null,
      fileBytes: source.size,
      fileRowCount: table.rowCount,
      subsetBlob: null
    }
    records.push(await storeSource(context, file, origin))
  }
  return records
}

/** Adds a version, and loads its table, which the window will ask for next. */
export async function addVersion(
  context: JobContext,
  destination: Destination,
  version: NewVersion
): Promise<DatasetSummary> {
  await context.work.checkpoint()
  const dataset = await askMain('addVersion', destination, version)
  // The version exists now, so a cancel at this point must not be reported as if nothing had been done.
  await context.table(dataset.versionId).catch(() => null)
  return dataset
}

function currentVersion({ library }: JobContext, destination: Destination): Version | null {
  if (!('datasetId' in destination)) return null
  return library.datasets.version(library.datasets.get(destination.datasetId).versionId)
}

/**
 * Runs a definition, and stores its table. The table shares the blob of `current` or of a file if it has the same
 * cells.
 */
async function storeResultOf(
  context: JobContext,
  definition: Definition,
  current: StoredTable | null
): Promise<{ stored: StoredTable; effects: (StepEffect | null)[] }> {
  const { table, effects } = await runDefinition(context, definition)
  const files = sourcesOf(definition.tables[0])
  const stored = await storeTable(context, table, current ? [current, ...files] : files)
  return { stored, effects }
}

/** Stores a new definition and its table as a version. `change` says what the user did, as in "adding a step". */
export async function storeVersion(
  context: JobContext,
  destination: Destination,
  { tables: allTables, steps }: Definition,
  change: string
): Promise<DatasetSummary> {
  const current = currentVersion(context, destination)
  const tables = allTables.filter(({ name }, index) => index === 0 || joinedTables(steps).includes(name))
  const { stored, effects } = await storeResultOf(context, { tables, steps }, current)
  const definition = { tables, steps, effects, change, previousId: current?.definitionId ?? null }
  return addVersion(context, destination, { ...stored, definition })
}

/** Makes the table of an earlier definition again, and stores it as the dataset's newest version. */
export async function rebuildVersion(
  context: JobContext,
  datasetId: number,
  definitionId: number
): Promise<DatasetSummary> {
  const definition = context.library.datasets.definition(definitionId)
  const { stored } = await storeResultOf(context, definition, currentVersion(context, { datasetId }))
  return addVersion(context, { datasetId }, { ...stored, definition: definitionId })
}
