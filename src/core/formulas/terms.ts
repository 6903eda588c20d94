// A term is what a part of a formula compiles to: a number, a date or a text. This file converts and combines terms.
import { binary, constant, type Expression, type TextExpression, unary } from '../features/expression'
import { MILLISECONDS_PER_DAY } from '../numeric/calendar'
import { quoted } from '../phrases'
import { FormulaError, type Span } from './formula-error'
import { areSameTexts, edit, isMissingText, literalsOf, lookUp } from './texts'

/** A date is its days since 1970. A condition is a number too, which is 1 or 0. */
export interface ValueTerm {
  type: 'number' | 'date'
  expression: Expression
}

export interface TextTerm {
  type: 'text'
  expression: TextExpression
}

export type Term = ValueTerm | TextTerm
/** A term with its place in the formula, at which an error can point. */
export type Argument = Term & Span

/** A function or an operator. */
export interface Operation {
  argumentCount: [min: number, max: number]
  compile(...args: Argument[]): Term
}

export interface FormulaFunction extends Operation {
  /** The list of arguments, for the editor and for error messages. */
  usage: string
  /** A description of the result, for the editor. */
  help: string
}

export const numberTerm = (expression: Expression): ValueTerm => ({ type: 'number', expression })
export const textTerm = (expression: TextExpression): TextTerm => ({ type: 'text', expression })
export const not = (condition: Expression): Expression => binary('equal', condition, 0)
export const negate = (operand: Expression): Expression => binary('multiply', operand, -1)

// A database raises an error for an argument outside a function's domain, so such an argument is made missing first.
export const onlyAbove = (operand: Expression, value: number): Expression => ({
  op: 'above',
  operands: [operand],
  value
})
export const onlyBelow = (operand: Expression, value: number): Expression =>
  negate(onlyAbove(negate(operand), -value))

export function chooseNumber(condition: Expression, ifTrue: Expression, ifFalse: Expression): Expression {
  return { op: 'choose', operands: [condition, ifTrue, ifFalse] }
}

/** True for "", which stands for a missing value of any type. */
const isBlank = (term: Term): boolean => term.type === 'text' && literalsOf(term.expression)?.length === 0
const isTextColumn = (term: Term): boolean => term.expression.op === 'cell'

export function asNumberOrDate(argument: Argument): Expression {
  if (argument.type !== 'text') return argument.expression
  if (isBlank(argument)) return constant(NaN)
  const advice = isTextColumn(argument)
    ? 'Compare it with a text, as in [plan] = "monthly", or read the column as a number.'
    : 'VALUE(…) turns digits into a number.'
  throw new FormulaError(`This is text, where a number is needed. ${advice}`, argument)
}

export function asNumber(argument: Argument): Expression {
  if (argument.type === 'date')
    throw new FormulaError(
      'This is a date, where a number is needed. Subtract another date to get days.',
      argument
    )
  return asNumberOrDate(argument)
}

/** A number is taken as its digits, as in a spreadsheet. */
export function asText(argument: Argument): TextExpression {
  if (argument.type === 'text') return argument.expression
  if (argument.type === 'number') return edit('digits', [], [argument.expression])
  throw new FormulaError(
    'This is a date, where a text is needed. Take its parts with YEAR(…) and MONTH(…).',
    argument
  )
}

/** Returns an argument's value if it is a fixed number, and else null. */
export function constantValue(argument: Argument): number | null {
  const expression = asNumber(argument)
  return expression.op === 'constant' ? expression.value : null
}

export function wholeNumber(argument: Argument, min: number, max: number): number {
  const value = constantValue(argument)
  if (value !== null && Number.isInteger(value) && value >= min && value <= max) return value
  throw new FormulaError(`This must be a whole number from ${min} to ${max}, and not a column.`, argument)
}

/** Returns the days since 1970 of a text such as 2024-01-31, or null if it is no such date. */
export function parseIsoDate(text: string): number | null {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return null
  const days = Date.parse(text) / MILLISECONDS_PER_DAY
  // JavaScript would take 30 February for a day in March.
  return Number.isInteger(days) && new Date(text).toISOString().startsWith(text) ? days : null
}

/** A date may also be written as a text, such as "2024-01-31". */
export function asDate(argument: Argument): Expression {
  if (argument.type === 'date' || isBlank(argument)) return asNumberOrDate(argument)
  let subject = 'This'
  const literals = argument.type === 'text' ? literalsOf(argument.expression) : null
  if (argument.type === 'text' && literals?.length === 1) {
    const days = parseIsoDate(literals[0])
    if (days !== null) return lookUp(argument.expression, new Map([[null, NaN]]), days)
    subject = quoted(literals[0])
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

export function isMissing(term: Term): Expression {
  return term.type === 'text' ? isMissingText(term.expression) : unary('isMissing', term.expression)
}

/** Splits a sum into the parts that it adds and those that it subtracts. */
function partsOfSum(node: Expression): { added: Expression[]; subtracted: Expression[] } {
  if (node.op !== 'binary' || (node.name !== 'add' && node.name !== 'subtract'))
    return { added: [node], subtracted: [] }
  const [left, right] = node.operands.map(partsOfSum)
  return node.name === 'add'
    ? { added: [...left.added, ...right.added], subtracted: [...left.subtracted, ...right.subtracted] }
    : { added: [...left.added, ...right.subtracted], subtracted: [...left.subtracted, ...right.added] }
}

/**
 * Compares two numbers or dates. What one side subtracts is added to the other side instead, because a small difference
 * of large amounts has lost the digits that the comparison needs.
 */
export function compare(
  operator: 'clearlyLess' | 'nearlyEqual',
  left: Argument,
  right: Argument
): Expression {
  const { expressions } = asSameType([left, right])
  const [leftParts, rightParts] = expressions.map(partsOfSum)
  if (leftParts.subtracted.length + rightParts.subtracted.length === 0)
    return binary(operator, expressions[0], expressions[1])
  const sum = (parts: Expression[]): Expression => parts.reduce((total, part) => binary('add', total, part))
  return binary(
    operator,
    sum([...leftParts.added, ...rightParts.subtracted]),
    sum([...rightParts.added, ...leftParts.subtracted])
  )
}

/** Texts are equal whatever their case, as in a spreadsheet. A comparison with "" tests for a missing value. */
export function equal(left: Argument, right: Argument): Expression {
  if (isBlank(left)) return isMissing(right)
  if (isBlank(right)) return isMissing(left)
  if (left.type === 'text' && right.type === 'text') return areSameTexts(left.expression, right.expression)
  const textColumn = [left, right].find(isTextColumn)
  if (textColumn && (left.type === 'number' || right.type === 'number'))
    throw new FormulaError(
      'This column holds text, so put what it is compared with in quotes, as in [code] = "7".',
      textColumn
    )
  return compare('nearlyEqual', left, right)
}

/** Chooses between two terms by a condition. If the condition is missing, so is the result. */
export function choose(condition: Expression, ifTrue: Argument, ifFalse: Argument): Term {
  if (ifTrue.type === 'text' && ifFalse.type === 'text')
    return textTerm({ op: 'chooseText', condition, texts: [ifTrue.expression, ifFalse.expression] })
  const { type, expressions } = asSameType([ifTrue, ifFalse])
  return { type, expression: chooseNumber(condition, expressions[0], expressions[1]) }
}
