import { Readable } from 'node:stream'
import { ZipFile } from 'yazl'
import { MarginError } from '#core/errors'
import type { Cell } from '#core/table/table'
import { formatCount } from '#core/phrases'
import type { CellType, OutputRows } from '#core/table/output-formats'
import { scanDate, SERIAL_OF_1970 } from '#core/table/parse-date'
import { fixedParts, SHEET_END, SHEET_PATH, sheetStart, styles } from './xlsx-parts'

const MAX_ROWS = 1_048_576
const MAX_COLUMNS = 16_384
const MAX_CHARACTERS = 32_767

/** Line feeds and tabs are control characters that XML can hold, so they stay as they are. */
const ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\n': '\n',
  '\t': '\t',
  '\r': '&#13;'
}

function tooLarge(cause: string): MarginError {
  return new MarginError('too-large-for-xlsx', `${cause} Export as CSV, which has no such limit.`, {
    remedies: [{ label: 'Export as CSV', change: { format: 'csv' } }]
  })
}

/** Throws if the rows do not fit in a sheet. Callers can use it to fail early. `rowCount` excludes the header. */
export function checkXlsxRows(rowCount: number): void {
  if (rowCount >= MAX_ROWS)
    throw tooLarge(
      `A workbook’s sheet holds ${formatCount(MAX_ROWS - 1)} rows under its header, and there are more.`
    )
}

/**
 * Characters that XML cannot hold are written as _xHHHH_. Text that already has this form gets its underscore escaped.
 */
const NEEDS_ESCAPE = /[&<>\p{Cc}\p{Cs}\ufffe\uffff]|_(?=x[\da-fA-F]{4}_)/gu

function escapeCharacter(character: string): string {
  if (character in ESCAPES) return ESCAPES[character]
  const hex = character.charCodeAt(0).toString(16).toUpperCase()
  return `_x${hex.padStart(4, '0')}_`
}

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'

/** Column 0 is A, and column 26 is AA. */
function columnLetters(index: number): string {
  const last = ALPHABET[index % ALPHABET.length]
  return index < ALPHABET.length ? last : columnLetters(Math.floor(index / ALPHABET.length) - 1) + last
}

/** `reference` is the cell's place, such as B7. */
function cellXml(cell: Cell, reference: string, style: number): string {
  if (typeof cell === 'number') return Number.isFinite(cell) ? `<c r="${reference}"><v>${cell}</v></c>` : ''
  if (!cell) return ''
  if (cell.length > MAX_CHARACTERS)
    throw tooLarge(
      `A workbook’s cell holds ${formatCount(MAX_CHARACTERS)} characters, and ${reference} has more.`
    )
  const text = cell.replace(NEEDS_ESCAPE, escapeCharacter)
  return `<c r="${reference}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`
}

/** A spreadsheet's serial numbers are true only from 1900-03-01 on. */
const FIRST_TRUE_SERIAL = 61

/** A cell in a column of dates stays text if it is not an ISO date, or too early for a spreadsheet. */
function typedCellXml(cell: Cell, reference: string, type: CellType): string {
  const isDate = (type === 'day' || type === 'time') && typeof cell === 'string' && /^\d{4}-/.test(cell)
  const serial = isDate ? (scanDate(cell)?.ymd ?? NaN) + SERIAL_OF_1970 : NaN
  if (!(serial >= FIRST_TRUE_SERIAL)) return cellXml(cell, reference, styles.text)
  const style = type === 'day' && Number.isInteger(serial) ? styles.day : styles.time
  return `<c r="${reference}" s="${style}"><v>${serial}</v></c>`
}

/** Column widths, in characters. A spreadsheet rounds longer numbers to fit. */
const WIDTH = { min: 8, max: 50, padding: 3, longestNumber: 11 }
const ROWS_MEASURED = 200

function displayLength(cell: Cell): number {
  return typeof cell === 'number' ? Math.min(WIDTH.longestNumber, String(cell).length) : (cell ?? '').length
}

function columnWidths(rows: Cell[][]): number[] {
  return rows[0].map((_, column) => {
    const longest = Math.max(WIDTH.min, ...rows.map((row) => displayLength(row[column])))
    return Math.min(WIDTH.max, longest + WIDTH.padding)
  })
}

async function* sheetXml({ names, types, batches }: OutputRows): AsyncGenerator<string> {
  if (names.length > MAX_COLUMNS)
    throw tooLarge(`A workbook’s sheet holds ${formatCount(MAX_COLUMNS)} columns, and there are more.`)
  const letters = names.map((_, column) => columnLetters(column))
  function startWithHeader(firstRows: Cell[][]): string {
    const cells = names.map((name, column) => cellXml(name, `${letters[column]}1`, styles.header))
    return `${sheetStart(columnWidths([names, ...firstRows.slice(0, ROWS_MEASURED)]))}<row r="1">${cells.join('')}</row>`
  }

  let rowCount = 0
  for await (const rows of batches) {
    if (rows.length === 0) continue
    checkXlsxRows(rowCount + rows.length)
    let xml = rowCount === 0 ? startWithHeader(rows) : ''
    for (const row of rows) {
      rowCount++
      // Line 1 is the header.
      const line = rowCount + 1
      const cells = row.map((cell, column) => typedCellXml(cell, letters[column] + line, types[column]))
      xml += `<row r="${line}">${cells.join('')}</row>`
    }
    yield xml
  }
  yield (rowCount === 0 ? startWithHeader([]) : '') + SHEET_END
}

/** Streams a workbook. Text goes in string cells, which no spreadsheet evaluates, so it needs no apostrophe. */
export async function* xlsxBytes(rows: OutputRows): AsyncGenerator<Uint8Array> {
  const zip = new ZipFile()
  const output = zip.outputStream as Readable
  const sheet = Readable.from(sheetXml(rows), { objectMode: false })
  sheet.on('error', (error) => output.destroy(error))
  for (const [path, xml] of Object.entries(fixedParts)) zip.addBuffer(Buffer.from(xml), path)
  zip.addReadStream(sheet, SHEET_PATH, { compressionLevel: 3 })
  zip.end()
  try {
    yield* output
  } finally {
    sheet.destroy()
  }
}
