// Parses a formula's text into a tree, by precedence climbing, with a spreadsheet's order of operations.
import { formatCount, quoted } from '../phrases'
import { FormulaError, type Span } from './formula-error'
import { isSign, type Token, tokenise } from './tokens'

export const MAX_FORMULA_LENGTH = 2000
export const MAX_DEPTH = 64

/** A node of the syntax tree. An operator is a call whose name is its symbol. A minus with one argument is negation. */
export type Syntax = Span &
  (
    | { kind: 'number'; value: number }
    | { kind: 'text'; value: string }
    | { kind: 'column'; name: string }
    | { kind: 'call'; name: string; nameSpan: Span; arguments: Syntax[] }
  )

/** The binary operators, from the lowest precedence to the highest. All are left-associative. */
const PRECEDENCE = [['=', '<>', '<', '<=', '>', '>='], ['&'], ['+', '-'], ['*', '/'], ['^']]
const COMPARISON_LEVEL = 0
const AND_ADVICE = '& joins texts. Conditions are joined with AND(…), OR(…) and NOT(…).'

const isComparison = (node: Syntax): boolean =>
  node.kind === 'call' && PRECEDENCE[COMPARISON_LEVEL].includes(node.name)

/** Lists a node and all the nodes under it. */
export function nodesOf(node: Syntax): Syntax[] {
  return node.kind === 'call' ? [node, ...node.arguments.flatMap(nodesOf)] : [node]
}

export function parseFormula(text: string): Syntax {
  if (text.length > MAX_FORMULA_LENGTH) {
    const excess = { from: MAX_FORMULA_LENGTH, to: text.length }
    throw new FormulaError(
      `A formula can have at most ${formatCount(MAX_FORMULA_LENGTH)} characters.`,
      excess
    )
  }
  return new Parser(tokenise(text)).parseAll()
}

export function tooDeepError(span: Span): FormulaError {
  return new FormulaError(
    `A formula can be at most ${MAX_DEPTH} steps deep, with the formulas that it uses. SUM(…) adds many columns in one step.`,
    span
  )
}

class Parser {
  private position = 0
  private depth = 0

  constructor(private readonly tokens: Token[]) {}

  parseAll(): Syntax {
    // A formula may start with =, as in a spreadsheet.
    this.takeSign('=')
    const tree = this.parseExpression()
    if (this.token.kind !== 'end') throw this.unexpectedTokenError()
    return tree
  }

  private get token(): Token {
    return this.tokens[this.position]
  }

  private takeToken(): Token {
    return this.tokens[this.position++]
  }

  /** Takes the next token if it is one of these signs. */
  private takeSign(...signs: string[]): Token | null {
    return signs.some((sign) => isSign(this.token, sign)) ? this.takeToken() : null
  }

  /** Parses operands that are joined by the operators of this level of precedence, or of a higher level. */
  private parseExpression(level = 0): Syntax {
    if (level === PRECEDENCE.length) return this.parseUnary()
    let tree = this.parseExpression(level + 1)
    let operator = this.takeSign(...PRECEDENCE[level])
    while (operator) {
      const right = this.parseExpression(level + 1)
      if (operator.value === '&' && isComparison(tree) && isComparison(right))
        throw new FormulaError(AND_ADVICE, operator)
      tree = callNode(operator, [tree, right])
      operator = this.takeSign(...PRECEDENCE[level])
      if (operator && level === COMPARISON_LEVEL) {
        if (right.kind === 'call' && right.name === '&') throw new FormulaError(AND_ADVICE, right.nameSpan)
        throw new FormulaError('To test a range, write AND(1 < [x], [x] < 5).', operator)
      }
    }
    return tree
  }

  /** Parses an operand with any signs before it and any percent signs after it. */
  private parseUnary(): Syntax {
    this.depth++
    if (this.depth > MAX_DEPTH) throw tooDeepError(this.token)
    const sign = this.takeSign('-', '+')
    let tree = sign ? this.parseUnary() : this.parseOperand()
    if (sign?.value === '-') tree = callNode(sign, [tree])
    while (isSign(this.token, '%')) tree = callNode(this.takeToken(), [tree])
    this.depth--
    return tree
  }

  private parseOperand(): Syntax {
    const previous: Token | undefined = this.tokens[this.position - 1]
    const token = this.takeToken()
    const { kind, value, from, to } = token
    switch (kind) {
      case 'number':
        if (!Number.isFinite(Number(value))) throw new FormulaError('This number is too large.', token)
        return { kind, value: Number(value), from, to }
      case 'text':
        return { kind, value, from, to }
      case 'column':
        return { kind, name: value, from, to }
      case 'word':
        return isSign(this.token, '(') ? this.parseCall(token) : { kind: 'column', name: value, from, to }
      case 'sign': {
        if (value !== '(') throw new FormulaError(`A value is missing before ${quoted(value)}.`, token)
        const inner = this.parseExpression()
        return { ...inner, from, to: this.takeClosingBracket(token).to }
      }
      case 'end':
        if (!previous) throw new FormulaError('The formula is empty.', token)
        throw new FormulaError(`A value is missing after ${quoted(previous.value)}.`, previous)
    }
  }

  /** Parses the bracketed arguments that follow a function's name. */
  private parseCall(name: Token): Syntax {
    const opening = this.takeToken()
    const args: Syntax[] = []
    if (!isSign(this.token, ')')) {
      args.push(this.parseExpression())
      while (this.takeSign(',')) args.push(this.parseExpression())
    }
    return { ...callNode(name, args), to: this.takeClosingBracket(opening).to }
  }

  private takeClosingBracket(opening: Token): Token {
    if (isSign(this.token, ')')) return this.takeToken()
    if (this.token.kind === 'end') throw new FormulaError('This ( is never closed.', opening)
    throw this.unexpectedTokenError()
  }

  /** Makes the error for a token that appears where an operator or the end of the formula is expected. */
  private unexpectedTokenError(): FormulaError {
    const previous = this.tokens[this.position - 1]
    const { token } = this
    if (isSign(token, ')')) return new FormulaError('This ) closes nothing.', token)
    if (isSign(token, ','))
      return new FormulaError(
        'A comma only separates a function’s arguments. Write numbers as in 1234.5.',
        token
      )
    if (token.kind === 'word' && /^(and|or)$/i.test(token.value))
      return new FormulaError(
        `Write it as a function: ${token.value.toUpperCase()}(one condition, another).`,
        token
      )
    if (token.kind === 'word' && previous.kind === 'word') {
      const bothWords = { from: previous.from, to: token.to }
      return new FormulaError('A column’s name with spaces goes in brackets, as in [net income].', bothWords)
    }
    return new FormulaError(`An operator, such as + or *, is missing before ${quoted(token.value)}.`, token)
  }
}

/** Makes the node for a function or an operator. It spans the name and all the arguments. */
function callNode(name: Token, args: Syntax[]): Syntax {
  const from = Math.min(name.from, args[0]?.from ?? Infinity)
  const to = Math.max(name.to, args.at(-1)?.to ?? 0)
  return { kind: 'call', name: name.value, nameSpan: name, arguments: args, from, to }
}
