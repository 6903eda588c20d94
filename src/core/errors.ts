/** A way out of a problem: a button's label, and the change of settings or options that it makes. */
export interface Remedy<Change> {
  label: string
  change: Change
}

/** Something that the user should know. The message is a sentence that names the column or line. */
export interface Warning<Change = unknown> {
  code: string
  message: string
  remedies?: Remedy<Change>[]
}

export interface ErrorExtras {
  /** The request was wrong, not the data. The command exits with 2 for these, and 1 for the rest. */
  usage?: boolean
  remedies?: Remedy<unknown>[]
  /** The rows at fault, counted from 0 in the table. */
  rows?: number[]
}

/** A failure that the user can act on. The message names the cause and the way out. */
export class MarginError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly extras: ErrorExtras = {}
  ) {
    super(message)
    this.name = 'MarginError'
  }
}

export function cancelled(): MarginError {
  return new MarginError('cancelled', 'Cancelled.')
}

/** A mistake in the request, such as in a command line. */
export function usage(message: string, code = 'bad-usage'): MarginError {
  return new MarginError(code, message, { usage: true })
}

export function refusalFrom({ code, message, remedies }: Warning): MarginError {
  return new MarginError(code, message, { remedies })
}
