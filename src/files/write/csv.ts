import type { CsvDialect, OutputRows } from '#core/table/output-formats'
import type { Cell } from '#core/table/table'

/** Matches text that a spreadsheet could run as a formula, including after trimming or with full-width signs. */
const FORMULA_START = /^\s*[=+\-@＝＋－＠]/
/** Matches signed amounts and lone dashes, which are safe because they contain nothing to evaluate. */
const HARMLESS = /^(?:[-+]\p{Sc}?[\d.,'’ \u00a0\u202f]+(?:[eE][-+]?\d+)?[%\p{Sc}]?|-+|\+)$/u
/** Every common separator requires quotes, since a spreadsheet may split on several at once. */
const NEEDS_QUOTES = /[",;\t\r\n]|^ | $/
/** A quick first check. Text that does not match needs neither quotes nor an apostrophe. */
const NEEDS_CARE = /[",;\t\r\n]|^[\s=+\-@＝＋－＠]| $/

function textField(text: string): string {
  if (!NEEDS_CARE.test(text)) return text
  const couldRunAsFormula = FORMULA_START.test(text) && !HARMLESS.test(text.trim())
  const inert = couldRunAsFormula ? `'${text}` : text
  return NEEDS_QUOTES.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert
}

function field(cell: Cell, { decimalMark }: CsvDialect): string {
  if (typeof cell === 'string') return textField(cell)
  if (cell === null || !Number.isFinite(cell)) return ''
  return decimalMark === '.' ? String(cell) : String(cell).replace('.', ',')
}

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvLines(rows: Cell[][], dialect: CsvDialect): string {
  let text = ''
  for (const row of rows) {
    let line = field(row[0], dialect)
    for (let column = 1; column < row.length; column++)
      line += dialect.separator + field(row[column], dialect)
    // Readers skip empty lines, so a missing value in a one-column table is written as "".
    text += (line || '""') + dialect.lineEnd
  }
  return text
}

/** The header comes with the first batch, so that nothing is written if that batch fails. */
export async function* csvText(
  { names, batches }: Omit<OutputRows, 'types'>,
  dialect: CsvDialect
): AsyncGenerator<string> {
  let header = (dialect.byteOrderMark ? '\ufeff' : '') + csvLines([names], dialect)
  for await (const rows of batches) {
    yield header + csvLines(rows, dialect)
    header = ''
  }
  if (header !== '') yield header
}
