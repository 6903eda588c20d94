import type { WarningCode } from './warning-codes'

/** A suggested fix: a button's label, and the change of settings or read options that it applies. */
export interface Remedy<Change> {
  label: string
  change: Change
}

/** Something that the user should know. The message is a sentence that names the column or line. */
export interface Warning<Change = unknown> {
  /** A warning stored by an earlier release may have an obsolete code. Its message is still shown. */
  code: WarningCode
  message: string
  remedies?: Remedy<Change>[]
}

export interface ErrorExtras {
  /** True if the mistake is in the request and not in the data. The command then exits with 2 instead of 1. */
  usage?: boolean
  remedies?: Remedy<unknown>[]
  /** The zero-based indexes of the rows that caused the error. */
  rows?: number[]
}

/** A failure that the user can act on, also called a refusal. The message gives the cause and the fix. */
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
