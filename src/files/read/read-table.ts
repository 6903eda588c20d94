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

/** A stored table that another version read may differ from what its file gives now. */
export const MARGIN_VERSION = manifest.version

export interface ReadResult {
  table: Table
  detected: Detected
  warnings: ReadWarning[]
}

export interface Preview extends ReadResult {
  /** It is null if the whole file was read. Otherwise later rows may still change a type or add a warning. */
  estimatedRows: number | null
}

/** Reads a whole file into typed columns. Every choice is made from all of its rows. */
export function readTable(source: Source, options: ReadOptions, work: Work): Promise<ReadResult> {
  return read(source, options, { work, headOnly: false })
}

/** Reads a small file whole, and a large one's head, by the same rules as the import. */
export function previewTable(source: Source, options: ReadOptions, work: Work): Promise<Preview> {
  return read(source, options, { work, headOnly: true })
}

export function checkSize({ name, size }: Source): void {
  if (size > limits.bytes)
    throw tooLarge(name, `is over ${limits.bytes / 1e9} GB`, 'Import a sample of its rows')
}

interface Extent {
  work: Work
  headOnly: boolean
}

/** The shares of the progress at which the first pass and the second end. Deciding the types takes the rest. */
const FIRST_PASS_END = 0.9
const SECOND_PASS_END = 0.97

async function read(source: Source, options: ReadOptions, { work, headOnly }: Extent): Promise<Preview> {
  checkSize(source)
  const reader = await openTable(source, options, { work, headOnly })
  const collectors = startCollectors(reader)
  const pass = reader.read(work, headOnly)
  const firstExtent = { work: stage(work, 0, FIRST_PASS_END), headOnly }
  const rowCount = await collect(source.name, pass, new Map(collectors.entries()), firstExtent)
  if (rowCount === 0) throw noRowsError(source.name, reader, pass)

  const replacements = replaceDoubtfulCollectors(collectors)
  if (replacements.size > 0) {
    const secondExtent = { work: stage(work, FIRST_PASS_END, SECOND_PASS_END), headOnly }
    await collect(source.name, reader.read(work, headOnly), replacements, secondExtent)
  }

  const { inferred, conventions } = await inferColumns(
    collectors,
    reader.hints,
    stage(work, SECOND_PASS_END, 1)
  )
  const allColumns = inferred.map(({ column }) => column)
  const { columns, warnings: unnamedWarnings } = settleUnnamedColumns(allColumns, reader.header, options)
  const estimatedRows = pass.endedAt === null ? null : estimateRows(rowCount, pass.endedAt)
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

function startCollectors({ names, head, options, declaredText }: OpenTable): Collector[] {
  const rows = head.rows.filter((row) => row.length >= names.length).slice(0, ROWS_FOR_FIRST_GUESS)
  return names.map((name, column) => {
    const choices = { ...choicesFor(options, name), declaredText: declaredText?.has(column) }
    return chooseCollector(choices, { rows, lines: head.lines }, column)
  })
}

/** Later rows may show that a column is not numbers after all. This gives it an empty collector of text, to be filled again. */
function replaceDoubtfulCollectors(collectors: Collector[]): Map<number, Collector> {
  const replacements = new Map<number, Collector>()
  for (const [column, collector] of collectors.entries()) {
    if (!(collector instanceof NumberCollector) || !needsText(collector)) continue
    collectors[column] = new TextCollector(collector.choices)
    replacements.set(column, collectors[column])
  }
  return replacements
}

/** A file far past the limits is refused once this share has been read, if it exceeds them by this factor. */
const MIN_FRACTION_TO_PROJECT = 0.02
const PROJECTION_MARGIN = 1.25

/** Feeds a pass to the collectors, which are listed by their column. Gives the number of rows. */
async function collect(
  fileName: string,
  pass: TablePass,
  collectors: Map<number, Collector>,
  { work, headOnly }: Extent
): Promise<number> {
  let rowCount = 0
  for await (const batch of pass.batches()) {
    const { fraction } = batch
    rowCount += batch.rows.length
    const expectedRows = headOnly || fraction === 0 ? 0 : rowCount / fraction
    const projectedRows = fraction > MIN_FRACTION_TO_PROJECT ? expectedRows / PROJECTION_MARGIN : 0
    const excess = excessOf(Math.max(rowCount, projectedRows), collectors.size)
    if (excess) throw tooLarge(fileName, `has ${excess}`, 'Import a sample of its rows')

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

/** This keeps the estimate finite where a packed file has not yet shown any progress. */
const MIN_FRACTION = 1e-6

/** The estimate is rounded to two digits. */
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

/** A thousand columns with the same trouble get a few warnings, and one that stands for the rest. */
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
