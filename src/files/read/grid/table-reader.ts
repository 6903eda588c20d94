import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import type { Batch, FileCell, RowBatch } from '#core/table/batch'
import type { FileForm } from '#core/table/habits'
import { declaresShape, type Detected, type InputFormat, type ReadWarning } from '#core/table/read-options'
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
  /** The columns that the file declares to be text. */
  declaredText?: Set<number>
  layout: Pick<Detected, 'sheets' | 'sheet' | 'separator' | 'quote' | 'skipLines'>
  /** With `headOnly`, the pass ends after about 2 MB. */
  read(work: Work, headOnly?: boolean): TablePass
}

/** What a reader is opened for. */
export interface Purpose {
  work: Work
  /** Only the head will be read. */
  headOnly?: boolean
  /** The columns that a model needs. A format that leaves out its zeros has them, even where it names none. */
  wanted?: string[]
  /** A row with too many cells is handed on as `shifted`, where an import would leave it out. */
  marksShiftedRows?: boolean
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

export function noRowsError(
  name: string,
  { header, format }: TableReader & { format: InputFormat },
  pass: TablePass
): MarginError {
  if (declaresShape(format))
    return new MarginError('no-rows', `${quoted(name)} has no rows. Choose a file with data in it.`)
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
