// Reads the file for a dataset update, and converts the dataset's table so that their column types match.
import type { CheckedInput } from '#contract/index'
import type { UpdatePreview } from '#contract/update'
import { mergeReadOptions } from '#core/table/read-options'
import { type Formula, type Table, tableFormulas } from '#core/table/table'
import { takeRows } from '#core/table/take-rows'
import { retypedColumns, respellRetypedNumbers } from '#core/update/retype'
import { stage } from '#core/work'
import { fileSource, type Source } from '#files/read/bytes/source'
import { readTable } from '#files/read/read-table'
import { readAsBefore, type NextFileResult } from '#operations/read-as-before'
import type { JobContext } from './context'
import { fileOfVersion } from './rule-changes'

/** The progress fractions after reading the new file, and after reading the stored file again. */
const FILE_READ_END = 0.6
export const READING_END = 0.7

export interface IncomingFile extends NextFileResult {
  source: Source
  /** The dataset's table, with the `retyped` columns in their new types. */
  before: Table
  retyped: UpdatePreview['retyped']
  formulas: Formula[]
  /** The files that the dataset's rows have come from. */
  fileNames: string[]
}

/** Reads the stored file again with new column types. This recovers cells that were unreadable under the old types. */
async function rereadWithTypes(
  context: JobContext,
  versionId: number,
  columns: UpdatePreview['retyped']
): Promise<Table> {
  const { source, options, rows } = await fileOfVersion(context, versionId)
  const { table } = await readTable(
    source,
    mergeReadOptions(options, { columns }),
    stage(context.work, FILE_READ_END, READING_END)
  )
  return rows ? takeRows(table, rows) : table
}

export async function readIncomingFile(
  { datasetId, file, options }: CheckedInput<'update.preview'>,
  context: JobContext
): Promise<IncomingFile> {
  const { datasets } = context.library
  const { versionId } = datasets.get(datasetId)
  const { reading } = datasets.version(versionId)
  const stored = await context.table(versionId)
  const { path, name } = await context.file(file)
  const source = fileSource(path, name)
  const earlier = {
    options: reading.joined?.options ?? reading.options,
    columns: stored.columns.filter(({ computed }) => !computed)
  }
  const result = await readAsBefore(source, earlier, options, stage(context.work, 0, FILE_READ_END))
  const retyped = retypedColumns(stored, result.table)
  let before = stored
  if (retyped.length > 0) {
    const withNewTypes = await rereadWithTypes(context, versionId, retyped)
    before = respellRetypedNumbers(withNewTypes, result.table, stored)
  }
  return {
    ...result,
    source,
    before,
    retyped,
    formulas: tableFormulas(stored.columns),
    fileNames: reading.joined?.fileNames ?? [reading.fileName]
  }
}
