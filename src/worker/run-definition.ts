// Makes a dataset's table from its files and its steps.
import { assembleFiles, type Batch } from '#core/steps/assemble'
import type { StepContext } from '#core/steps/context'
import { columnNotations, type StepsDocument, type TableReading } from '#core/steps/document'
import { runSteps, type StepsResult } from '#core/steps/run'
import { activeSteps, joinedTables, type Step } from '#core/steps/step'
import type { Table } from '#core/table/table'
import { unreported } from '#core/work'
import { type Definition, sourcesOf, type SourceTable } from '#library/definitions'
import { nameOfSource } from '#library/describe-dataset'
import type { JobContext } from './context'

/** Returns the rows of a table's files, before any step. */
export async function assembledTable(
  context: JobContext,
  { batches, fileColumn }: SourceTable
): Promise<Table> {
  const loaded: Batch[] = []
  for (const { mode, files: sources } of batches) {
    const files = []
    for (const source of sources)
      files.push({ name: nameOfSource(source), table: await context.sourceTable(source) })
    loaded.push({ mode, files })
  }
  const tables = loaded.flatMap(({ files }) => files.map(({ table }) => table))
  const layout = loaded.map(({ mode, files }) => [mode, files.map(({ name }) => name)])
  const assemble = (): Table => assembleFiles(loaded, fileColumn)
  // One file is its own table, and would only take up room in the memo.
  return tables.length === 1 && fileColumn === null
    ? assemble()
    : context.memo.get(tables, [layout, fileColumn], assemble)
}

/** Loads the tables that these steps join. */
export async function stepContextFor(
  context: JobContext,
  others: SourceTable[],
  steps: Step[]
): Promise<StepContext & { tables: Map<string, Table> }> {
  const names = joinedTables(activeSteps(steps))
  const tables = new Map<string, Table>()
  for (const table of others)
    if (names.includes(table.name)) tables.set(table.name, await assembledTable(context, table))
  return { tables, memo: context.memo, work: unreported(context.work) }
}

export async function runDefinition(
  context: JobContext,
  { tables, steps }: Definition
): Promise<StepsResult> {
  const [main, ...others] = tables
  const input = await assembledTable(context, main)
  return runSteps(input, steps, await stepContextFor(context, others, steps))
}

/** Describes how a table's files were read, so that the next ones can be read in the same way. */
export function readingOfTable(table: SourceTable): TableReading {
  const sources = sourcesOf(table)
  const { reading } = sources[sources.length - 1]
  const options = reading.joined?.options ?? reading.options
  return { name: table.name, fileColumn: table.fileColumn, options, columns: columnNotations(sources) }
}

export function stepsDocumentOf({ tables, steps }: Definition): StepsDocument {
  return { tables: tables.map(readingOfTable), steps }
}
