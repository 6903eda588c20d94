// Describes a dataset's version for the window: its columns, its files and its steps.
import type { ColumnDescription, DatasetDescription, TableDescription } from '#contract/library'
import { findNamed } from '#core/named'
import { warningsOfFiles } from '#core/steps/file-warnings'
import { nameInFile } from '#core/steps/follow-renames'
import type { Step } from '#core/steps/step'
import { partName } from '#core/table/read-options'
import type { StoredTable } from './column-codec'
import { type SourceRecord, sourcesOf, type SourceTable, type StoredDefinition } from './definitions'

export const nameOfSource = ({ reading }: SourceRecord): string => partName(reading.fileName, reading.options)

function describeTable(table: SourceTable): TableDescription {
  const sources = sourcesOf(table)
  const warnings = warningsOfFiles(
    sources.map((source) => ({
      name: nameOfSource(source),
      warnings: source.reading.warnings,
      columnNames: source.columns.map(({ name }) => name)
    }))
  )
  const files = sources.map((source) => {
    const { warnings, ...reading } = source.reading
    return {
      ...reading,
      name: nameOfSource(source),
      rowCount: source.rowCount,
      subset: source.subsetBlob !== null
    }
  })
  return { name: table.name, fileColumn: table.fileColumn, files, warnings }
}

/** Finds where a column is read from. A column that a formula or a summary makes is read from nowhere. */
function originOf(
  column: ColumnDescription,
  { tables, steps }: StoredDefinition
): ColumnDescription['origin'] {
  if (column.computed || (column.derived && column.derived.isKey === undefined)) return undefined
  const name = nameInFile(steps, column.name)
  for (const [table, sourceTable] of tables.entries()) {
    const source = sourcesOf(sourceTable).find(
      ({ columns, fileBlob }) => fileBlob !== null && findNamed(columns, name)
    )
    if (source)
      return {
        table,
        name,
        hasChosenType: findNamed(source.reading.options.columns, name)?.type !== undefined
      }
  }
  return undefined
}

/** A selection can list a million rows, which the window has no use for. */
function withoutRowList(step: Step): Step {
  return step.kind === 'selection' ? { ...step, rows: { ...step.rows, hashes: [], occurrences: [] } } : step
}

export function describeDataset(
  versionId: number,
  version: StoredTable & { datasetId: number },
  definition: StoredDefinition
): DatasetDescription {
  const { tables, steps, effects, previousId, change } = definition
  return {
    datasetId: version.datasetId,
    versionId,
    rowCount: version.rowCount,
    columns: version.columns.map((column) => ({ ...column, origin: originOf(column, definition) })),
    tables: tables.map(describeTable),
    steps: steps.map(withoutRowList),
    effects,
    lastChange: previousId === null ? null : change
  }
}
