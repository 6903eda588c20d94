// What a part of a formula comes to, and how the kinds of part meet.
import { binary, constant, type Expression, type LevelInput } from '../features/expression'
import { knownLevels } from '../features/source-column'
import { quoted } from '../phrases'
import { levelKey } from '../table/level-column'
import { FormulaError, type Span } from './formula-error'

/** A condition is a number too: 1 or 0. */
export interface ValueTerm {
  type: 'number' | 'date'
  expression: Expression
}

/** One of the formula's own texts, or a column's level. Null is the gap. */
export interface TextTerm {
  type: 'text'
  /** Those that it can be. Null for a column, which can hold any. */
  texts: string[] | null
  /** The number that stands for each. `named` are the texts that `numberOf` tells from the rest. */
  numbered(numberOf: (text: string | null) => number, named: string[]): Expression
}

export type Term = ValueTerm | TextTerm
export type Argument = Term & Span

export const number = (expression: Expression): ValueTerm => ({ type: 'number', expression })
export const not = (condition: Expression): Expression => binary('equal', condition, 0)

/** The empty text is a gap, as in a spreadsheet. */
export function textTerm(text: string): TextTerm {
  const level = text.trim() || null
  return {
    type: 'text',
    texts: level === null ? [] : [level],
    numbered: (numberOf) => constant(numberOf(level))
  }
}

export function levelsTerm(source: LevelInput): TextTerm {
  return {
    type: 'text',
    texts: null,
    numbered(numberOf, named) {
      const keys = new Set(named.map(levelKey))
      const levels = [null, ...knownLevels(source).filter((level) => keys.has(levelKey(level))), ...named]
      return {
        op: 'level',
        source,
        values: new Map(levels.map((level) => [level, numberOf(level)])),
        otherwise: 0
      }
    }
  }
}

const isBlank = (term: Term): boolean => term.type === 'text' && term.texts?.length === 0

/** A date is also its days since 1970. */
export function valueOf(given: Argument): Expression {
  if (given.type !== 'text') return given.expression
  if (isBlank(given)) return constant(NaN)
  const advice = given.texts
    ? ''
    : ' Compare it with a text, as in [plan] = "monthly", or read the column as a number.'
  throw new FormulaError(`This is text, where a number is needed.${advice}`, given)
}

export function numberOf(given: Argument): Expression {
  if (given.type === 'date')
    throw new FormulaError(
      'This is a date, where a number is needed. Subtract another date to get days.',
      given
    )
  return valueOf(given)
}

/** A date may be written as the text "2024-01-31". */
export function dateOf(given: Argument): Expression {
  if (given.type === 'date' || isBlank(given)) return valueOf(given)
  const text = given.type === 'text' && given.texts?.length === 1 ? given.texts[0] : ''
  const days = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) / 86_400_000 : NaN
  if (given.type === 'text' && Number.isInteger(days) && new Date(text).toISOString().startsWith(text))
    return given.numbered((own) => (own === null ? NaN : days), [text])
  throw new FormulaError(
    `${text ? quoted(text) : 'This'} is not a date. Write one as in "2024-01-31", or name a column of dates.`,
    given
  )
}

/** All dates if any is, and else all numbers. */
export function alike(given: Argument[]): { type: ValueTerm['type']; expressions: Expression[] } {
  const type = given.some((one) => one.type === 'date') ? 'date' : 'number'
  return { type, expressions: given.map(type === 'date' ? dateOf : numberOf) }
}

export function isMissing(given: Argument): Expression {
  return given.type === 'text'
    ? given.numbered((text) => Number(text === null), [])
    : { op: 'unary', name: 'isGap', operands: [given.expression] }
}

/** Texts are equal whatever their case, as in a spreadsheet. */
export function equal(left: Argument, right: Argument): Expression {
  if (isBlank(left) || isBlank(right)) return isMissing(isBlank(left) ? right : left)
  if (left.type !== 'text' || right.type !== 'text') {
    const column = [left, right].find((side) => side.type === 'text' && !side.texts)
    if (column && [left, right].some(({ type }) => type === 'number'))
      throw new FormulaError(
        'This column holds text, so put what it is compared with in quotes, as in [code] = "7".',
        column
      )
    const [a, b] = alike([left, right]).expressions
    return binary('equal', a, b)
  }
  const isLiteral = (side: TextTerm): boolean => side.numbered(() => 0, []).op === 'constant'
  const [literal, other] = isLiteral(right) ? [right, left] : [left, right]
  if (!isLiteral(literal) || !literal.texts)
    throw new FormulaError('Text can be compared only with a text in quotes.', {
      from: left.from,
      to: right.to
    })
  const key = levelKey(literal.texts[0])
  return other.numbered((text) => Number(text !== null && levelKey(text) === key), literal.texts)
}

/** `yes` where the condition holds, `no` where it does not, and a gap where it is one. */
export function choice(condition: Expression, yes: Argument, no: Argument): Term {
  const choose = (a: Expression, b: Expression): Expression => ({ op: 'choose', operands: [condition, a, b] })
  if (yes.type !== 'text' || no.type !== 'text') {
    const { type, expressions } = alike([yes, no])
    return { type, expression: choose(expressions[0], expressions[1]) }
  }
  if (!yes.texts || !no.texts)
    throw new FormulaError(
      'A result can be a text in quotes, but not a column of text. To join its levels, merge them under Transforms in Fit.',
      yes.texts ? no : yes
    )
  return {
    type: 'text',
    texts: [...new Set([...yes.texts, ...no.texts])],
    numbered(numberOf, named) {
      const chosen = choose(yes.numbered(numberOf, named), no.numbered(numberOf, named))
      return Number.isNaN(numberOf(null))
        ? chosen
        : { op: 'fillGaps', operands: [chosen], value: numberOf(null) }
    }
  }
}
