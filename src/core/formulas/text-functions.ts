// The functions of a formula that work on texts.
import { binary, constant, type Expression, type TextExpression, unary } from '../features/expression'
import { FormulaError } from './formula-error'
import {
  type Argument,
  asNumber,
  asText,
  constantValue,
  type FormulaFunction,
  isMissing,
  not,
  numberTerm,
  onlyAbove,
  onlyBelow,
  textTerm
} from './terms'
import { edit, measure, stripped } from './texts'

/** No text is this long, and every database takes this number as an integer. */
const BEYOND_ANY_TEXT = 1e9
/** Each further occurrence of a delimiter doubles the size of the expression. */
const MAX_OCCURRENCE = 5
const LAST_OCCURRENCE = -1

/** Rounds a position or a count down. It is missing below `min`, where a spreadsheet gives an error. */
function wholeFrom(argument: Argument, min: number): Expression {
  const value = constantValue(argument)
  if (value === null)
    return onlyAbove(onlyBelow(unary('wholePart', asNumber(argument)), BEYOND_ANY_TEXT), min - 1)
  if (value >= min) return constant(Math.min(Math.floor(value), BEYOND_ANY_TEXT))
  throw new FormulaError(`This must be at least ${min}.`, argument)
}

const lengthOf = (text: TextExpression): Expression => measure('length', text)
const lower = (text: TextExpression): TextExpression => edit('lower', [text])
const substring = (text: TextExpression, start: Expression, count: Expression): TextExpression =>
  edit('substring', [text], [start, count])
const restFrom = (text: TextExpression, start: Expression): TextExpression =>
  substring(text, start, constant(BEYOND_ANY_TEXT))

/** Finds where `part` first occurs in a text, at the position `start` or later. */
function positionFrom(text: TextExpression, part: TextExpression, start: Expression): Expression {
  return binary('add', measure('position', restFrom(text, start), part), binary('subtract', start, 1))
}

/** Finds where a delimiter occurs in a text: for the first time, unless `occurrence` names another. */
function delimiterPosition(
  text: TextExpression,
  delimiter: TextExpression,
  occurrence?: Argument
): Expression {
  const number = occurrence ? constantValue(occurrence) : 1
  const isOneCharacter = delimiter.op === 'literal' && [...delimiter.text].length === 1
  if (number === LAST_OCCURRENCE && isOneCharacter) return measure('lastPosition', text, delimiter)
  if (number === null || !Number.isInteger(number) || number < 1 || number > MAX_OCCURRENCE)
    throw new FormulaError(
      `This must be a whole number from 1 to ${MAX_OCCURRENCE}, or -1 for the last occurrence of a single character.`,
      occurrence as Argument
    )
  let position = measure('position', text, delimiter)
  for (let found = 1; found < number; found++)
    position = positionFrom(text, delimiter, binary('add', position, lengthOf(delimiter)))
  return position
}

/** A spreadsheet's SEARCH takes * and ? as wildcards, and ~ before one for the character itself. */
function withoutWildcards(argument: Argument): TextExpression {
  const part = asText(argument)
  if (part.op !== 'literal') return part
  if (/[*?]/.test(part.text.replace(/~[*?~]/g, '')))
    throw new FormulaError('SEARCH has no wildcards here. To find * or ? itself, write ~* or ~?.', argument)
  return { ...part, text: part.text.replace(/~([*?~])/g, '$1') }
}

function functionOfText(help: string, apply: (text: TextExpression) => TextExpression): FormulaFunction {
  return { usage: 'text', help, argumentCount: [1, 1], compile: (text) => textTerm(apply(asText(text))) }
}

function endOfText(
  help: string,
  startOf: (text: TextExpression, count: Expression) => Expression
): FormulaFunction {
  return {
    usage: 'text, count',
    help,
    argumentCount: [1, 2],
    compile(...args) {
      const text = asText(args[0])
      const count = args.length > 1 ? wholeFrom(args[1], 0) : constant(1)
      return textTerm(substring(text, startOf(text, count), count))
    }
  }
}

function sideOfDelimiter(
  help: string,
  take: (text: TextExpression, position: Expression, delimiter: TextExpression) => TextExpression
): FormulaFunction {
  return {
    usage: 'text, delimiter, occurrence',
    help,
    argumentCount: [2, 3],
    compile(...args) {
      const text = asText(args[0])
      const delimiter = asText(args[1])
      return textTerm(take(text, delimiterPosition(text, delimiter, args.at(2)), delimiter))
    }
  }
}

function numberIn(argument: Argument): Expression {
  return argument.type === 'text' ? measure('number', argument.expression) : argument.expression
}

export const textFunctions: Record<string, FormulaFunction> = {
  LEFT: endOfText('its first characters', () => constant(1)),
  RIGHT: endOfText('its last characters', (text, count) =>
    binary('max', binary('add', binary('subtract', lengthOf(text), count), 1), 1)
  ),
  MID: {
    usage: 'text, start, count',
    help: 'the characters from a position on',
    argumentCount: [3, 3],
    compile: (text, start, count) =>
      textTerm(substring(asText(text), wholeFrom(start, 1), wholeFrom(count, 0)))
  },
  LEN: {
    usage: 'text',
    help: 'its number of characters',
    argumentCount: [1, 1],
    compile: (text) => numberTerm(lengthOf(asText(text)))
  },
  TRIM: functionOfText('without extra spaces', (text) => stripped(edit('collapse', [text]))),
  UPPER: functionOfText('in capitals', (text) => edit('upper', [text])),
  LOWER: functionOfText('in small letters', lower),
  SEARCH: {
    usage: 'part, text, start',
    help: 'where the part occurs, in any case',
    argumentCount: [2, 3],
    compile(...args) {
      const part = lower(withoutWildcards(args[0]))
      const text = lower(asText(args[1]))
      return numberTerm(
        args.length > 2 ? positionFrom(text, part, wholeFrom(args[2], 1)) : measure('position', text, part)
      )
    }
  },
  SUBSTITUTE: {
    usage: 'text, old, new',
    help: 'with every occurrence replaced',
    argumentCount: [3, 3],
    compile: (...args) => textTerm(edit('replace', args.map(asText)))
  },
  TEXTBEFORE: sideOfDelimiter('the part before a delimiter', (text, position) =>
    substring(text, constant(1), binary('subtract', position, 1))
  ),
  TEXTAFTER: sideOfDelimiter('the part after a delimiter', (text, position, delimiter) =>
    restFrom(text, binary('add', position, lengthOf(delimiter)))
  ),
  VALUE: {
    usage: 'text',
    help: 'the number that its digits spell',
    argumentCount: [1, 1],
    compile: (text) => numberTerm(numberIn(text))
  },
  ISNUMBER: {
    usage: 'value',
    help: '1 if it is a number, else 0',
    argumentCount: [1, 1],
    compile: (value) => numberTerm(not(isMissing(numberTerm(numberIn(value)))))
  }
}
