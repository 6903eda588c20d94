import { listed, quoted } from '../phrases'
import type { WarningCode } from '../warning-codes'
import type { ReadRemedy, ReadWarning } from './read-options'

/** Counts the places where something happened, and keeps the first few to show. */
export class Occurrences {
  count = 0
  readonly first: { line: number; text: string }[] = []

  add(line: number, text = '', count = 1): void {
    this.count += count
    if (this.first.length < 8) this.first.push({ line, text })
  }

  /** One warning if it happened at all, and else none. */
  warning(code: WarningCode, message: string, remedy?: ReadRemedy): ReadWarning[] {
    return this.count > 0 ? [{ code, message, ...(remedy && { remedies: [remedy] }) }] : []
  }

  /** "line 4, line 9 and 3 more" */
  get lines(): string {
    return listed(
      this.first.map(({ line }) => `line ${line}`),
      this.count
    )
  }

  /** "“6o” (line 4) and “n0” (line 9)" */
  get cells(): string {
    // A column that is held as a dictionary knows only the first line of each distinct cell.
    const places = new Set(this.first.map(({ line, text }) => `${quoted(text)} (line ${line})`))
    return listed([...places], this.count)
  }
}
