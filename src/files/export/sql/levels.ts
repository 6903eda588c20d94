// Reads a table's cell as one of a model's levels, as `predict` does.
import type { Expression } from '#core/features/expression'
import { levelSpellings, type Spelling } from '../layout'
import type { Dialect } from './dialect'
import { lookUp } from './expressions'

type Arm = [key: string, result: string]

/** If more than 8 keys share a result, as pooled levels do, they are written as one IN list. */
const MAX_SEPARATE_ARMS = 8

const isAscii = (text: string): boolean => !/[^ -~]/.test(text)
const looseKey = (text: string): string => text.trim().toLowerCase()
const isPadded = ({ text }: Spelling): boolean => text !== text.trim()

/** SQLite's lower() changes only ASCII letters, so other texts are listed in both cases. */
function spellingVariants(text: string): string[] {
  return isAscii(text) ? [] : [text.toLowerCase(), text.toUpperCase()]
}

/**
 * Prints the number that stands for a cell's level. The cell is looked up as it is, then trimmed, and then also in
 * lower case. `literal` prints a number.
 */
export function lookUpLevel(
  sql: Dialect,
  node: Extract<Expression, { op: 'level' }>,
  literal: (value: number) => string
): string {
  const { exact, loose } = splitSpellings(levelSpellings(node, spellingVariants), node.otherwise)
  const armsFor = (spellings: Spelling[], printKey: (text: string) => string): Arm[] => {
    const valueByKey = new Map(spellings.map(({ text, value }) => [printKey(text), value]))
    return Array.from(valueByKey, ([key, value]) => [key, literal(value)])
  }
  const printLooseKey = (text: string): string => {
    const key = text.trim().replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    // What lower() does beyond ASCII depends on the database, so the database must lower both sides.
    return isAscii(key) ? sql.text(key) : `lower(${sql.text(key)})`
  }

  const cell = `coalesce(${sql.asText(sql.cell(node.source))}, '')`
  const trimmedCell = sql.trimPadding(cell)
  const unpadded = exact.filter((spelling) => !isPadded(spelling))
  const inLowerCase = lookUpWithLists(
    `lower(${trimmedCell})`,
    armsFor(loose, printLooseKey),
    literal(node.otherwise)
  )
  const whenTrimmed = lookUpWithLists(trimmedCell, armsFor(unpadded, sql.text), inLowerCase)
  return lookUpWithLists(cell, armsFor(exact.filter(isPadded), sql.text), whenTrimmed)
}

/**
 * Separates the spellings that must match exactly from those that may match in any case. Drops spellings that would
 * give the default value anyway.
 */
function splitSpellings(spellings: Spelling[], otherwise: number): { exact: Spelling[]; loose: Spelling[] } {
  const byLooseKey = Map.groupBy(spellings, ({ text }) => looseKey(text))
  const exact: Spelling[] = []
  const loose: Spelling[] = []
  for (const spelling of spellings) {
    const similar = byLooseKey.get(looseKey(spelling.text)) ?? []
    if (similar.every(({ value }) => Object.is(value, otherwise))) continue
    // A marker such as NA means a missing value only if its letter case matches exactly.
    const isMissingMarker = spelling.isMissing && spelling.text !== ''
    // Case or padding may be all that tells two levels apart.
    const levelValues = new Set(similar.filter(({ isMissing }) => !isMissing).map(({ value }) => value))
    if (isMissingMarker || levelValues.size > 1) exact.push(spelling)
    else loose.push(spelling)
  }
  return { exact, loose }
}

function lookUpWithLists(subject: string, arms: Arm[], otherwise: string): string {
  const listedResults = new Set<string>()
  const listArms: string[] = []
  for (const [result, group] of Map.groupBy(arms, ([, result]) => result)) {
    if (group.length <= MAX_SEPARATE_ARMS) continue
    const keys = group.map(([key]) => key).join(', ')
    listArms.push(`WHEN ${subject} IN (${keys}) THEN ${result}`)
    listedResults.add(result)
  }
  const inLists = listArms.length > 0 ? `CASE ${listArms.join(' ')} ELSE ${otherwise} END` : otherwise
  const separateArms = arms.filter(([, result]) => !listedResults.has(result))
  return separateArms.length > 0 ? lookUp(subject, separateArms, inLists) : inLists
}
