// What the editor offers for the word at the caret.
import { formulaFunctions } from '#core/formulas/functions'
import { bracketed } from '#core/formulas/tokens'

export interface Completion {
  label: string
  detail: string
  /** The whole formula once this is chosen, and where the caret then is. */
  text: string
  caret: number
}

const MOST_OFFERED = 8
/** Whole names and texts are passed over, up to a name, text or word that is still open at the end. */
const OPEN_END = /\[(?:[^\]]|\]\])*\]|"[^"]*"|(\[[^\]]*$|"[^"]*$|[\p{L}_][\p{L}\p{N}_.]*$)|[\p{L}\p{N}_.]+/gu

export function completionsAt(
  text: string,
  caret: number,
  columns: { name: string; type: string }[]
): Completion[] {
  const before = text.slice(0, caret)
  const after = text.slice(caret)
  const open = [...before.matchAll(OPEN_END)].at(-1)?.[1]
  if (!open || open.startsWith('"')) return []
  const inBrackets = open.startsWith('[')
  const typed = open.slice(Number(inBrackets)).toLowerCase()
  const start = before.slice(0, -open.length)
  const rest = after.replace(inBrackets ? /^[^[\]]*\]/ : /^[\p{L}\p{N}_.]*/u, '')
  const offer = (label: string, detail: string, inserted: string): Completion => ({
    label,
    detail,
    text: start + inserted + rest,
    caret: start.length + inserted.length
  })
  const placeIn = (name: string): number => name.toLowerCase().indexOf(typed)
  const names = columns
    .filter(({ name }) => placeIn(name) >= 0)
    .sort((a, b) => Number(placeIn(a.name) > 0) - Number(placeIn(b.name) > 0))
    .map(({ name, type }) => offer(name, type, bracketed(name)))
  const functions = Object.entries(inBrackets ? {} : formulaFunctions)
    .filter(([name]) => placeIn(name) === 0)
    .map(([name, { usage, help }]) =>
      offer(`${name}(${usage})`, help, rest.startsWith('(') ? name : `${name}(`)
    )
  const leading = names.filter(({ label }) => placeIn(label) === 0)
  return [...leading, ...functions, ...names.slice(leading.length)].slice(0, MOST_OFFERED)
}
