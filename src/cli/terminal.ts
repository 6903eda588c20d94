import { setImmediate } from 'node:timers/promises'
import { cancelled, type Remedy, type Warning } from '#core/errors'
import type { FitSettings } from '#core/settings/settings'
import { isDecision } from '#core/table/read-options'
import type { Progress, Work } from '#core/work'
import { readFlagsFor } from '#operations/read-flags'
import { flagsFor } from '#operations/settings-flags'
import { shellLine } from '#operations/shell-words'
import { writeOutput } from './standard-output'

const QUIET_MILLISECONDS = 300
const LISTEN_EVERY_MILLISECONDS = 50
const ECHO_MILLISECONDS = 250
/** A log gets a line now and then; a terminal rewrites one line. */
const REPORT_EVERY_MILLISECONDS = process.stderr.isTTY ? 100 : 10_000

/** Each would otherwise end the process on the spot, in the middle of a file. The launcher has the same list. */
const ENDING_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGXCPU', 'SIGBREAK']

let progressShown = false

function clearProgress(): void {
  if (progressShown) process.stderr.write('\r\x1b[K')
  progressShown = false
}

/** Cells end up in messages, and must not be able to steer a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd')
}

/** Writes a line of the result. */
export function print(text: string): void {
  clearProgress()
  writeOutput(`${text}\n`)
}

/** Writes a line that is not part of the result. */
export function tell(text: string): void {
  clearProgress()
  process.stderr.write(`${printable(text)}\n`)
}

/** The remedies that are a matter of settings, as the flags to try. */
export function advice(remedies: Remedy<unknown>[] = [], lead = 'Try'): string {
  const tries = remedies
    .map(({ change }) => [
      ...flagsFor(Object(change) as Partial<FitSettings>),
      ...readFlagsFor(Object(change))
    ])
    .map((flags) => shellLine(flags))
    .filter((flags) => flags && flags.length < 80)
  return tries.length > 0 ? ` ${lead} ${tries.join(', or ')}.` : ''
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
  private listened = 0
  private nextReport = performance.now() + Math.max(QUIET_MILLISECONDS, REPORT_EVERY_MILLISECONDS)

  constructor() {
    for (const signal of ENDING_SIGNALS) process.on(signal, () => (this.cancelling = true))
    let interrupted = -Infinity
    process.on('SIGINT', () => {
      // One Ctrl+C arrives twice: from the terminal, and passed on by the launcher.
      if (performance.now() - interrupted < ECHO_MILLISECONDS) return
      interrupted = performance.now()
      if (!this.stoppable || this.stopping) this.cancelling = true
      else tell('Stopping, and keeping what is done. Press Ctrl+C again to give it up.')
      this.stopping = this.stoppable
    })
  }

  readonly report = ({ message, fraction }: Progress): void => {
    if (performance.now() < this.nextReport) return
    this.nextReport = performance.now() + REPORT_EVERY_MILLISECONDS
    const line = fraction === null ? `${message}…` : `${message}… ${Math.floor(100 * fraction)}%`
    if (!process.stderr.isTTY) return tell(line)
    process.stderr.write(`\r\x1b[K${printable(line).slice(0, (process.stderr.columns || 80) - 1)}`)
    progressShown = true
  }

  readonly checkpoint = async (): Promise<void> => {
    if (performance.now() - this.listened >= LISTEN_EVERY_MILLISECONDS) {
      await setImmediate()
      this.listened = performance.now()
    }
    if (this.cancelling) throw cancelled()
  }
}
