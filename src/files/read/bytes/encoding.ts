// Detects a file's text encoding, using jschardet for files that are not UTF-8.
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'

/** UTF-32 is listed first, because its little-endian mark starts with the UTF-16 little-endian mark. */
const BYTE_ORDER_MARKS = {
  'utf-32le': [0xff, 0xfe, 0, 0],
  'utf-32be': [0, 0, 0xfe, 0xff],
  'utf-16le': [0xff, 0xfe],
  'utf-16be': [0xfe, 0xff]
}

/** Returns the encoding that the byte-order mark states, or UTF-8 if there is no mark. */
export function encodingByMark(head: Uint8Array): string {
  for (const [encoding, mark] of Object.entries(BYTE_ORDER_MARKS))
    if (mark.every((byte, index) => head[index] === byte)) return encoding
  return 'utf-8'
}

export const WESTERN = 'windows-1252'

/** The other candidate encodings. Maps jschardet names to TextDecoder names. */
const OTHER_ENCODINGS: Record<string, string> = {
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'windows-1251': 'windows-1251',
  'windows-1253': 'windows-1253',
  'windows-1255': 'windows-1255',
  'windows-1256': 'windows-1256',
  'koi8-r': 'koi8-r',
  cp874: 'windows-874',
  cp932: 'shift_jis',
  'euc-jp': 'euc-jp',
  gb18030: 'gb18030',
  big5: 'big5',
  cp949: 'euc-kr'
}

/** Encodings that are easily mistaken for Windows-1252. Each is a candidate only in the regions that use it. */
const REGIONAL_ENCODINGS = {
  'windows-1250': ['AL', 'BA', 'CZ', 'HR', 'HU', 'PL', 'RO', 'RS', 'SI', 'SK'],
  'windows-1254': ['AZ', 'TR'],
  'windows-1257': ['EE', 'LT', 'LV']
}

/** The confidence (0 to 1) below which jschardet is only guessing. Even correct answers have a low confidence. */
const MIN_CONFIDENCE = 0.01
/** A non-Latin encoding needs this multiple of the best Latin confidence, because one accent fits many encodings. */
const LEAD_OVER_LATIN = 2
/** The maximum size of the sample that is passed to jschardet. */
export const SAMPLE_BYTES = 1 << 16

/** `isWhole` is false if `bytes` is only the start of the file, so that the last character may be incomplete. */
export async function detectEncoding(bytes: Buffer, isWhole: boolean): Promise<string> {
  const marked = encodingByMark(bytes)
  if (marked !== 'utf-8') return marked
  const isUtf8 = isValidUtf8(bytes, isWhole)
  // UTF-16 without a mark can be valid UTF-8 too, but it has zero bytes, which text in UTF-8 seldom has.
  if (isUtf8 && !bytes.includes(0)) return 'utf-8'
  const detected = await likeliestEncoding(sampleOf(bytes))
  return isUtf8 && !detected.startsWith('utf-16') ? 'utf-8' : detected
}

function isValidUtf8(bytes: Buffer, isWhole: boolean): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: !isWhole })
    return true
  } catch {
    return false
  }
}

/** Returns the distinct non-ASCII cells. jschardet expects prose, and numbers and repeats would mislead it. */
function sampleOf(bytes: Buffer): Buffer {
  // UTF-16 is recognised by the positions of its zero bytes, so those samples are not filtered.
  if (bytes.includes(0)) return bytes.subarray(0, SAMPLE_BYTES)
  const cells = bytes.toString('latin1').split(/[\t\r\n,;"]/)
  const nonAsciiCells = new Set(cells.filter((cell) => /[\x80-\xff]/.test(cell)))
  return Buffer.from(`${[...nonAsciiCells].join(',')},`, 'latin1').subarray(0, SAMPLE_BYTES)
}

async function likeliestEncoding(sample: Buffer): Promise<string> {
  // Imported lazily, because loading takes 0.1 s and UTF-8 files do not need it.
  const { detectAll } = await import('jschardet')
  const latinEncodings = [WESTERN, ...regionalEncodings()]
  const detectEncodings = [...latinEncodings, ...Object.keys(OTHER_ENCODINGS)]
  const ranked = detectAll(sample, { detectEncodings, minimumThreshold: 0 }).map(
    ({ encoding, confidence }) => ({ name: encoding?.toLowerCase() ?? '', confidence })
  )
  const best = ranked[0]
  const latin = ranked.find(({ name }) => latinEncodings.includes(name)) ?? { name: WESTERN, confidence: 0 }
  const hasClearLead = best.confidence >= Math.max(MIN_CONFIDENCE, LEAD_OVER_LATIN * latin.confidence)
  return hasClearLead && best.name in OTHER_ENCODINGS ? OTHER_ENCODINGS[best.name] : latin.name
}

function regionalEncodings(): string[] {
  const { locale } = new Intl.DateTimeFormat().resolvedOptions()
  const { region = '' } = new Intl.Locale(locale).maximize()
  return Object.entries(REGIONAL_ENCODINGS)
    .filter(([, regions]) => regions.includes(region))
    .map(([encoding]) => encoding)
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
