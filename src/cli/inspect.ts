import type { Command } from 'commander'
import { usage } from '#core/errors'
import { counted, formatCount } from '#core/phrases'
import { describeDetected } from '#core/table/read-options'
import { type Cell, countMissing, firstRows } from '#core/table/table'
import { fileSource } from '#files/read/bytes/source'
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

const WIDEST_CELL = 32

/** One line for each column, with its first values to the right, so that a wide table fits too. */
function asText({ table, detected }: ReadResult, rows: Cell[][]): string {
  const lines = table.columns.map((column, place) => [
    shown(column.name),
    column.type + (column.identifier ? ', identifier' : ''),
    formatCount(countMissing(column)),
    rows.map((row) => (row[place] === null ? '(gap)' : shown(String(row[place])))).join(' · ')
  ])
  lines.unshift(['Column', 'Type', 'Gaps', rows.length > 0 ? 'First values' : ''])
  const [name, type, gaps] = [0, 1, 2].map((part) => Math.max(...lines.map((line) => line[part].length)))
  return [
    `${counted(table.rowCount, 'row')}, ${counted(table.columns.length, 'column')}`,
    printable(describeDetected(detected).join(', ')),
    '',
    ...lines.map((line) =>
      [line[0].padEnd(name), line[1].padEnd(type), line[2].padStart(gaps), line[3]].join('  ').trimEnd()
    )
  ].join('\n')
}

function shown(text: string): string {
  const line = printable(text).replace(/\s+/g, ' ')
  return line.length > WIDEST_CELL ? `${line.slice(0, WIDEST_CELL - 1)}…` : line
}
