// The operations of expressions on texts, for one row. The empty text is a missing value. Positions count from 1, and
// in whole characters (code points), as they do in SQL.
import { SPREADSHEET_DIGITS } from '../numeric/digits'

const NOT_ASCII = /[^\0-\x7f]/
/** Matches half of a character that takes two code units, such as an emoji. */
const SURROGATE = /[\ud800-\udfff]/
const PLAIN_NUMBER = /^ *[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)? *$/i

const lengthOf = (text: string): number => (SURROGATE.test(text) ? [...text].length : text.length)

/** Changes the case of each letter by itself. A letter that would become two, as ß does, stays as it is. */
function withCase(text: string, change: (text: string) => string): string {
  if (!NOT_ASCII.test(text)) return change(text)
  return text.replace(/./gsu, (letter) => (change(letter).length === letter.length ? change(letter) : letter))
}

export const upperCase = (text: string): string => withCase(text, (part) => part.toUpperCase())
export const lowerCase = (text: string): string => withCase(text, (part) => part.toLowerCase())

function substring(text: string, start: number, count: number): string {
  if (Number.isNaN(start + count)) return ''
  const end = start - 1 + count
  return SURROGATE.test(text) ? [...text].slice(start - 1, end).join('') : text.slice(start - 1, end)
}

function positionAt(text: string, index: number): number {
  return index < 0 ? NaN : lengthOf(text.slice(0, index)) + 1
}

export const textEdits = {
  concatenate: (texts) => texts.join(''),
  upper: ([text]) => upperCase(text),
  lower: ([text]) => lowerCase(text),
  /** Removes the padding at both ends. */
  strip: ([text]) => text.trim(),
  /** Replaces each run of spaces by one space. */
  collapse: ([text]) => text.replace(/ {2,}/g, ' '),
  replace: ([text, from, to]) => (from === '' ? text : text.split(from).join(to)),
  /** `start` and `count` must be whole numbers, with start ≥ 1 and count ≥ 0. */
  substring: ([text], [start, count]) => substring(text, start, count),
  digits: (_, [number]) =>
    Number.isNaN(number) ? '' : String(Number(number.toPrecision(SPREADSHEET_DIGITS)))
} satisfies Record<string, (texts: string[], numbers: number[]) => string>

export const textMeasures = {
  length: lengthOf,
  /** Where `part` first occurs in the text. Missing if it does not occur. */
  position: (text, part) => positionAt(text, text.indexOf(part)),
  /** Where a single character last occurs in the text. */
  lastPosition: (text, character) => positionAt(text, text.lastIndexOf(character)),
  identical: (first, second) => (first === second ? 1 : 0),
  /** Reads a text such as -1.5e3. Any other text is missing. */
  number: (text) => (PLAIN_NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : NaN)
} satisfies Record<string, (first: string, second: string) => number>

export type TextEdit = keyof typeof textEdits
export type TextMeasure = keyof typeof textMeasures
