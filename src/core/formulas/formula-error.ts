import { MarginError } from '../errors'

/** Some characters of a formula: the first, and one past the last. */
export interface Span {
  from: number
  to: number
}

/** A mistake at one place in a formula. */
export class FormulaError extends MarginError {
  readonly span: Span

  constructor(message: string, { from, to }: Span) {
    super('bad-formula', message, { usage: true })
    this.span = { from, to }
  }
}
