import { Readable } from 'node:stream'
import { ZipFile } from 'yazl'
import { MarginError } from '#core/errors'
import type { Cell } from '#core/table/table'
import { formatCount } from '#core/phrases'
import type { RowBatches } from './csv'
import { fixedParts, SHEET_END, SHEET_PATH, sheetStart, styles } from './xlsx-parts'

const MOST_ROWS = 1_048_576
const MOST_COLUMNS = 16_384
const MOST_CHARACTERS = 32_767

const entities: Record<string, string> = {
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

/** For a caller that knows the size beforehand. The header is not counted. */
export function checkXlsxRows(rowCount: number): void {
  if (rowCount >= MOST_ROWS)
    throw tooLarge(
      `A workbook’s sheet holds ${formatCount(MOST_ROWS - 1)} rows under its header, and there are more.`
    )
}

/** What XML cannot hold is written as _xHHHH_, so text that looks like that has its underscore escaped. */
function escapeText(text: string): string {
  return text.replace(
    /[&<>\p{Cc}\p{Cs}\ufffe\uffff]|_(?=x[\da-fA-F]{4}_)/gu,
    (character) =>
      entities[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`
  )
}

function columnLetters(index: number): string {
  return (
    (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
  )
}

function cellXml(cell: Cell, place: string, style: number): string {
  if (typeof cell === 'number') return Number.isFinite(cell) ? `<c r="${place}"><v>${cell}</v></c>` : ''
  if (!cell) return ''
  if (cell.length > MOST_CHARACTERS)
    throw tooLarge(
      `A workbook’s cell holds ${formatCount(MOST_CHARACTERS)} characters, and ${place} has more.`
    )
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeText(cell)}</t></is></c>`
}

function columnWidths(rows: Cell[][]): number[] {
  const lengthOf = (cell: Cell): number =>
    typeof cell === 'number' ? Math.min(11, String(cell).length) : (cell ?? '').length
  const shown = rows.slice(0, 200)
  return rows[0].map((_, column) =>
    Math.min(50, Math.max(8, ...shown.map((row) => lengthOf(row[column]))) + 3)
  )
}

async function* sheetXml(batches: RowBatches): AsyncGenerator<string> {
  let letters: string[] = []
  let written = 0
  for await (const rows of batches) {
    if (rows.length === 0) continue
    checkXlsxRows(written + rows.length - 1)
    if (written === 0) {
      if (rows[0].length > MOST_COLUMNS)
        throw tooLarge(`A workbook’s sheet holds ${formatCount(MOST_COLUMNS)} columns, and there are more.`)
      letters = rows[0].map((_, column) => columnLetters(column))
      yield sheetStart(columnWidths(rows))
    }
    let xml = ''
    for (const row of rows) {
      const style = ++written === 1 ? styles.header : styles.text
      xml += `<row r="${written}">${row.map((cell, column) => cellXml(cell, letters[column] + written, style)).join('')}</row>`
    }
    yield xml
  }
  yield SHEET_END
}

/** A workbook, streamed. Text goes in string cells, which no spreadsheet evaluates, so it needs no apostrophe. */
export async function* xlsxBytes(batches: RowBatches): AsyncGenerator<Uint8Array> {
  const zip = new ZipFile()
  const output = zip.outputStream as Readable
  const sheet = Readable.from(sheetXml(batches), { objectMode: false }).on('error', (error) =>
    output.destroy(error)
  )
  for (const [path, xml] of Object.entries(fixedParts)) zip.addBuffer(Buffer.from(xml), path)
  zip.addReadStream(sheet, SHEET_PATH, { compressionLevel: 3 })
  zip.end()
  try {
    yield* output
  } finally {
    sheet.destroy()
  }
}
