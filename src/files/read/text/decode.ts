import { isUtf8 } from 'node:buffer'
import { quoted } from '#core/phrases'
import type { ReadWarning } from '#core/table/read-options'
import { legacyEncodingOf, textDecoder, unicodeEncodingOf } from '../bytes/encoding'

/** Turns chunks of bytes into text, wherever the chunks happen to end. */
export interface Decoder {
  /** Null ends the stream. */
  decode(bytes: Uint8Array | null): string
  encoding(): string
  warnings(): ReadWarning[]
}

/** `recorded` stands in for detection, so that a stored file reads as it did before. */
export function decoderFor(head: Buffer, chosen?: string, recorded?: string): Decoder {
  const encoding = chosen ?? recorded ?? unicodeEncodingOf(head)
  if (chosen !== undefined || /^utf-(?:16|32)/.test(encoding)) return fixedDecoder(encoding)
  return lineDecoder(encoding === 'utf-8' ? undefined : encoding)
}

function fixedDecoder(label: string): Decoder {
  const decoder = textDecoder(label)
  let warning: ReadWarning | undefined
  return {
    decode(bytes) {
      const text = bytes ? decoder.decode(bytes, { stream: true }) : decoder.decode()
      if (text.includes('\ufffd'))
        warning ??= {
          code: 'invalid-bytes',
          message: `Some bytes are not valid ${decoder.encoding}, as in ${wordWith(/\ufffd/, text)}. Choose another encoding if that is wrong.`
        }
      return text
    },
    encoding: () => decoder.encoding,
    warnings: () => (warning ? [warning] : [])
  }
}

/** The first word with such a character, in quotes. */
function wordWith(character: RegExp, text: string): string {
  const at = text.search(character)
  const before = /[^\s,;|"]*$/.exec(text.slice(Math.max(0, at - 20), at))?.[0] ?? ''
  return quoted(before + (/^.[^\s,;|"]*/.exec(text.slice(at, at + 20))?.[0] ?? ''))
}

const LIKELY_ENCODINGS = {
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  macintosh: 'Mac Roman'
}

/**
 * UTF-8 wherever a line is valid as such, and one legacy encoding elsewhere. So one pass suffices when
 * the first accent comes on the last line, and files that were joined together read rightly too.
 */
function lineDecoder(recorded: string | undefined): Decoder {
  let held: Buffer = Buffer.alloc(0)
  let legacy: InstanceType<typeof TextDecoder> | undefined
  let example: string | undefined
  let sawUtf8 = false

  function decodeLines(bytes: Buffer): string {
    if (isUtf8(bytes)) {
      const text = bytes.toString()
      sawUtf8 ||= text.length < bytes.length
      return text
    }
    const decoder = (legacy ??= new TextDecoder(recorded ?? legacyEncodingOf(bytes)))
    return bytes.toString('latin1').replace(/^\xef\xbb\xbf|[^\r\n]+/g, (latin1) => {
      const line = Buffer.from(latin1, 'latin1')
      if (isUtf8(line)) return decodeLines(line)
      // Without `stream`, some versions of Node decode Windows-1252 as Latin-1 and lose the euro sign.
      const text = decoder.decode(line, { stream: true })
      example ??= wordWith(/[^\0-\x7f]/, text)
      return text
    })
  }

  const encoding = (): string => legacy?.encoding ?? 'utf-8'
  return {
    decode(bytes) {
      const all = bytes ? Buffer.concat([held, bytes]) : held
      const end = bytes ? wholeCharacters(all) : all.length
      held = all.subarray(end)
      return decodeLines(all.subarray(0, end))
    },
    encoding,
    warnings: () => (example === undefined ? [] : [guessWarning(encoding(), example, sawUtf8)])
  }
}

function guessWarning(encoding: string, example: string, partly: boolean): ReadWarning {
  const western = encoding === 'windows-1252'
  const others = western ? LIKELY_ENCODINGS : { 'windows-1252': 'Western European', ...LIKELY_ENCODINGS }
  return {
    code: 'guessed-encoding',
    message: `${partly ? 'Some lines are not UTF-8, and were' : 'The file is not UTF-8, and was'} read as ${western ? 'Windows-1252 (Western European)' : encoding.toUpperCase()}. If ${example} looks wrong, choose another encoding.`,
    remedies: Object.entries(others).map(([encoding, name]) => ({
      label: `Read as ${name}`,
      change: { encoding }
    }))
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
