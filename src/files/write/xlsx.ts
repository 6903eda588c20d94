import { Readable } from 'node:stream'
import { ZipFile } from 'yazl'
import { MarginError } from '#core/errors'
import type { Cell } from '#core/table/table'
import { formatCount } from '#core/phrases'
import type { RowBatches } from './csv'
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

/** Column widths, in characters. A spreadsheet rounds longer numbers to fit. */
const WIDTH = { min: 8, max: 50, padding: 3, longestNumber: 11 }
const ROWS_MEASURED = 200

function displayLength(cell: Cell): number {
  return typeof cell === 'number' ? Math.min(WIDTH.longestNumber, String(cell).length) : (cell ?? '').length
}

function columnWidths(rows: Cell[][]): number[] {
  const measured = rows.slice(0, ROWS_MEASURED)
  return rows[0].map((_, column) => {
    const longest = Math.max(WIDTH.min, ...measured.map((row) => displayLength(row[column])))
    return Math.min(WIDTH.max, longest + WIDTH.padding)
  })
}

async function* sheetXml(batches: RowBatches): AsyncGenerator<string> {
  let letters: string[] = []
  let written = 0
  for await (const rows of batches) {
    if (rows.length === 0) continue
    checkXlsxRows(written + rows.length - 1)
    if (written === 0) {
      if (rows[0].length > MAX_COLUMNS)
        throw tooLarge(`A workbook’s sheet holds ${formatCount(MAX_COLUMNS)} columns, and there are more.`)
      letters = rows[0].map((_, column) => columnLetters(column))
      yield sheetStart(columnWidths(rows))
    }
    let xml = ''
    for (const row of rows) {
      written++
      const style = written === 1 ? styles.header : styles.text
      const cells = row.map((cell, column) => cellXml(cell, letters[column] + written, style))
      xml += `<row r="${written}">${cells.join('')}</row>`
    }
    yield xml
  }
  yield SHEET_END
}

/** Streams a workbook. Text goes in string cells, which no spreadsheet evaluates, so it needs no apostrophe. */
export async function* xlsxBytes(batches: RowBatches): AsyncGenerator<Uint8Array> {
  const zip = new ZipFile()
  const output = zip.outputStream as Readable
  const sheet = Readable.from(sheetXml(batches), { objectMode: false })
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
