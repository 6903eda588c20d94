// Reads and writes the values of flags: numbers, lists and names.
import Papa from 'papaparse'
import { type MarginError, usage } from '#core/errors'

export function badValue(flag: string, text: string, expected: string): MarginError {
  return usage(`${flag} takes ${expected}, not “${text}”.`)
}

export function readNumber(flag: string, text: string, expected = 'a number'): number {
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim())) throw badValue(flag, text, expected)
  return Number(text)
}

/** A list is one line of CSV, so a name that holds a comma goes in double quotes. */
export function readList(text: string): string[] {
  if (text.includes('"')) {
    // Papa Parse treats a quote after a space as plain text, so the spaces around each item are removed first.
    const trimmed = text.replace(/\s*("(?:[^"]|"")*"|[^,]*?)\s*(,|$)/g, '$1$2')
    return Papa.parse<string[]>(trimmed, { delimiter: ',', newline: '\n' }).data.flat()
  }
  return text
    .split(',')
    .map((name) => name.trim())
    .filter((name) => name !== '')
}

export function writeList(items: string[]): string {
  return Papa.unparse([items], { quotes: items.map((item) => item !== item.trim()) })
}

/** Turns "rocAuc" into "roc-auc". */
export const dashed = (name: string): string =>
  name.replace(/[A-Z]/g, (initial) => `-${initial.toLowerCase()}`)

/**
 * Returns the name that matches the text. Ignores case and dashes, so that both "roc-auc" and "rocAuc" are accepted.
 */
export function oneOf<Name extends string>(flag: string, names: readonly Name[], text: string): Name {
  const normalise = (word: string): string => word.replace(/[-_\s]/g, '').toLowerCase()
  const name = names.find((candidate) => normalise(candidate) === normalise(text))
  if (!name) throw badValue(flag, text, `one of ${names.map(dashed).join(', ')}`)
  return name
}
