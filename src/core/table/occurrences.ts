import { listed, quoted } from '../phrases'

/** Counts the places where something happened, and keeps the first few to show. */
export class Occurrences {
  count = 0
  readonly first: { line: number; text: string }[] = []

  add(line: number, text = '', count = 1): void {
    this.count += count
    if (this.first.length < 8) this.first.push({ line, text })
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
    return listed(
      this.first.map(({ line, text }) => `${quoted(text)} (line ${line})`),
      this.count
    )
  }
}
