// The operations of core/features/text-operators.ts. As there, a missing text is the empty one, and never NULL.
import type { LevelInput, TextInput } from '#core/features/expression'
import { knownLevels } from '#core/features/source-column'
import { lowerCase, type TextEdit, type TextMeasure, upperCase } from '#core/features/text-operators'
import type { Dialect } from './dialect'
import { trimmedText } from './expressions'
import { lookUpLevel } from './levels'
import { asNumber } from './operators'

/** The operands of an edit, as SQL. */
interface EditOperands {
  texts: string[]
  numbers: string[]
  /** The letters outside ASCII whose case can affect the model. */
  letters: string[]
}

/** Two characters from Unicode's private area, which no cell is expected to hold. */
const OPENING_MARK = '\ue000'
const CLOSING_MARK = '\ue001'

/** Reads a cell as `predict` does: a known level in its spelling from training, and a marker such as NA as missing. */
export function readText(sql: Dialect, input: LevelInput | TextInput): string {
  const source: LevelInput = { levels: [], pooled: [], ...input, type: 'category' }
  const texts = ['', ...knownLevels(source)]
  const values = new Map(texts.map((text, index) => [text || null, index]))
  const asWritten = texts.length
  return lookUpLevel(sql, { op: 'level', source, values, otherwise: asWritten }, (index) =>
    index === asWritten ? trimmedText(sql, sql.cell(source)) : sql.text(texts[index])
  )
}

/** Lists the letters outside ASCII that have two cases and occur in these texts, in both of their cases. */
export function casedLettersIn(texts: string[]): string[] {
  const letters = texts.flatMap((text) => text.match(/[^\0-\x7f]/gu) ?? [])
  const bothCases = new Set(letters.flatMap((letter) => [lowerCase(letter), upperCase(letter)]))
  return [...bothCases].filter((letter) => lowerCase(letter) !== upperCase(letter))
}

/** A database may change the case of ASCII letters only, so the other letters that matter are replaced one by one. */
function changeCase(name: 'upper' | 'lower'): (sql: Dialect, operands: EditOperands) => string {
  const change = name === 'upper' ? upperCase : lowerCase
  return (sql, { texts: [text], letters }) =>
    letters
      .filter((letter) => change(letter) !== letter)
      .reduce(
        (inner, letter) => `replace(${inner}, ${sql.text(letter)}, ${sql.text(change(letter))})`,
        `${name}(${text})`
      )
}

/** Writes each space as a pair of marks, removes the marks between two spaces, and turns the pairs back into spaces. */
function collapseSpaces(sql: Dialect, text: string): string {
  const pair = sql.text(OPENING_MARK + CLOSING_MARK)
  const between = sql.text(CLOSING_MARK + OPENING_MARK)
  return `replace(replace(replace(${text}, ' ', ${pair}), ${between}, ''), ${pair}, ' ')`
}

export const editInSql: Record<TextEdit, (sql: Dialect, operands: EditOperands) => string> = {
  concatenate: (sql, { texts }) => sql.concatenate(texts),
  upper: changeCase('upper'),
  lower: changeCase('lower'),
  strip: (sql, { texts: [text] }) => sql.trimPadding(text),
  collapse: (sql, { texts: [text] }) => collapseSpaces(sql, text),
  replace: (_, { texts }) => `replace(${texts.join(', ')})`,
  substring: (sql, { texts: [text], numbers: [start, count] }) =>
    `coalesce(${sql.substring(text, `CAST(${start} AS integer)`, `CAST(${count} AS integer)`)}, '')`,
  digits: (sql, { numbers: [number] }) => `coalesce(${sql.digits(number)}, '')`
}

export const measureInSql: Record<TextMeasure, (sql: Dialect, first: string, second: string) => string> = {
  length: (sql, text) => sql.toDouble(sql.length(text)),
  position: (sql, text, part) => sql.toDouble(`nullif(${sql.position(text, part)}, 0)`),
  // Trimming all the other characters from the end leaves the text up to the last occurrence.
  lastPosition: (sql, operand, character) =>
    sql.withValues('whole', [operand], (text) => {
      const upToLast = sql.trimEnd(text, `replace(${text}, ${character}, '')`)
      return sql.toDouble(`nullif(${sql.length(upToLast)}, 0)`)
    }),
  identical: (sql, first, second) => asNumber(sql, `${first} = ${second}`),
  number: (sql, operand) => sql.withValues('whole', [operand], (text) => sql.plainNumber(text))
}
