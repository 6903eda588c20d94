import { counted, quotedList } from '#core/phrases'
import { type Collector, collectorFor, NumberCollector, TextCollector } from '#core/table/collect'
import { unanimous } from '#core/table/habits'
import { buildColumns, suffices } from '#core/table/infer'
import { markerWarnings } from '#core/table/marker-warnings'
import { choicesFor, type Detected, type ReadOptions, type ReadWarning } from '#core/table/read-options'
import type { Table } from '#core/table/table'
import { stage, type Work } from '#core/work'
import manifest from '../../../package.json' with { type: 'json' }
import { excessOf, limits, tooLarge } from './bytes/limits'
import type { Source } from './bytes/source'
import { openTable } from './formats'
import { noRowsError, type TablePass } from './grid/table-reader'
import { settleUnnamed } from './unnamed'

/** A stored table that another version read may differ from what its file gives now. */
export const MARGIN_VERSION = manifest.version

export interface ReadResult {
  table: Table
  detected: Detected
  warnings: ReadWarning[]
}

export interface Preview extends ReadResult {
  /** Null if the whole file was read. Else later rows may still change a type or add a warning. */
  estimatedRows: number | null
}

/** Reads a whole file into typed columns. Every choice is made from all of its rows. */
export function readTable(source: Source, options: ReadOptions, work: Work): Promise<ReadResult> {
  return read(source, options, work, false)
}

/** Reads a small file whole, and a large one's head, by the same rules as the import. */
export function previewTable(source: Source, options: ReadOptions, work: Work): Promise<Preview> {
  return read(source, options, work, true)
}

export function checkSize({ name, size }: Source): void {
  if (size > limits.bytes)
    throw tooLarge(name, `is over ${limits.bytes / 1e9} GB`, 'Import a sample of its rows')
}

async function read(source: Source, options: ReadOptions, work: Work, headOnly: boolean): Promise<Preview> {
  checkSize(source)
  const reader = await openTable(source, options, { work, headOnly })
  const { names, header, head } = reader
  const rows = head.rows.filter((row) => row.length >= names.length).slice(0, 200)
  const collectors = names.map((name, column) =>
    collectorFor(
      { ...choicesFor(reader.options, name), declaredText: reader.declaredText?.has(column) },
      { ...head, rows },
      column
    )
  )
  const pass = reader.read(work, headOnly)
  const rowCount = await collect(source, pass, new Map(collectors.entries()), headOnly, stage(work, 0, 0.9))
  if (rowCount === 0) throw noRowsError(source.name, reader, pass)

  // Where later rows showed that a column may not be numbers after all, its text is read again.
  const again = new Map<number, Collector>()
  collectors.forEach((collector, column) => {
    if (collector instanceof NumberCollector && !suffices(collector))
      again.set(column, (collectors[column] = new TextCollector(collector.choices)))
  })
  if (again.size > 0)
    await collect(source, reader.read(work, headOnly), again, headOnly, stage(work, 0.9, 0.97))

  const { built, habits } = await buildColumns(collectors, reader.form, stage(work, 0.97, 1))
  const all = built.map(({ column }) => column)
  const { columns, warnings } = settleUnnamed(all, header, options)
  const estimatedRows =
    pass.endedAt === null ? null : Number((rowCount / Math.max(pass.endedAt, 1e-6)).toPrecision(2))
  const excess = excessOf(estimatedRows ?? 0, columns.length)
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
      header: header !== null,
      decimalMark: options.decimalMark ?? habits.decimalMark ?? null,
      dateOrder: unanimous(columns.map((one) => (one.type === 'date' ? one.dateOrder : undefined))) ?? null,
      readBy: MARGIN_VERSION
    },
    warnings: thinned([
      ...(excess ? [excessWarning(excess)] : []),
      ...pass.warnings(),
      ...warnings,
      ...built.flatMap((column) => column.warnings),
      ...markerWarnings(built.flatMap(({ markers = [] }) => markers))
    ]),
    estimatedRows
  }
}

function excessWarning(excess: string): ReadWarning {
  const message = `The file seems to have ${excess}, which is more than Margin imports. Import a sample of its rows.`
  return { code: 'too-large', message }
}

async function collect(
  { name }: Source,
  pass: TablePass,
  collectors: Map<number, Collector>,
  headOnly: boolean,
  work: Work
): Promise<number> {
  let rowCount = 0
  for await (const batch of pass.batches()) {
    rowCount += batch.rows.length
    // A file far past the limits need not be read up to them: its first part tells.
    const projected = batch.fraction > 0.02 ? rowCount / batch.fraction / 1.25 : 0
    const excess = excessOf(headOnly ? rowCount : Math.max(rowCount, projected), collectors.size)
    if (excess) throw tooLarge(name, `has ${excess}`, 'Import a sample of its rows')
    let textBytes = 0
    for (const [column, collector] of collectors) {
      collector.add(batch, column, headOnly || batch.fraction === 0 ? 0 : rowCount / batch.fraction)
      if (collector instanceof TextCollector) textBytes += collector.bytes
    }
    if (textBytes > limits.textBytes)
      throw tooLarge(
        name,
        `has over ${limits.textBytes / 1e9} GB of distinct text`,
        'Leave out its longest text columns'
      )
    work.report({ message: `Reading ${name}`, fraction: batch.fraction })
  }
  return rowCount
}

const WARNINGS_OF_A_KIND = 25

/** A thousand columns with the same trouble get a few warnings and a count. */
function thinned(warnings: ReadWarning[]): ReadWarning[] {
  return [...Map.groupBy(warnings, ({ code }) => code)].flatMap(([code, group]) => {
    if (group.length <= WARNINGS_OF_A_KIND) return group
    const rest = group.slice(WARNINGS_OF_A_KIND - 1)
    const columns = rest.flatMap(({ remedies }) => remedies?.[0].change.columns ?? [])
    const names = columns.map(({ name }) => name)
    const summary: ReadWarning = {
      code,
      message: `The same holds for ${counted(rest.length, 'more column')}${names.length > 0 ? `: ${quotedList(names, 8)}` : ''}.`,
      remedies:
        columns.length > 0 ? [{ label: 'Take the other reading for these', change: { columns } }] : undefined
    }
    return [...group.slice(0, WARNINGS_OF_A_KIND - 1), summary]
  })
}
