// The functions and operators of a formula, each in terms of the expressions that every export can print.
import { dateParts, wholeDays } from '../features/date-parts'
import { binary, constant, type Expression, literal, unary } from '../features/expression'
import type { BinaryOperator } from '../features/operators'
import { MILLISECONDS_PER_DAY } from '../numeric/calendar'
import { FormulaError } from './formula-error'
import {
  type Argument,
  asDate,
  asNumber,
  asNumberOrDate,
  asSameType,
  asText,
  choose,
  chooseNumber,
  compare,
  constantValue,
  equal,
  type FormulaFunction,
  isMissing,
  negate,
  not,
  numberTerm,
  onlyAbove,
  onlyBelow,
  type Operation,
  type Term,
  textTerm,
  wholeNumber
} from './terms'
import { textFunctions } from './text-functions'
import { edit } from './texts'

/** A larger exponent would soon overflow, on which a database may fail. */
const MAX_EXPONENT = 700
/** The test x > JUST_BELOW_ZERO stands in for x ≥ 0, for which there is no operator. */
const JUST_BELOW_ZERO = -1e-300
const MAX_ROUNDING_DIGITS = 15

const ln = (operand: Expression): Expression => unary('ln', onlyAbove(operand, 0))
const sqrt = (operand: Expression): Expression =>
  unary('sqrt', unary('abs', onlyAbove(operand, JUST_BELOW_ZERO)))
const zeroIfMissing = (operand: Expression): Expression => ({
  op: 'fillMissing',
  operands: [operand],
  value: 0
})

/** Combines the operands in pairs, so that many of them make a shallow tree. */
function combineAll(operator: BinaryOperator, operands: Expression[]): Expression {
  if (operands.length === 1) return operands[0]
  const half = Math.floor(operands.length / 2)
  return binary(
    operator,
    combineAll(operator, operands.slice(0, half)),
    combineAll(operator, operands.slice(half))
  )
}

/**
 * Builds a power. An undefined power, such as a root of a negative number, is missing and never reaches the database.
 */
function power(base: Expression, exponentArgument: Argument): Expression {
  const exponent = constantValue(exponentArgument)
  if (exponent === null) return binary('anyPower', base, asNumber(exponentArgument))
  const size = Math.abs(exponent)
  const raised = Number.isInteger(size) ? binary('power', base, size) : binary('power', sqrt(base), 2 * size)
  return exponent < 0 ? binary('divide', 1, raised) : raised
}

/** Rounds halves away from zero. That includes values such as 2.675, whose binary form is slightly below the half. */
function round(operand: Expression, digits: number): Expression {
  // The operand is moved slightly away from zero, so that it is never an exact half. It is also doubled here and halved
  // below, because onnxruntime would optimise away a factor so close to 1.
  const doubled = binary('multiply', operand, 2 + 2 ** -49)
  const unit = 10 ** Math.abs(digits)
  return digits < 0
    ? binary('multiply', unary('round', binary('divide', doubled, 2 * unit)), unit)
    : binary('divide', unary('round', binary('multiply', doubled, unit / 2)), unit)
}

/** The remainder has the divisor's sign, as in a spreadsheet. What is only a rounding error becomes 0. */
function remainder(dividend: Expression, divisor: Expression): Expression {
  const multiple = binary('multiply', divisor, unary('wholePart', binary('divide', dividend, divisor)))
  const dividesEvenly = binary('nearlyEqual', dividend, multiple)
  return chooseNumber(dividesEvenly, constant(0), binary('subtract', dividend, multiple))
}

const sumOf = (operands: Expression[]): Expression => combineAll('add', operands.map(zeroIfMissing))

function averageOf(operands: Expression[]): Expression {
  const presentFlags = operands.map((operand) => not(unary('isMissing', operand)))
  return binary('divide', sumOf(operands), combineAll('add', presentFlags))
}

/** Takes pairs of a condition and a value. The result is missing if no condition holds. */
function firstThatHolds(...args: Argument[]): Term {
  const last = args[args.length - 1]
  if (args.length % 2 === 1)
    throw new FormulaError('Each value needs a condition before it. Put TRUE before the last one.', last)
  let result: Argument = { ...last, ...textTerm(literal('')) }
  for (let at = args.length - 2; at >= 0; at -= 2) {
    const value = args[at + 1]
    const alwaysHolds = constantValue(args[at]) === 1
    result = alwaysHolds ? value : { ...value, ...choose(asNumber(args[at]), value, result) }
  }
  return result
}

function fixedCondition(help: string, value: number): FormulaFunction {
  return { usage: '', help, argumentCount: [0, 0], compile: () => numberTerm(constant(value)) }
}

function functionOfNumber(help: string, apply: (operand: Expression) => Expression): FormulaFunction {
  return {
    usage: 'number',
    help,
    argumentCount: [1, 1],
    compile: (argument) => numberTerm(apply(asNumber(argument)))
  }
}

function functionOfDate(help: string, apply: (days: Expression) => Expression): FormulaFunction {
  return {
    usage: 'date',
    help,
    argumentCount: [1, 1],
    compile: (argument) => numberTerm(apply(asDate(argument)))
  }
}

function functionOfMany(
  usage: string,
  help: string,
  apply: (operands: Expression[]) => Expression
): FormulaFunction {
  return {
    usage,
    help,
    argumentCount: [2, Infinity],
    compile: (...args) => numberTerm(apply(args.map(asNumber)))
  }
}

function minOrMax(operator: 'min' | 'max', help: string): FormulaFunction {
  return {
    usage: 'a, b, …',
    help,
    argumentCount: [2, Infinity],
    compile(...args) {
      const { type, expressions } = asSameType(args)
      return { type, expression: combineAll(operator, expressions) }
    }
  }
}

export const formulaFunctions: Record<string, FormulaFunction> = {
  IF: {
    usage: 'condition, then, otherwise',
    help: 'one of two numbers, dates or texts',
    argumentCount: [3, 3],
    compile: (condition, ifTrue, ifFalse) => choose(asNumber(condition), ifTrue, ifFalse)
  },
  IFS: {
    usage: 'condition, value, condition, value, …',
    help: 'the value of the first condition that holds',
    argumentCount: [2, Infinity],
    compile: firstThatHolds
  },
  TRUE: fixedCondition('1', 1),
  FALSE: fixedCondition('0', 0),
  AND: functionOfMany('condition, condition, …', '1 if all hold, else 0', (conditions) =>
    combineAll('and', conditions)
  ),
  OR: functionOfMany('condition, condition, …', '1 if any holds, else 0', (conditions) =>
    not(combineAll('and', conditions.map(not)))
  ),
  NOT: { ...functionOfNumber('1 if it does not hold, else 0', not), usage: 'condition' },
  ISBLANK: {
    usage: 'value',
    help: '1 if it is missing, else 0',
    argumentCount: [1, 1],
    compile: (value) => numberTerm(isMissing(value))
  },
  IFERROR: {
    usage: 'value, otherwise',
    help: 'the value or, where it is missing, the other',
    argumentCount: [2, 2],
    compile: (value, otherwise) => choose(isMissing(value), otherwise, value)
  },
  MIN: minOrMax('min', 'the smallest, ignoring missing values'),
  MAX: minOrMax('max', 'the largest, ignoring missing values'),
  SUM: functionOfMany('a, b, …', 'their sum, ignoring missing values', sumOf),
  AVERAGE: functionOfMany('a, b, …', 'their mean, ignoring missing values', averageOf),
  ABS: functionOfNumber('without its sign', (operand) => unary('abs', operand)),
  ROUND: {
    usage: 'number, digits',
    help: 'rounded to the given number of decimals',
    argumentCount: [1, 2],
    compile(...args) {
      const operand = asNumber(args[0])
      const digits = args.length > 1 ? wholeNumber(args[1], -MAX_ROUNDING_DIGITS, MAX_ROUNDING_DIGITS) : 0
      return numberTerm(round(operand, digits))
    }
  },
  INT: functionOfNumber('rounded down', (operand) => unary('wholePart', operand)),
  MOD: {
    usage: 'number, divisor',
    help: 'the remainder of a division',
    argumentCount: [2, 2],
    compile: (number, divisor) => numberTerm(remainder(asNumber(number), asNumber(divisor)))
  },
  LN: functionOfNumber('the natural logarithm', ln),
  LOG10: functionOfNumber('the logarithm to base 10', (operand) => binary('divide', ln(operand), Math.LN10)),
  EXP: functionOfNumber('e to this power', (operand) => unary('exp', onlyBelow(operand, MAX_EXPONENT))),
  SQRT: functionOfNumber('the square root', sqrt),
  DAYS: {
    usage: 'end, start',
    help: 'the whole days from one date to another',
    argumentCount: [2, 2],
    compile: (end, start) => numberTerm(binary('subtract', wholeDays(asDate(end)), wholeDays(asDate(start))))
  },
  DATE: {
    usage: 'year, month, day',
    help: 'one fixed date',
    argumentCount: [3, 3],
    compile(year, month, day) {
      const time = Date.UTC(
        wholeNumber(year, 1000, 9999),
        wholeNumber(month, 1, 12) - 1,
        wholeNumber(day, 1, 31)
      )
      return { type: 'date', expression: constant(time / MILLISECONDS_PER_DAY) }
    }
  },
  YEAR: functionOfDate('its year', (days) => unary('year', wholeDays(days))),
  MONTH: functionOfDate('its month, from 1 to 12', (days) =>
    binary('add', dateParts.month.indexOfDate(days), 1)
  ),
  WEEKDAY: functionOfDate('its day of the week, from 1 for Sunday to 7', (days) => {
    // `dateParts` numbers Monday as 0. Adding one day to the date makes Sunday 0.
    const daysSinceSunday = dateParts.weekday.indexOfDate(binary('add', days, 1))
    return binary('add', daysSinceSunday, 1)
  }),
  HOUR: functionOfDate('its hour, from 0 to 23', (days) => dateParts.hour.indexOfDate(days)),
  ...textFunctions
}

/** Makes an operator with two operands that always gives a number. */
function numberOperator(apply: (left: Argument, right: Argument) => Expression): Operation {
  return { argumentCount: [2, 2], compile: (left, right) => numberTerm(apply(left, right)) }
}

const less = (left: Argument, right: Argument): Expression => compare('clearlyLess', left, right)

/** A date plus a number of days, in either order, is a date. */
function add(left: Argument, right: Argument): Term {
  if (right.type === 'date')
    return { type: 'date', expression: binary('add', right.expression, asNumber(left)) }
  const type = left.type === 'date' ? 'date' : 'number'
  return { type, expression: binary('add', asNumberOrDate(left), asNumber(right)) }
}

/** A date minus a number of days is a date. A date minus a date is a number of days. */
function subtract(left: Argument, right: Argument): Term {
  if (left.type === 'date' && right.type === 'number')
    return { type: 'date', expression: binary('subtract', left.expression, right.expression) }
  const [a, b] = asSameType([left, right]).expressions
  return numberTerm(binary('subtract', a, b))
}

function unaryMinus(argument: Argument): Term {
  const value = constantValue(argument)
  return numberTerm(value === null ? negate(asNumber(argument)) : constant(-value))
}

/** A quotient of two constants is computed at compile time, so that 1/3 can be a constant exponent. */
function divide(left: Argument, right: Argument): Expression {
  const dividend = constantValue(left)
  const divisor = constantValue(right)
  if (dividend !== null && divisor !== null && Number.isFinite(dividend / divisor))
    return constant(dividend / divisor)
  return binary('divide', asNumber(left), asNumber(right))
}

export const formulaOperators: Record<string, Operation> = {
  '+': { argumentCount: [2, 2], compile: add },
  '-': {
    argumentCount: [1, 2],
    compile: (...args) => (args.length > 1 ? subtract(args[0], args[1]) : unaryMinus(args[0]))
  },
  '*': numberOperator((left, right) => binary('multiply', asNumber(left), asNumber(right))),
  '/': numberOperator(divide),
  '^': numberOperator((left, right) => power(asNumber(left), right)),
  '%': {
    argumentCount: [1, 1],
    compile: (argument) => numberTerm(binary('divide', asNumber(argument), 100))
  },
  '&': { argumentCount: [2, 2], compile: (...args) => textTerm(edit('concatenate', args.map(asText))) },
  '=': numberOperator(equal),
  '<>': numberOperator((left, right) => not(equal(left, right))),
  '<': numberOperator(less),
  '>': numberOperator((left, right) => less(right, left)),
  '<=': numberOperator((left, right) => not(less(right, left))),
  '>=': numberOperator((left, right) => not(less(left, right)))
}
