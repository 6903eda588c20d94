import type { WarningCode } from './warning-codes'

/** A way out of a problem: a button's label, and the change of settings or options that it makes. */
export interface Remedy<Change> {
  label: string
  change: Change
}

/** Something that the user should know. The message is a sentence that names the column or line. */
export interface Warning<Change = unknown> {
  /** A warning that an earlier release stored may have a code that is no longer given. It still shows its message. */
  code: WarningCode
  message: string
  remedies?: Remedy<Change>[]
}

export interface ErrorExtras {
  /** This is true if the request was wrong, and not the data. The command exits with 2 for these, and 1 for the rest. */
  usage?: boolean
  remedies?: Remedy<unknown>[]
  /** These rows are at fault. They count from 0 in the table. */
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

/** Makes the error for a mistake in the request, such as in a command line. */
export function usage(message: string, code = 'bad-usage'): MarginError {
  return new MarginError(code, message, { usage: true })
}

/** Turns a warning into an error, for a caller that cannot go on. */
export function refusalFrom({ code, message, remedies }: Warning): MarginError {
  return new MarginError(code, message, { remedies })
}
