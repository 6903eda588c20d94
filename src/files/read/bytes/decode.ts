import { isAscii, isUtf8 } from 'node:buffer'
import { MarginError } from '#core/errors'
import type { ReadWarning } from '#core/table/read-options'
import { quoted } from '#core/phrases'

/** Turns chunks of bytes into text, wherever the chunks happen to end. */
export interface Decoder {
  /** Null ends the stream. */
  decode(bytes: Uint8Array | null): string
  encoding(): string
  warnings(): ReadWarning[]
}

export function decoderFor(head: Buffer, chosen: string | undefined): Decoder {
  const encoding = chosen ?? wideEncoding(head)
  return encoding ? statedDecoder(encoding) : new GuessingDecoder()
}

/** UTF-16 and UTF-32 show by their mark, or by the zero halves of plain letters and digits. */
function wideEncoding(head: Buffer): string | undefined {
  const mark = head.toString('hex', 0, 4)
  if (mark === 'fffe0000') return 'utf-32le'
  if (mark === '0000feff') return 'utf-32be'
  if (mark.startsWith('fffe')) return 'utf-16le'
  if (mark.startsWith('feff')) return 'utf-16be'
  const sample = head.subarray(0, 4096)
  const zeros = [0, 0]
  sample.forEach((byte, at) => (zeros[at % 2] += byte === 0 ? 1 : 0))
  if (Math.max(...zeros) < sample.length / 8 || Math.min(...zeros) > Math.max(...zeros) / 8) return undefined
  return zeros[1] > zeros[0] ? 'utf-16le' : 'utf-16be'
}

function statedDecoder(label: string): Decoder {
  let decoder: InstanceType<typeof TextDecoder>
  try {
    decoder = new TextDecoder(label)
  } catch {
    throw new MarginError(
      'unknown-encoding',
      `Margin cannot read the encoding ${quoted(label)}. Use one such as utf-8, utf-16le, windows-1252 or shift_jis.`,
      { usage: !label.startsWith('utf-32') }
    )
  }
  let example: string | undefined
  return {
    decode(bytes) {
      const text = bytes ? decoder.decode(bytes, { stream: true }) : decoder.decode()
      if (!example && text.includes('\ufffd')) example = wordAround(text, text.indexOf('\ufffd'))
      return text
    },
    encoding: () => decoder.encoding,
    warnings: () =>
      example
        ? [
            {
              code: 'invalid-bytes',
              message: `Some bytes are not valid ${decoder.encoding}, as in ${quoted(example)}. Choose another encoding if that is wrong.`
            }
          ]
        : []
  }
}

function wordAround(text: string, at: number): string {
  const before = /[^\s,;|"]*$/.exec(text.slice(Math.max(0, at - 20), at))?.[0] ?? ''
  return before + (/^.[^\s,;|"]*/.exec(text.slice(at, at + 20))?.[0] ?? '')
}

const LIKELY_ALTERNATIVES = [
  ['windows-1250', 'Central European'],
  ['windows-1251', 'Cyrillic'],
  ['macintosh', 'Mac Roman']
]

/**
 * UTF-8 wherever a line is valid as such, and Windows-1252 elsewhere. So one pass suffices when the
 * first accent comes on the last line, and files that were joined together read rightly too.
 */
class GuessingDecoder implements Decoder {
  private held: Buffer = Buffer.alloc(0)
  private readonly legacy = new TextDecoder('windows-1252')
  private legacyExample: string | undefined
  private sawUtf8 = false

  decode(bytes: Uint8Array | null): string {
    const all = bytes ? Buffer.concat([this.held, bytes]) : this.held
    const end = bytes ? wholeCharacters(all) : all.length
    this.held = all.subarray(end)
    const whole = all.subarray(0, end)
    if (isAscii(whole)) return whole.toString('latin1')
    if (isUtf8(whole)) return this.utf8(whole)
    return whole
      .toString('latin1')
      .replace(/(?:^\xef\xbb\xbf)|[^\r\n]+/g, (line) => this.line(Buffer.from(line, 'latin1')))
  }

  private utf8(bytes: Buffer): string {
    this.sawUtf8 = true
    return bytes.toString('utf8')
  }

  private line(bytes: Buffer): string {
    if (isAscii(bytes)) return bytes.toString('latin1')
    if (isUtf8(bytes)) return this.utf8(bytes)
    // Without `stream`, some versions of Node decode this encoding as Latin-1 and lose the euro sign.
    const text = this.legacy.decode(bytes, { stream: true })
    this.legacyExample ??= wordAround(text, text.search(/[^\0-\x7f]/))
    return text
  }

  encoding(): string {
    return this.legacyExample === undefined ? 'utf-8' : 'windows-1252'
  }

  warnings(): ReadWarning[] {
    if (this.legacyExample === undefined) return []
    const subject = this.sawUtf8 ? 'Some lines are not UTF-8, and were' : 'The file is not UTF-8, and was'
    return [
      {
        code: 'guessed-encoding',
        message: `${subject} read as Windows-1252 (Western European). If ${quoted(this.legacyExample)} looks wrong, choose another encoding.`,
        remedies: LIKELY_ALTERNATIVES.map(([encoding, name]) => ({
          label: `Read as ${name}`,
          change: { encoding }
        }))
      }
    ]
  }
}

/** Where to cut so that no line, or failing that no UTF-8 character, is split. */
function wholeCharacters(bytes: Buffer): number {
  const lineEnd = Math.max(bytes.lastIndexOf(10), bytes.lastIndexOf(13))
  if (lineEnd >= 0) return lineEnd + 1
  let end = bytes.length - 1
  while (end > bytes.length - 4 && end > 0 && (bytes[end] & 0xc0) === 0x80) end--
  return Math.max(0, end)
}
