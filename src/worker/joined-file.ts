// Writes rows from several files into one file, so that a joined dataset can be read again and scored like any other.
import { isMissingAmongValues } from '#core/table/missing-markers'
import { findMissingCodes } from '#core/table/missing-codes'
import type { ColumnChoices, ReadOptions } from '#core/table/read-options'
import { cellAt, type Column, hasLevels, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { bytesSource, type Source } from '#files/read/bytes/source'

const CELLS_AT_ONCE = 50_000
/** The maximum number of markers per column that the read options allow. */
const MAX_MARKERS = 100

const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)/
/** Replacement patterns for `ISO_DATE`, for each date order. */
const DATE_PATTERNS = { dmy: '$3/$2/$1', mdy: '$2/$3/$1', ymd: '$1-$2-$3' }

const quote = (text: string): string => `"${text.replaceAll('"', '""')}"`

/** Writes a cell in its column's original notation, because models use that notation to resolve ambiguous cells. */
function cellText(column: Column, row: number): string {
  const cell = cellAt(column, row)
  if (cell === null) return ''
  if (column.type === 'number')
    return column.decimalMark === ',' ? String(cell).replace('.', ',') : String(cell)
  if (column.type !== 'date') return quote(String(cell))
  return String(cell).replace(ISO_DATE, DATE_PATTERNS[column.dateOrder ?? 'ymd'])
}

/** Returns the choices that read a column back exactly, without any detection. */
function choicesToReadBack(column: Column): ColumnChoices {
  const choices: ColumnChoices = { name: column.name, type: column.type }
  if (column.gaps) choices.gaps = column.gaps
  if (hasLevels(column)) {
    choices.mergeLevels = false
    const markerLikeLevels = column.levels.filter((level) => isMissingAmongValues(level))
    if (markerLikeLevels.length > 0) choices.notGaps = markerLikeLevels.slice(0, MAX_MARKERS)
  } else if (column.type === 'date') {
    choices.dateOrder = column.dateOrder ?? 'ymd'
  } else {
    choices.decimalMark = column.decimalMark ?? '.'
    if (column.dash) choices.dash = column.dash
    // Prevent the remaining numbers from being detected as sentinels when the file is read again.
    const { certain } = findMissingCodes(column.values)
    if (certain.length > 0) choices.notGaps = certain.map(({ value }) => String(value))
  }
  return choices
}

function lineText(cells: string[]): string {
  // A missing value in a single column is written as "", because a reader would drop an empty last line.
  return `${cells.join(';') || '""'}\n`
}

/** A file of the table's columns, and the options that read it back as that table. */
export async function joinedFile(
  name: string,
  { columns, rowCount }: Table,
  work: Work
): Promise<{ source: Source; options: ReadOptions }> {
  const parts = [Buffer.from(lineText(columns.map((column) => quote(column.name))))]
  const rowsAtOnce = Math.ceil(CELLS_AT_ONCE / columns.length)
  for (let first = 0; first < rowCount; first += rowsAtOnce) {
    work.report({ message: 'Joining the rows', fraction: first / rowCount })
    await work.checkpoint()
    let text = ''
    for (let row = first; row < Math.min(rowCount, first + rowsAtOnce); row++)
      text += lineText(columns.map((column) => cellText(column, row)))
    parts.push(Buffer.from(text))
  }
  const options: ReadOptions = {
    encoding: 'utf-8',
    separator: ';',
    quote: '"',
    multiline: true,
    skipLines: 0,
    header: true,
    keepTotals: true,
    keepNotes: true,
    keepEmptyRows: true,
    columns: columns.map(choicesToReadBack)
  }
  return { source: bytesSource(name, Buffer.concat(parts)), options }
}
