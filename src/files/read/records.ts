import { type Batch, cellText, type FileCell, type RowBatch } from '#core/table/batch'
import {
  createValueParser,
  type ExpectedType,
  NotationSurvey,
  type ValueParser
} from '#core/table/value-parser'
import { type AppliedChoices, choicesFor, type ReadOptions, type ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { Source } from './bytes/source'
import { openTable } from './formats'
import { noRowsError, type TablePass, type TableReader } from './grid/table-reader'

/** A file's rows exactly as typed, in constant memory, with the dialect and shape that an import finds. */
export interface Records extends Pick<TableReader, 'names' | 'header'> {
  /** The user's choices for one column. */
  choices(column: number): AppliedChoices
  /** A pass over all the rows. It calls the work's `checkpoint` as it goes, but reports no progress. */
  batches(): AsyncIterable<RowBatch>
  /** Reads a column as numbers or dates, whatever it looks like. */
  parser(column: number, expected: ExpectedType): ValueParser
  /** These are complete once a pass has ended. */
  warnings(): ReadWarning[]
}

/** `wanted` are the columns that a model needs. */
export async function openRecords(
  source: Source,
  options: ReadOptions,
  work: Work,
  wanted?: string[]
): Promise<Records> {
  // The output has a line for every row, so one with too many cells is kept and marked.
  const reader = await openTable(source, options, { work, wanted, marksShiftedRows: true })
  const kept = await keptColumns(reader, options, work)
  const names = kept.map((column) => reader.names[column])
  const needsNoConversion = kept.length === reader.names.length && !reader.hints.storesNumbers
  const keptCellsAsText = (row: FileCell[]): string[] => kept.map((column) => cellText(row[column]))

  async function* textBatches(pass: TablePass): AsyncGenerator<RowBatch> {
    let rowCount = 0
    for await (const batch of pass.batches()) {
      rowCount += batch.rows.length
      yield needsNoConversion ? (batch as RowBatch) : { ...batch, rows: batch.rows.map(keptCellsAsText) }
    }
    if (rowCount === 0) throw noRowsError(source.name, reader, pass)
  }

  async function runSurvey(): Promise<NotationSurvey> {
    const survey = new NotationSurvey(names.length, reader.hints)
    for await (const batch of textBatches(reader.read(work))) survey.add(batch)
    return survey
  }

  let sharedSurvey: Promise<NotationSurvey> | undefined
  /** This extra pass is made at most once, and only if a cell can be read in two ways and its batch does not settle which. */
  function surveyFile(): Promise<NotationSurvey> {
    sharedSurvey ??= runSurvey()
    return sharedSurvey
  }

  let latestPass = reader.read(work)
  const parsers: ValueParser[] = []
  const choices = (column: number): AppliedChoices => choicesFor(reader.options, names[column])
  const { header } = reader
  return {
    names,
    header: header ? kept.map((column) => header[column]) : null,
    choices,
    batches() {
      latestPass = reader.read(work)
      return textBatches(latestPass)
    },
    parser(column, expected) {
      const parser = createValueParser({ column, expected, choices: choices(column), surveyFile })
      parsers.push(parser)
      return parser
    },
    warnings: () => [...latestPass.warnings(), ...parsers.flatMap((parser) => parser.warnings())]
  }
}

/** All the columns but those with no name and no values, such as a trailing separator makes. */
async function keptColumns(reader: TableReader, options: ReadOptions, work: Work): Promise<number[]> {
  const all = [...reader.names.keys()]
  if (options.keepEmptyColumns) return all
  const unnamed = all.filter((column) => !reader.header?.[column].trim())
  let empty = emptyAmong(unnamed, reader.head)
  if (empty.length === 0 || empty.length === all.length) return all
  for await (const batch of reader.read(work).batches()) {
    empty = emptyAmong(empty, batch)
    if (empty.length === 0) break
  }
  const dropped = new Set(empty)
  return all.filter((column) => !dropped.has(column))
}

function emptyAmong(columns: number[], { rows }: Batch<FileCell>): number[] {
  return columns.filter((column) => rows.every((row) => cellText(row[column] ?? '').trim() === ''))
}
