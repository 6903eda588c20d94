// An .xlsx workbook is a zip archive of XML parts, which refer to each other through lists of relationships.
import { posix } from 'node:path'
import { limits, tooLarge } from '../bytes/limits'
import type { ZipEntry } from '../bytes/zip'
import type { Sheet } from '../grid/sheets'
import { readNumberFormats } from './number-formats'
import { SharedStrings } from './shared-strings'
import { readSheet } from './sheet'
import { isXmlTrue, readElements, unescapeXml, type XmlAttributes } from './xml'

/** The archive's entries, by their paths in lower case. */
type Parts = Map<string, ZipEntry>

interface Relationship {
  id?: string
  /** The last segment of the type's URL, such as "worksheet". */
  type: string
  part?: ZipEntry
}

function indexParts(entries: ZipEntry[]): Parts {
  return new Map(entries.map((entry) => [entry.path.toLowerCase(), entry]))
}

/** The relationships of the part at `path`. An empty path stands for the archive itself. */
async function readRelationships(file: string, parts: Parts, path: string): Promise<Relationship[]> {
  const folder = posix.dirname(path)
  const listPath = posix.join(folder, '_rels', `${posix.basename(path)}.rels`)
  const elements = await readElements(file, parts.get(listPath.toLowerCase()), ['Relationship'])
  return elements.map(({ attributes }) => {
    const { Id: id, Type: type = '', Target: target = '' } = attributes
    const targetPath = posix.resolve('/', folder, unescapeXml(target)).slice(1)
    return { id, type: posix.basename(type), part: parts.get(targetPath.toLowerCase()) }
  })
}

function partOfType(relationships: Relationship[], wantedType: string): ZipEntry | undefined {
  return relationships.find(({ type }) => type === wantedType)?.part
}

/** The main part of an .xlsx workbook (ECMA-376), if the archive is one. */
export async function findWorkbook(file: string, entries: ZipEntry[]): Promise<ZipEntry | undefined> {
  const parts = indexParts(entries)
  const relationships = await readRelationships(file, parts, '')
  return partOfType(relationships, 'officeDocument') ?? parts.get('xl/workbook.xml')
}

/** Lists a workbook's sheets of cells in their order. Sheets that are only a chart are left out. */
export async function worksheets(file: string, entries: ZipEntry[]): Promise<Sheet[]> {
  const parts = indexParts(entries)
  const workbook = await findWorkbook(file, entries)
  const relationships = await readRelationships(file, parts, workbook?.path ?? '')
  const elements = await readElements(file, workbook, ['sheet', 'workbookPr'])
  const countsFrom1904 = elements.some(({ attributes }) => isXmlTrue(attributes.date1904))
  const formats = await readNumberFormats(file, partOfType(relationships, 'styles'), countsFrom1904)
  const stringsPart = partOfType(relationships, 'sharedStrings') ?? parts.get('xl/sharedstrings.xml')
  if (stringsPart && stringsPart.unpackedSize > limits.workbookText)
    throw tooLarge(file, `holds over ${limits.workbookText / 1e6} MB of text`, 'Save the sheet as CSV')
  const strings = new SharedStrings(stringsPart)

  const sheets: Sheet[] = []
  for (const { name, attributes } of elements) {
    const part = name === 'sheet' ? worksheetPart(relationships, attributes) : undefined
    if (!part) continue
    const grid = {
      name: file,
      separator: null,
      quote: null,
      read: () => readSheet(file, part, formats, strings)
    }
    const hidden = (attributes.state ?? 'visible') !== 'visible'
    sheets.push({ name: unescapeXml(attributes.name ?? ''), hidden, open: async () => grid })
  }
  return sheets
}

function worksheetPart(relationships: Relationship[], sheetAttributes: XmlAttributes): ZipEntry | undefined {
  // The attribute is usually r:id, but the namespace prefix can differ.
  const idAttribute = Object.keys(sheetAttributes).find((key) => key.endsWith(':id'))
  const wantedId = idAttribute && sheetAttributes[idAttribute]
  return relationships.find(({ id, type }) => id === wantedId && type === 'worksheet')?.part
}
