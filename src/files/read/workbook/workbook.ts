import { posix } from 'node:path'
import { limits, tooLarge } from '../bytes/limits'
import type { ZipEntry } from '../bytes/zip'
import type { Sheet } from '../grid/sheets'
import { numberFormats } from './number-formats'
import { SharedStrings } from './shared-strings'
import { readSheet } from './sheet'
import { elementsOf, unescaped } from './xml'

/** By their paths, in lower case. */
type Parts = Map<string, ZipEntry>

const partsOf = (entries: ZipEntry[]): Parts =>
  new Map(entries.map((entry) => [entry.path.toLowerCase(), entry]))

async function relationsOf(
  file: string,
  parts: Parts,
  path: string
): Promise<{ id?: string; type: string; part?: ZipEntry }[]> {
  const folder = posix.dirname(path)
  const list = parts.get(posix.join(folder, '_rels', `${posix.basename(path)}.rels`).toLowerCase())
  return (await elementsOf(file, list, ['Relationship'])).map(
    ({ attributes: { Id, Type = '', Target = '' } }) => ({
      id: Id,
      type: posix.basename(Type),
      part: parts.get(posix.resolve('/', folder, unescaped(Target)).slice(1).toLowerCase())
    })
  )
}

/** The main part of an .xlsx workbook (ECMA-376), if the archive is one. */
export async function findWorkbook(file: string, entries: ZipEntry[]): Promise<ZipEntry | undefined> {
  const parts = partsOf(entries)
  const relations = await relationsOf(file, parts, '')
  return relations.find(({ type }) => type === 'officeDocument')?.part ?? parts.get('xl/workbook.xml')
}

/** In their order. */
export async function worksheets(file: string, entries: ZipEntry[]): Promise<Sheet[]> {
  const parts = partsOf(entries)
  const book = await findWorkbook(file, entries)
  const relations = await relationsOf(file, parts, book?.path ?? '')
  const related = (wanted: string): ZipEntry | undefined =>
    relations.find(({ type }) => type === wanted)?.part
  const elements = await elementsOf(file, book, ['sheet', 'workbookPr'])
  const from1904 = elements.some(
    ({ attributes }) => attributes.date1904 === '1' || attributes.date1904 === 'true'
  )
  const formats = await numberFormats(file, related('styles'), from1904)
  const text = related('sharedStrings') ?? parts.get('xl/sharedstrings.xml')
  if (text && text.unpackedSize > limits.workbookText)
    throw tooLarge(file, `holds over ${limits.workbookText / 1e6} MB of text`, 'Save the sheet as CSV')
  const strings = new SharedStrings(text)

  return elements.flatMap(({ name, attributes }) => {
    const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]
    const part = relations.find((relation) => relation.id === id && relation.type === 'worksheet')?.part
    if (name !== 'sheet' || !part) return []
    const grid = {
      name: file,
      separator: null,
      quote: null,
      read: () => readSheet(file, part, formats, strings)
    }
    const hidden = (attributes.state ?? 'visible') !== 'visible'
    return [{ name: unescaped(attributes.name ?? ''), hidden, open: async () => grid }]
  })
}
