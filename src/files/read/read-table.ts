import { MarginError } from '#core/errors'
import { type Collector, collectorFor, NumberCollector, TextCollector } from '#core/table/collect'
import { type FileForm, unanimous } from '#core/table/habits'
import { buildColumns } from '#core/table/infer'
import {
  choicesFor,
  type Detected,
  type ReadOptions,
  type ReadWarning,
  separators
} from '#core/table/read-options'
import type { Column, Table } from '#core/table/table'
import { counted, listed, quoted } from '#core/phrases'
import { stage, type Work } from '#core/work'
import type { Grid } from './grid/grid'
import { excessOf, limits, tooLarge } from './bytes/limits'
import { openGrid } from './open-grid'
import { RowPass } from './grid/rows'
import { findShape, type Shape } from './grid/shape'
import type { Source } from './bytes/source'
import { settleUnnamed } from './unnamed'

export interface ReadResult {
  table: Table
  detected: Detected
  warnings: ReadWarning[]
}

/** Reads a whole file into typed columns. Every choice is made from all of its rows. */
export async function readTable(source: Source, options: ReadOptions, work: Work): Promise<ReadResult> {
  checkSize(source)
  return readGrid(await openGrid(source, options), options, work)
}

export function checkSize({ name, size }: Source): void {
  if (size > limits.bytes)
    throw tooLarge(name, `is over ${limits.bytes / 1e9} GB`, 'Import a sample of its rows')
}

export async function readGrid(grid: Grid, options: ReadOptions, work: Work): Promise<ReadResult> {
  const shape = await findShape(grid, options)
  checkChosenColumns(shape, options)
  const width = shape.names.length
  const fitting = shape.head.rows.filter((row) => row.length >= width).slice(0, 200)
  const collectors = shape.names.map((name, column) =>
    collectorFor(choicesFor(options, name), { rows: fitting, lines: shape.head.lines }, column)
  )
  const pass = new RowPass(grid, shape, options, work)
  const rowCount = await collect(grid, pass, new Map(collectors.entries()), stage(work, 0, 0.9))
  if (rowCount === 0) throw noRowsError(grid, shape, pass)

  // Where later rows showed that a column is not numbers after all, its text is read again.
  const again = new Map<number, Collector>()
  collectors.forEach((collector, column) => {
    if (collector instanceof NumberCollector && !collector.holdsNumbers)
      again.set(column, (collectors[column] = new TextCollector(collector.choices)))
  })
  if (again.size > 0)
    await collect(grid, new RowPass(grid, shape, options, work), again, stage(work, 0.9, 0.97))

  const { built, habits } = await buildColumns(collectors, formOf(grid), stage(work, 0.97, 1))
  const { columns, warnings } = settleUnnamed(
    built.map(({ column }) => column),
    shape,
    options
  )
  const { format, sheets, sheet, separator, quote } = grid
  return {
    table: { rowCount, columns },
    detected: {
      ...{ format, sheets, sheet, encoding: pass.grid.encoding(), separator, quote },
      skipLines: shape.skipLines,
      header: shape.header !== null,
      decimalMark: options.decimalMark ?? habits.decimalMark ?? null,
      dateOrder: unanimous(columns.map(dateOrderOf)) ?? null
    },
    warnings: thinned([...pass.warnings(), ...warnings, ...built.flatMap((column) => column.warnings)])
  }
}

function dateOrderOf(column: Column): ReadOptions['dateOrder'] {
  return column.type === 'date' ? column.dateOrder : undefined
}

export function formOf({ format, separator }: Grid): FileForm {
  const workbook = format === 'xlsx'
  return {
    workbook,
    continental: separator === separators.semicolon,
    writesPoints: workbook || separator === separators.comma
  }
}

async function collect(
  grid: Grid,
  pass: RowPass,
  collectors: Map<number, Collector>,
  work: Work
): Promise<number> {
  let rowCount = 0
  for await (const batch of pass.batches()) {
    rowCount += batch.rows.length
    // A file far past the limits need not be read up to them: its first part tells.
    const projected = batch.fraction > 0.02 ? rowCount / batch.fraction / 1.25 : 0
    const excess = excessOf(grid.partial ? rowCount : Math.max(rowCount, projected), collectors.size)
    if (excess) throw tooLarge(grid.name, `has ${excess}`, 'Import a sample of its rows')
    let textBytes = 0
    for (const [column, collector] of collectors) {
      collector.add(batch, column, grid.partial || batch.fraction === 0 ? 0 : rowCount / batch.fraction)
      if (collector instanceof TextCollector) textBytes += collector.bytes
    }
    if (textBytes > limits.textBytes)
      throw tooLarge(
        grid.name,
        `has over ${limits.textBytes / 1e9} GB of distinct text`,
        'Leave out its longest text columns'
      )
    work.report({ message: `Reading ${grid.name}`, fraction: batch.fraction })
  }
  return rowCount
}

export function checkChosenColumns({ names }: Shape, { columns = [] }: ReadOptions): void {
  const known = new Set(names)
  const unknown = columns.find(({ name }) => !known.has(name))
  if (unknown)
    throw new MarginError(
      'unknown-column',
      `There is no column named ${quoted(unknown.name)}. The columns are ${listed(names.slice(0, 12).map(quoted), names.length)}.`,
      { usage: true }
    )
}

export function noRowsError({ name }: Grid, shape: Shape, pass: RowPass): MarginError {
  const leftOut = pass.warnings().find(({ code }) => code === 'long-rows')
  return new MarginError(
    'no-rows',
    `${quoted(name)} has a header but no rows. ${leftOut?.message ?? 'Choose a file with data under its header.'}`,
    {
      remedies:
        leftOut?.remedies ??
        (shape.header ? [{ label: 'Read the header as data', change: { header: false } }] : [])
    }
  )
}

const WARNINGS_OF_A_KIND = 25

/** A thousand columns with the same trouble get a few warnings and a count. */
function thinned(warnings: ReadWarning[]): ReadWarning[] {
  return [...Map.groupBy(warnings, ({ code }) => code)].flatMap(([code, group]) => {
    if (group.length <= WARNINGS_OF_A_KIND) return group
    const rest = group.slice(WARNINGS_OF_A_KIND - 1)
    const columns = rest.flatMap(({ remedies }) => remedies?.[0].change.columns ?? [])
    const names = listed(
      columns.slice(0, 8).map(({ name }) => quoted(name)),
      columns.length
    )
    const summary: ReadWarning = {
      code,
      message: `The same holds for ${counted(rest.length, 'more column')}${names && `: ${names}`}.`,
      remedies:
        columns.length > 0 ? [{ label: 'Take the other reading for these', change: { columns } }] : undefined
    }
    return [...group.slice(0, WARNINGS_OF_A_KIND - 1), summary]
  })
}
