// Checks a formula at the moment that it is typed, for mistakes that would compile and then give wrong values. A stored
// formula is never refused for them, since next month's file may rightly lack a level.
import { findNamed } from '../named'
import { quoted } from '../phrases'
import { levelKey } from '../table/level-column'
import { describeAmbiguousNumber, mayGroupThousands } from '../table/parse-number'
import { hasLevels, type LevelColumn, type Table } from '../table/table'
import { resolveName } from './compile'
import { FormulaError, type Span } from './formula-error'
import { nearestName } from './nearest-name'
import { nodesOf, parseFormula, type Syntax } from './parse'
import { hasDecimalCommas, isSign, type Token, tokenise } from './tokens'

/** These take any number of arguments, so a decimal comma that splits one in two raises no error. */
const VARIADIC_FUNCTIONS = /^(MIN|MAX|SUM|AVERAGE|AND|OR)$/i
/** Nobody writes these as the decimals of a number, so MAX([x]-5,0) and MIN([x]*2,100) are clear. */
const UNLIKELY_DECIMALS = /^0$|00$/
/** A similar level is looked for only in a column with at most this many. */
const MAX_LEVELS_COMPARED = 2000

/** A text that a column is compared with, although none of its rows has it. */
export interface AbsentLevel {
  column: string
  text: string
  /** A level that was probably meant. */
  similar: string | null
  span: Span
}

/** Throws for an ambiguous number, and for a comparison with a level that is probably mistyped. */
export function checkTypedFormula(text: string, table: Table): void {
  const tokens = tokenise(text)
  checkDecimalCommas(text, tokens, nodesOf(parseFormula(text)))
  checkThousandsPoints(text, tokens, table)
  const mistyped = absentLevels(text, table).find(({ similar }) => similar !== null)
  if (mistyped) throw new FormulaError(describeAbsentLevel(mistyped), mistyped.span)
}

export function describeAbsentLevel({ column, text, similar }: AbsentLevel): string {
  const suggestion = similar === null ? '' : ` Did you mean ${quoted(similar)}?`
  return `No row of ${quoted(column)} is ${quoted(text)}.${suggestion}`
}

export function absentLevels(text: string, table: Table): AbsentLevel[] {
  const names = table.columns.map(({ name }) => name)
  return nodesOf(parseFormula(text)).flatMap((node) => {
    if (node.kind !== 'call' || (node.name !== '=' && node.name !== '<>')) return []
    const reference = node.arguments.find((argument) => argument.kind === 'column')
    const compared = node.arguments.find((argument) => argument.kind === 'text')
    const column = reference && findNamed(table.columns, resolveName(reference.name, names))
    if (!column || !hasLevels(column) || !compared || hasLevel(column, compared.value)) return []
    const { value, from, to } = compared
    return [
      { column: column.name, text: value, similar: similarLevel(column.levels, value), span: { from, to } }
    ]
  })
}

function hasLevel({ levels }: LevelColumn, text: string): boolean {
  const key = levelKey(text)
  return key === '' || levels.includes(text) || levels.some((level) => levelKey(level) === key)
}

/**
 * Refuses a formula such as MAX([x]*1,5), where the comma may be a decimal comma or separate two arguments. There is no
 * doubt if the formula also has an unspaced comma that is not between digits, as in MAX([x],1,5).
 */
function checkDecimalCommas(text: string, tokens: Token[], nodes: Syntax[]): void {
  const isBetweenDigits = ({ from }: Token): boolean => /^\d,\d$/.test(text.slice(from - 1, from + 2))
  const commas = tokens.filter((token) => isSign(token, ','))
  if (commas.some((comma) => !isBetweenDigits(comma) && !/\s/.test(text[comma.to] ?? ''))) return
  for (const node of nodes) {
    if (node.kind !== 'call' || !VARIADIC_FUNCTIONS.test(node.name)) continue
    for (const { to } of node.arguments) {
      const whole = /(?<![\d.])\d+$/.exec(text.slice(0, to))?.[0]
      const decimals = /^,(\d+)(?![\d.])/.exec(text.slice(to))?.[1]
      const endsInNumber = tokens.some((token) => token.kind === 'number' && token.to === to)
      if (!endsInNumber || !whole || !decimals || UNLIKELY_DECIMALS.test(decimals)) continue
      throw new FormulaError(
        `This can be one number or two. For one, write ${whole}.${decimals}. For two, put a space after the comma.`,
        { from: to - whole.length, to: to + 1 + decimals.length }
      )
    }
  }
}

/** Refuses a number such as 1.000, which is a thousand to someone who writes decimal commas. */
function checkThousandsPoints(text: string, tokens: Token[], { columns }: Table): void {
  const writesCommas =
    hasDecimalCommas(text) || columns.some((column) => column.type === 'number' && column.decimalMark === ',')
  for (const token of tokens) {
    const written = text.slice(token.from, token.to)
    if (token.kind === 'number' && mayGroupThousands(written, writesCommas))
      throw new FormulaError(describeAmbiguousNumber(written), token)
  }
}

/** Spells accented letters without their accents, and German umlauts as two letters. */
function plainSpellings(level: string): string[] {
  const letters = levelKey(level).normalize('NFD').replaceAll('ß', 'ss')
  return [letters, letters.replaceAll('\u0308', 'e')].map((spelling) => spelling.replace(/\p{M}/gu, ''))
}

function similarLevel(levels: string[], text: string): string | null {
  if (levels.length > MAX_LEVELS_COMPARED) return null
  const spellings = plainSpellings(text)
  const respelt = levels.find((level) =>
    plainSpellings(level).some((spelling) => spellings.includes(spelling))
  )
  // Codes such as "A12" and "A13" resemble each other without either being mistyped.
  return respelt ?? (/\d/.test(text) ? null : nearestName(text, levels))
}
