// Splits a formula's text into tokens.
import { quoted } from '../phrases'
import { FormulaError, type Span } from './formula-error'

export interface Token extends Span {
  kind: 'number' | 'text' | 'column' | 'word' | 'sign' | 'end'
  /**
   * A text or column name without its quotes or brackets, or a sign (operator or punctuation) in its standard spelling.
   */
  value: string
}

/** Maps alternative spellings of signs to the standard ones. */
const SPELLINGS: Partial<Record<string, string>> = {
  '×': '*',
  '÷': '/',
  '−': '-',
  '–': '-',
  '**': '^',
  ';': ',',
  '==': '=',
  '!=': '<>',
  '≠': '<>',
  '≤': '<=',
  '≥': '>='
}

const COLUMN = /\[(?:[^\]]|\]\])*\]/y
/** A spreadsheet's table writes a name with spaces as [@[net income]]. */
const TABLE_COLUMN = /\[@\[[^[\]]*\]\](?!\])/y
const TEXT = /"(?:[^"]|"")*"|[“„][^“”]*[”“]|'[^']*'/y
const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_.]*/uy
const SIGN = /<=|>=|<>|==|!=|\*\*|[-+*/^%&=<>(),;×÷−–≠≤≥]/y
const NUMBER = { point: /(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/iy, comma: /(\d+(,\d+|\.\d*)?|\.\d+)(e[-+]?\d+)?/iy }

export function isSign(token: Token | undefined, sign: string): boolean {
  return token?.kind === 'sign' && token.value === sign
}

/** Writes a column's name as a formula needs it. */
export function bracketed(name: string): string {
  return `[${name.replaceAll(']', ']]')}]`
}

/**
 * Where semicolons separate a function's arguments, as in much of Europe, a comma between digits is the decimal mark.
 */
export function hasDecimalCommas(text: string): boolean {
  const namesAndTexts = new RegExp(`${TABLE_COLUMN.source}|${COLUMN.source}|${TEXT.source}`, 'g')
  return text.replace(namesAndTexts, '').includes(';')
}

function unknownCharacterError(text: string, from: number): FormulaError {
  const [character] = text.slice(from)
  const rest = { from, to: text.length }
  if (character === '[') return new FormulaError('This column’s name lacks its closing ].', rest)
  if (/["“„']/.test(character)) return new FormulaError('This text lacks its closing quote.', rest)
  const advice = /[|!]/.test(character) ? ' Conditions are joined with AND(…), OR(…) and NOT(…).' : ''
  return new FormulaError(`${quoted(character)} has no meaning here.${advice}`, {
    from,
    to: from + character.length
  })
}

/** Splits a formula into tokens. The last one is always of the kind "end". */
export function tokenise(text: string): Token[] {
  const numberPattern = hasDecimalCommas(text) ? NUMBER.comma : NUMBER.point
  const rules: { kind: Token['kind']; pattern: RegExp; toValue(match: string): string }[] = [
    { kind: 'column', pattern: TABLE_COLUMN, toValue: (match) => match.slice(3, -2) },
    { kind: 'column', pattern: COLUMN, toValue: (match) => match.slice(1, -1).replaceAll(']]', ']') },
    { kind: 'text', pattern: TEXT, toValue: (match) => match.slice(1, -1).replaceAll('""', '"') },
    { kind: 'number', pattern: numberPattern, toValue: (match) => match.replace(',', '.') },
    { kind: 'word', pattern: WORD, toValue: (match) => match },
    { kind: 'sign', pattern: SIGN, toValue: (match) => SPELLINGS[match] ?? match }
  ]
  const readToken = (from: number): Token => {
    for (const { kind, pattern, toValue } of rules) {
      // The patterns are sticky, so each matches only at its lastIndex.
      pattern.lastIndex = from
      const match = pattern.exec(text)?.[0]
      if (match) return { kind, value: toValue(match), from, to: from + match.length }
    }
    throw unknownCharacterError(text, from)
  }
  const tokens: Token[] = []
  let position = 0
  while (position < text.length) {
    if (/\s/.test(text[position])) {
      position++
      continue
    }
    const token = readToken(position)
    tokens.push(token)
    position = token.to
  }
  return [...tokens, { kind: 'end', value: '', from: text.length, to: text.length }]
}
