import type { Remedy } from '../errors'
import type { ColumnChoices, ReadOptions } from './read-options'

/** A user's text within a message: on one line, and cut short if long. */
export function quoted(text: string): string {
  const shown = text.slice(0, 60).replace(/\p{Cc}/gu, ' ')
  return `“${shown}${text.length > 60 ? '…' : ''}”`
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`
}

/** "a, b and c", or "a, b and 7 more" when the items are the first of `total`. */
export function listed(items: string[], total = items.length): string {
  const all =
    total > items.length ? [...items, `${(total - items.length).toLocaleString('en-US')} more`] : items
  return all.length < 2 ? all.join('') : `${all.slice(0, -1).join(', ')} and ${all.at(-1)}`
}

export function columnRemedy(label: string, choices: ColumnChoices): Remedy<Partial<ReadOptions>> {
  return { label, change: { columns: [choices] } }
}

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
