// Makes one table of several files: those that were stacked at first, and those of later updates.
import { findNamed, without } from '../named'
import { isNumber, parseNumber } from '../table/parse-number'
import type { Column, Table } from '../table/table'
import { takeRows } from '../table/take-rows'
import { appendRows } from '../update/append'
import { mergeRows } from '../update/merge'
import { matchByIdentifier, newRows } from '../update/row-changes'
import { withNewColumns } from './context'

/**
 * How a batch of files joins the rows before it. "stack" appends all its rows. "add" passes over those that are there
 * already. "merge" also overwrites each row whose identifier it has.
 */
export const batchModes = ['stack', 'add', 'merge'] as const
export type BatchMode = (typeof batchModes)[number]

/** The window's name for the column that says which file each row is from. */
export const FILE_COLUMN_NAME = 'source file'

export interface FileTable {
  /** The file's name, with any folders below the one that the user chose. */
  name: string
  table: Table
}

export interface Batch<File = FileTable> {
  mode: BatchMode
  files: File[]
}

/**
 * Matches a folder named COLUMN=VALUE in a path. A path can also lead into a workbook or an archive, which is no
 * folder.
 */
const PARTITION_FOLDER = /(?<=^|\/)([^/=]+)=([^/]+)(?<!\.xls[xm]|\.zip)(?=\/)/gi
/** Spark and others write this in a folder's name for a missing value. */
const MISSING_PARTITION = '__HIVE_DEFAULT_PARTITION__'

function constantColumn(name: string, text: string, rowCount: number): Column {
  return { name, type: 'category', levels: [text], codes: new Int32Array(rowCount) }
}

/**
 * Adds the columns of Hive-style partitioning, which are stored in the folders' names, as in year=2024/part-0.parquet.
 * Their values are percent-encoded.
 */
function withPartitionColumns({ name: path, table }: FileTable): Table {
  const columns = [...path.matchAll(PARTITION_FOLDER)].flatMap(([, name, escaped]): Column[] => {
    if (escaped === MISSING_PARTITION || findNamed(table.columns, name)) return []
    const text = escaped.replace(/%([0-7][\dA-F])/gi, (_, code: string) =>
      String.fromCharCode(parseInt(code, 16))
    )
    if (/^0\d/.test(text) || !isNumber(text)) return [constantColumn(name, text, table.rowCount)]
    return [{ name, type: 'number', values: new Float64Array(table.rowCount).fill(parseNumber(text)) }]
  })
  return withNewColumns(table, columns)
}

/** `fileColumn` is the name for a column that says which file each row is from, or null for none. */
export function assembleFiles(batches: Batch[], fileColumn: string | null): Table {
  function tableOf(file: FileTable): Table {
    const table = withPartitionColumns(file)
    if (fileColumn === null) return table
    return withNewColumns(table, [constantColumn(fileColumn, file.name, table.rowCount)])
  }
  const stack = (tables: Table[]): Table => (tables.length === 1 ? tables[0] : appendRows(tables))
  // A row that comes again in a later file is the same row, although that file has another name.
  const cellsOf = (table: Table): Table => ({ ...table, columns: without(table.columns, [fileColumn ?? '']) })

  let tables: Table[] = []
  for (const { mode, files } of batches) {
    const incoming = files.map(tableOf)
    if (mode === 'stack' || tables.length === 0) {
      tables.push(...incoming)
      continue
    }
    const before = stack(tables)
    const after = stack(incoming)
    tables =
      mode === 'add'
        ? [before, takeRows(after, newRows(cellsOf(before), cellsOf(after)))]
        : [mergeRows(before, after, matchByIdentifier(cellsOf(before), cellsOf(after)))]
  }
  return stack(tables)
}
