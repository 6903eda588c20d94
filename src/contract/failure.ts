// Turns errors into replies that can cross between processes, and back.
import type { Failure, Reply } from './endpoint'
import { MarginError } from '#core/errors'

export function outOfMemory(): MarginError {
  return new MarginError(
    'out-of-memory',
    'There is not enough memory for this. Nothing was lost. Close other programs, or use fewer rows or columns, and try again.'
  )
}

export function diskFull(): MarginError {
  const message =
    'The disk that holds the library is full. Nothing was lost. Free some space, or delete a dataset, and try again.'
  return new MarginError('disk-full', message)
}

/** Returns the kind of an error and where it arose, for the log. Its message is left out: it may quote a cell. */
export function traceOf(error: unknown): string {
  if (!(error instanceof Error)) return 'a value that is not an error'
  const frames = (error.stack ?? '').replace(error.message, '').match(/^ {4}at .*$/gm) ?? []
  return [`${error.name} ${(error as { code?: string }).code ?? ''}`, ...frames].join('\n')
}

// Patterns for the `code` of SQLite and Node errors.
const DISK_FULL_CODES = /^(SQLITE_FULL|ENOSPC|EDQUOT|SQLITE_IOERR_SHMSIZE)/
const CANNOT_WRITE_CODES = /^(SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_IOERR|EROFS|EACCES|EPERM)/
const DAMAGED_CODES = /^(SQLITE_CORRUPT|SQLITE_NOTADB)/
const OUT_OF_MEMORY_CODES = /^(SQLITE_NOMEM|ENOMEM|ERR_WORKER_OUT_OF_MEMORY)/
/** V8 gives a failed allocation no code, but a RangeError with one of these messages. */
const OUT_OF_MEMORY_MESSAGES =
  /allocation failed|could not allocate|out of memory|Unable to grow|Maximum memory size|array length: \d/i

/**
 * Converts a system error, such as a full disk, to a MarginError. Returns a MarginError unchanged, and null for a bug.
 */
function asMarginError(error: unknown): MarginError | null {
  if (error instanceof MarginError) return error
  if (!(error instanceof Error)) return null
  const code = String((error as { code?: unknown }).code)
  if (DISK_FULL_CODES.test(code)) return diskFull()
  if (CANNOT_WRITE_CODES.test(code)) {
    const message =
      'Margin cannot write to its library. Check that its folder is not read-only and its disk not full, and try again.'
    return new MarginError('read-only', message)
  }
  if (code === 'EBUSY') {
    const message =
      'Another program, such as a virus scanner, has the library open. Wait for it, and try again.'
    return new MarginError('busy', message)
  }
  if (DAMAGED_CODES.test(code)) return new MarginError('library-damaged', 'The library is damaged.')
  if (OUT_OF_MEMORY_CODES.test(code)) return outOfMemory()
  if (error instanceof RangeError && OUT_OF_MEMORY_MESSAGES.test(error.message)) return outOfMemory()
  return null
}

export function isDiskFull(error: unknown): boolean {
  return asMarginError(error)?.code === 'disk-full'
}

export function toFailure(error: unknown, onDefect: (trace: string) => void): Failure {
  const known = asMarginError(error)
  if (known) return { code: known.code, message: known.message, ...known.extras }
  onDefect(`Defect: ${traceOf(error)}`)
  const cause = error instanceof Error ? error.message : String(error)
  return {
    code: 'internal',
    message: `Margin hit an unexpected error (${cause}). Nothing was lost. Try again.`
  }
}

export async function toReply<Value>(
  action: () => Value | Promise<Value>,
  onDefect: (trace: string) => void
): Promise<Reply<Value>> {
  try {
    return { ok: true, value: await action() }
  } catch (error) {
    return { ok: false, failure: toFailure(error, onDefect) }
  }
}

/** Returns the value of a reply from another process, or throws its failure. */
export function fromReply<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value
  const { code, message, ...extras } = reply.failure
  throw new MarginError(code, message, extras)
}
