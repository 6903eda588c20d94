import { listed, quoted } from '../phrases'
import type { WarningCode } from '../warning-codes'
import type { ReadRemedy, ReadWarning } from './read-options'

const MAX_EXAMPLES = 8

/** Counts the occurrences of something in a file, and keeps the first few as examples for a warning. */
export class Occurrences {
  count = 0
  readonly examples: { line: number; text: string }[] = []

  add(line: number, text = '', count = 1): void {
    this.count += count
    if (this.examples.length < MAX_EXAMPLES) this.examples.push({ line, text })
  }

  /** Returns a list with one warning, or an empty list if the count is 0. */
  warnIfAny(code: WarningCode, message: string, remedy?: ReadRemedy): ReadWarning[] {
    if (this.count === 0) return []
    return [remedy ? { code, message, remedies: [remedy] } : { code, message }]
  }

  /** The places in words, such as "line 4, line 9 and 3 more". */
  get lineList(): string {
    const lines = this.examples.map(({ line }) => `line ${line}`)
    return listed(lines, this.count)
  }

  /** The cells in words, such as "“6o” (line 4) and “n0” (line 9)". */
  get cellList(): string {
    // A dictionary-encoded column records only the first line of each distinct cell, so examples may repeat.
    const cells = new Set(this.examples.map(({ line, text }) => `${quoted(text)} (line ${line})`))
    return listed([...cells], this.count)
  }
}
