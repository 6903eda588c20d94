import { analyse } from 'chardet'
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'

/** chardet's best answer among some encodings, if it is at least this confident (of 100). */
function detect(bytes: Uint8Array, among: RegExp, leastConfidence: number): string | undefined {
  const match = analyse(bytes).find(({ name }) => among.test(name))
  return match && match.confidence >= leastConfidence ? match.name.toLowerCase() : undefined
}

/** The form of Unicode of a file that starts with these bytes. */
export function unicodeEncodingOf(head: Uint8Array): string {
  return detect(head.subarray(0, 4), /^UTF-/, 100) ?? unmarkedUtf16(head.subarray(0, 4096)) ?? 'utf-8'
}

/** chardet knows UTF-16 only by its mark. Without one, it shows by the zero halves of letters and digits. */
function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const [even, odd] = [0, 1].map((side) => bytes.filter((byte, at) => byte === 0 && at % 2 === side).length)
  if (Math.max(even, odd) < Math.max(bytes.length / 8, 8 * Math.min(even, odd), 1)) return undefined
  return odd > even ? 'utf-16le' : 'utf-16be'
}

/**
 * The encoding of text that is not Unicode. chardet tells the single-byte encodings apart by the letters of
 * prose, and misreads about one small Western table in ten. It takes a column of “µL” for Big5.
 */
export function legacyEncodingOf(bytes: Uint8Array): string {
  return detect(bytes.subarray(0, 1 << 14), /^(?:Shift_JIS|EUC-|GB18030)/, 50) ?? 'windows-1252'
}

export function textDecoder(label: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(label)
  } catch {
    throw new MarginError(
      'unknown-encoding',
      `Margin cannot read the encoding ${quoted(label)}. Use one such as utf-8, utf-16le, windows-1252 or shift_jis.`,
      { usage: !label.startsWith('utf-32') }
    )
  }
}
