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
import { isOrphaned, onSignals, terminalWidth } from './launcher'
import { writeOutput } from './standard-output'

/** Work that ends sooner than this shows no progress. */
const QUIET_MILLISECONDS = 300
const LISTEN_EVERY_MILLISECONDS = 50
/** One Ctrl+C arrives twice: from the terminal and from the launcher. A repeat within this time is ignored. */
const ECHO_MILLISECONDS = 250
/** On a terminal, progress overwrites one line and can be frequent. In a log, each report adds a line. */
const REPORT_EVERY_MILLISECONDS = terminalWidth === null ? 10_000 : 100

/**
 * These signals cancel the work. Unhandled, they would kill the process in the middle of writing a file. The launcher
 * has the same list.
 */
const ENDING_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGXCPU', 'SIGBREAK']

/** A remedy is printed only if its flags take fewer characters than this. */
const ADVICE_LENGTH_LIMIT = 80
const USUAL_TERMINAL_WIDTH = 80
const ERASE_LINE = '\r\x1b[K'

let progressShown = false

function clearProgress(): void {
  if (progressShown) process.stderr.write(ERASE_LINE)
  progressShown = false
}

/** Replaces control characters. Messages quote the user's data, which must not send escape codes to the terminal. */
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

/** Formats remedies as a sentence to append, such as " Try -C 10." Returns '' if no remedy can be written as flags. */
export function advice(remedies: Remedy<unknown>[] = [], lead = 'Try'): string {
  const options: string[] = []
  for (const remedy of remedies) {
    // A remedy changes either settings or read options. Each of the two functions ignores fields that it does not know.
    const change = withRoundedNumbers(remedy).change as Partial<FitSettings> & ReadOptions
    const flags = shellLine([...flagsFor(change), ...readFlagsFor(change)])
    if (flags && flags.length < ADVICE_LENGTH_LIMIT) options.push(flags)
  }
  return options.length > 0 ? ` ${lead} ${options.join(', or ')}.` : ''
}

/**
 * Prints warnings. `isOtherWay` means that the remedy only undoes a default, so it is offered as an alternative and not
 * as advice.
 */
export function warn(warnings: (Warning & { isOtherWay?: boolean })[]): void {
  for (const { code, message, remedies, isOtherWay } of warnings) {
    if (isDecision({ code })) tell(`Note: ${message}${advice(remedies, 'For the other reading, add')}`)
    else tell(`Warning: ${message}${advice(remedies, isOtherWay ? 'For the other way, add' : 'Try')}`)
  }
}

/**
 * Progress and interruption in a terminal. Ctrl+C cancels the work. If it is `stoppable`, the first Ctrl+C only stops
 * it early, and the second cancels it.
 */
export class TerminalWork implements Work {
  stopping = false
  /** Set once there is a partial result that is worth keeping. */
  stoppable = false
  private cancelling = false
  private lastListen = 0
  private lastInterrupt = -Infinity
  private nextReport = performance.now() + Math.max(QUIET_MILLISECONDS, REPORT_EVERY_MILLISECONDS)

  constructor() {
    onSignals(ENDING_SIGNALS, () => this.cancel())
    onSignals(['SIGINT'], () => this.interrupt())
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
    if (terminalWidth === null) {
      tell(line)
      return
    }
    const width = process.stderr.columns || terminalWidth || USUAL_TERMINAL_WIDTH
    process.stderr.write(ERASE_LINE + printable(line).slice(0, width - 1))
    progressShown = true
  }

  readonly checkpoint = async (): Promise<void> => {
    if (performance.now() - this.lastListen >= LISTEN_EVERY_MILLISECONDS) {
      // Signals are handled only when the event loop gets a turn.
      await setImmediate()
      this.lastListen = performance.now()
    }
    if (this.cancelling || isOrphaned()) throw cancelled()
  }
}
