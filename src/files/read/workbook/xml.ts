// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- every project that imports this file needs it
/// <reference path="./saxen.d.ts" />
import { Parser } from 'saxen'
import { counted } from '#core/phrases'
import { textDecoder, encodingByMark } from '../bytes/encoding'
import { limits, tooLarge } from '../bytes/limits'
import { damagedError } from '../bytes/packed-source'
import { unpack } from '../bytes/unpack'
import type { ZipEntry } from '../bytes/zip'

export type XmlAttributes = Record<string, string | undefined>

interface XmlElement {
  name: string
  attributes: XmlAttributes
}

export function isXmlTrue(attribute: string | undefined): boolean {
  return attribute === '1' || attribute === 'true'
}

/** Receives XML events. Element names have no namespace prefix. Attributes are parsed only on request. */
export interface XmlListener {
  open(name: string, attributes: () => XmlAttributes): void
  close?(name: string): void
  /** The elements whose text is wanted, and the function that takes it. */
  texts?: { names: string[]; add(text: string, name: string): void }
}

const ENTITIES = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }))
const ESCAPE = /&(?:#x([\da-f]{1,5})|#(\d{1,6})|([a-z]+));|_x([\da-f]{4})_/gi

/** Resolves XML's entities, and the _x000D_ by which a workbook escapes control characters. */
export function unescapeXml(text: string): string {
  if (!text.includes('&') && !text.includes('_x')) return text
  return text.replace(ESCAPE, (whole, ...groups: string[]) => {
    const [hex, decimal, entityName, workbookHex] = groups
    if (entityName) return ENTITIES.get(entityName) ?? whole
    return String.fromCodePoint(decimal ? Number(decimal) : parseInt(hex ?? workbookHex, 16))
  })
}

/** Feeds a workbook part to the listener. Yields the fraction read after each chunk. */
export async function* streamXml(entry: ZipEntry, listener: XmlListener): AsyncGenerator<number> {
  const packed = await entry.open()
  const withoutPrefix = (name: string): string => name.slice(name.indexOf(':') + 1)
  let openElement = ''
  let bytesSinceTag = 0
  const addText = (text: string): void => {
    if (listener.texts?.names.includes(openElement)) listener.texts.add(text, openElement)
  }
  const parser = new Parser()
    .on('openTag', (name, attributes) => {
      bytesSinceTag = 0
      openElement = withoutPrefix(name)
      listener.open(openElement, () => attributes() || {})
    })
    .on('closeTag', (name) => {
      openElement = ''
      listener.close?.(withoutPrefix(name))
    })
    .on('text', (text) => addText(unescapeXml(text)))
    .on('cdata', addText)
    .on('error', () => {
      throw damagedError(packed.name)
    })
  let decoder: InstanceType<typeof TextDecoder> | undefined
  for await (const { bytes, fraction } of unpack(packed)) {
    decoder ??= textDecoder(encodingByMark(bytes))
    bytesSinceTag += bytes.length
    parser.write(decoder.decode(bytes, { stream: true }))
    if (bytesSinceTag > limits.cellLength)
      throw tooLarge(
        packed.name,
        `has a cell of over ${counted(limits.cellLength, 'character')}`,
        'Shorten it, or leave out its column'
      )
    yield fraction
  }
  parser.end()
}

/** Lists the elements with one of these names, in a small part such as the list of sheets. */
export async function readElements(
  file: string,
  entry: ZipEntry | undefined,
  names: string[]
): Promise<XmlElement[]> {
  const elements: XmlElement[] = []
  if (!entry) return elements
  if (entry.unpackedSize > limits.workbookPart)
    throw tooLarge(
      file,
      `has over ${limits.workbookPart / 1e6} MB of styles or names`,
      'Save the sheet as CSV'
    )
  const progress = streamXml(entry, {
    open(name, attributes) {
      if (names.includes(name)) elements.push({ name, attributes: attributes() })
    }
  })
  // The listener collects the elements, so this loop only runs the generator to its end.
  let step = await progress.next()
  while (!step.done) step = await progress.next()
  return elements
}
