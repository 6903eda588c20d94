import { cellText, type FileCell, type RowBatch } from '#core/table/batch'
import type { ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { TablePass, TableReader } from './table-reader'

/** A table whose format declares its columns and rows, so that nothing of its shape is guessed. */
export interface DeclaredTable extends Pick<TableReader, 'names' | 'declaredText'> {
  warnings: ReadWarning[]
  /** It checkpoints. */
  batches(work: Work): AsyncIterable<RowBatch<FileCell>>
}

/** About as many as in 2 MB of text. */
export const HEAD_CELLS = 300_000
const LEAST_HEAD_ROWS = 10

/** Each batch visits every column, so even a very wide table's has many rows. */
export function batchRows(width: number): number {
  return Math.max(10, Math.ceil(20_000 / width))
}

export async function declaredReader(table: DeclaredTable, work: Work): Promise<TableReader> {
  const { names, declaredText, warnings } = table
  const head: TableReader['head'] = { rows: [], lines: [] }
  for await (const { rows, lines } of table.batches(work)) {
    Object.assign(head, { rows: rows.slice(0, 200).map((row) => row.map(cellText)), lines })
    break
  }
  function read(work: Work, headOnly = false): TablePass {
    const pass: TablePass = { batches, warnings: () => warnings, encoding: () => null, endedAt: null }
    async function* batches(): AsyncGenerator<RowBatch<FileCell>> {
      let rowCount = 0
      for await (const batch of table.batches(work)) {
        yield batch
        rowCount += batch.rows.length
        if (
          headOnly &&
          batch.fraction < 1 &&
          rowCount >= Math.max(LEAST_HEAD_ROWS, HEAD_CELLS / names.length)
        ) {
          pass.endedAt = batch.fraction
          return
        }
      }
    }
    return pass
  }
  return {
    names,
    header: names,
    head,
    declaredText,
    form: { storesNumbers: true, continental: false, writesPoints: true },
    layout: { sheets: [], sheet: null, separator: null, quote: null, skipLines: 0 },
    read
  }
}
