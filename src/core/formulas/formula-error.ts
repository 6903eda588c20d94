import { MarginError } from '../errors'

/** The characters of a formula from `from` up to, but not including, `to`. */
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
