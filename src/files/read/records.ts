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

/** Streams a file's rows as unparsed text, in constant memory. The dialect and layout are detected as in an import. */
export interface Records extends Pick<TableReader, 'names' | 'header'> {
  /** The user's choices for one column. */
  choices(column: number): AppliedChoices
  /** Streams all the rows. Calls `work.checkpoint` regularly, but does not report progress. */
  batches(): AsyncIterable<RowBatch>
  /** Creates a parser that reads a column as numbers or dates, without type detection. */
  parser(column: number, expected: ExpectedType): ValueParser
  /** The warnings, which are complete only after a pass has ended. */
  warnings(): ReadWarning[]
}

/** Opens a file for scoring. `wanted` names the columns that the model needs. */
export async function openRecords(
  source: Source,
  options: ReadOptions,
  work: Work,
  wanted?: string[]
): Promise<Records> {
  // The output needs a line for every input row, so rows with too many cells are kept and marked.
  const reader = await openTable(source, options, { work, wanted, marksShiftedRows: true })
  const kept = await keptColumns(reader, options, work)
  const names = kept.map((column) => reader.names[column])
  const needsNoConversion = kept.length === reader.names.length && !reader.hints.storesNumbers

  function asText(batch: RowBatch<FileCell>): RowBatch {
    const storedRows = batch.rows.map((row) => kept.map((column) => row[column]))
    return { ...batch, rows: storedRows.map((row) => row.map(cellText)), storedRows }
  }

  async function* textBatches(pass: TablePass): AsyncGenerator<RowBatch> {
    let rowCount = 0
    for await (const batch of pass.batches()) {
      rowCount += batch.rows.length
      yield needsNoConversion ? (batch as RowBatch) : asText(batch)
    }
    if (rowCount === 0) throw noRowsError(source.name, reader, pass)
  }

  async function runSurvey(): Promise<NotationSurvey> {
    const survey = new NotationSurvey(names.length, reader.hints)
    for await (const batch of textBatches(reader.read(work))) survey.add(batch)
    return survey
  }

  let sharedSurvey: Promise<NotationSurvey> | undefined
  /** Makes an extra pass, at most once. It is needed only if a cell is ambiguous and its batch does not resolve it. */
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

/** Returns the column indexes, except those with no name and no values, as a trailing separator creates. */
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
