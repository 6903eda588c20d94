// The rows of several files as one, so that the library can read a dataset again, and score it, as it does any other.
import { isMissingAmongValues } from '#core/table/missing-markers'
import { findMissingCodes } from '#core/table/missing-codes'
import type { ColumnChoices, ReadOptions } from '#core/table/read-options'
import { cellAt, type Column, hasLevels, type Table } from '#core/table/table'
import type { Work } from '#core/work'
import { bytesSource, type Source } from '#files/read/bytes/source'

const CELLS_AT_ONCE = 50_000

const quote = (text: string): string => `"${text.replaceAll('"', '""')}"`

/** In the column's own notation, which a model goes by where a new file's cells can be read in two ways. */
function cellText(column: Column, row: number): string {
  const cell = cellAt(column, row)
  if (cell === null) return ''
  if (column.type === 'number')
    return column.decimalMark === ',' ? String(cell).replace('.', ',') : String(cell)
  if (column.type !== 'date') return quote(String(cell))
  const order = { dmy: '$3/$2/$1', mdy: '$2/$3/$1', ymd: '$&' }[column.dateOrder ?? 'ymd']
  return String(cell).replace(/^(\d{4})-(\d\d)-(\d\d)/, order)
}

function choicesOf(column: Column): ColumnChoices {
  const { name, type, gaps } = column
  const own = { name, type, ...(gaps && { gaps }) }
  if (hasLevels(column)) {
    const notGaps = column.levels.filter((level) => isMissingAmongValues(level)).slice(0, 100)
    return { ...own, mergeLevels: false, ...(notGaps.length > 0 && { notGaps }) }
  }
  if (column.type === 'date') return { ...own, dateOrder: column.dateOrder ?? 'ymd' }
  const choices: ColumnChoices = { ...own, decimalMark: column.decimalMark ?? '.' }
  if (column.dash) choices.dash = column.dash
  // Whatever is still a number here must not be taken for a code when the file is read again.
  const { certain } = findMissingCodes(column.values)
  if (certain.length > 0) choices.notGaps = certain.map(({ value }) => String(value))
  return choices
}

/** A file of the table's own columns, and the options that read it back as that table. */
export async function joinedFile(
  name: string,
  { columns, rowCount }: Table,
  work: Work
): Promise<{ source: Source; options: ReadOptions }> {
  const parts = [Buffer.from(`${columns.map((column) => quote(column.name)).join(';')}\n`)]
  const step = Math.ceil(CELLS_AT_ONCE / columns.length)
  for (let first = 0; first < rowCount; first += step) {
    work.report({ message: 'Joining the rows', fraction: first / rowCount })
    await work.checkpoint()
    let text = ''
    for (let row = first; row < Math.min(rowCount, first + step); row++)
      text += `${columns.map((column) => cellText(column, row)).join(';') || '""'}\n`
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
    columns: columns.map(choicesOf)
  }
  return { source: bytesSource(name, Buffer.concat(parts)), options }
}
