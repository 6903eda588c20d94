import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import type { Batch, FileCell, RowBatch } from '#core/table/batch'
import type { FormatHints } from '#core/table/conventions'
import { declaresShape, type Detected, type InputFormat, type ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'

/** The table in a file of any format. The import, the preview and prediction all read through this. */
export interface TableReader {
  /** The names are unique and never empty. */
  names: string[]
  /** The names as typed. Null if the file does not name its columns. */
  header: string[] | null
  /** The first rows, as text. */
  head: Batch
  hints: FormatHints
  /** The columns that the file declares to be text. */
  declaredText?: Set<number>
  layout: Pick<Detected, 'sheets' | 'sheet' | 'separator' | 'quote' | 'skipLines'>
  /** With `headOnly`, the pass ends after about 2 MB. */
  read(work: Work, headOnly?: boolean): TablePass
}

/** Even a very wide table's head has this many rows. */
export const MIN_HEAD_ROWS = 10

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
  /** It calls the work's `checkpoint` as it goes, but reports no progress. */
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
  const opening = `${quoted(name)} has a header but no rows.`
  const longRows = pass.warnings().find(({ code }) => code === 'long-rows')
  const advice = longRows?.message ?? 'Choose a file with data under its header.'
  const headerRemedies = header ? [{ label: 'Read the header as data', change: { header: false } }] : []
  return new MarginError('no-rows', `${opening} ${advice}`, {
    remedies: longRows?.remedies ?? headerRemedies
  })
}
