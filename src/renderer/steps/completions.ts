// Finds the completions that the formula editor offers for the word at the caret.
import { formulaFunctions } from '#core/formulas/functions'
import { bracketed } from '#core/formulas/tokens'

export interface Completion {
  label: string
  detail: string
  /** The whole formula after this completion is applied. `caret` is the new caret position. */
  text: string
  caret: number
}

const MAX_COMPLETIONS = 8
/** Skips complete [names] and "texts", and captures an unfinished name, text or word at the end. */
const OPEN_END = /\[(?:[^\]]|\]\])*\]|"[^"]*"|(\[[^\]]*$|"[^"]*$|[\p{L}_][\p{L}\p{N}_.]*$)|[\p{L}\p{N}_.]+/gu

export function completionsAt(
  text: string,
  caret: number,
  columns: { name: string; type: string }[]
): Completion[] {
  const before = text.slice(0, caret)
  const after = text.slice(caret)
  const openToken = [...before.matchAll(OPEN_END)].at(-1)?.[1]
  if (!openToken || openToken.startsWith('"')) return []
  const inBrackets = openToken.startsWith('[')
  const typed = (inBrackets ? openToken.slice(1) : openToken).toLowerCase()
  const start = before.slice(0, -openToken.length)
  // A completion also replaces the part of the name or word that lies after the caret.
  const rest = after.replace(inBrackets ? /^[^[\]]*\]/ : /^[\p{L}\p{N}_.]*/u, '')
  const offer = (label: string, detail: string, inserted: string): Completion => ({
    label,
    detail,
    text: start + inserted + rest,
    caret: start.length + inserted.length
  })
  const matchIndex = (name: string): number => name.toLowerCase().indexOf(typed)
  const columnsWhere = (test: (name: string) => boolean): Completion[] =>
    columns.filter(({ name }) => test(name)).map(({ name, type }) => offer(name, type, bracketed(name)))
  const columnsByPrefix = columnsWhere((name) => matchIndex(name) === 0)
  const columnsByInfix = columnsWhere((name) => matchIndex(name) > 0)
  const functions = Object.entries(inBrackets ? {} : formulaFunctions)
    .filter(([name]) => matchIndex(name) === 0)
    .map(([name, { usage, help }]) =>
      offer(`${name}(${usage})`, help, rest.startsWith('(') ? name : `${name}(`)
    )
  return [...columnsByPrefix, ...functions, ...columnsByInfix].slice(0, MAX_COMPLETIONS)
}
