// A formula's text as a tree, by precedence climbing, with a spreadsheet's order of operations.
import { formatCount, quoted } from '../phrases'
import { FormulaError, type Span } from './formula-error'
import { type Token, tokensOf } from './tokens'

const LONGEST_FORMULA = 2000
export const DEEPEST_FORMULA = 64

/** An operator is a call too, by its sign. A minus with one argument negates it. */
export type Syntax = Span &
  (
    | { kind: 'number'; value: number }
    | { kind: 'text'; value: string }
    | { kind: 'column'; name: string }
    | { kind: 'call'; name: string; nameSpan: Span; arguments: Syntax[] }
  )

/** From the loosest to the tightest. Each groups from the left. */
const PRECEDENCE = [['=', '<>', '<', '<=', '>', '>='], ['+', '-'], ['*', '/'], ['^']]

export function tooDeep(span: Span): FormulaError {
  return new FormulaError(
    `A formula can be at most ${DEEPEST_FORMULA} steps deep, with the formulas that it uses. SUM(…) adds many columns in one step.`,
    span
  )
}

class Parser {
  private next = 0
  private depth = 0

  constructor(private readonly tokens: Token[]) {}

  whole(): Syntax {
    this.take('=')
    const tree = this.operation(0)
    if (this.token.kind !== 'end') throw this.unexpected()
    return tree
  }

  private get token(): Token {
    return this.tokens[this.next]
  }

  private take(...signs: string[]): Token | null {
    return this.token.kind === 'sign' && signs.includes(this.token.value) ? this.tokens[this.next++] : null
  }

  /** For a token that stands where an operator, or the end, should. */
  private unexpected(): FormulaError {
    const before = this.tokens[this.next - 1]
    const token = this.token
    if (token.value === ')' && token.kind === 'sign') return new FormulaError('This ) closes nothing.', token)
    if (token.value === ',' && token.kind === 'sign')
      return new FormulaError('A comma only parts a function’s arguments. Write numbers as in 1234.5.', token)
    if (token.kind === 'word' && /^(and|or)$/i.test(token.value))
      return new FormulaError(
        `Write it as a function: ${token.value.toUpperCase()}(one condition, another).`,
        token
      )
    if (token.kind === 'word' && before.kind === 'word')
      return new FormulaError('A column’s name with spaces goes in brackets, as in [net income].', {
        from: before.from,
        to: token.to
      })
    return new FormulaError(`An operator, such as + or *, is missing before ${quoted(token.value)}.`, token)
  }

  private operation(level: number): Syntax {
    if (level === PRECEDENCE.length) return this.signed()
    let left = this.operation(level + 1)
    for (let sign, count = 0; (sign = this.take(...PRECEDENCE[level])); count++) {
      if (level === 0 && count > 0)
        throw new FormulaError('To test a range, write AND(1 < [x], [x] < 5).', sign)
      left = call(sign, [left, this.operation(level + 1)])
    }
    return left
  }

  private signed(): Syntax {
    if (++this.depth > DEEPEST_FORMULA) throw tooDeep(this.token)
    const sign = this.take('-', '+')
    let tree = sign ? this.signed() : this.operand()
    if (sign?.value === '-') tree = call(sign, [tree])
    for (let percent; (percent = this.take('%'));) tree = call(percent, [tree])
    this.depth--
    return tree
  }

  private close(opening: Token): Token {
    const closing = this.take(')')
    if (closing) return closing
    throw this.token.kind === 'end' ? new FormulaError('This ( is never closed.', opening) : this.unexpected()
  }

  private operand(): Syntax {
    const token = this.tokens[this.next++]
    const { kind, value, from, to } = token
    if (kind === 'number') {
      if (!Number.isFinite(Number(value))) throw new FormulaError('This number is too large.', token)
      return { kind, value: Number(value), from, to }
    }
    if (kind === 'text') return { kind, value, from, to }
    if (kind === 'column') return { kind, name: value, from, to }
    if (kind === 'word') {
      const opening = this.take('(')
      if (!opening) return { kind: 'column', name: value, from, to }
      const given: Syntax[] = []
      if (this.token.value !== ')' || this.token.kind !== 'sign')
        do given.push(this.operation(0))
        while (this.take(','))
      return { ...call(token, given), to: this.close(opening).to }
    }
    if (value === '(') return { ...this.operation(0), from, to: this.close(token).to }
    if (kind === 'sign') throw new FormulaError(`A value is missing before ${quoted(value)}.`, token)
    const before = this.tokens[this.next - 2]
    throw before
      ? new FormulaError(`A value is missing after ${quoted(before.value)}.`, before)
      : new FormulaError('The formula is empty.', token)
  }
}

function call(name: Token, given: Syntax[]): Syntax {
  const from = Math.min(name.from, given[0]?.from ?? Infinity)
  const to = Math.max(name.to, given.at(-1)?.to ?? 0)
  return { kind: 'call', name: name.value, nameSpan: name, arguments: given, from, to }
}

export function parseFormula(text: string): Syntax {
  if (text.length > LONGEST_FORMULA)
    throw new FormulaError(`A formula can have at most ${formatCount(LONGEST_FORMULA)} characters.`, {
      from: LONGEST_FORMULA,
      to: text.length
    })
  return new Parser(tokensOf(text)).whole()
}
