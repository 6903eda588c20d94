import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import type { Batch, FileCell, RowBatch } from '#core/table/batch'
import type { FileForm } from '#core/table/habits'
import type { Detected, ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'

/** The table in a file of any format. The import, the preview and prediction all read through this. */
export interface TableReader {
  /** Unique and never empty. */
  names: string[]
  /** The names as typed. Null if the file does not name its columns. */
  header: string[] | null
  /** The first rows, as text. */
  head: Batch
  form: FileForm
  layout: Pick<Detected, 'sheets' | 'sheet' | 'separator' | 'quote' | 'skipLines'>
  /** With `headOnly`, the pass ends after about 2 MB. */
  read(work: Work, headOnly?: boolean): TablePass
}

/** One pass over the rows. All but `batches` is final once they have ended. */
export interface TablePass {
  /** It checkpoints, but reports no progress. */
  batches(): AsyncIterable<RowBatch<FileCell>>
  warnings(): ReadWarning[]
  encoding(): string | null
  /** The fraction of the file at which the pass ended early. Null if it read all. */
  endedAt: number | null
}

export function noRowsError(name: string, { header }: TableReader, pass: TablePass): MarginError {
  const leftOut = pass.warnings().find(({ code }) => code === 'long-rows')
  return new MarginError(
    'no-rows',
    `${quoted(name)} has a header but no rows. ${leftOut?.message ?? 'Choose a file with data under its header.'}`,
    {
      remedies:
        leftOut?.remedies ?? (header ? [{ label: 'Read the header as data', change: { header: false } }] : [])
    }
  )
}
