// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- every project that imports this file needs it
/// <reference path="./saxen.d.ts" />
import { Parser } from 'saxen'
import { counted } from '#core/phrases'
import { textDecoder, unicodeEncodingOf } from '../bytes/encoding'
import { limits, tooLarge } from '../bytes/limits'
import { damaged, unpack } from '../bytes/unpack'
import type { ZipEntry } from '../bytes/zip'

/** Names come without their namespace prefix. Attributes are parsed only when asked for. */
export interface XmlListener {
  open(name: string, attributes: () => Record<string, string | undefined>): void
  close?(name: string): void
  /** The elements whose text is wanted, and who gets it. */
  texts?: { names: string[]; add(text: string, name: string): void }
}

const ENTITIES = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }))

/** Resolves XML's entities, and the _x000D_ by which a workbook escapes control characters. */
export function unescaped(text: string): string {
  if (!text.includes('&') && !text.includes('_x')) return text
  return text.replace(
    /&(?:#x([\da-f]{1,5})|#(\d{1,6})|([a-z]+));|_x([\da-f]{4})_/gi,
    (whole, hex, decimal, name, escape) =>
      name
        ? (ENTITIES.get(name) ?? whole)
        : String.fromCodePoint(decimal ? Number(decimal) : parseInt(hex ?? escape, 16))
  )
}

/** Feeds a part of a workbook to the listener, and yields how far it has come after each chunk. */
export async function* streamXml(entry: ZipEntry, listener: XmlListener): AsyncGenerator<number> {
  const packed = await entry.open()
  const local = (name: string): string => name.slice(name.indexOf(':') + 1)
  let current = ''
  let sinceTag = 0
  const addText = (text: string): void => {
    if (listener.texts?.names.includes(current)) listener.texts.add(text, current)
  }
  const parser = new Parser()
    .on('openTag', (name, attributes) => {
      sinceTag = 0
      listener.open((current = local(name)), () => attributes() || {})
    })
    .on('closeTag', (name) => {
      current = ''
      listener.close?.(local(name))
    })
    .on('text', (text) => addText(unescaped(text)))
    .on('cdata', addText)
    .on('error', () => {
      throw damaged(packed.name)
    })
  let decoder: InstanceType<typeof TextDecoder> | undefined
  for await (const { bytes, fraction } of unpack(packed)) {
    decoder ??= textDecoder(unicodeEncodingOf(bytes))
    sinceTag += bytes.length
    parser.write(decoder.decode(bytes, { stream: true }))
    if (sinceTag > limits.cellLength)
      throw tooLarge(
        packed.name,
        `has a cell of over ${counted(limits.cellLength, 'character')}`,
        'Shorten it, or leave out its column'
      )
    yield fraction
  }
  parser.end()
}

/** The attributes of each element with one of these names, in a small part such as the list of sheets. */
export async function elementsOf(
  file: string,
  entry: ZipEntry | undefined,
  names: string[]
): Promise<{ name: string; attributes: Record<string, string | undefined> }[]> {
  const elements: Awaited<ReturnType<typeof elementsOf>> = []
  if (!entry) return elements
  if (entry.unpackedSize > limits.workbookPart)
    throw tooLarge(
      file,
      `has over ${limits.workbookPart / 1e6} MB of styles or names`,
      'Save the sheet as CSV'
    )
  const chunks = streamXml(entry, {
    open(name, attributes) {
      if (names.includes(name)) elements.push({ name, attributes: attributes() })
    }
  })
  while (!(await chunks.next()).done);
  return elements
}
