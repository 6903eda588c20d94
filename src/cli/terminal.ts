// How the command talks to its user: results, messages, progress and Ctrl+C.
import { setImmediate } from 'node:timers/promises'
import { cancelled, type Remedy, type Warning } from '#core/errors'
import type { FitSettings } from '#core/settings/settings'
import { isDecision, type ReadOptions } from '#core/table/read-options'
import type { Progress, Work } from '#core/work'
import { readFlagsFor } from '#operations/read-flags'
import { flagsFor } from '#operations/settings-flags'
import { shellLine } from '#operations/shell-words'
import { withRoundedNumbers } from '#presentation/numbers'
import { writeOutput } from './standard-output'

/** Work that ends sooner than this shows no progress. */
const QUIET_MILLISECONDS = 300
const LISTEN_EVERY_MILLISECONDS = 50
/** One Ctrl+C arrives twice within this time: from the terminal, and passed on by the launcher. */
const ECHO_MILLISECONDS = 250
/** A log gets a line now and then; a terminal rewrites one line. */
const REPORT_EVERY_MILLISECONDS = process.stderr.isTTY ? 100 : 10_000

/** Each would otherwise end the process on the spot, in the middle of a file. The launcher has the same list. */
const ENDING_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGXCPU', 'SIGBREAK']

/** A remedy whose flags are as long as this is too long to print. */
const ADVICE_LENGTH_LIMIT = 80
const USUAL_TERMINAL_WIDTH = 80
const ERASE_LINE = '\r\x1b[K'

let progressShown = false

function clearProgress(): void {
  if (progressShown) process.stderr.write(ERASE_LINE)
  progressShown = false
}

/** Replaces control characters. Cells end up in messages, and must not be able to steer a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd')
}

/** Writes a line of the result to standard output. */
export function print(text: string): void {
  clearProgress()
  writeOutput(`${text}\n`)
}

/** Writes a line that is not part of the result to standard error. */
export function tell(text: string): void {
  clearProgress()
  process.stderr.write(`${printable(text)}\n`)
}

/** Words the remedies as the flags to try, in a sentence that follows another. It is empty if none has flags. */
export function advice(remedies: Remedy<unknown>[] = [], lead = 'Try'): string {
  const options: string[] = []
  for (const remedy of remedies) {
    // A change may be of the settings or of the reading, and each list of flags ignores the other's fields.
    const change = withRoundedNumbers(remedy).change as Partial<FitSettings> & ReadOptions
    const flags = shellLine([...flagsFor(change), ...readFlagsFor(change)])
    if (flags && flags.length < ADVICE_LENGTH_LIMIT) options.push(flags)
  }
  return options.length > 0 ? ` ${lead} ${options.join(', or ')}.` : ''
}

/** `isOtherWay` marks a warning about a default, whose remedy undoes that default and is no advice. */
export function warn(warnings: (Warning & { isOtherWay?: boolean })[]): void {
  for (const { code, message, remedies, isOtherWay } of warnings) {
    if (isDecision({ code })) tell(`Note: ${message}${advice(remedies, 'For the other reading, add')}`)
    else tell(`Warning: ${message}${advice(remedies, isOtherWay ? 'For the other way, add' : 'Try')}`)
  }
}

/** The command's `Work`. An interrupt cancels it, or, where there is something to keep, first stops it. */
export class TerminalWork implements Work {
  stopping = false
  /** While true, the first Ctrl+C stops and keeps what is done. */
  stoppable = false
  private cancelling = false
  private lastListen = 0
  private lastInterrupt = -Infinity
  private nextReport = performance.now() + Math.max(QUIET_MILLISECONDS, REPORT_EVERY_MILLISECONDS)

  constructor() {
    for (const signal of ENDING_SIGNALS) process.on(signal, () => this.cancel())
    process.on('SIGINT', () => this.interrupt())
  }

  private cancel(): void {
    this.cancelling = true
  }

  private interrupt(): void {
    if (performance.now() - this.lastInterrupt < ECHO_MILLISECONDS) return
    this.lastInterrupt = performance.now()
    if (!this.stoppable || this.stopping) this.cancel()
    else tell('Stopping, and keeping what is done. Press Ctrl+C again to give it up.')
    this.stopping = this.stoppable
  }

  readonly report = ({ message, fraction }: Progress): void => {
    if (performance.now() < this.nextReport) return
    this.nextReport = performance.now() + REPORT_EVERY_MILLISECONDS
    const line = fraction === null ? `${message}…` : `${message}… ${Math.floor(100 * fraction)}%`
    if (!process.stderr.isTTY) {
      tell(line)
      return
    }
    const width = process.stderr.columns || USUAL_TERMINAL_WIDTH
    process.stderr.write(ERASE_LINE + printable(line).slice(0, width - 1))
    progressShown = true
  }

  readonly checkpoint = async (): Promise<void> => {
    if (performance.now() - this.lastListen >= LISTEN_EVERY_MILLISECONDS) {
      // Signals are handled only when the event loop gets a turn.
      await setImmediate()
      this.lastListen = performance.now()
    }
    if (this.cancelling) throw cancelled()
  }
}
