import { type Batch, cellText, type FileCell, type RowBatch } from '#core/table/batch'
import { DialectSurvey, type GivenType, type ValueParser, valueParser } from '#core/table/given-type'
import { type AppliedChoices, choicesFor, type ReadOptions, type ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { Source } from './bytes/source'
import { openTable } from './formats'
import { noRowsError, type TablePass, type TableReader } from './grid/table-reader'

/** A file's rows exactly as typed, in constant memory, with the dialect and shape that an import finds. */
export interface Records extends Pick<TableReader, 'names' | 'header'> {
  /** The user's choices for one column. */
  choices(column: number): AppliedChoices
  /** A pass over all the rows. It checkpoints, but reports no progress. */
  batches(): AsyncIterable<RowBatch>
  /** Reads a column as numbers or dates, whatever it looks like. */
  parser(column: number, given: GivenType): ValueParser
  /** Complete once a pass has ended. */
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
  const unchanged = kept.length === reader.names.length && !reader.form.storesNumbers
  let latest = reader.read(work)

  async function* batchesOf(pass: TablePass): AsyncGenerator<RowBatch> {
    let rowCount = 0
    for await (const batch of pass.batches()) {
      rowCount += batch.rows.length
      yield unchanged
        ? (batch as RowBatch)
        : { ...batch, rows: batch.rows.map((row) => kept.map((column) => cellText(row[column]))) }
    }
    if (rowCount === 0) throw noRowsError(source.name, reader, pass)
  }

  /** This extra pass is made only if a cell can be read in two ways and its batch does not settle which. */
  async function surveyFile(): Promise<DialectSurvey> {
    const found = new DialectSurvey(names.length, reader.form)
    for await (const batch of batchesOf(reader.read(work))) found.add(batch)
    return found
  }

  let survey: Promise<DialectSurvey> | undefined
  const parsers: ValueParser[] = []
  const choices = (column: number): AppliedChoices => choicesFor(reader.options, names[column])
  return {
    names,
    header: reader.header && kept.map((column) => reader.header?.[column] ?? ''),
    choices,
    batches: () => batchesOf((latest = reader.read(work))),
    parser(column, given) {
      const parser = valueParser(column, given, choices(column), () => (survey ??= surveyFile()))
      parsers.push(parser)
      return parser
    },
    warnings: () => [...latest.warnings(), ...parsers.flatMap((parser) => parser.warnings())]
  }
}

/** All the columns but those with no name and no values, such as a trailing separator makes. */
async function keptColumns(reader: TableReader, options: ReadOptions, work: Work): Promise<number[]> {
  const all = [...reader.names.keys()]
  const emptyIn = ({ rows }: Batch<FileCell>, columns: number[]): number[] =>
    columns.filter((column) => rows.every((row) => cellText(row[column] ?? '').trim() === ''))
  const unnamed = all.filter((column) => !reader.header?.[column].trim())
  let empty = options.keepEmptyColumns ? [] : emptyIn(reader.head, unnamed)
  if (empty.length === 0 || empty.length === all.length) return all
  for await (const batch of reader.read(work).batches())
    if ((empty = emptyIn(batch, empty)).length === 0) break
  const dropped = new Set(empty)
  return all.filter((column) => !dropped.has(column))
}
