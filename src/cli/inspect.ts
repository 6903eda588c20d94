// The `margin inspect` command, which shows how a file is read.

import type { Command } from 'commander'
import { usage } from '#core/errors'
import { counted, formatCount } from '#core/phrases'
import {
  dateOrderWords,
  declaresShape,
  type Detected,
  type InputFormat,
  separatorWords
} from '#core/table/read-options'
import { type Cell, type Column, countMissing, firstRows } from '#core/table/table'
import { fileSource } from '#files/read/bytes/file-source'
import { type ReadResult, readTable } from '#files/read/read-table'
import { addReadFlags, readOptionsFrom } from './read-flags'
import { print, printable, TerminalWork, warn } from './terminal'

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('show how a file is read')
    .argument('<file>', 'the table to read')
    .option('--rows <n>', 'how many rows to show', '10')
    .option('--json', 'print JSON for a program')
  addReadFlags(command).action(async (file: string, flags: { rows: string; json?: boolean }) => {
    if (!/^\d+$/.test(flags.rows)) throw usage(`--rows takes a whole number, not “${flags.rows}”.`)
    const result = await readTable(fileSource(file), readOptionsFrom(flags), new TerminalWork())
    const rows = firstRows(result.table, Number(flags.rows))
    print(flags.json ? asJson(result, rows) : asText(result, rows))
    warn(result.warnings)
  })
}

function asJson({ table, detected, warnings }: ReadResult, preview: Cell[][]): string {
  const columns = table.columns.map((column) => ({
    name: column.name,
    type: column.type,
    missing: countMissing(column),
    identifier: column.identifier
  }))
  // Only the library needs to know which version read a file.
  const { readBy, ...choices } = detected
  return JSON.stringify({ rows: table.rowCount, columns, preview, detected: choices, warnings })
}

/** The cells of one line of the listing. */
interface ColumnLine {
  name: string
  type: string
  missing: string
  values: string
}

/** Returns one line for each column, with its first values to the right, so that a wide table fits too. */
function asText({ table, detected }: ReadResult, rows: Cell[][]): string {
  const heading = {
    name: 'Column',
    type: 'Type',
    missing: 'Missing',
    values: rows.length > 0 ? 'First values' : ''
  }
  const lines = [
    heading,
    ...table.columns.map((column, place) =>
      columnLine(
        column,
        rows.map((row) => row[place])
      )
    )
  ]
  const widthOf = (part: keyof ColumnLine): number => Math.max(...lines.map((line) => line[part].length))
  const widths = { name: widthOf('name'), type: widthOf('type'), missing: widthOf('missing') }
  const align = ({ name, type, missing, values }: ColumnLine): string =>
    [name.padEnd(widths.name), type.padEnd(widths.type), missing.padStart(widths.missing), values]
      .join('  ')
      .trimEnd()
  return [
    `${counted(table.rowCount, 'row')}, ${counted(table.columns.length, 'column')}`,
    printable(describeDetected(detected)),
    '',
    ...lines.map(align)
  ].join('\n')
}

function columnLine(column: Column, cells: Cell[]): ColumnLine {
  return {
    name: fitOnLine(column.name),
    type: column.identifier ? `${column.type}, identifier` : column.type,
    missing: formatCount(countMissing(column)),
    values: cells.map((cell) => (cell === null ? '(missing)' : fitOnLine(String(cell)))).join(' · ')
  }
}

const WIDEST_CELL = 32

function fitOnLine(text: string): string {
  const line = printable(text).replace(/\s+/g, ' ')
  return line.length > WIDEST_CELL ? `${line.slice(0, WIDEST_CELL - 1)}…` : line
}

/** Returns a line such as "UTF-8, separated by semicolons, names on line 1, decimal comma". */
function describeDetected(detected: Detected): string {
  const { format, sheet, encoding, separator, skipLines, header, decimalMark, dateOrder } = detected
  const formatWords: Record<InputFormat, string | null> = {
    text: null,
    gzip: 'gzip',
    zip: `“${sheet}” in a zip archive`,
    xlsx: `sheet “${sheet}”`,
    parquet: 'Parquet',
    json: 'JSON',
    libsvm: 'LIBSVM'
  }
  const parts: string[] = []
  if (formatWords[format]) parts.push(formatWords[format])
  if (encoding) parts.push(encoding.toUpperCase())
  if (separator) parts.push(`separated by ${separatorWords(separator)}`)
  if (!declaresShape(format)) parts.push(header ? `names on line ${skipLines + 1}` : 'no header')
  if (decimalMark) parts.push(decimalMark === '.' ? 'decimal point' : 'decimal comma')
  if (dateOrder) parts.push(`dates ${dateOrderWords[dateOrder]}`)
  return parts.join(', ')
}
