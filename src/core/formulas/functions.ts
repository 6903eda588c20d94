// The functions and operators of a formula, each in terms of the expressions that every export can print.
import { type DatePart, dateParts, wholeDays } from '../features/date-parts'
import { binary, constant, type Expression, unary } from '../features/expression'
import type { BinaryOperator } from '../features/operators'
import { FormulaError } from './formula-error'
import {
  alike,
  type Argument,
  choice,
  dateOf,
  equal,
  isMissing,
  not,
  number,
  numberOf,
  type Term,
  valueOf
} from './terms'

export interface Operation {
  /** How few and how many arguments it takes. */
  takes: [least: number, most: number]
  of(...given: Argument[]): Term
}

interface FormulaFunction extends Operation {
  /** Its arguments, and what it gives, for the editor and for a refusal. */
  usage: string
  help: string
}

const above = (operand: Expression, value: number): Expression => ({
  op: 'above',
  operands: [operand],
  value
})
const negated = (operand: Expression): Expression => binary('multiply', operand, -1)
const ln = (operand: Expression): Expression => unary('ln', above(operand, 0))
const sqrt = (operand: Expression): Expression => unary('sqrt', unary('abs', above(operand, -1e-300)))

/** Pairs them up, so that many operands make a shallow tree. */
function joined(name: BinaryOperator, operands: Expression[]): Expression {
  if (operands.length === 1) return operands[0]
  const half = operands.length >> 1
  return binary(name, joined(name, operands.slice(0, half)), joined(name, operands.slice(half)))
}

function constantOf(given: Argument): number | null {
  const expression = numberOf(given)
  return expression.op === 'constant' ? expression.value : null
}

function wholeNumber(given: Argument, least: number, most: number): number {
  const value = constantOf(given)
  if (value !== null && Number.isInteger(value) && value >= least && value <= most) return value
  throw new FormulaError(`This must be a whole number from ${least} to ${most}, and not a column.`, given)
}

/** No database is asked for a power that does not exist. */
function power(base: Expression, given: Argument): Expression {
  const exponent = constantOf(given)
  if (exponent === null) return binary('power', above(base, 0), numberOf(given))
  const size = Math.abs(exponent)
  const raised = Number.isInteger(size) ? binary('power', base, size) : binary('power', sqrt(base), 2 * size)
  return exponent < 0 ? binary('divide', 1, raised) : raised
}

/** Halves go away from zero, also those that binary fractions fall just short of, such as 2.675. */
function round(operand: Expression, digits: number): Expression {
  // In two steps, since onnxruntime drops a factor that is as good as 1.
  const nudged = binary('multiply', operand, 2 + 2 ** -49)
  const unit = 10 ** Math.abs(digits)
  return digits < 0
    ? binary('multiply', unary('round', binary('divide', nudged, 2 * unit)), unit)
    : binary('divide', unary('round', binary('multiply', nudged, unit / 2)), unit)
}

function ofOne(
  usage: string,
  help: string,
  of: (operand: Expression) => Expression,
  read = numberOf
): FormulaFunction {
  return { usage, help, takes: [1, 1], of: (given) => number(of(read(given))) }
}

function ofDate(help: string, part: DatePart, first: number): FormulaFunction {
  return ofOne('date', help, (days) => binary('add', dateParts[part].of(days), first), dateOf)
}

function extreme(name: 'min' | 'max', help: string): FormulaFunction {
  return {
    usage: 'a, b, …',
    help,
    takes: [2, Infinity],
    of(...given) {
      const { type, expressions } = alike(given)
      return { type, expression: joined(name, expressions) }
    }
  }
}

function ofMany(usage: string, help: string, of: (operands: Expression[]) => Expression): FormulaFunction {
  return { usage, help, takes: [2, Infinity], of: (...given) => number(of(given.map(numberOf))) }
}

export const formulaFunctions: Record<string, FormulaFunction> = {
  IF: {
    usage: 'condition, then, otherwise',
    help: 'one of two numbers, dates or texts',
    takes: [3, 3],
    of: (condition, yes, no) => choice(numberOf(condition), yes, no)
  },
  AND: ofMany('condition, condition, …', '1 if all hold, else 0', (all) => joined('and', all)),
  OR: ofMany('condition, condition, …', '1 if any holds, else 0', (all) => not(joined('and', all.map(not)))),
  NOT: ofOne('condition', '1 if it does not hold, else 0', not),
  ISBLANK: {
    usage: 'value',
    help: '1 for a gap, else 0',
    takes: [1, 1],
    of: (given) => number(isMissing(given))
  },
  IFERROR: {
    usage: 'value, otherwise',
    help: 'the value or, where it is a gap, the other',
    takes: [2, 2],
    of: (given, otherwise) => choice(isMissing(given), otherwise, given)
  },
  MIN: extreme('min', 'the least, passing over gaps'),
  MAX: extreme('max', 'the greatest, passing over gaps'),
  SUM: ofMany('a, b, …', 'their sum, passing over gaps', (all) =>
    joined(
      'add',
      all.map((operand) => ({ op: 'fillGaps', operands: [operand], value: 0 }))
    )
  ),
  ABS: ofOne('number', 'without its sign', (operand) => unary('abs', operand)),
  ROUND: {
    usage: 'number, digits',
    help: 'rounded to so many decimals',
    takes: [1, 2],
    of: (...given) => number(round(numberOf(given[0]), given.length > 1 ? wholeNumber(given[1], -15, 15) : 0))
  },
  INT: ofOne('number', 'rounded down', (operand) => unary('floor', operand)),
  LN: ofOne('number', 'the natural logarithm', ln),
  LOG10: ofOne('number', 'the logarithm to base 10', (operand) => binary('divide', ln(operand), Math.LN10)),
  EXP: ofOne('number', 'e to this power', (operand) => unary('exp', negated(above(negated(operand), -700)))),
  SQRT: ofOne('number', 'the square root', sqrt),
  DAYS: {
    usage: 'end, start',
    help: 'the whole days from one date to another',
    takes: [2, 2],
    of: (end, start) => number(binary('subtract', wholeDays(dateOf(end)), wholeDays(dateOf(start))))
  },
  DATE: {
    usage: 'year, month, day',
    help: 'one fixed date',
    takes: [3, 3],
    of(year, month, day) {
      const time = Date.UTC(
        wholeNumber(year, 1000, 9999),
        wholeNumber(month, 1, 12) - 1,
        wholeNumber(day, 1, 31)
      )
      return { type: 'date', expression: constant(time / 86_400_000) }
    }
  },
  YEAR: ofOne('date', 'its year', (days) => unary('year', wholeDays(days)), dateOf),
  MONTH: ofDate('its month, from 1 to 12', 'month', 1),
  WEEKDAY: ofOne(
    'date',
    'its day of the week, from 1 for Sunday to 7',
    (days) => binary('add', dateParts.weekday.of(binary('add', days, 1)), 1),
    dateOf
  ),
  HOUR: ofDate('its hour, from 0 to 23', 'hour', 0)
}

const ofTwo = (of: (left: Argument, right: Argument) => Expression): Operation => ({
  takes: [2, 2],
  of: (left, right) => number(of(left, right))
})

function less(left: Argument, right: Argument): Expression {
  const [a, b] = alike([left, right]).expressions
  return binary('less', a, b)
}

function subtract(left: Argument, right: Argument): Term {
  if (left.type === 'date' && right.type === 'number')
    return { type: 'date', expression: binary('subtract', valueOf(left), valueOf(right)) }
  const [a, b] = alike([left, right]).expressions
  return number(binary('subtract', a, b))
}

function minus(given: Argument): Term {
  const value = constantOf(given)
  return number(value === null ? negated(numberOf(given)) : constant(-value))
}

export const formulaOperators: Record<string, Operation> = {
  '+': {
    takes: [2, 2],
    of(left, right) {
      const [first, second] = right.type === 'date' ? [right, left] : [left, right]
      return {
        type: first.type === 'date' ? 'date' : 'number',
        expression: binary('add', valueOf(first), numberOf(second))
      }
    }
  },
  '-': {
    takes: [1, 2],
    of: (...given) => (given.length > 1 ? subtract(given[0], given[1]) : minus(given[0]))
  },
  '*': ofTwo((left, right) => binary('multiply', numberOf(left), numberOf(right))),
  '/': ofTwo((left, right) => {
    const a = constantOf(left)
    const b = constantOf(right)
    // So that 1/3 is a fixed exponent.
    return a !== null && b && Number.isFinite(a / b)
      ? constant(a / b)
      : binary('divide', numberOf(left), numberOf(right))
  }),
  '^': ofTwo((left, right) => power(numberOf(left), right)),
  '%': { takes: [1, 1], of: (given) => number(binary('divide', numberOf(given), 100)) },
  '=': ofTwo(equal),
  '<>': ofTwo((left, right) => not(equal(left, right))),
  '<': ofTwo(less),
  '>': ofTwo((left, right) => less(right, left)),
  '<=': ofTwo((left, right) => not(less(right, left))),
  '>=': ofTwo((left, right) => not(less(left, right)))
}
