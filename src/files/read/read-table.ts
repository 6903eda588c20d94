// Reads a file of any format into typed columns.
import { counted, quotedList } from '#core/phrases'
import { unanimous } from '#core/table/conventions'
import { chooseCollector, type Collector, inferColumns, needsText } from '#core/table/infer'
import { markerWarnings } from '#core/table/marker-warnings'
import { NumberCollector } from '#core/table/number-collector'
import { choicesFor, type Detected, type ReadOptions, type ReadWarning } from '#core/table/read-options'
import type { Table } from '#core/table/table'
import { TextCollector } from '#core/table/text-collector'
import { stage, type Work } from '#core/work'
import manifest from '../../../package.json' with { type: 'json' }
import { excessOf, limits, tooLarge } from './bytes/limits'
import type { Source } from './bytes/source'
import { type OpenTable, openTable } from './formats'
import { noRowsError, type TablePass } from './grid/table-reader'
import { settleUnnamedColumns } from './unnamed'

/** Recorded with each reading, because another version of Margin may read the same file differently. */
export const MARGIN_VERSION = manifest.version

export interface ReadResult {
  table: Table
  detected: Detected
  warnings: ReadWarning[]
}

export interface Preview extends ReadResult {
  /**
   * The estimated row count, or null if the whole file was read. Unread rows may still change a type or add a warning.
   */
  estimatedRows: number | null
}

/** Reads a whole file into typed columns. Every choice is made from all of its rows. */
export function readTable(source: Source, options: ReadOptions, work: Work): Promise<ReadResult> {
  return read(source, options, { work, headOnly: false })
}

/** Reads a small file completely, or the first rows of a large file, by the same rules as the import. */
export function previewTable(source: Source, options: ReadOptions, work: Work): Promise<Preview> {
  return read(source, options, { work, headOnly: true })
}

export function checkSize({ name, size }: Source): void {
  if (size > limits.bytes)
    throw tooLarge(name, `is over ${limits.bytes / 1e9} GB`, 'Import a sample of its rows')
}

function checkTableSize(fileName: string, rowCount: number, columnCount: number): void {
  const excess = excessOf(rowCount, columnCount)
  if (excess) throw tooLarge(fileName, `has ${excess}`, 'Import a sample of its rows')
}

interface PassOptions {
  work: Work
  headOnly: boolean
}

/** The progress fractions at the end of the first and the second pass. Type detection takes the rest. */
const FIRST_PASS_END = 0.9
const SECOND_PASS_END = 0.97

async function read(source: Source, options: ReadOptions, { work, headOnly }: PassOptions): Promise<Preview> {
  checkSize(source)
  const reader = await openTable(source, options, { work, headOnly })
  if (!headOnly) checkTableSize(source.name, reader.rowCount ?? 0, reader.names.length)
  const collectors = startCollectors(reader)
  const pass = reader.read(work, headOnly)
  const firstPassOptions = { work: stage(work, 0, FIRST_PASS_END), headOnly }
  const rowCount = await collect(source.name, pass, new Map(collectors.entries()), firstPassOptions)
  if (rowCount === 0) throw noRowsError(source.name, reader, pass)

  const replacements = replaceDoubtfulCollectors(collectors)
  if (replacements.size > 0) {
    const secondPassOptions = { work: stage(work, FIRST_PASS_END, SECOND_PASS_END), headOnly }
    await collect(source.name, reader.read(work, headOnly), replacements, secondPassOptions)
  }

  const { inferred, conventions } = await inferColumns(
    collectors,
    reader.hints,
    stage(work, SECOND_PASS_END, 1)
  )
  const allColumns = inferred.map(({ column }) => column)
  const { columns, warnings: unnamedWarnings } = settleUnnamedColumns(allColumns, reader.header, options)
  const estimatedRows =
    pass.endedAt === null ? null : (reader.rowCount ?? estimateRows(rowCount, pass.endedAt))
  const dateOrders = columns.map((column) => (column.type === 'date' ? column.dateOrder : undefined))
  const { sheets, sheet, separator, quote, skipLines } = reader.layout
  return {
    table: { rowCount, columns },
    detected: {
      format: reader.format,
      sheets,
      sheet,
      encoding: pass.encoding(),
      separator,
      quote,
      skipLines,
      header: reader.header !== null,
      decimalMark: options.decimalMark ?? conventions.decimalMark ?? null,
      dateOrder: unanimous(dateOrders) ?? null,
      readBy: MARGIN_VERSION
    },
    warnings: limitWarnings([
      ...sizeWarnings(estimatedRows ?? 0, columns.length),
      ...pass.warnings(),
      ...unnamedWarnings,
      ...inferred.flatMap(({ warnings }) => warnings),
      ...markerWarnings(inferred.flatMap(({ markers = [] }) => markers))
    ]),
    estimatedRows
  }
}

const ROWS_FOR_FIRST_GUESS = 200

function startCollectors({ names, head, options, declarationOf }: OpenTable): Collector[] {
  const rows = head.rows.filter((row) => row.length >= names.length).slice(0, ROWS_FOR_FIRST_GUESS)
  return names.map((name, column) => {
    const choices = { ...choicesFor(options, name), ...declarationOf?.(column) }
    return chooseCollector(choices, { rows, lines: head.lines }, column)
  })
}

/**
 * Replaces each number collector whose column may not be numeric with an empty text collector. Modifies `collectors`,
 * and returns the replacements, which a second pass must fill.
 */
function replaceDoubtfulCollectors(collectors: Collector[]): Map<number, Collector> {
  const replacements = new Map<number, Collector>()
  for (const [column, collector] of collectors.entries()) {
    if (!(collector instanceof NumberCollector) || !needsText(collector)) continue
    collectors[column] = new TextCollector(collector.choices)
    replacements.set(column, collectors[column])
  }
  return replacements
}

/**
 * A file is refused early if its projected size exceeds the limits by the factor `PROJECTION_MARGIN`. The projection is
 * used only after `MIN_FRACTION_TO_PROJECT` of the file has been read.
 */
const MIN_FRACTION_TO_PROJECT = 0.02
const PROJECTION_MARGIN = 1.25

/** Feeds a pass to the collectors, which are keyed by column index. Returns the number of rows. */
async function collect(
  fileName: string,
  pass: TablePass,
  collectors: Map<number, Collector>,
  { work, headOnly }: PassOptions
): Promise<number> {
  let rowCount = 0
  for await (const batch of pass.batches()) {
    const { fraction } = batch
    rowCount += batch.rows.length
    const expectedRows = headOnly || fraction === 0 ? 0 : rowCount / fraction
    const projectedRows = fraction > MIN_FRACTION_TO_PROJECT ? expectedRows / PROJECTION_MARGIN : 0
    checkTableSize(fileName, Math.max(rowCount, projectedRows), collectors.size)

    let textBytes = 0
    for (const [column, collector] of collectors) {
      collector.add(batch, column, expectedRows)
      if (collector instanceof TextCollector) textBytes += collector.bytes
    }
    if (textBytes > limits.textBytes)
      throw tooLarge(
        fileName,
        `has over ${limits.textBytes / 1e9} GB of distinct text`,
        'Leave out its longest text columns'
      )
    work.report({ message: `Reading ${fileName}`, fraction })
  }
  return rowCount
}

/** Keeps the estimate finite if a compressed file has not reported any progress yet. */
const MIN_FRACTION = 1e-6

/** Estimates the file's row count, rounded to two significant digits. */
function estimateRows(rowsRead: number, fractionRead: number): number {
  return Number((rowsRead / Math.max(fractionRead, MIN_FRACTION)).toPrecision(2))
}

function sizeWarnings(estimatedRows: number, columnCount: number): ReadWarning[] {
  const excess = excessOf(estimatedRows, columnCount)
  if (!excess) return []
  const message = `The file seems to have ${excess}, which is more than Margin imports. Import a sample of its rows.`
  return [{ code: 'too-large', message }]
}

const MAX_WARNINGS_OF_A_KIND = 25
const MAX_COLUMNS_NAMED = 8

/** Limits the number of warnings with the same code. The excess is replaced by one summary. */
function limitWarnings(warnings: ReadWarning[]): ReadWarning[] {
  return [...Map.groupBy(warnings, ({ code }) => code).values()].flatMap((group) => {
    if (group.length <= MAX_WARNINGS_OF_A_KIND) return group
    const keptCount = MAX_WARNINGS_OF_A_KIND - 1
    return [...group.slice(0, keptCount), summariseWarnings(group.slice(keptCount))]
  })
}

function summariseWarnings(warnings: ReadWarning[]): ReadWarning {
  const { code } = warnings[0]
  const summary = `The same holds for ${counted(warnings.length, 'more column')}`
  const columns = warnings.flatMap(({ remedies }) => remedies?.[0]?.change.columns ?? [])
  if (columns.length === 0) return { code, message: `${summary}.` }
  const names = columns.map(({ name }) => name)
  return {
    code,
    message: `${summary}: ${quotedList(names, MAX_COLUMNS_NAMED)}.`,
    remedies: [{ label: 'Take the other reading for these', change: { columns } }]
  }
}
