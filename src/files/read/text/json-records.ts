// Splits a stream of JSON text into its records: the objects of one array, or objects that follow each other.
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { limits } from '../bytes/limits'
import { SAVE_AS_RECORDS, unsupported } from '../bytes/unsupported'

export type JsonValue = null | boolean | number | string | JsonValue[] | JsonObject
export type JsonObject = { [key: string]: JsonValue }

export interface JsonRecord {
  fields: JsonObject
  line: number
  isInArray: boolean
}

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`
/** Matches up to and including the next brace that is outside a string. */
const TO_NEXT_BRACE = new RegExp(String.raw`[^"{}]*(?:${STRING}[^"{}]*)*[{}]`, 'y')
const BETWEEN_RECORDS = /[\s,[\]]*/y
/** Python writes NaN and Infinity, which JSON lacks. A whole number of 16 digits or more may lose some as a double. */
const SPECIAL_NUMBER = String.raw`-?Infinity|NaN|(?<![-+.\deE])-?\d{16,}(?![.\deE])`
const HAS_SPECIAL_NUMBER = new RegExp(SPECIAL_NUMBER)
const STRING_OR_SPECIAL_NUMBER = new RegExp(`${STRING}|${SPECIAL_NUMBER}`, 'g')

function withSpecialNumbersAsText(json: string): string {
  if (!HAS_SPECIAL_NUMBER.test(json)) return json
  return json.replace(STRING_OR_SPECIAL_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`))
}

export function notRecordsError(fileName: string): MarginError {
  return unsupported(fileName, 'JSON, but not a list of records', SAVE_AS_RECORDS)
}

/** Takes the text in chunks, which may end anywhere. */
export class RecordSplitter {
  /** The start of a record that the last chunk did not finish. */
  private unfinished = ''
  /** A long record is searched for its end again only once it has doubled, which keeps the work linear. */
  private retryLength = 0
  private line = 1
  private openArrays = 0

  constructor(private readonly fileName: string) {}

  push(chunk: string, isLast: boolean): JsonRecord[] {
    const text = this.unfinished + chunk
    if (!isLast && text.length < this.retryLength) {
      this.unfinished = text
      return []
    }
    const records: JsonRecord[] = []
    let start = this.skipPunctuation(text, 0)
    while (start < text.length) {
      if (text[start] !== '{') throw this.malformed('holds something other than a record')
      const end = endOfObject(text, start)
      if (end < 0) break
      const json = text.slice(start, end)
      records.push({ fields: this.parse(json), line: this.line, isInArray: this.openArrays > 0 })
      this.countLines(json)
      start = this.skipPunctuation(text, end)
    }
    this.unfinished = text.slice(start)
    this.retryLength = 2 * this.unfinished.length
    if (this.unfinished.length > limits.lineLength) throw notRecordsError(this.fileName)
    if (isLast && (this.unfinished !== '' || this.openArrays !== 0)) throw this.malformed('is cut short')
    return records
  }

  /** Passes over the spaces, commas and brackets between records, and returns the position after them. */
  private skipPunctuation(text: string, start: number): number {
    BETWEEN_RECORDS.lastIndex = start
    const punctuation = BETWEEN_RECORDS.exec(text)?.[0] ?? ''
    for (const character of punctuation) {
      if (character === '[') this.openArrays++
      else if (character === ']') this.openArrays--
      else if (character === '\n') this.line++
    }
    return start + punctuation.length
  }

  private countLines(text: string): void {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.line++
  }

  private parse(json: string): JsonObject {
    try {
      return JSON.parse(withSpecialNumbersAsText(json))
    } catch {
      throw this.malformed('starts a record that is not valid JSON')
    }
  }

  private malformed(fault: string): MarginError {
    return new MarginError(
      'malformed-json',
      `${quoted(this.fileName)} starts as JSON records, but line ${this.line} ${fault}. Correct that line, or save the file again.`
    )
  }
}

/** Returns the position after the object that starts at `start`, or −1 if the text ends first. */
function endOfObject(text: string, start: number): number {
  let depth = 0
  TO_NEXT_BRACE.lastIndex = start
  while (TO_NEXT_BRACE.test(text)) {
    depth += text[TO_NEXT_BRACE.lastIndex - 1] === '{' ? 1 : -1
    if (depth === 0) return TO_NEXT_BRACE.lastIndex
  }
  return -1
}
