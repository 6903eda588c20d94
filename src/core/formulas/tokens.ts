import { quoted } from '../phrases'
import { FormulaError, type Span } from './formula-error'

export interface Token extends Span {
  kind: 'number' | 'text' | 'column' | 'word' | 'sign' | 'end'
  /** Without its quotes or brackets, and a sign in its plain spelling. */
  value: string
}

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
const TEXT = /"(?:[^"]|"")*"|[“„][^“”]*[”“]|'[^']*'/y
const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_.]*/uy
const SIGN = /<=|>=|<>|==|!=|\*\*|[-+*/^%=<>(),;×÷−–≠≤≥]/y
const NUMBER = { point: /(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/iy, comma: /(\d+(,\d+|\.\d*)?|\.\d+)(e[-+]?\d+)?/iy }

/** A name as a formula writes it. */
export function bracketed(name: string): string {
  return `[${name.replaceAll(']', ']]')}]`
}

/** Where semicolons part a function's arguments, as in much of Europe, a comma between digits is the decimal mark. */
function hasDecimalCommas(text: string): boolean {
  return text.replace(new RegExp(`${COLUMN.source}|${TEXT.source}`, 'g'), '').includes(';')
}

function unknownCharacter(text: string, from: number): FormulaError {
  const [character] = text.slice(from)
  const rest = { from, to: text.length }
  if (character === '[') return new FormulaError('This column’s name lacks its closing ].', rest)
  if (/["“„']/.test(character)) return new FormulaError('This text lacks its closing quote.', rest)
  const advice = /[&|!]/.test(character) ? ' Conditions are joined with AND(…), OR(…) and NOT(…).' : ''
  return new FormulaError(`${quoted(character)} has no meaning here.${advice}`, {
    from,
    to: from + character.length
  })
}

export function tokensOf(text: string): Token[] {
  const patterns: [Token['kind'], RegExp, (found: string) => string][] = [
    ['column', COLUMN, (found) => found.slice(1, -1).replaceAll(']]', ']')],
    ['text', TEXT, (found) => found.slice(1, -1).replaceAll('""', '"')],
    ['number', NUMBER[hasDecimalCommas(text) ? 'comma' : 'point'], (found) => found.replace(',', '.')],
    ['word', WORD, (found) => found],
    ['sign', SIGN, (found) => SPELLINGS[found] ?? found]
  ]
  const tokenAt = (from: number): Token => {
    for (const [kind, pattern, valueOf] of patterns) {
      pattern.lastIndex = from
      const found = pattern.exec(text)?.[0]
      if (found) return { kind, value: valueOf(found), from, to: from + found.length }
    }
    throw unknownCharacter(text, from)
  }
  const tokens: Token[] = []
  for (let at = 0; at < text.length;)
    at = /\s/.test(text[at]) ? at + 1 : tokens[tokens.push(tokenAt(at)) - 1].to
  return [...tokens, { kind: 'end', value: '', from: text.length, to: text.length }]
}
