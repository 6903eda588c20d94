// A term is what a part of a formula compiles to: a number, a date or a text. This file converts and combines terms.
import { binary, constant, type Expression, type LevelInput, unary } from '../features/expression'
import { knownLevels } from '../features/source-column'
import { quoted } from '../phrases'
import { levelKey } from '../table/level-column'
import { MILLISECONDS_PER_DAY } from '../table/parse-date'
import { FormulaError, type Span } from './formula-error'

/** A date is its days since 1970. A condition is a number too, which is 1 or 0. */
export interface ValueTerm {
  type: 'number' | 'date'
  expression: Expression
}

/** A text value. Expressions hold only numbers, so the caller of `toExpression` must map each text to a number. */
export interface TextTerm {
  type: 'text'
  /** The possible values, which are quoted literals in the formula. Null for a column, which can hold any text. */
  texts: string[] | null
  /**
   * Builds an expression whose value is `numberFor(text)` for the row's text, where null is a missing value. For a
   * column, `numberFor` is called only for null and for `relevantTexts` (ignoring case). Any other level gives 0.
   */
  toExpression(numberFor: (text: string | null) => number, relevantTexts: string[]): Expression
}

export type Term = ValueTerm | TextTerm
/** A term with its place in the formula, at which an error can point. */
export type Argument = Term & Span

export const numberTerm = (expression: Expression): ValueTerm => ({ type: 'number', expression })
export const not = (condition: Expression): Expression => binary('equal', condition, 0)

/** Makes the term for a text in quotes. The empty text is a missing value, as in a spreadsheet. */
export function literalTextTerm(text: string): TextTerm {
  const level = text.trim() || null
  return {
    type: 'text',
    texts: level === null ? [] : [level],
    toExpression: (numberFor) => constant(numberFor(level))
  }
}

export function columnTextTerm(source: LevelInput): TextTerm {
  return {
    type: 'text',
    texts: null,
    toExpression(numberFor, relevantTexts) {
      const relevantKeys = new Set(relevantTexts.map(levelKey))
      const matchingLevels = knownLevels(source).filter((level) => relevantKeys.has(levelKey(level)))
      const levels = [null, ...matchingLevels, ...relevantTexts]
      return {
        op: 'level',
        source,
        values: new Map(levels.map((level) => [level, numberFor(level)])),
        otherwise: 0
      }
    }
  }
}

/** Returns an expression with the term's structure and size. Its values are meaningless for a text. */
export function shapeOfTerm(term: Term): Expression {
  return term.type === 'text' ? term.toExpression(() => 0, []) : term.expression
}

const isBlank = (term: Term): boolean => term.type === 'text' && term.texts?.length === 0
const isTextColumn = (term: Term): boolean => term.type === 'text' && term.texts === null
const isLiteral = (term: TextTerm): boolean => shapeOfTerm(term).op === 'constant'

export function asNumberOrDate(argument: Argument): Expression {
  if (argument.type !== 'text') return argument.expression
  if (isBlank(argument)) return constant(NaN)
  const advice = isTextColumn(argument)
    ? ' Compare it with a text, as in [plan] = "monthly", or read the column as a number.'
    : ''
  throw new FormulaError(`This is text, where a number is needed.${advice}`, argument)
}

export function asNumber(argument: Argument): Expression {
  if (argument.type === 'date')
    throw new FormulaError(
      'This is a date, where a number is needed. Subtract another date to get days.',
      argument
    )
  return asNumberOrDate(argument)
}

/** Returns the days since 1970 of a text such as 2024-01-31, or null if it is no such date. */
function parseIsoDate(text: string): number | null {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return null
  const days = Date.parse(text) / MILLISECONDS_PER_DAY
  // JavaScript would take 30 February for a day in March.
  return Number.isInteger(days) && new Date(text).toISOString().startsWith(text) ? days : null
}

/** A date may also be written as a text, such as "2024-01-31". */
export function asDate(argument: Argument): Expression {
  if (argument.type === 'date' || isBlank(argument)) return asNumberOrDate(argument)
  let subject = 'This'
  if (argument.type === 'text' && argument.texts?.length === 1) {
    const days = parseIsoDate(argument.texts[0])
    if (days !== null) return argument.toExpression((text) => (text === null ? NaN : days), argument.texts)
    subject = quoted(argument.texts[0])
  }
  throw new FormulaError(
    `${subject} is not a date. Write one as in "2024-01-31", or name a column of dates.`,
    argument
  )
}

/** Reads all the arguments as dates if any is one, and else all as numbers. */
export function asSameType(args: Argument[]): { type: ValueTerm['type']; expressions: Expression[] } {
  const type = args.some((argument) => argument.type === 'date') ? 'date' : 'number'
  return { type, expressions: args.map(type === 'date' ? asDate : asNumber) }
}

export function isMissing(argument: Argument): Expression {
  if (argument.type === 'text') return argument.toExpression((text) => (text === null ? 1 : 0), [])
  return unary('isMissing', argument.expression)
}

/** Texts are equal whatever their case, as in a spreadsheet. A comparison with "" tests for a missing value. */
export function equal(left: Argument, right: Argument): Expression {
  if (isBlank(left)) return isMissing(right)
  if (isBlank(right)) return isMissing(left)
  if (left.type === 'text' && right.type === 'text') return equalTexts(left, right)
  const textColumn = [left, right].find(isTextColumn)
  if (textColumn && (left.type === 'number' || right.type === 'number'))
    throw new FormulaError(
      'This column holds text, so put what it is compared with in quotes, as in [code] = "7".',
      textColumn
    )
  const [a, b] = asSameType([left, right]).expressions
  return binary('equal', a, b)
}

function equalTexts(left: TextTerm & Span, right: TextTerm & Span): Expression {
  const literal = isLiteral(right) ? right : left
  const other = literal === right ? left : right
  if (!isLiteral(literal) || !literal.texts)
    throw new FormulaError('Text can be compared only with a text in quotes.', {
      from: left.from,
      to: right.to
    })
  const key = levelKey(literal.texts[0])
  return other.toExpression((text) => (text !== null && levelKey(text) === key ? 1 : 0), literal.texts)
}

/** Chooses between two terms by a condition. If the condition is missing, so is the result. */
export function choose(condition: Expression, ifTrue: Argument, ifFalse: Argument): Term {
  const chooseBetween = (a: Expression, b: Expression): Expression => ({
    op: 'choose',
    operands: [condition, a, b]
  })
  if (ifTrue.type !== 'text' || ifFalse.type !== 'text') {
    const { type, expressions } = asSameType([ifTrue, ifFalse])
    return { type, expression: chooseBetween(expressions[0], expressions[1]) }
  }
  if (!ifTrue.texts || !ifFalse.texts)
    throw new FormulaError(
      'A result can be a text in quotes, but not a column of text. To join its levels, merge them under Transforms in Fit.',
      ifTrue.texts ? ifFalse : ifTrue
    )
  return {
    type: 'text',
    texts: [...new Set([...ifTrue.texts, ...ifFalse.texts])],
    toExpression(numberFor, relevantTexts) {
      const chosen = chooseBetween(
        ifTrue.toExpression(numberFor, relevantTexts),
        ifFalse.toExpression(numberFor, relevantTexts)
      )
      // A missing condition gives a missing text, which `numberFor` may map to a number.
      const numberForMissing = numberFor(null)
      return Number.isNaN(numberForMissing)
        ? chosen
        : { op: 'fillMissing', operands: [chosen], value: numberForMissing }
    }
  }
}
