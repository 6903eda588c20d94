import type { Batch } from '#core/table/collect'
import { DialectSurvey, type GivenType, type ValueParser, valueParser } from '#core/table/given-type'
import { choicesFor, type ReadOptions, type ReadWarning } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { Grid } from './grid/grid'
import { openGrid } from './open-grid'
import { checkChosenColumns, formOf, noRowsError } from './read-table'
import { type RowBatch, RowPass } from './grid/rows'
import { findShape, type Shape } from './grid/shape'
import type { Source } from './bytes/source'

/** A file's rows exactly as typed, in constant memory, with the dialect and shape that an import finds. */
export interface Records {
  /** As an import names the columns: trimmed, unique and never empty. */
  names: string[]
  /** The names as typed. Null if the file does not name its columns. */
  header: string[] | null
  /** A pass over all the rows. Each has one cell for each name. It checkpoints, but reports no progress. */
  batches(): AsyncIterable<RowBatch>
  /** Reads a column as numbers or dates, whatever it looks like. */
  parser(column: number, given: GivenType): ValueParser
  /** Complete once a pass has ended. */
  warnings(): ReadWarning[]
}

export async function openRecords(source: Source, chosen: ReadOptions, work: Work): Promise<Records> {
  // Every row is owed an answer, so one with too many cells is kept, and marked as ragged.
  const options = { keepLongRows: true, ...chosen }
  const grid = await openGrid(source, options)
  const shape = await findShape(grid, options)
  checkChosenColumns(shape, options)
  const newPass = (): RowPass => new RowPass(grid, shape, options, work)
  const kept = await keptColumns(shape, options, newPass)
  const names = kept.map((column) => shape.names[column])
  let latest = newPass()

  async function* batchesOf(pass: RowPass): AsyncGenerator<RowBatch> {
    let rowCount = 0
    for await (const batch of pass.batches()) {
      rowCount += batch.rows.length
      yield names.length === shape.names.length
        ? batch
        : { ...batch, rows: batch.rows.map((row) => kept.map((column) => row[column])) }
    }
    if (rowCount === 0) throw noRowsError(grid, shape, pass)
  }

  const survey = surveyOnce(grid, names.length, () => batchesOf(newPass()))
  const parsers: ValueParser[] = []
  return {
    names,
    header: shape.header && kept.map((column) => shape.header?.[column] ?? ''),
    batches: () => batchesOf((latest = newPass())),
    parser(column, given) {
      const parser = valueParser(column, given, choicesFor(options, names[column]), survey)
      parsers.push(parser)
      return parser
    },
    warnings: () => [...latest.warnings(), ...parsers.flatMap((parser) => parser.warnings())]
  }
}

/** The extra pass is made only if a cell can be read in two ways and its batch does not settle which. */
function surveyOnce(
  grid: Grid,
  width: number,
  batches: () => AsyncIterable<Batch>
): () => Promise<DialectSurvey> {
  let survey: Promise<DialectSurvey> | undefined
  async function run(): Promise<DialectSurvey> {
    const found = new DialectSurvey(width, formOf(grid))
    for await (const batch of batches()) found.add(batch)
    return found
  }
  return () => (survey ??= run())
}

/** All the columns but those with no name and no values, such as a trailing separator makes. */
async function keptColumns(
  { names, header, head }: Shape,
  options: ReadOptions,
  newPass: () => RowPass
): Promise<number[]> {
  const all = names.map((_, column) => column)
  const emptyIn = ({ rows }: Batch, columns: number[]): number[] =>
    columns.filter((column) => rows.every((row) => !row[column]?.trim()))
  let empty = options.keepEmptyColumns
    ? []
    : emptyIn(
        head,
        all.filter((column) => !header?.[column].trim())
      )
  if (empty.length === 0 || empty.length === all.length) return all
  for await (const batch of newPass().batches()) if ((empty = emptyIn(batch, empty)).length === 0) break
  const dropped = new Set(empty)
  return all.filter((column) => !dropped.has(column))
}
