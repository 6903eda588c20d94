// Reads a table whose format defines its columns and rows (Parquet, JSON, LIBSVM), so that no layout detection is
// needed.
import { quotedList } from '#core/phrases'
import { type Batch, cellText, type FileCell, type RowBatch } from '#core/table/batch'
import type { ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'
import { MIN_HEAD_ROWS, type TablePass, type TableReader } from './table-reader'

export interface DeclaredTable extends Pick<TableReader, 'names' | 'declarationOf' | 'rowCount'> {
  warnings: ReadWarning[]
  /** Streams the rows, and calls `work.checkpoint` regularly. */
  batches(work: Work): AsyncIterable<RowBatch<FileCell>>
}

/** The approximate number of cells in 2 MB of text. */
const HEAD_CELLS = 300_000
const CELLS_PER_BATCH = 20_000
/** Each batch has a cost per column, so batches need several rows even for a very wide table. */
const MIN_BATCH_ROWS = 10
const MAX_SAMPLE_ROWS = 200

export function rowsPerBatch(width: number): number {
  return Math.max(MIN_BATCH_ROWS, Math.ceil(CELLS_PER_BATCH / width))
}

/** The number of rows that a `headOnly` pass reads. */
export function rowsInHead(width: number): number {
  return Math.max(MIN_HEAD_ROWS, HEAD_CELLS / width)
}

export async function declaredReader(table: DeclaredTable, work: Work): Promise<TableReader> {
  const { names, declarationOf, rowCount } = table
  return {
    names,
    header: names,
    head: await firstRowsAsText(table, work),
    declarationOf,
    rowCount,
    hints: { storesNumbers: true, usesSemicolons: false, impliesDecimalPoint: true },
    layout: { sheets: [], sheet: null, separator: null, quote: null, skipLines: 0 },
    read: (passWork, headOnly = false) => startPass(table, passWork, headOnly)
  }
}

async function firstRowsAsText(table: DeclaredTable, work: Work): Promise<Batch> {
  for await (const { rows, lines } of table.batches(work))
    return { rows: rows.slice(0, MAX_SAMPLE_ROWS).map((row) => row.map(cellText)), lines }
  return { rows: [], lines: [] }
}

function startPass(table: DeclaredTable, work: Work, headOnly: boolean): TablePass {
  const pass: TablePass = { batches, warnings: () => table.warnings, encoding: () => null, endedAt: null }
  const maxRowCount = headOnly ? rowsInHead(table.names.length) : Infinity

  async function* batches(): AsyncGenerator<RowBatch<FileCell>> {
    let rowCount = 0
    for await (const batch of table.batches(work)) {
      yield batch
      rowCount += batch.rows.length
      if (rowCount >= maxRowCount && batch.fraction < 1) {
        pass.endedAt = batch.fraction
        return
      }
    }
  }
  return pass
}

const MAX_COLUMNS_NAMED = 8

/** `contents` says what the fields hold, as in "lists". */
export function describeNested(names: string[], contents: string): string {
  return `${quotedList(names, MAX_COLUMNS_NAMED)} ${names.length === 1 ? 'holds' : 'hold'} ${contents}`
}

/** Warns of the fields that were left out, if any, because they hold more than one value in a row. */
export function nestedWarnings(names: string[], contents: string): ReadWarning[] {
  if (names.length === 0) return []
  const verb = names.length === 1 ? 'was' : 'were'
  const message = `${describeNested(names, contents)}, and so ${verb} left out. To use such values, give each a column of its own.`
  return [{ code: 'nested-columns', message }]
}
