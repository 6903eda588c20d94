import { isAscii } from 'node:buffer'
import { StringDecoder } from 'node:string_decoder'
import { quoted } from '#core/phrases'
import type { ReadOptions, ReadWarning } from '#core/table/read-options'
import { detectEncoding, encodingByMark, SAMPLE_BYTES, textDecoder, WESTERN } from '../bytes/encoding'
import type { PackedSource } from '../bytes/packed-source'
import { firstBytes } from '../bytes/source'
import { bytesOf, refuseBomb, unpack } from '../bytes/unpack'

const REPLACEMENT_CHARACTER = '\ufffd'

/** The encodings that a warning offers as alternatives to the detected one. */
const OFFERED_ENCODINGS = {
  [WESTERN]: 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  macintosh: 'Mac Roman',
  'utf-8': 'UTF-8'
}

/** Turns the next chunk of bytes into text. Null ends the stream. */
type DecodeChunk = (bytes: Uint8Array | null) => string

/**
 * Decodes a file's bytes to text during one pass. Chunks may end in the middle of a character. If a large file starts
 * with plain ASCII, the encoding is detected when the first non-ASCII bytes arrive.
 */
export class Decoder {
  /** TextDecoder's name for the encoding. It is final once the stream has ended. */
  encoding = 'utf-8'
  /** Null while the encoding is unknown. */
  private decodeChunk: DecodeChunk | null = null
  /** The bytes that are buffered until there are enough to detect the encoding. */
  private sample: Buffer = Buffer.alloc(0)
  private firstNonAsciiWord: string | undefined
  private firstInvalidWord: string | undefined

  /** `isChosen` is true if the user chose the encoding, so that no warning about a guess is needed. */
  constructor(
    encoding: string | undefined,
    private readonly isChosen: boolean
  ) {
    if (encoding !== undefined) this.useEncoding(encoding)
  }

  /** Null ends the stream. */
  async decode(bytes: Uint8Array | null): Promise<string> {
    const text = this.decodeChunk ? this.decodeChunk(bytes) : await this.decodeWhileUnknown(bytes)
    if (text.includes(REPLACEMENT_CHARACTER)) this.firstInvalidWord ??= firstWordWith(/\ufffd/, text)
    if (this.isGuessed) this.firstNonAsciiWord ??= firstWordWith(/[^\0-\x7f]/, text)
    return text
  }

  warnings(): ReadWarning[] {
    if (this.firstNonAsciiWord !== undefined) return [guessWarning(this.encoding, this.firstNonAsciiWord)]
    if (this.firstInvalidWord === undefined) return []
    const message = `Some characters could not be read as ${this.encoding.toUpperCase()}, as in ${quoted(this.firstInvalidWord)}. If the file has another encoding, choose it.`
    return [{ code: 'invalid-bytes', message }]
  }

  private get isGuessed(): boolean {
    return !this.isChosen && !this.encoding.startsWith('utf-')
  }

  private async decodeWhileUnknown(bytes: Uint8Array | null): Promise<string> {
    const isEnd = bytes === null
    if (bytes) this.sample = Buffer.concat([this.sample, bytes])
    const { sample } = this
    if (isAscii(sample)) {
      this.sample = Buffer.alloc(0)
      return sample.toString('latin1')
    }
    // Wait for a second chunk, because the first may have only one non-ASCII byte at its very end.
    if (!isEnd && sample.length <= SAMPLE_BYTES) return ''
    const decodeChunk = this.useEncoding(await detectEncoding(sample, isEnd))
    const text = decodeChunk(sample)
    return isEnd ? text + decodeChunk(null) : text
  }

  private useEncoding(label: string): DecodeChunk {
    const decoder = textDecoder(label)
    this.encoding = decoder.encoding
    if (decoder.encoding === 'utf-8') {
      // For a stream of UTF-8, this is faster than TextDecoder.
      const utf8 = new StringDecoder('utf8')
      // The exported page's StringDecoder takes only a Buffer. This view of the bytes copies nothing.
      this.decodeChunk = (bytes) =>
        bytes ? utf8.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)) : utf8.end()
    } else {
      this.decodeChunk = (bytes) => (bytes ? decoder.decode(bytes, { stream: true }) : decoder.decode())
    }
    return this.decodeChunk
  }
}

/** Detects the encoding from the start of a file. Returns undefined for plain ASCII, which fits almost any encoding. */
async function encodingOfHead(head: Buffer, isWhole: boolean): Promise<string | undefined> {
  if (isAscii(head) && !head.includes(0)) return undefined
  return detectEncoding(head, isWhole)
}

/** The number of bytes that are used to detect the encoding and the dialect. */
export const HEAD_BYTES = 1 << 20

export const headOf = (packed: PackedSource): Promise<Buffer> =>
  firstBytes(bytesOf(unpack(packed)), HEAD_BYTES)

/** Settles a file's encoding, and returns a function that makes a decoder for each pass. `head` is from `headOf`. */
export async function openDecoder(
  packed: PackedSource,
  head: Buffer,
  options: ReadOptions
): Promise<() => Decoder> {
  const isWhole = head.length < HEAD_BYTES
  if (packed.packing === 'gzip' && !isWhole) await refuseBomb(packed)
  const encoding = options.encoding ?? packed.recordedEncoding ?? (await encodingOfHead(head, isWhole))
  return () => new Decoder(encoding, options.encoding !== undefined)
}

const SIGNATURE_BYTES = 1 << 15

/** The start of a file, which is enough to recognise a format by its ASCII characters. */
export async function firstText(packed: PackedSource): Promise<{ text: string; isWhole: boolean }> {
  const head = await firstBytes(bytesOf(unpack(packed)), SIGNATURE_BYTES)
  return { text: textDecoder(encodingByMark(head)).decode(head), isWhole: head.length < SIGNATURE_BYTES }
}

/** The maximum number of characters in an example word on each side of the match. */
const MAX_CONTEXT_LENGTH = 20

function firstWordWith(character: RegExp, text: string): string | undefined {
  const position = text.search(character)
  if (position < 0) return undefined
  const before = text.slice(Math.max(0, position - MAX_CONTEXT_LENGTH), position)
  const after = text.slice(position, position + MAX_CONTEXT_LENGTH)
  const wordStart = /[^\s,;|"]*$/.exec(before)?.[0] ?? ''
  const wordEnd = /^.[^\s,;|"]*/.exec(after)?.[0] ?? ''
  return wordStart + wordEnd
}

function guessWarning(encoding: string, example: string): ReadWarning {
  const name = encoding === WESTERN ? 'Windows-1252 (Western European)' : encoding.toUpperCase()
  return {
    code: 'guessed-encoding',
    message: `The file is not UTF-8, and was read as ${name}. If ${quoted(example)} looks wrong, choose another encoding.`,
    remedies: Object.entries(OFFERED_ENCODINGS)
      .filter(([other]) => other !== encoding)
      .map(([other, label]) => ({ label: `Read as ${label}`, change: { encoding: other } }))
  }
}
