import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import type { Batch, FileCell, RowBatch } from '#core/table/batch'
import type { FormatHints } from '#core/table/conventions'
import {
  type Declaration,
  declaresShape,
  type Detected,
  type InputFormat,
  type ReadWarning
} from '#core/table/read-options'
import type { Work } from '#core/work'

/** Reads the table in a file of any format. Import, preview and prediction all use this interface. */
export interface TableReader {
  /** Unique, non-empty column names. */
  names: string[]
  /** The names as typed. Null if the file does not name its columns. */
  header: string[] | null
  /** The first rows, as text. */
  head: Batch
  hints: FormatHints
  /** What the format says of a column, and the number of rows, if it says so before the rows are read. */
  declarationOf?(column: number): Declaration
  rowCount?: number
  layout: Pick<Detected, 'sheets' | 'sheet' | 'separator' | 'quote' | 'skipLines'>
  /** The sheets that could be stacked. Set only if no sheet was chosen. */
  visibleSheets?: string[]
  /** With `headOnly`, the pass ends after about 2 MB. */
  read(work: Work, headOnly?: boolean): TablePass
}

/** The minimum number of rows in a `headOnly` pass, even for a very wide table. */
export const MIN_HEAD_ROWS = 10

/** What the caller needs from a reader, in addition to the user's read options. */
export interface ReadContext {
  work: Work
  /** Only the first rows (the head) will be read. */
  headOnly?: boolean
  /** The columns that a model needs. A sparse format adds them as zeros if the file never mentions them. */
  wanted?: string[]
  /** Keep rows with too many cells and list them in `shifted`. By default they are dropped. */
  marksShiftedRows?: boolean
}

/** One pass over the rows. The other members are final only after `batches` has ended. */
export interface TablePass {
  /** Streams the rows. Calls `work.checkpoint` regularly, but does not report progress. */
  batches(): AsyncIterable<RowBatch<FileCell>>
  warnings(): ReadWarning[]
  encoding(): string | null
  /** The fraction of the file at which the pass ended early, or null if it read the whole file. */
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
