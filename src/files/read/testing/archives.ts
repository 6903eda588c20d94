import { buffer } from 'node:stream/consumers'
import yazl from 'yazl'
import type { Content } from './read'

export function zipOf(files: Record<string, Content>, compress = true): Promise<Buffer> {
  const zip = new yazl.ZipFile()
  for (const [path, content] of Object.entries(files))
    zip.addBuffer(Buffer.from(content), path, { compress, mtime: new Date(2024, 0, 1) })
  zip.end()
  return buffer(zip.outputStream)
}

interface Book {
  /** Each sheet's rows as XML. A name that starts with a dot is hidden. */
  sheets: Record<string, string>
  strings?: string[]
  /** The number format of styles 1, 2 …: a built-in one's id, or a code. */
  formats?: (number | string)[]
  from1904?: boolean
  afterRows?: string
}

export function workbookParts({
  sheets,
  strings = [],
  formats = [],
  from1904,
  afterRows = ''
}: Book): Record<string, string> {
  const names = Object.keys(sheets)
  const relation = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="relationships/${type}" Target="${target}"/>`
  const codes = formats.map((code, at) =>
    typeof code === 'string' ? `<numFmt numFmtId="${164 + at}" formatCode="${code}"/>` : ''
  )
  const styles = formats.map((code, at) => `<xf numFmtId="${typeof code === 'string' ? 164 + at : code}"/>`)
  const listed = names.map(
    (name, at) => `<sheet name="${name}" r:id="s${at}"${name[0] === '.' ? ' state="hidden"' : ''}/>`
  )
  const sheetRelations = names.map((_, at) => relation(`s${at}`, 'worksheet', `/xl/sheet${at}.xml`))
  return {
    '_rels/.rels': `<Relationships>${relation('b', 'officeDocument', 'xl/workbook.xml')}</Relationships>`,
    'xl/workbook.xml': `<workbook><workbookPr date1904="${from1904 ? 1 : 0}"/><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${sheetRelations.join('')}${relation('t', 'sharedStrings', 'text.xml')}${relation('y', 'styles', 'styles.xml')}</Relationships>`,
    'xl/text.xml': `<sst>${strings.map((text) => `<si>${text.startsWith('<') ? text : `<t>${text}</t>`}</si>`).join('')}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/>${styles.join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/sheet${at}.xml`,
        `<?xml version="1.0"?>\n<worksheet><sheetData>${sheets[name]}</sheetData>${afterRows}</worksheet>`
      ])
    )
  }
}

export const workbookOf = (book: Book): Promise<Buffer> => zipOf(workbookParts(book))

/** Rows of plain cells. A string that starts with "<" is a cell's own XML. */
export function sheetRows(rows: (string | number | null)[][]): string {
  function cell(value: string | number | null) {
    if (value === null) return '<c/>'
    if (typeof value === 'number') return `<c><v>${value}</v></c>`
    return value.startsWith('<') ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`
  }
  return rows.map((row) => `<row>${row.map(cell).join('')}</row>`).join('')
}
