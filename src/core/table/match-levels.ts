// How the cells of new rows are matched with the levels that a model knows.
import { cleanLevel, levelKey } from './level-column'
import { chosenAsMissing, isMissingMarker, MISSING_MARKERS, type MissingChoices } from './missing-markers'

/** The ways in which files and databases write false, and then true, as `levelKey` gives them. */
export const BOOLEAN_SPELLINGS = [
  ['0', 'false', 'f'],
  ['1', 'true', 't']
]

/**
 * Like `levelKey`, but the same for 2 and 2.0. That is how pandas writes whole numbers once their column has a missing
 * value. 2.000 is left alone, since it may be two thousand.
 */
function lenientKey(text: string): string {
  return levelKey(text).replace(/^(-?\d+)[.,](?:0|00|0{4,})$/, '$1')
}

function booleanSpellingsOf(level: string): string[] | undefined {
  return BOOLEAN_SPELLINGS.find((spellings) => spellings.includes(lenientKey(level)))
}

/** Whether the levels stand for false and true. Beside any other level, or alone, F does not. */
function areBooleans(levels: string[]): boolean {
  if (levels.length === 1 && /^[tf]$/i.test(levels[0])) return false
  return levels.every(booleanSpellingsOf)
}

/** For each lenient key, the levels that it could stand for. */
function levelsByLenientKey(levels: string[]): Map<string, string[]> {
  if (!areBooleans(levels)) return Map.groupBy(levels, lenientKey)
  const byKey = new Map<string, string[]>()
  for (const spellings of BOOLEAN_SPELLINGS) {
    const matching = levels.filter((level) => spellings.includes(lenientKey(level)))
    for (const spelling of spellings) byKey.set(spelling, matching)
  }
  return byKey
}

function onlyItem(items: string[] | undefined): string | undefined {
  return items?.length === 1 ? items[0] : undefined
}

/**
 * Reads a cell as one of a model's levels. Where only one level fits, it forgives case, padding, 2.0 for 2 and 1 for True.
 * A missing value gives null. Any other cell comes back cleaned, as a level that training never saw.
 */
export function levelReader(levels: string[], choices: MissingChoices = {}): (text: string) => string | null {
  const exact = new Set(levels)
  const byKey = Map.groupBy(levels, levelKey)
  const byLenientKey = levelsByLenientKey(levels)
  return (text) => {
    if (exact.has(text)) return text
    const cleaned = cleanLevel(text)
    if (exact.has(cleaned)) return cleaned
    if (chosenAsMissing(cleaned, choices) ?? isMissingMarker(cleaned)) return null
    return (
      onlyItem(byKey.get(levelKey(cleaned))) ?? onlyItem(byLenientKey.get(lenientKey(cleaned))) ?? cleaned
    )
  }
}

/**
 * An export can only look cells up. This lists the usual ways to write these levels and a missing value, each with what
 * `levelReader` makes of it. `variantsOf` gives the further spellings of a level that the export needs.
 */
export function usualSpellings(
  levels: string[],
  missingMarkers: string[],
  variantsOf: (text: string) => string[]
): Map<string, string | null> {
  const booleans = BOOLEAN_SPELLINGS.flat()
  const wholeNumbers = levels.map(lenientKey).filter((key) => /^-?\d+$/.test(key))
  const numerals = [...wholeNumbers, '0', '1'].flatMap((whole) => [whole, `${whole}.0`, `${whole}.00`])
  const candidates = [
    ...levels,
    ...levels.concat(booleans).flatMap(variantsOf),
    ...numerals,
    ...booleans,
    '',
    ...missingMarkers,
    ...MISSING_MARKERS
  ]
  const readLevel = levelReader(levels, { gaps: missingMarkers })
  const known = new Set(levels)
  const spellings = new Map<string, string | null>()
  for (const text of candidates) {
    const level = readLevel(text)
    if (level === null || known.has(level)) spellings.set(text, level)
  }
  return spellings
}
